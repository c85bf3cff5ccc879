#include "scenes/crowd/crowd.hpp"

#include "scenes/figure/outfit.hpp"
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
    const std::vector<orrery::Instance>& posed = crowd.cast().posed;
    const auto place = std::find(posed.begin(), posed.end(), crowd.people()[person].instance);
    if (place == posed.end()) {
        return std::nullopt;
    }
    return glm::transpose(orrery::to_matrix({demo::body::rest_position(joint)})) *
           crowd.cast()
               .drawn.poses.palettes[(place - posed.begin()) * demo::body::joint_count + joint];
}

void draw_crowd(demo::Crowd& crowd) {
    demo::Canvas canvas;
    canvas.begin(crowd.camera.view({0, 0, 0}, {1280, 720}));
    crowd.draw(canvas);
}

}  // namespace

TEST_CASE("the crowd is the same to the bit on one thread and on two, and differs by seed") {
    demo::Crowd alone({.count = 400, .threads = 1});
    demo::Crowd shared({.count = 400, .threads = 2});
    demo::Crowd reseeded({.count = 400, .threads = 1, .seed = 2});
    for (demo::Crowd* crowd : {&alone, &shared, &reseeded}) {
        crowd->advance(50);
    }
    REQUIRE(alone.steering().visitors().arrivals() > 0);
    CHECK((worlds_of(alone) == worlds_of(shared)));
    CHECK((worlds_of(alone) != worlds_of(reseeded)));
}

TEST_CASE("a near figure has all its joints as nodes, a far one none, and those who left nothing") {
    demo::Crowd crowd({.count = 600, .threads = 1});
    crowd.camera.drift = 0;
    crowd.advance(60);
    REQUIRE(crowd.steering().visitors().departures() > 5);

    // The square, and the cart's six.
    std::size_t nodes = 7, present = 0, expanded = 0, carried = 0;
    const glm::vec3 eye = crowd.camera.view({0, 0, 0}, {1280, 720}).eye;
    for (std::size_t i = 0; i < crowd.people().size(); ++i) {
        const demo::Agent& agent = crowd.steering().agents()[i];
        const demo::Person& person = crowd.people()[i];
        if (agent.activity == demo::Activity::away) {
            continue;
        }
        const glm::mat4 world = crowd.hierarchy.world(person.anchor);
        const bool compact = crowd.figures().rig().is_compact(person.instance);
        REQUIRE((compact || glm::distance(eye, glm::vec3(world[3])) < 28));
        ++present;
        expanded += compact ? 0 : 1;
        nodes += compact ? 1 : 1 + demo::body::joint_count;
        if (agent.mount == demo::Mount::shoulders) {
            ++carried;
            nodes +=
                crowd.figures().rig().is_compact(crowd.people()[agent.leader].instance) ? 3 : 0;
            CHECK(crowd.name_of(crowd.hierarchy.parent(person.anchor)) == "chest");
            CHECK(joint_world(crowd, person, demo::body::pelvis)[3].y == Approx(1.3).margin(0.2));
        } else if (agent.is_on_foot()) {
            REQUIRE(glm::vec3(world[3]) == demo::on_ground(agent.position));
            REQUIRE(glm::distance(-glm::vec3(world[2]),
                                  demo::on_ground(agent.facing) * agent.stature) < 1e-4F);
        }
    }
    CHECK(expanded > 50);
    CHECK(carried > 5);
    CHECK(crowd.hierarchy.size() == nodes);
    CHECK(crowd.figures().rig().size() == present);
    CHECK(crowd.hierarchy.validate() == nullptr);
}

TEST_CASE("in nine steps of ten, turns included, a near figure's foot slides less than 1 cm") {
    struct Step {
        std::array<glm::vec3, 2> landing;  // Of heel and toe.
        glm::vec2 facing;
        float slide = 0;
    };
    demo::Crowd crowd({.count = 500, .threads = 1, .piece = GENERATE(0U, 1U)});
    crowd.camera.distance = 12;
    crowd.advance(3);
    std::vector<std::optional<Step>> under_way(2 * crowd.people().size());
    std::array<std::vector<float>, 2>
        slides;  // Of all steps, and of those that turn by 15 degrees.
    for (int frame = 0; frame < 600; ++frame) {
        frame == 200 ? crowd.click({{640, 400}, {1280, 720}}, true) : false;
        crowd.advance(1.0 / 60);
        for (std::size_t foot = 0; foot < under_way.size(); ++foot) {
            const demo::Person& person = crowd.people()[foot / 2];
            const demo::Agent& agent = crowd.steering().agents()[foot / 2];
            std::optional<Step>& step = under_way[foot];
            if (!person.is_near || !agent.is_on_foot()) {
                step.reset();
                continue;
            }
            const glm::mat4 ankle = joint_world(
                crowd, person, foot % 2 == 0 ? demo::body::left_foot : demo::body::right_foot);
            const std::array<glm::vec3, 2> sole{
                ankle * glm::vec4(0, -demo::body::ankle_height, 0.09F, 1),
                ankle * glm::vec4(0, -demo::body::ankle_height, -0.18F, 1)};
            if (std::max(sole[0].y, sole[1].y) < 0.005F) {
                step = step.value_or(Step{sole, agent.facing});
                step->slide = std::max({step->slide, glm::distance(sole[0], step->landing[0]),
                                        glm::distance(sole[1], step->landing[1])});
            } else if (step) {
                slides[0].push_back(step->slide);
                glm::dot(step->facing, agent.facing) < 0.966F ? slides[1].push_back(step->slide)
                                                              : void();
                step.reset();
            }
        }
    }
    for (const std::vector<float>& some : slides) {
        const auto slid =
            std::count_if(some.begin(), some.end(), [](float slide) { return slide >= 0.01F; });
        CAPTURE(some.size(), slid);
        REQUIRE(some.size() > 300);
        CHECK(10 * slid < std::ssize(some));
    }
}

TEST_CASE("near heads turn to a bang") {
    demo::Crowd crowd({.count = 1000, .threads = 1});
    crowd.advance(1);
    REQUIRE(crowd.click({{640, 520}, {1280, 720}}, true));
    crowd.advance(0.6);
    const glm::vec2 bang = crowd.steering().stir().value_or(demo::Stir{}).place;
    int aside = 0, looking = 0;
    for (std::size_t i = 0; i < crowd.people().size(); ++i) {
        const demo::Agent& agent = crowd.steering().agents()[i];
        const glm::vec2 way = glm::normalize(bang - agent.position);
        if (crowd.people()[i].is_near && agent.is_on_foot() &&
            glm::distance(bang, agent.position) < 20 &&
            std::abs(glm::dot(way, agent.facing) - 0.5F) < 0.3F) {
            const glm::vec4 back = joint_world(crowd, crowd.people()[i], demo::body::head)[2];
            ++aside;
            looking += glm::dot(way, -glm::normalize(glm::vec2(back.x, back.z))) > 0.97F ? 1 : 0;
        }
    }
    REQUIRE(aside > 8);
    CHECK(looking > 0.9 * aside);
}

TEST_CASE("a rewind shows the crowd as it was, to the bit, and it plays on from there") {
    demo::Crowd crowd({.count = 120, .threads = 1});
    crowd.fixed_ticks = GENERATE(false, true);
    crowd.ticks_per_second = 32;
    crowd.camera.drift = 0;
    std::vector<std::vector<glm::mat4>> past;
    for (int frame = 0; frame < 32 * 10; ++frame) {
        frame == 200 ? crowd.click({{640, 400}, {1280, 720}}, true) : false;
        crowd.advance(1.0 / 32, {.pointer = demo::Pointer{{300, 500}, {1280, 720}},
                                 .grabbing = frame > 230 && frame < 260});
        past.push_back(worlds_of(crowd));
    }
    for (const int frames : {1, 100, 99, 190, 0, 45}) {
        crowd.rewind(frames / 32.0);
        CAPTURE(frames);
        CHECK((worlds_of(crowd) == past[past.size() - 1 - frames]));
    }
    crowd.advance(10.0 / 32 - (crowd.fixed_ticks ? 0 : 9.0 / 32));
    CHECK((worlds_of(crowd) == past[past.size() - 46 + (crowd.fixed_ticks ? 10 : 1)]));

    crowd.rewind(60);
    CHECK(crowd.steering().time() == Approx(3.75).margin(0.3));
    CHECK(crowd.hierarchy.validate() == nullptr);
}

TEST_CASE("between slow ticks a figure is drawn part way, or else waits for the next") {
    demo::Crowd crowd({.count = 49, .threads = 1});
    crowd.fixed_ticks = true;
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
    CHECK(crowd.cast().drawn.bodies.size() < 4 * 2000);
}

TEST_CASE("what a figure is said to play gives the pose that it has") {
    demo::Crowd crowd({.count = 45, .threads = 1});
    crowd.camera.distance = 100;
    crowd.advance(4);
    orrery::Hierarchy scene({.threads = 1});
    orrery::Rig rig(crowd.cast().skeleton);
    const orrery::Instance twin = rig.spawn(scene);
    for (const demo::Person& person : crowd.people()) {
        const demo::Agent& agent = crowd.steering().agents()[&person - crowd.people().data()];
        if (person.fade_left > 0 || agent.activity == demo::Activity::resting) {
            continue;
        }
        REQUIRE(rig.blend(scene, twin, crowd.figures().playing(person, agent)));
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
    crowd.camera.distance = 100;
    crowd.advance(1);
    const std::size_t nodes = crowd.hierarchy.size();
    const demo::Person& person = crowd.people()[7];
    const glm::mat4 before = joint_world(crowd, person, demo::body::head);
    crowd.follow(person.anchor);
    REQUIRE(crowd.hierarchy.size() == nodes + demo::body::joint_count);

    demo::Editor editor;
    editor.selected = crowd.figures().rig().joint(person.instance, demo::body::head);
    CHECK(crowd.name_of(editor.selected) == "head");
    CHECK(crowd.hierarchy.world(editor.selected) == before);
    REQUIRE(editor.set_translation(crowd, {0, 5, 0}));
    crowd.camera.distance = 9;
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
    CHECK(crowd.hierarchy.world_position(crowd.people()[3].anchor) ==
          demo::on_ground(crowd.steering().agents()[3].position));
    CHECK(crowd.figures().rig().size() == 20);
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
