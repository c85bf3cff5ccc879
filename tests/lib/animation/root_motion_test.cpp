// The root motion that a step reports, and what it does to anchors.
#include "lib/animation/rig_fixture.hpp"

namespace orrery::animation_test {
namespace {

glm::quat about_y(float degrees) {
    return glm::angleAxis(glm::radians(degrees), glm::vec3(0, 1, 0));
}

/// In one second it goes `distance` along x, and turns by `degrees` as it goes.
Clip stride_of(float distance, float degrees = 0) {
    Track turn{0, Property::rotation};
    turn.add_key(0, about_y(0));
    turn.add_key(1, about_y(degrees));
    return built(clip_of({slide(0, {0, 1}, {0, distance}), turn})
                     .with_root_motion(chain_of(1), {.yaw = true}));
}

struct Walker : RigFixture {
    explicit Walker(bool compact) : RigFixture(chain_of(1)), anchor(scene.create()) {
        hero = compact ? rig.spawn_compact(scene, anchor) : rig.spawn(scene, anchor);
    }

    /// Returns where the anchor is then.
    glm::vec3 walk(double seconds, int steps) {
        for (int step = 0; step < steps; ++step) {
            REQUIRE(orrery::advance(rig, scene, seconds / steps, report));
            REQUIRE(move_anchors(rig, scene, report));
        }
        return scene.world_position(anchor);
    }

    Node anchor;
    AdvanceReport report;
};

}  // namespace

TEST_CASE("root motion adds up through loops, blends and fades, in one step or many") {
    const int steps = GENERATE(1, 72);
    Walker walker(GENERATE(false, true));
    SECTION("loops") {
        walker.play({.clip = stride_of(2), .time = 0.75});
        CHECK(same_place(walker.walk(3.5, steps), {7, 0, 0}));
        CHECK(same_place(walker.rig.joint_world(walker.scene, walker.hero, 0)[3], {7, 0, 0}));
        REQUIRE(walker.rig.set_speed(walker.scene, walker.hero, -2));
        CHECK(same_place(walker.walk(1.25, steps), {2, 0, 0}));
    }
    SECTION("a ping-pong and a range") {
        walker.play({.clip = stride_of(2), .wrap = Wrap::ping_pong});
        CHECK(same_place(walker.walk(3.25, steps), {1.5F, 0, 0}));
        walker.play({.clip = stride_of(2), .range = {0.25, 0.5}});
        CHECK(same_place(walker.walk(1.1, steps), {3.7F, 0, 0}));
    }
    SECTION("a clip that is played once is not undone by a fade") {
        walker.play({.clip = stride_of(2), .wrap = Wrap::clamp});
        walker.walk(1.2, steps);
        walker.play({}, 0.3);
        CHECK(same_place(walker.walk(1, steps), {2, 0, 0}));
    }
    SECTION("a blend, which an overlay that spares the root leaves alone") {
        walker.blend({{.clip = stride_of(2), .weight = 3},
                      {stride_of(6)},
                      {.clip = stride_of(50), .joint_weights = weights_of({0})}});
        CHECK(same_place(walker.walk(1.5, steps), {4.5F, 0, 0}));
    }
    SECTION("a weight of a quarter, with the rest pose for the remainder") {
        walker.play({.clip = stride_of(8), .weight = 0.25F});
        CHECK(same_place(walker.walk(1.5, steps), {3, 0, 0}));
    }
    SECTION("an overlay, by the weight with which it shows at the root") {
        walker.blend({{}, {.clip = stride_of(3), .joint_weights = weights_of({1})}});
        CHECK(same_place(walker.walk(1, steps), {3, 0, 0}));
        walker.blend({{stride_of(5)}, {.clip = stride_of(0), .joint_weights = weights_of({1})}});
        CHECK(same_place(walker.walk(1, steps), {3, 0, 0}));
        walker.blend({{stride_of(4)},
                      {.clip = stride_of(8), .weight = 0.5F, .joint_weights = weights_of({0.5F})}});
        CHECK(same_place(walker.walk(1, steps), {8, 0, 0}));
    }
    SECTION("more fades at once than there is room for") {
        const Clip walk = stride_of(2);
        walker.play({walk});
        for (int fade = 0; fade < 10; ++fade) {
            walker.play({walk}, 2);
            walker.walk(0.1, steps);
        }
        CHECK(glm::distance(walker.walk(0, 1), {2, 0, 0}) < 1e-4F);
    }
    SECTION("a fade") {
        walker.play({stride_of(1)});
        walker.play({stride_of(3)}, 0.55);
        CHECK(same_place(walker.walk(1, steps), {0.55F * 2 + 0.45F * 3, 0, 0}));
    }
    SECTION("a quarter turn in each lap goes round a square") {
        walker.play({stride_of(1, 90)});
        CHECK(same_place(walker.walk(2, steps), {1, 0, -1}));
        CHECK(same_place(walker.walk(5, steps), {0, 0, -1}));
        CHECK(same_turn(walker.scene.local(walker.anchor).rotation, about_y(270)));
    }
}

TEST_CASE("root motion is in the anchor's own space, and keeps a precise anchor precise") {
    Walker walker(true);
    REQUIRE(walker.scene.set_local(walker.anchor, {.rotation = about_y(90), .scale = {2, 2, 2}}));
    REQUIRE(walker.scene.set_precise_translation(walker.anchor, {0, 0, 1e7}));
    walker.play({stride_of(1)});
    walker.walk(0.01, 1);
    CHECK(same_place(walker.report.root_motion(walker.hero).translation, {0.01F, 0, 0}));
    CHECK(walker.scene.precise_translation(walker.anchor).z - 1e7 == Approx(-0.02));
}

TEST_CASE("an instance without an anchor is reported, and the others are moved") {
    Walker walker(false);
    auto& [mutex, refusals, scene, rig, hero] = static_cast<RigFixture&>(walker);
    const Instance loose = rig.spawn(scene), gone = rig.spawn_compact(scene, walker.anchor);
    for (const Instance instance : {hero, loose, gone}) {
        REQUIRE(rig.play(scene, instance, {stride_of(1)}));
    }
    REQUIRE(advance(rig, scene, 0.5, walker.report));
    REQUIRE(rig.despawn(scene, gone));
    CHECK(walker.report.root_motion(rig.spawn_compact(scene, walker.anchor)) == Transform());

    const Status status = move_anchors(rig, scene, walker.report);
    CHECK(status.error == Error::dead_handle);
    CHECK(status.index == loose.index());
    CHECK(refusals.size() == 1);
    CHECK(scene.local(walker.anchor).translation.x == 0.5);
}

TEST_CASE("a paced fade covers the same ground in one step as in many") {
    const auto gait = [](float distance, float seconds) {
        return built(
            clip_of({slide(0, {0, seconds}, {0, distance})}).with_root_motion(chain_of(1), {}));
    };
    Walker walker(true);
    walker.blend({{gait(1.5F, 1)}, {.clip = gait(2.5F, 0.5F), .weight = 0, .paced = true}});
    REQUIRE(fade_layer(walker.rig, walker.scene, walker.hero, 0, 0, 1.9));
    REQUIRE(fade_layer(walker.rig, walker.scene, walker.hero, 1, 1, 1.9));
    // The integral of (1.5 + w) / (1 - w / 2) over the fade, and then 5 a second.
    CHECK(walker.walk(4, GENERATE(1, 240)).x ==
          Approx(1.9 * (7 * std::log(2.0) - 2) + 10.5).margin(0.002));
}

TEST_CASE("the yaw is about the chosen up axis") {
    const Clip turning = clip_of({slide(0, {0, 1}, {0, 1}), sweep(0, 1, {0, 90})});
    Walker walker(true);
    walker.play({built(turning.with_root_motion(
        chain_of(1), {.y = true, .z = false, .yaw = true, .up = {0, 0, 3}}))});
    CHECK(same_place(walker.walk(2, 7), {1, 1, 0}));
    CHECK(!turning.with_root_motion(chain_of(1), {.up = glm::vec3(0)}));
}

TEST_CASE("a tilted roll does not swing the heading") {
    Track roll{0, Property::rotation};
    const glm::vec3 axis = about_z(10) * glm::vec3(1, 0, 0);
    for (int key = 0; key <= 60; ++key) {
        roll.add_key(static_cast<float>(key) / 60,
                     glm::angleAxis(glm::radians(6.0F * static_cast<float>(key)), axis));
    }
    const Clip clip = built(clip_of({roll}).with_root_motion(chain_of(1), {.yaw = true}));
    for (int key = 1; key <= 60; ++key) {
        CHECK(apart(clip.root_motion(0, key / 60.0).rotation, about_y(0)) <
              apart(about_y(25), about_y(0)));
        CHECK(apart(clip.root_motion((key - 1) / 60.0, key / 60.0).rotation, about_y(0)) <
              apart(about_y(4), about_y(0)));
    }
}

TEST_CASE("a run whose loop is closed goes straight") {
    Track veer{0, Property::rotation};
    veer.add_key(0, about_y(0));
    veer.add_key(0.5F, about_y(10));
    veer.add_key(1, about_y(2.4F));
    Walker walker(true);
    walker.play({built(clip_of({slide(0, {0, 1}, {0, 1}), veer})
                           .with_root_motion(chain_of(1), {.yaw = true, .close_loop = true}))});
    CHECK(glm::distance(walker.walk(10.5, 30), {10.5F, 0, 0}) < 1e-4F);
    CHECK(same_turn(walker.scene.local(walker.anchor).rotation, about_y(8.8F)));
}

TEST_CASE("a held pose loads again, whatever joint its clip's root motion was taken from") {
    const Clip clip =
        built(clip_of({slide(0, {0, 1}, {0, 1})}).with_root_motion(chain_of(4), {.joint = 3}));
    RigFixture fixture(chain_of(2));
    // More fades than can be under way at once, so the oldest are held.
    for (int fade = 0; fade < 6; ++fade) {
        fixture.play({clip}, 1);
        fixture.advance(0.05);
    }
    Rig loaded(chain_of(2));
    REQUIRE(load(loaded, fixture.scene, built(save(fixture.rig, fixture.scene, {&clip, 1})),
                 {&clip, 1}));
    CHECK(loaded.time(fixture.hero) == 0.05);
}

}  // namespace orrery::animation_test
