// Loops, and joints that turn right round.
#include "lib/animation/rig_fixture.hpp"
#include "shapes/random.hpp"

namespace orrery::animation_test {

TEST_CASE("a loop whose first key comes one step after 0 never stands still") {
    RigFixture fixture(chain_of(1));
    fixture.play({clip_of({slide(0, {0.125F, 0.25F, 0.375F, 0.5F, 0.625F}, {0, 1, 2, 1, 0})})});
    for (int frame = 1; frame <= 32; ++frame) {
        fixture.advance(0.125);
        CHECK(fixture.x() == static_cast<float>(2 - std::abs(frame % 4 - 2)));
    }
}

TEST_CASE("between ticks, a joint that jumps back with its loop is not swept back") {
    RigFixture fixture(chain_of(2));
    auto& [mutex, refusals, scene, rig, hero] = fixture;
    hero = GENERATE(false, true) ? rig.spawn_compact(scene) : hero;
    Track closed{
        1, Property::translation, Interpolation::linear, {0, 0.5F, 1}, {0, 0, 0, 0, 5, 0, 0, 0, 0}};
    fixture.play({.clip = clip_of({slide(0, {0, 1}, {0, 10}), closed}), .time = 0.92});
    for (int tick = 0; tick < 2; ++tick) {
        fixture.advance(0.05);
        REQUIRE(scene.end_tick());
    }
    glm::mat4 palette[1];
    REQUIRE(rig.write_palettes(scene, built(Skin::create(std::array{1U})), {&hero, 1},
                               matrix_buffer(palette), {0.5F}));
    CHECK(same_place(palette[0][3], {0.2F, 0.25F, 0}));
}

TEST_CASE("a synchronized layer runs backwards, or ahead by its phase") {
    const Clip gait = clip_of({slide(0, {0, 2}, {0, 8})});
    RigFixture fixture(chain_of(1));
    const Layer leader{.clip = clip_of({slide(0, {0, 1}, {0, 0})}), .weight = 0};
    fixture.blend({leader, {.clip = gait, .speed = -1, .synchronized = true}});
    fixture.advance(0.25);
    CHECK(fixture.x() == 6);
    fixture.blend({leader, {.clip = gait, .synchronized = true, .phase = 0.5F}});
    fixture.advance(0.75);
    CHECK(fixture.x() == 2);
}

TEST_CASE("a synchronized layer with a phase stays where it is when its leader changes its wrap") {
    const Wrap old_wrap = GENERATE(Wrap::loop, Wrap::ping_pong, Wrap::clamp),
               new_wrap = GENERATE(Wrap::loop, Wrap::ping_pong, Wrap::clamp);
    const Clip still = clip_of({slide(0, {0, 1}, {0, 0})});
    const Clip clips[] = {still, clip_of({slide(0, {0, 2}, {0, 8})})};
    RigFixture fixture(chain_of(1));
    fixture.blend(
        {{.clip = still, .wrap = old_wrap, .weight = 0},
         {.clip = clips[1], .speed = GENERATE(1.0, -1.0), .synchronized = true, .phase = 0.5F}});
    fixture.advance(GENERATE(0.2, 0.7, 1.3, 1.7));
    const float before = fixture.x();
    fixture.play_layer(0, {.clip = still, .wrap = new_wrap, .weight = 0}, 1);
    REQUIRE(load(fixture.rig, fixture.scene, *save(fixture.rig, fixture.scene, clips), clips));
    fixture.advance(0);
    CHECK(fixture.x() == Approx(before).margin(1e-5));
}

TEST_CASE("like layers that took their signs from a turning one do not cancel once it has gone") {
    const Clip parked = clip_of({turned(0, 40)});
    RigFixture fixture(chain_of(1));
    fixture.blend({{.clip = clip_of({sweep(0, 1, {40, 130, 220, 310})}), .wrap = Wrap::clamp},
                   {.clip = parked, .weight = 0.5F},
                   {.clip = parked, .weight = 0},
                   {.clip = parked, .weight = 0}});
    fixture.advance(0);
    fixture.advance(1);
    for (const float turning : {1.0F, 0.0F}) {
        fixture.set_weights({turning, 0.5F, 0.25F, 0.25F});
        fixture.advance(0);
    }
    CHECK(same_turn(fixture.local().rotation, about_z(40)));
}

TEST_CASE("a rotation that becomes its opposite quaternion stands still between ticks") {
    test::Random random(3);
    Hierarchy scene;
    const Node node = scene.create();
    for (int round = 0; round < 50; ++round) {
        const glm::quat rotation = random.transform().rotation;
        for (const glm::quat& own : {rotation, -rotation}) {
            REQUIRE(scene.set_rotation(node, own));
            REQUIRE(scene.end_tick());
        }
        CHECK(scene.interpolated_world(node, 0.3F) == scene.world(node));
    }
}

TEST_CASE("a wheel does not jump as it fades out or in") {
    const Layer wheel{clip_of({sweep(0, 0.5F, {0, 90, 180, 270, 360})})},
        parked{clip_of({turned(0, 40)})};
    const bool starts = GENERATE(false, true), by_layer = GENERATE(false, true);
    RigFixture fixture(chain_of(1));
    fixture.play(starts ? parked : wheel);
    fixture.advance(GENERATE(0.0, 0.1, 0.27, 0.4));
    by_layer ? fixture.play_layer(0, starts ? wheel : parked, 1)
             : fixture.play(starts ? wheel : parked, 1);
    for (int frame = 0; frame < 63; ++frame) {
        const glm::quat before = fixture.local().rotation;
        fixture.advance(1.0 / 60);
        REQUIRE(apart(before, fixture.local().rotation) < apart(about_z(0), about_z(30)));
    }
    CHECK(same_turn(fixture.local().rotation, about_z(starts ? 36 : 40)));
}

TEST_CASE("a spinning joint disturbs no layer that has no part in its fade") {
    const Layer wheel{clip_of({sweep(0, 0.5F, {0, 90, 180, 270, 360})})};
    const Layer wave{.clip = clip_of({sweep(1, 1, {0, 120, 240})}),
                     .wrap = Wrap::clamp,
                     .weight = 0.5F,
                     .joint_weights = weights_of({0, 1})};
    const bool wheel_fades = GENERATE(false, true);
    RigFixture fixture(chain_of(2));
    fixture.blend({wheel_fades ? Layer{} : wheel, wheel_fades ? wave : Layer{.weight = 0}});
    fixture.advance(0);
    fixture.play_layer(wheel_fades ? 0 : 1, wheel_fades ? wheel : wave, 1);
    for (int frame = 1; frame < 60; ++frame) {
        fixture.advance(1.0 / 60);
        const auto turn = static_cast<float>(frame);
        CAPTURE(wheel_fades, frame);
        REQUIRE((wheel_fades ? same_turn(fixture.local(1).rotation, about_z(2 * turn))
                             : same_turn(fixture.local(0).rotation, about_z(12 * turn))));
    }
}

TEST_CASE("a spinning overlay does not hold the fade beneath it") {
    const Clip turn = clip_of({sweep(0, 1, {0, 90})});
    RigFixture fixture(chain_of(2));
    fixture.blend({{turn},
                   {.clip = clip_of({sweep(1, 0.25F, {0, 90, 180, 270, 360})}),
                    .joint_weights = weights_of({0, 1})}});
    fixture.advance(0);
    fixture.play_layer(0, {turn}, 0.6);
    for (int frame = 1; frame < 45; ++frame) {
        fixture.advance(1.0 / 60);
        REQUIRE(same_turn(fixture.local(0).rotation, about_z(1.5F * static_cast<float>(frame))));
    }
}

TEST_CASE("an overlay stays on the long way round through a fade to a spin, of any length") {
    const int hundredths = GENERATE(range(10, 30));
    RigFixture fixture(chain_of(2));
    fixture.blend({{clip_of({sweep(0, 1, {0, 10})})},
                   {.clip = clip_of({sweep(1, 1, {150, 220})}),
                    .wrap = Wrap::clamp,
                    .weight = 0.5F,
                    .joint_weights = weights_of({0, 1})}});
    fixture.advance(0);
    fixture.advance(1);
    fixture.play_layer(0, {clip_of({sweep(0, 0.25F, {0, 90, 180, 270, 360})})}, hundredths / 100.0);
    for (int frame = 0; frame < 12; ++frame) {
        fixture.advance(1.0 / 30);
        CAPTURE(hundredths, frame);
        REQUIRE(same_turn(fixture.local(1).rotation, about_z(110)));
    }
}

TEST_CASE("a spin that comes at another time of its clip does not hold a fade") {
    const Track dance = sweep(0, 3, {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 120, 240, 360});
    RigFixture fixture(chain_of(1));
    fixture.play({clip_of({slide(0, {0, 10}, {0, 10})})});
    fixture.play({.clip = clip_of({dance}), .time = GENERATE(0.0, 1.0)}, 1);
    for (int frame = 0; frame < 45; ++frame) {
        fixture.advance(1.0 / 60);
    }
    // The old clip has played on, and has a quarter of the weight.
    CHECK(fixture.x() == Approx(0.75 * 0.25));
}

TEST_CASE("curves that are replaced leave nothing of their first keys") {
    const auto from = [](float start) {
        Curve curve;
        curve.add_key(start, 0);
        curve.add_key(1, 1);
        return std::array{curve};
    };
    const float old_start = GENERATE(-5.0F, 0.0F);
    const Clip curves = built(Clip().with_curves(from(old_start))->with_curves(from(0.5F)));
    CHECK(curves.first_key_time() == 0.5);
    RigFixture fixture(chain_of(1));
    fixture.play({curves});
    CHECK(fixture.rig.time(fixture.hero) == 0.5);

    const Clip both = built(clip_of({slide(0, {0.25F, 1}, {0, 1})}).with_curves(from(old_start)));
    CHECK(both.first_key_time() == old_start);
    CHECK(both.with_curves({})->first_key_time() == 0.25);
}

}  // namespace orrery::animation_test
