#include "scenes/crowd/crowd.hpp"

#include "support/catch.hpp"
#include "ui/editor.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace {

std::vector<glm::mat4> worlds_of(const demo::Crowd& crowd) {
    std::vector<glm::mat4> worlds;
    for (const orrery::Node node : crowd.hierarchy.descendants(*crowd.hierarchy.roots().begin())) {
        worlds.push_back(crowd.hierarchy.last_world(node));
    }
    return worlds;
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

TEST_CASE("the hierarchy holds a figure where each agent is, and nothing of those who left") {
    demo::Crowd crowd({.count = 200, .threads = 1});
    crowd.ticks_per_second = 5;
    crowd.advance(40);
    REQUIRE(crowd.steering().departures() > 5);

    std::size_t node_count = 1;
    std::size_t carriers = 0;
    for (std::size_t i = 0; i < crowd.people().size(); ++i) {
        const demo::Agent& agent = crowd.steering().agents()[i];
        if (agent.activity == demo::Activity::away) {
            continue;
        }
        const demo::FigureNodes& nodes = crowd.people()[i].nodes;
        const glm::mat4 world = crowd.hierarchy.world(nodes.root);
        REQUIRE(glm::vec3(world[3]) == demo::on_ground(agent.position));
        REQUIRE(glm::distance(-glm::vec3(world[2]), demo::on_ground(agent.facing) * agent.stature) <
                1e-4F);
        node_count += 1 + demo::body::joint_count;
        if (const orrery::Node prop = nodes.parts[demo::prop_part]) {
            REQUIRE(crowd.name_of(crowd.hierarchy.parent(prop)) == "right hand");
            ++carriers;
        }
    }
    CHECK(carriers > 20);
    CHECK(crowd.hierarchy.size() == node_count + carriers);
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
            const orrery::Node foot = crowd.people()[i].nodes.parts[demo::body::left_foot];
            const glm::vec3 sole =
                crowd.hierarchy.point_to_world(foot, {0, -demo::body::ankle_height, 0});
            if (crowd.hierarchy.alive(foot) && std::max(sole.y, soles[i].y) < 0.005F) {
                slid += std::hypot(sole.x - soles[i].x, sole.z - soles[i].z);
                walked += crowd.steering().agents()[i].speed / 64;
            }
            soles[i] = sole;
        }
    }
    REQUIRE(walked > 150);
    CHECK(slid / walked < 0.15);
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
    const orrery::Node root = crowd.people()[fastest].nodes.root;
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
    const demo::BlockList& list = crowd.visible().bodies;
    const orrery::Node pelvis = crowd.people()[fastest].nodes.parts[demo::body::pelvis];
    const auto drawn = std::find(list.nodes.begin(), list.nodes.end(), pelvis);
    REQUIRE(drawn != list.nodes.end());
    const auto& rows = list.blocks[drawn - list.nodes.begin()].rows;
    CHECK(rows[0].w == Approx(expected.x).margin(1e-4));
    CHECK(rows[2].w == Approx(expected.z).margin(1e-4));
}

TEST_CASE(
    "figures off screen are culled, those on it are not, and distant ones have fewer blocks") {
    demo::Crowd crowd({.count = 2000, .threads = 1});
    crowd.advance(0.1);
    draw_crowd(crowd);
    const demo::View view = crowd.camera.view({0, 0, 0}, {1280, 720});
    const std::vector<orrery::Node>& nodes = crowd.visible().bodies.nodes;
    const std::unordered_set<orrery::Node> drawn(nodes.begin(), nodes.end());
    for (const demo::Person& person : crowd.people()) {
        const orrery::Node head = person.nodes.parts[demo::body::head];
        const glm::vec4 clip =
            view.eye_projection() * glm::vec4(crowd.hierarchy.world_position(head) - view.eye, 1);
        if (std::max(std::abs(clip.x), std::abs(clip.y)) < clip.w) {
            REQUIRE(drawn.contains(head));
        } else if (clip.w < -5) {
            REQUIRE_FALSE(drawn.contains(head));
        }
    }
    CHECK(crowd.visible().figures < 1500);

    crowd.camera.distance = 250;
    draw_crowd(crowd);
    CHECK(crowd.visible().figures == 2000);
    CHECK(nodes.size() < 3 * 2000);
}

TEST_CASE("a figure that the user has placed stays there, and shows there during a pause") {
    demo::Crowd crowd({.count = 20, .threads = 1});
    crowd.advance(0.51);
    const orrery::Node root = crowd.people()[7].nodes.root;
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
    editor.selected = crowd.people()[7].nodes.root;
    REQUIRE(editor.set_scale(crowd, glm::vec3(3)));
    crowd.advance(1);
    CHECK(crowd.hierarchy.local(editor.selected).scale == glm::vec3(3));
}

TEST_CASE("a figure that goes with the one it was hung on is replaced") {
    demo::Crowd crowd({.count = 20, .threads = 1});
    REQUIRE(crowd.hierarchy.destroy(crowd.people()[3].nodes.root));
    crowd.advance(0.5);
    for (std::size_t i = 0; i < 20; ++i) {
        CHECK(crowd.hierarchy.world_position(crowd.people()[i].nodes.root) ==
              demo::on_ground(crowd.steering().agents()[i].position));
    }
}

TEST_CASE("a click on a figure picks it, and the camera then keeps up with it") {
    demo::Crowd crowd({.count = 1, .threads = 1});
    const orrery::Node root = crowd.people()[0].nodes.root;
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
