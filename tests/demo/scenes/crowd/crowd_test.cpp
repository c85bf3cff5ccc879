#include "scenes/crowd/crowd.hpp"

#include "support/catch.hpp"
#include "ui/editor.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace {

glm::mat4 joint_world(const demo::Crowd& crowd, const demo::Person& person, std::size_t joint) {
    return crowd.figures().rig().joint_world(crowd.hierarchy, person.instance, joint);
}

std::vector<glm::mat4> worlds_of(const demo::Crowd& crowd) {
    std::vector<glm::mat4> worlds;
    for (const demo::Person& person : crowd.people()) {
        worlds.push_back(joint_world(crowd, person, demo::body::right_hand));
    }
    return worlds;
}

/// The world of a joint, as the last frame posed it.
std::optional<glm::mat3x4> posed_rows(const demo::Crowd& crowd, std::size_t person,
                                      std::uint32_t joint) {
    for (const demo::PosedBatch& batch : crowd.cast().posed()) {
        const auto place = std::find(batch.people.begin(), batch.people.end(), person);
        const std::span<const std::uint32_t> joints = batch.skin.joints();
        if (place != batch.people.end()) {
            const auto entry = std::find(joints.begin(), joints.end(), joint) - joints.begin();
            return batch.palettes[(place - batch.people.begin()) * joints.size() + entry];
        }
    }
    return std::nullopt;
}

void draw_crowd(demo::Crowd& crowd) {
    demo::Canvas canvas;
    canvas.begin(crowd.camera.view({0, 0, 0}, {1280, 720}));
    crowd.draw(canvas);
}

}  // namespace

TEST_CASE("the crowd is the same to the bit on one thread and on two, and differs by seed") {
    demo::Crowd alone({.count = 700, .threads = 1});
    demo::Crowd shared({.count = 700, .threads = 2});
    demo::Crowd reseeded({.count = 700, .threads = 1, .seed = 2});
    for (demo::Crowd* crowd : {&alone, &shared, &reseeded}) {
        crowd->ticks_per_second = 10;
        crowd->advance(20);
    }
    REQUIRE(alone.steering().arrivals() > 0);
    CHECK((worlds_of(alone) == worlds_of(shared)));
    CHECK((worlds_of(alone) != worlds_of(reseeded)));
}

TEST_CASE("the hierarchy holds one node where each agent is, and nothing of those who left") {
    demo::Crowd crowd({.count = 200, .threads = 1});
    crowd.ticks_per_second = 5;
    crowd.advance(40);
    REQUIRE(crowd.steering().departures() > 5);

    std::size_t node_count = 1;
    for (std::size_t i = 0; i < crowd.people().size(); ++i) {
        const demo::Agent& agent = crowd.steering().agents()[i];
        if (agent.activity == demo::Activity::away) {
            continue;
        }
        const glm::mat4 world = crowd.hierarchy.world(crowd.people()[i].anchor);
        REQUIRE(glm::vec3(world[3]) == demo::on_ground(agent.position));
        REQUIRE(glm::distance(-glm::vec3(world[2]), demo::on_ground(agent.facing) * agent.stature) <
                1e-4F);
        ++node_count;
    }
    CHECK(crowd.hierarchy.size() == node_count);
    CHECK(crowd.figures().rig().size() == node_count - 1);
    CHECK(crowd.hierarchy.validate() == nullptr);
}

TEST_CASE("amid the crowd's turning and braking, planted feet move at a fraction of its speed") {
    demo::Crowd crowd({.count = 400, .threads = 1});
    crowd.ticks_per_second = 64;
    crowd.advance(3);
    std::vector<glm::vec3> soles(crowd.people().size(), glm::vec3(1));
    double slid = 0;
    double walked = 0;
    for (int tick = 0; tick < 128; ++tick) {
        crowd.advance(1.0 / 64);
        for (std::size_t i = 0; i < soles.size(); ++i) {
            const demo::Person& person = crowd.people()[i];
            const glm::vec3 sole = joint_world(crowd, person, demo::body::left_foot) *
                                   glm::vec4(0, -demo::body::ankle_height, 0, 1);
            if (person.identity != 0 && std::max(sole.y, soles[i].y) < 0.005F) {
                slid += std::hypot(sole.x - soles[i].x, sole.z - soles[i].z);
                walked += crowd.steering().agents()[i].speed / 64;
            }
            soles[i] = sole;
        }
    }
    REQUIRE(walked > 150);
    CHECK(slid / walked < 0.15);
}

TEST_CASE("no foot jumps as figures start, stop and change their gait") {
    demo::Crowd crowd({.count = 100, .threads = 1});
    crowd.ticks_per_second = 128;
    std::vector<glm::vec3> feet(crowd.people().size());
    std::vector<demo::Person> before(feet.size());
    float longest = 0;
    int changes = 0;
    for (int tick = 0; tick < 512; ++tick) {
        crowd.advance(1.0 / 128);
        for (std::size_t i = 0; i < feet.size(); ++i) {
            const demo::Person& person = crowd.people()[i];
            const glm::vec3 foot = glm::inverse(crowd.hierarchy.world(person.anchor)) *
                                   joint_world(crowd, person, demo::body::left_foot)[3];
            if (person.identity == before[i].identity && person.in_rig != before[i].in_rig) {
                longest = std::max(longest, glm::distance(foot, feet[i]));
                ++changes;
            }
            feet[i] = foot;
            before[i] = person;
        }
    }
    REQUIRE(changes > 100);
    // A runner's foot swings at up to 6 m/s.
    CHECK(longest < 6.0F / 128);
}

TEST_CASE("between slow ticks a figure is drawn part way, or else waits for the next") {
    demo::Crowd crowd({.count = 50, .threads = 1});
    crowd.ticks_per_second = 4;
    crowd.advance(1);
    const auto agents = crowd.steering().agents();
    const auto slower = [](const demo::Agent& one, const demo::Agent& other) {
        return one.speed < other.speed;
    };
    const auto fastest = std::max_element(agents.begin(), agents.end(), slower) - agents.begin();
    const orrery::Node root = crowd.people()[fastest].anchor;
    const glm::vec3 before = crowd.hierarchy.world_position(root);
    crowd.advance(0.25);
    const glm::vec3 after = crowd.hierarchy.world_position(root);
    REQUIRE(glm::distance(before, after) > 0.2F);

    crowd.interpolating = GENERATE(true, false);
    crowd.advance(0.0625);
    const glm::vec3 expected = crowd.interpolating ? glm::mix(before, after, 0.25F) : after;
    CHECK(crowd.position_of(root).x == Approx(expected.x).margin(1e-4));
    CHECK(crowd.position_of(root).z == Approx(expected.z).margin(1e-4));

    crowd.camera.target = expected;
    draw_crowd(crowd);
    const glm::mat3x4 rows =
        posed_rows(crowd, fastest, demo::body::pelvis).value_or(glm::mat3x4(0));
    CHECK(rows[0].w == Approx(expected.x).margin(1e-4));
    CHECK(rows[2].w == Approx(expected.z).margin(1e-4));
}

TEST_CASE(
    "figures off screen are culled, those on it are not, and distant ones have fewer blocks") {
    demo::Crowd crowd({.count = 2000, .threads = 1});
    crowd.advance(0.1);
    draw_crowd(crowd);
    const demo::View view = crowd.camera.view({0, 0, 0}, {1280, 720});
    for (std::size_t i = 0; i < crowd.people().size(); ++i) {
        const glm::vec3 head(joint_world(crowd, crowd.people()[i], demo::body::head)[3]);
        const glm::vec4 clip = view.eye_projection() * glm::vec4(head - view.eye, 1);
        if (std::max(std::abs(clip.x), std::abs(clip.y)) < clip.w) {
            REQUIRE(posed_rows(crowd, i, demo::body::head));
        } else if (clip.w < -5) {
            REQUIRE_FALSE(posed_rows(crowd, i, demo::body::head));
        }
    }
    CHECK(crowd.figures().seen().size() < 1500);

    crowd.camera.distance = 250;
    draw_crowd(crowd);
    CHECK(crowd.figures().seen().size() == 2000);
    CHECK(crowd.cast().drawn.bodies.size() < 3 * 2000);
}

TEST_CASE("what a figure is said to play gives the pose that it has") {
    demo::Crowd crowd({.count = 60, .threads = 1});
    crowd.advance(4);
    orrery::Hierarchy scene({.threads = 1});
    orrery::Rig rig(crowd.cast().skeleton);
    const orrery::Instance twin = rig.spawn(scene);
    for (const demo::Person& person : crowd.people()) {
        REQUIRE(rig.blend(scene, twin, crowd.figures().playing(person)));
        rig.advance(scene, 0);
        for (const std::size_t joint : {demo::body::right_hand, demo::body::left_foot}) {
            const glm::mat4 expected =
                crowd.hierarchy.world(person.anchor) * rig.joint_world(scene, twin, joint);
            CHECK(glm::distance(joint_world(crowd, person, joint)[3], expected[3]) < 1e-4F);
        }
    }
}

TEST_CASE("a carried thing is drawn upright, at the hand") {
    demo::Crowd crowd({.count = 40, .threads = 1});
    crowd.interpolating = false;
    crowd.advance(1);
    draw_crowd(crowd);
    int count = 0;
    for (const demo::PlacedBlock& placed : crowd.cast().drawn.bodies) {
        const auto holds = [&](const demo::Person& person) {
            const glm::vec3 hand(joint_world(crowd, person, demo::body::right_hand)[3]);
            return glm::distance(hand, glm::vec4(0, 0, 0, 1) * placed.rows) < 0.06F;
        };
        if (placed.block.part == demo::prop_part) {
            ++count;
            CHECK(glm::normalize(glm::vec4(0, 1, 0, 0) * placed.rows).y > 0.7F);
            CHECK(std::any_of(crowd.people().begin(), crowd.people().end(), holds));
        }
    }
    CHECK(count > 5);
}

TEST_CASE("a figure that is followed gets its joints as nodes, and an edit of one is drawn") {
    demo::Crowd crowd({.count = 20, .threads = 1});
    crowd.advance(1);
    const demo::Person& person = crowd.people()[7];
    const glm::mat4 before = joint_world(crowd, person, demo::body::head);
    crowd.follow(person.anchor);
    REQUIRE(crowd.hierarchy.size() == 1 + 20 + demo::body::joint_count);

    demo::Editor editor;
    editor.selected = crowd.figures().rig().joint(person.instance, demo::body::head);
    CHECK(crowd.name_of(editor.selected) == "head");
    CHECK(crowd.hierarchy.world(editor.selected) == before);
    REQUIRE(editor.set_translation(crowd, {0, 5, 0}));
    crowd.advance(1);
    draw_crowd(crowd);
    CHECK(posed_rows(crowd, 7, demo::body::head).value_or(glm::mat3x4(0))[1].w > 3);
}

TEST_CASE("a figure that the user has placed stays there, and shows there during a pause") {
    demo::Crowd crowd({.count = 20, .threads = 1});
    crowd.advance(0.51);
    const orrery::Node root = crowd.people()[7].anchor;
    crowd.hierarchy.set_translation(root, {1, 9, 2});
    crowd.release(root);
    crowd.advance(0);
    CHECK(crowd.position_of(root).x == Approx(1));
    crowd.advance(1);
    CHECK(crowd.hierarchy.world_position(root) == glm::vec3(1, 9, 2));
}

TEST_CASE("a figure that the user has scaled keeps that size") {
    demo::Crowd crowd({.count = 20, .threads = 1});
    demo::Editor editor;
    editor.selected = crowd.people()[7].anchor;
    REQUIRE(editor.set_scale(crowd, glm::vec3(3)));
    crowd.advance(1);
    CHECK(crowd.hierarchy.local(editor.selected).scale == glm::vec3(3));
}

TEST_CASE("a figure that goes with the one it was hung on is replaced") {
    demo::Crowd crowd({.count = 20, .threads = 1});
    REQUIRE(crowd.hierarchy.destroy(crowd.people()[3].anchor));
    crowd.advance(0.5);
    for (std::size_t i = 0; i < 20; ++i) {
        CHECK(crowd.hierarchy.world_position(crowd.people()[i].anchor) ==
              demo::on_ground(crowd.steering().agents()[i].position));
    }
}

TEST_CASE("a click on a figure picks it, and the camera then keeps up with it") {
    demo::Crowd crowd({.count = 1, .threads = 1});
    const orrery::Node root = crowd.people()[0].anchor;
    crowd.camera.target = crowd.position_of(root);
    crowd.advance(0);
    demo::Canvas canvas;
    canvas.begin(crowd.camera.view({0, 0, 0}, {1280, 720}));
    crowd.draw(canvas);
    CHECK(canvas.pick({640, 360}) == root);
    CHECK_FALSE(canvas.pick({100, 100}));

    crowd.follow(root);
    crowd.advance(5);
    const glm::vec3 feet = crowd.hierarchy.world_position(root);
    CHECK(glm::distance(glm::vec3(crowd.camera.target), feet) < 1.5F);
}
