// Single layers, fades from the joints' own pose, paced gaits and ranges.
#include "lib/animation/rig_fixture.hpp"

namespace orrery::animation_test {
namespace {

/// Joint 0's x is the time.
Clip ticking(float seconds) { return clip_of({slide(0, {0, seconds}, {0, seconds})}); }

/// An overlay that holds joint 1, of two, at `x`.
Layer arm_at(float x) {
    return {.clip = clip_of({slide(1, {0}, {x})}), .joint_weights = weights_of({0, 1})};
}

}  // namespace

TEST_CASE("a new overlay does not disturb the base") {
    RigFixture fixture(chain_of(2));
    fixture.play({.clip = ticking(1), .wrap = Wrap::ping_pong});
    fixture.advance(1.3);
    fixture.play_layer(1, arm_at(8), 0.4);
    fixture.advance(0.2);
    CHECK(fixture.x(0) == Approx(0.5));
    CHECK(fixture.x(1) == Approx(4));
}

TEST_CASE("a fade under way on the base goes on, and does not hold an overlay back") {
    RigFixture fixture(chain_of(2));
    fixture.play({held_at(0)});
    fixture.play({held_at(8)}, 4);
    fixture.advance(1);
    fixture.play_layer(3, arm_at(5));
    fixture.advance(1);
    CHECK(fixture.x(0) == 4);
    CHECK(fixture.x(1) == 5);

    fixture.play({held_at(8)}, 2);
    fixture.advance(1);
    CHECK(fixture.x(1) == 2.5);
}

TEST_CASE("the base changes under an overlay that plays on") {
    RigFixture fixture(chain_of(2));
    fixture.blend(
        {{held_at(2)},
         {.clip = clip_of({slide(1, {0, 8}, {0, 8})}), .joint_weights = weights_of({0, 1})}});
    fixture.advance(1);
    fixture.play_layer(0, {held_at(10)}, 4);
    fixture.advance(1);
    CHECK(fixture.x(0) == 4);
    CHECK(fixture.x(1) == 2);
    fixture.advance(3);
    CHECK(fixture.x(0) == 10);
    CHECK(fixture.rig.time(fixture.hero, 1) == 5);
}

TEST_CASE("one overlay gives way to the next without showing the base") {
    RigFixture fixture(chain_of(2, {.translation = {100, 0, 0}}));
    fixture.play_layer(1, arm_at(0));
    fixture.play_layer(1, arm_at(8), 4);
    fixture.advance(2);
    CHECK(fixture.x(1) == Approx(4));
    fixture.play_layer(1, arm_at(20), 2);
    fixture.advance(1);
    CHECK(fixture.x(1) == Approx(13));
}

TEST_CASE("a layer fades to a weight, and stops") {
    RigFixture fixture(chain_of(2));
    auto& [mutex, refusals, scene, rig, hero] = fixture;
    fixture.play({held_at(3)});
    fixture.play_layer(2, arm_at(8));
    REQUIRE(fade_layer(rig, scene, hero, 2, 0.5F, 2));
    fixture.set_weights({1});
    fixture.advance(1);
    CHECK(fixture.x(1) == 6);
    fixture.advance(5);
    CHECK(fixture.x(1) == 4);

    fixture.stop_layer(2, 2);
    fixture.set_weights({1, 1, 1});
    fixture.advance(1);
    CHECK(fixture.x(1) == 2);
    fixture.advance(1);
    CHECK(fixture.x(1) == 0);
    CHECK(fixture.x(0) == 3);

    REQUIRE(scene.set_translation(fixture.joint(1), {7, 0, 0}));
    fixture.stop_layer(2);
    fixture.advance(1);
    CHECK(fixture.x(1) == 7);
    CHECK(fade_layer(rig, scene, hero, 2, 1, 1).error == Error::invalid_argument);
}

TEST_CASE("layers that are synchronized go on when the first is replaced or stopped") {
    RigFixture fixture(chain_of(1));
    auto& [mutex, refusals, scene, rig, hero] = fixture;
    fixture.blend({{.clip = ticking(2), .weight = 0}, {.clip = ticking(8), .synchronized = true}});
    fixture.advance(0.5);
    fixture.play_layer(0, {.clip = ticking(4), .weight = 0}, 1);
    fixture.advance(0);
    CHECK(fixture.x() == 2);
    CHECK(play_layer(rig, scene, hero, 0, {held_at(0)}).error == Error::invalid_argument);
    fixture.stop_layer(0);
    fixture.advance(1);
    CHECK(fixture.x() == 4);
    fixture.stop_layer(1);
    CHECK(play_layer(rig, scene, hero, 1, {.synchronized = true}).error == Error::invalid_argument);
}

TEST_CASE("the calls on single layers refuse bad arguments and change nothing") {
    RigFixture fixture(chain_of(1));
    auto& [mutex, refusals, scene, rig, hero] = fixture;
    fixture.play({held_at(3)});
    CHECK(play_layer(rig, scene, {}, 0, {}).error == Error::dead_handle);
    CHECK(play_layer(rig, scene, hero, max_layers, {}).error == Error::invalid_argument);
    CHECK(play_layer(rig, scene, hero, 0, arm_at(1)).error == Error::invalid_argument);
    CHECK(play_layer(rig, scene, hero, 0, {}, -1).error == Error::invalid_argument);
    CHECK(fade_layer(rig, scene, hero, 0, NAN, 1).error == Error::not_finite);
    CHECK(stop_layer(rig, scene, hero, 0, INFINITY).error == Error::not_finite);
    CHECK(fade_from_pose(rig, scene, hero, std::span<const Layer>(), 1).error ==
          Error::invalid_argument);
    for (const TimeRange range : {TimeRange{-1, 1}, TimeRange{1, 0.5}, TimeRange{3, 4}}) {
        CHECK(rig.play(scene, hero, {.clip = ticking(2), .range = range}).error ==
              Error::invalid_argument);
    }
    CHECK(refusals.size() == 10);
    fixture.advance(1);
    CHECK(fixture.x() == 3);
}

TEST_CASE("a paced layer that has stopped sets no pace in the rest of a long step") {
    const int steps = GENERATE(1, 24);
    RigFixture fixture(chain_of(1));
    fixture.blend({{.clip = ticking(1), .weight = 0},
                   {.clip = ticking(0.5F), .synchronized = true},
                   {.clip = ticking(0.5F), .paced = true}});
    fixture.stop_layer(2, 0.1);
    for (int step = 0; step < steps; ++step) {
        fixture.advance(0.4 / steps);
    }
    // Twice as fast for 0.1 s. Rounding may leave the layer for one more sixtieth.
    CHECK(std::abs(fixture.rig.time(fixture.hero) - 0.5) < 0.02);
}

TEST_CASE("paced gaits go at the pace of their weights") {
    const auto phase_after = [](float run, bool paced) {
        RigFixture fixture(chain_of(1));
        fixture.blend(
            {{.clip = ticking(1.2F), .weight = 1 - run},
             {.clip = ticking(0.6F), .weight = run, .synchronized = true, .paced = paced}});
        fixture.advance(0.3);
        CHECK(fixture.rig.time(fixture.hero, 1) / 0.6 ==
              Approx(fixture.rig.time(fixture.hero) / 1.2));
        return fixture.rig.time(fixture.hero) / 1.2;
    };
    CHECK(phase_after(1, true) == Approx(0.5));
    CHECK(phase_after(0.5F, true) == Approx(1.0 / 3));
    CHECK(phase_after(0, true) == Approx(0.25));
    CHECK(phase_after(1, false) == Approx(0.25));
}

TEST_CASE("a character gets up from where physics left it") {
    RigFixture fixture(chain_of(2));
    auto& [mutex, refusals, scene, rig, hero] = fixture;
    fixture.play({held_at(1)});
    fixture.advance(1);
    REQUIRE(rig.set_paused(scene, hero, true));
    REQUIRE(scene.set_local(fixture.joint(0), {.translation = {6, 0, 0}, .rotation = about_z(80)}));
    REQUIRE(scene.set_translation(fixture.joint(1), {9, 0, 0}));

    REQUIRE(fade_from_pose(rig, scene, hero, {clip_of({slide(0, {0}, {0}), turned(0, 20)})}, 1));
    REQUIRE(rig.set_paused(scene, hero, false));
    fixture.advance(0);
    CHECK(fixture.x() == 6);
    Rig saved;
    REQUIRE(saved.copy_from(scene, rig));
    fixture.advance(2);
    CHECK(fixture.x() == 0);

    rig = std::move(saved);
    fixture.advance(0.5);
    CHECK(fixture.x() == 3);
    CHECK(same_turn(fixture.local().rotation, about_z(50)));
    CHECK(fixture.x(1) == 4.5F);  // No clip keys it, so it is half way back to rest.
}

TEST_CASE("a range of a clip loops, runs back or ends") {
    const Clip late = clip_of({slide(0, {8, 9, 12}, {0, 1, 50})});
    RigFixture fixture(chain_of(1));
    fixture.play({.clip = late, .time = 8, .range = {8, 9}});
    fixture.advance(1.5);
    CHECK(fixture.x() == 0.5);
    CHECK(fixture.rig.time(fixture.hero) == 8.5);

    fixture.play({.clip = late, .wrap = Wrap::ping_pong, .range = {8.25, 9}});
    fixture.advance(1);
    CHECK(fixture.x() == 0.75);

    fixture.play({.clip = late, .wrap = Wrap::clamp, .range = {.start = 8}});
    REQUIRE(fixture.rig.set_time(fixture.scene, fixture.hero, 11));
    fixture.advance(0.5);
    CHECK(!fixture.rig.finished(fixture.hero));
    fixture.advance(1);
    CHECK(fixture.rig.finished(fixture.hero));
    CHECK(fixture.x() == 50);
}

TEST_CASE("a clip or a skin whose names lie elsewhere is refused until it is bound") {
    const auto named = [](const std::vector<std::string>& names) {
        return built(chain_of(2).with_joint_names(names));
    };
    const Skeleton theirs = named({"arm", "leg"}), ours = named({"leg", "arm"});
    const Clip clip = built(held_at(3).named_after(theirs));
    const Skin skin = built(built(Skin::create(std::vector{0U})).named_after(theirs));
    RigFixture fixture(ours);
    auto& [mutex, refusals, scene, rig, hero] = fixture;
    std::vector<glm::mat4> palette(1);
    CHECK(rig.play(scene, hero, {clip}).error == Error::wrong_skeleton);
    CHECK(play_layer(rig, scene, hero, 1, {clip}).error == Error::wrong_skeleton);
    CHECK(rig.write_palettes(scene, skin, {&hero, 1}, matrix_buffer(palette)).error ==
          Error::wrong_skeleton);

    fixture.play({built(clip.bound_to(ours))});
    fixture.advance(0);
    REQUIRE(
        rig.write_palettes(scene, built(skin.bound_to(ours)), {&hero, 1}, matrix_buffer(palette)));
    CHECK(fixture.x(1) == 3);
    CHECK(palette[0][3].x == 3);
}

}  // namespace orrery::animation_test
