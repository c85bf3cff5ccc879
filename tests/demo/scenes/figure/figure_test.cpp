#include "scenes/figure/figure.hpp"

#include "support/catch.hpp"

#include <algorithm>
#include <cmath>

namespace {

/// What a foot did while it was within 5 mm of the ground.
struct Footprints {
    float longest_slide = 0;
    float lowest = 1;
    float share_down = 0;
    int count = 0;
};

Footprints walk_straight(float speed, float stature, demo::body::Joint foot) {
    constexpr int steps = 1200;
    constexpr float step_seconds = 1.0F / 240;
    orrery::Hierarchy scene({.threads = 1});
    demo::Actor actor;
    actor.spawn(scene, demo::make_outfit(1, demo::Prop::nothing));
    actor.set_motion(scene, speed, 0);
    const demo::FigureNodes& nodes = actor.nodes();

    Footprints prints;
    std::optional<glm::vec3> landing;
    for (int step = 1; step <= steps; ++step) {
        const float covered = stature * speed * step_seconds * static_cast<float>(step);
        scene.set_local(nodes.root, {.translation = {0, 0, -covered}, .scale = glm::vec3(stature)});
        actor.advance(scene, step_seconds);
        const glm::vec3 sole =
            scene.point_to_world(nodes.parts[foot], {0, -demo::body::ankle_height, 0});
        prints.lowest = std::min(prints.lowest, sole.y);
        if (sole.y > 0.005F) {
            landing.reset();
            continue;
        }
        prints.count += landing ? 0 : 1;
        landing = landing.value_or(sole);
        prints.share_down += 1.0F / steps;
        prints.longest_slide =
            std::max(prints.longest_slide, std::hypot(sole.x - landing->x, sole.z - landing->z));
    }
    return prints;
}

}  // namespace

TEST_CASE("in each gait's own clip, a planted foot stays put") {
    const demo::Gait gait = demo::gaits[GENERATE(0, 1, 2, 3)];
    const float stature = GENERATE(0.65F, 1.0F);
    const Footprints prints =
        walk_straight(gait.speed, stature, GENERATE(demo::body::left_foot, demo::body::right_foot));
    CAPTURE(gait.name, stature);
    CHECK(prints.longest_slide < 0.01F);
    CHECK(prints.lowest > -0.003F);
    CHECK(prints.share_down == Approx(gait.stance).margin(0.07));
    CHECK(prints.count == Approx(5 * gait.speed / gait.stride).margin(1.5));
}

TEST_CASE(
    "at every speed between the gaits, a planted foot slides less than an eighth of its length") {
    for (int tenths = 0; tenths <= 35; ++tenths) {
        const float speed = 0.1F * static_cast<float>(tenths);
        const Footprints prints = walk_straight(speed, 1, demo::body::left_foot);
        CAPTURE(speed);
        CHECK(prints.longest_slide < 0.27F / 8);
        CHECK(prints.lowest > -0.015F);
        CHECK(prints.share_down > 0.2F);
    }
}

TEST_CASE("a carried thing stays upright in the hand, wherever the figure runs") {
    const auto prop = GENERATE(demo::Prop::balloon, demo::Prop::basket, demo::Prop::crate);
    demo::Figure scene({.threads = 1});
    scene.dress(4, prop);
    const demo::FigureNodes& nodes = scene.nodes();
    const orrery::Node carried = nodes.parts[demo::prop_part];
    const glm::vec3 start = scene.hierarchy.world_position(carried);
    for (int frame = 0; frame < 200; ++frame) {
        scene.advance(0.05);
        const glm::mat4 world = scene.hierarchy.last_world(carried);
        const glm::vec3 hand = scene.hierarchy.world_position(nodes.parts[demo::body::right_hand]);
        REQUIRE(glm::distance(glm::vec3(world[3]), hand) == Approx(0.05).margin(1e-4));
        REQUIRE(world[1].y > std::cos(glm::radians(45.0F)));
    }
    CHECK(glm::distance(scene.hierarchy.world_position(carried), start) > 5);
}

TEST_CASE("a joint's slider turns that joint by its angle, and the turn does not pile up") {
    demo::Figure scene({.threads = 1});
    scene.advance(0.3);
    for (std::size_t joint = 0; joint < demo::body::joint_count; ++joint) {
        const orrery::Node node = scene.nodes().parts[joint];
        const glm::quat animated = scene.hierarchy.local(node).rotation;
        scene.turns[joint].x = 40;
        for (int paused_frame = 0; paused_frame < 3; ++paused_frame) {
            scene.advance(0);
        }
        const glm::quat expected =
            animated * glm::angleAxis(glm::radians(40.0F), glm::vec3(1, 0, 0));
        CAPTURE(scene.name_of(node));
        CHECK(std::abs(glm::dot(scene.hierarchy.local(node).rotation, expected)) > 0.99999F);
    }
}
