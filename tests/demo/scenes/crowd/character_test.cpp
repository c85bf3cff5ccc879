#include "app/application.hpp"
#include "scenes/crowd/crowd.hpp"
#include "support/catch.hpp"
#include "support/display.hpp"
#include "support/shared.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <random>
#include <sstream>
#include <utility>

namespace {

/// A red character 2 tall, whose planted foot runs back by 0.5 in half a cycle. So in the market,
/// where it is 1.72 tall, its stride is 0.86 m. It walks a cycle in 1 s and runs one in 0.4 s.
struct Walker {
    float size = 1;
    float yaw = 0;             ///< At 0 it faces +z.
    float first_key = 0;       ///< Of every clip.
    bool root_motion = false;  ///< Its hips also move forwards by the stride.
    std::array<const char*, 3> names{"rig|Idle", "rig|Walking_A", "rig|fastRun"};
};

enum WalkerNode : std::uint8_t { hips = 1, left_foot, right_foot, hand, sword, axe };

class WalkerFile {
public:
    explicit WalkerFile(const Walker& walker) {
        std::ostringstream json;
        json << R"({"asset": {"version": "2.0"}, "nodes": [{"children": [1], "scale": [)"
             << walker.size << ',' << walker.size << ',' << walker.size << R"(], "rotation": [0, )"
             << std::sin(walker.yaw / 2) << ", 0, " << std::cos(walker.yaw / 2) << R"(]},
            {"name": "hips", "mesh": 0, "children": [2, 3, 4]},
            {"mesh": 1, "translation": [0.1, 0, 0]}, {"mesh": 1, "translation": [-0.1, 0, 0]},
            {"name": "hand.R", "translation": [-0.2, 1, 0], "children": [5, 6]},
            {"name": "sword", "mesh": 1}, {"name": "axe", "mesh": 1}],
            "materials": [{"doubleSided": true,
                           "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}],
            "meshes": [{"primitives": [{"material": 0, "attributes": {"POSITION": )"
             << add("VEC3", {-0.3F, 0.4F, 0, 0.3F, 0.4F, 0, 0, 2, 0})
             << R"(}}]}, {"primitives": [{"attributes": {"POSITION": )"
             << add("VEC3", {-0.05F, 0, -0.1F, 0.05F, 0, -0.1F, 0, 0, 0.1F})
             << R"(}}]}], "animations": [)" << clip(walker, 0, 2, 0) << ',' << clip(walker, 1, 1, 1)
             << ',' << clip(walker, 2, 0.4F, -1) << R"(], "accessors": [)" << accessors_
             << R"(], "bufferViews": [{"buffer": 0, "byteLength": )" << 4 * floats_.size()
             << R"(}], "buffers": [{"uri": "walker.bin", "byteLength": )" << 4 * floats_.size()
             << "}]}";
        std::filesystem::create_directory(folder_);
        std::ofstream(path()) << json.str();
        std::ofstream(folder_ / "walker.bin", std::ios::binary)
            .write(reinterpret_cast<const char*>(floats_.data()), 4 * std::ssize(floats_));
    }
    ~WalkerFile() {
        std::error_code ignored;
        std::filesystem::remove_all(folder_, ignored);
    }

    std::filesystem::path path() const { return folder_ / "walker.gltf"; }

private:
    /// Returns the number of the new accessor.
    std::string add(const std::string& type, const std::vector<float>& values) {
        accessors_ += std::string(count_ == 0 ? "" : ",") + R"({"bufferView": 0, "type": ")" +
                      type + R"(", "componentType": 5126, "byteOffset": )" +
                      std::to_string(4 * floats_.size()) + R"(, "count": )" +
                      std::to_string(values.size() / (type == "VEC3" ? 3 : 1)) + "}";
        floats_.insert(floats_.end(), values.begin(), values.end());
        return std::to_string(count_++);
    }

    /// `first_foot` is 1 if the left foot lands at the start, -1 for the right, and 0 to stand.
    std::string clip(const Walker& walker, std::size_t name, float seconds, float first_foot) {
        constexpr std::array<float, 4> forward{0.25F, 0, -0.25F, 0};
        const float moves = std::abs(first_foot);
        std::vector<float> times;
        std::array<std::vector<float>, 3> places;
        for (std::size_t key = 0; key <= 4; ++key) {
            const float phase = static_cast<float>(key) / 4;
            times.push_back(walker.first_key + phase * seconds);
            places[0].insert(places[0].end(), {0, 0, walker.root_motion ? moves * phase : 0});
            for (const float side : {1.0F, -1.0F}) {
                const std::size_t own = (key + (side == first_foot ? 0 : 2)) % 4;
                std::vector<float>& foot = places[side > 0 ? 1 : 2];
                foot.insert(foot.end(),
                            {0.1F * side, own == 3 ? 0.2F * moves : 0, moves * forward[own]});
            }
        }
        const std::string input = add("SCALAR", times);
        std::ostringstream samplers;
        std::ostringstream channels;
        for (std::size_t i = 0; i < places.size(); ++i) {
            samplers << (i == 0 ? "" : ",") << R"({"input": )" << input << R"(, "output": )"
                     << add("VEC3", places[i]) << '}';
            channels << (i == 0 ? "" : ",") << R"({"sampler": )" << i
                     << R"(, "target": {"path": "translation", "node": )" << hips + i << "}}";
        }
        return std::string(R"({"name": ")") + walker.names[name] + R"(", "samplers": [)" +
               samplers.str() + R"(], "channels": [)" + channels.str() + "]}";
    }

    std::vector<float> floats_;
    std::string accessors_;
    int count_ = 0;
    std::filesystem::path folder_ = std::filesystem::temp_directory_path() /
                                    ("orrery-walker-" + std::to_string(std::random_device()()));
};

glm::vec3 joint_place(const demo::Crowd& crowd, std::size_t person, std::size_t joint) {
    return crowd.figures().rig().joint_world(crowd.hierarchy, crowd.people()[person].instance,
                                             joint)[3];
}

/// How fast a foot goes forwards over the ground while it is at its lowest, as a share
/// of the speed of its owner: the median over everyone who is under way.
float foot_slip(demo::Crowd& crowd, std::size_t foot) {
    struct Step {
        float height, slip;
    };
    crowd.advance(1);
    std::vector<Step> steps;
    std::vector<glm::vec3> places(crowd.people().size());
    for (int tick = 0; tick < 128; ++tick) {
        crowd.advance(1.0 / 64);
        for (std::size_t i = 0; i < places.size(); ++i) {
            const demo::Agent& agent = crowd.steering().agents()[i];
            const glm::vec3 from = std::exchange(places[i], joint_place(crowd, i, foot));
            if (tick > 0 && agent.speed > 0.8F * agent.pace) {
                steps.push_back(
                    {std::max(from.y, places[i].y) / agent.stature,
                     64 * glm::dot(places[i] - from, demo::on_ground(agent.facing)) / agent.speed});
            }
        }
    }
    REQUIRE(steps.size() > 500);
    std::sort(steps.begin(), steps.end(), [](Step a, Step b) { return a.height < b.height; });
    steps.resize(steps.size() / 4);
    std::sort(steps.begin(), steps.end(), [](Step a, Step b) { return a.slip < b.slip; });
    return steps[steps.size() / 2].slip;
}

bool crowd_says(const demo::Crowd& crowd, const char* words) {
    return std::any_of(crowd.warnings.begin(), crowd.warnings.end(), [&](const std::string& line) {
        return line.find(words) != std::string::npos;
    });
}

}  // namespace

TEST_CASE("idle, walk and run are found by the plainest of their names") {
    const auto found = [](const std::vector<std::string>& names, demo::Role role) {
        const std::optional<std::size_t> index = demo::find_role(names, role);
        return index ? names[*index] : "nothing";
    };
    using demo::Role;
    CHECK(found({"Standing", "2H_Melee_Idle", "Jump_Idle", "IDLE.001"}, Role::idle) == "IDLE.001");
    CHECK(found({"Survey", "Walk", "Run"}, Role::idle) == "Survey");
    CHECK(found({"WalkJump", "Walk_Tired", "Walking_A", "Walking_B"}, Role::walk) == "Walking_A");
    CHECK(found({"mixamo.com", "mixamo.com (walkcycle.glb)"}, Role::walk) ==
          "mixamo.com (walkcycle.glb)");
    CHECK(found({"Walking_Backwards", "Sidewalk", "idle_to_walk", ""}, Role::walk) == "nothing");
    CHECK(found({"Sprint", "Running_Strafe_Left", "Armature|fastRun"}, Role::run) ==
          "Armature|fastRun");
    CHECK(found({"Drunk", "Rune", "бег"}, Role::run) == "nothing");
}

TEST_CASE("a character of any size, heading and kind of clip walks forwards on planted feet") {
    const Walker walker = GENERATE(Walker{}, Walker{.size = 80, .yaw = 1.5708F},
                                   Walker{.size = 0.01F, .yaw = 2.4F, .first_key = 8},
                                   Walker{.size = 3, .yaw = 3.1416F, .root_motion = true});
    CAPTURE(walker.size);
    const WalkerFile file(walker);
    demo::Crowd crowd({.count = 30, .threads = 1, .file = file.path()});
    CHECK(crowd.warnings.empty());
    CHECK(crowd.character()->speed(demo::Role::walk) == Approx(0.86).epsilon(0.01));
    CHECK(crowd.character()->speed(demo::Role::run) == Approx(2.15).epsilon(0.01));
    CHECK(foot_slip(crowd, left_foot) == Approx(0).margin(0.03));

    for (std::size_t i = 0; i < crowd.people().size(); ++i) {
        const demo::Agent& agent = crowd.steering().agents()[i];
        CHECK(glm::distance(joint_place(crowd, i, hips), demo::on_ground(agent.position)) < 0.01F);
        const glm::vec3 held = demo::on_ground(0.2F * demo::right_of(agent.facing), 1);
        CHECK(glm::distance(joint_place(crowd, i, hand) - joint_place(crowd, i, hips),
                            0.86F * agent.stature * held) < 0.01F);
    }
}

TEST_CASE("a walk and a run that start on different feet are put in step") {
    const WalkerFile file({});
    const demo::Crowd crowd({.count = 1, .threads = 1, .file = file.path()});
    const std::span<const orrery::Layer> layers = crowd.cast().layers;
    CHECK(layers[0].time == Approx(0.25).margin(0.02));
    CHECK(layers[1].time == Approx(0.75 * 0.4).margin(0.01));
}

TEST_CASE("a character without such clips says so, and walks once the user has chosen one") {
    const WalkerFile file({.names = {"one", "two", "three"}});
    demo::Crowd crowd({.count = 30, .threads = 1, .file = file.path()});
    CHECK(crowd_says(crowd, "no walk or run clip"));
    CHECK(crowd_says(crowd, "no idle clip"));
    CHECK(foot_slip(crowd, left_foot) == Approx(1).margin(0.05));

    crowd.choose_clip(demo::Role::walk, 0);
    CHECK(crowd_says(crowd, "takes no steps"));

    crowd.choose_clip(demo::Role::walk, 1);
    CHECK(crowd_says(crowd, "no run clip"));
    CHECK_FALSE(crowd_says(crowd, "no walk"));
    CHECK(foot_slip(crowd, right_foot) == Approx(0).margin(0.03));
}

TEST_CASE("each hand holds one of the things that are switched on") {
    const WalkerFile file({});
    demo::ModelParts parts(demo::load_drawable(file.path()));
    const demo::Handheld handheld(parts);
    const auto times_drawn = [&](std::uint32_t node) {
        const std::span<const std::uint32_t> joints = parts.skin().joints();
        int count = 0;
        for (std::uint64_t seed = 0; seed < 100; ++seed) {
            std::vector<glm::mat3x4> palette(joints.size(), glm::mat3x4(1));
            handheld.keep_one_each(seed, palette);
            count +=
                palette[std::find(joints.begin(), joints.end(), node) - joints.begin()][0].x != 0
                    ? 1
                    : 0;
        }
        return count;
    };
    CHECK(times_drawn(sword) + times_drawn(axe) == 100);
    CHECK(times_drawn(sword) == Approx(50).margin(20));
    CHECK(times_drawn(left_foot) + times_drawn(right_foot) == 200);

    for (demo::MeshSwitch& mesh : parts.meshes()) {
        mesh.shown = mesh.name != "sword";
    }
    CHECK(times_drawn(axe) == 100);
}

TEST_CASE("a model with no mesh cannot fill the market") {
    const WalkerFile file({});
    std::ofstream(file.path()) << R"({"asset": {"version": "2.0"}, "nodes": [{}]})";
    CHECK_THROWS_WITH(demo::Crowd({.count = 1, .file = file.path()}),
                      "the model has no mesh to fill the market with");
}

TEST_CASE("the command line fills the market with a character, which is drawn in its colour") {
    const WalkerFile file({});
    const std::u8string path = file.path().u8string();
    orrery::test::hide_display();
    demo::Application application(demo::parse_command_line(
        std::array{"orrery-demo", reinterpret_cast<const char*>(path.c_str()), "--scene=crowd",
                   "--count=1", "--size=960x540"}));
    auto& crowd = dynamic_cast<demo::Crowd&>(application.runner().scene());
    const glm::vec2 facing = crowd.steering().agents()[0].facing;
    crowd.camera.target = crowd.position_of(crowd.people()[0].anchor);
    crowd.camera.yaw = std::atan2(facing.x, facing.y);
    crowd.camera.distance = 2;
    application.draw_frame(0);
    CHECK(demo::glGetError() == GL_NO_ERROR);
    const demo::Colour middle = application.window().capture().pixels.at(270 * 960 + 480);
    CHECK(middle.red > 130);
    CHECK(middle.green < 30);
}

TEST_CASE("real characters find their clips, and their feet stay planted", "[shared]") {
    struct Character {
        const char* file;
        std::vector<const char*> feet;
        std::array<const char*, 3> clips;
    };
    const Character character = GENERATE(
        Character{
            "gltf/kaykit_knight.glb", {"toes.l", "toes.r"}, {"Idle", "Walking_A", "Running_A"}},
        Character{"gltf/Fox.glb",
                  {"b_LeftFoot02_018", "b_RightFoot02_022", "b_LeftHand_011", "b_RightHand_08"},
                  {"Survey", "Walk", "Run"}},
        Character{
            "gltf/RobotExpressive.glb", {"Foot.L", "Foot.R"}, {"Idle", "Walking", "Running"}});
    const std::optional<std::filesystem::path> file = orrery::test::find_shared(character.file);
    if (!file) {
        return;
    }
    CAPTURE(character.file);
    demo::Crowd crowd({.count = 30, .threads = 1, .file = *file});
    for (std::size_t role = 0; role < character.clips.size(); ++role) {
        const std::size_t clip =
            crowd.character()->chosen(static_cast<demo::Role>(role)).value_or(0);
        CHECK(crowd.character()->clip_names()[clip] == character.clips[role]);
    }
    // A figure that glides has 1. The fox's paws go at different speeds, so no pace plants them
    // all.
    float slip = 0;
    for (const char* foot : character.feet) {
        const std::optional<std::uint32_t> joint = crowd.cast().skeleton.find_joint(foot);
        REQUIRE(joint);
        slip += foot_slip(crowd, joint.value_or(0)) / static_cast<float>(character.feet.size());
    }
    CHECK(std::abs(slip) < 0.25F);
}
