// Scalar curves in blends and fades.
#include "lib/animation/rig_fixture.hpp"

namespace orrery::animation_test {
namespace {

using Numbers = std::vector<float>;

/// Holds the first curves at `values`.
Clip curves_at(const Numbers& values) {
    std::vector<Curve> curves;
    for (std::uint32_t number = 0; number < values.size(); ++number) {
        curves.push_back({.number = number, .times = {0}, .values = {values[number]}});
    }
    return built(Clip().with_curves(curves));
}

Numbers curves_after(RigFixture& fixture, double seconds, std::size_t count = 3) {
    fixture.advance(seconds);
    Numbers values(count, -1);
    REQUIRE(write_curves(fixture.rig, fixture.scene, {&fixture.hero, 1}, values));
    return values;
}

/// Curve 0 is joint 0's, curve 1 is joint 1's and rests at 4, and curve 2 is not listed.
Skeleton face() {
    return built(chain_of(2).with_curves(std::vector<CurveInfo>{{"a", 0, 0}, {"b", 4, 1}}));
}

}  // namespace

TEST_CASE("curves are averaged and faded, with their rest values for what a clip lacks") {
    RigFixture fixture(face());
    CHECK(curves_after(fixture, 0) == Numbers{0, 4, 0});
    fixture.blend({{curves_at({8, 8, 8})}, {.clip = curves_at({16}), .weight = 3}});
    CHECK(curves_after(fixture, 0) == Numbers{14, 5, 2});
    fixture.set_weights({0.5F, 0});
    CHECK(curves_after(fixture, 0) == Numbers{4, 6, 4});

    const Curve rising{.number = 0, .times = {0, 4}, .values = {0, 40}};
    fixture.play({built(Clip().with_curves({&rising, 1}))}, 2);
    CHECK(curves_after(fixture, 1) == Numbers{7, 5, 2});
}

TEST_CASE("an overlay reaches a curve through its joint, and an additive layer adds to it") {
    RigFixture fixture(face());
    fixture.play({curves_at({8, 8, 8})});
    fixture.play_layer(1, {.clip = curves_at({0}), .joint_weights = weights_of({0.25F, 0.5F})});
    CHECK(curves_after(fixture, 0) == Numbers{6, 6, 8});

    const Curve rising{.number = 2, .times = {0, 4}, .values = {10, 18}};
    const Clip added = built(built(Clip().with_curves({&rising, 1})).as_additive());
    fixture.play_layer(2, {.clip = added, .weight = 0.5F});
    CHECK(curves_after(fixture, 2) == Numbers{6, 6, 10});
}

TEST_CASE("a curve with no joint fades out with its overlay, under one that lacks it") {
    RigFixture fixture(chain_of(1));
    const JointWeights all = weights_of({1});
    fixture.blend({{}, {.clip = curves_at({8}), .joint_weights = all}});
    fixture.play_layer(1, {.clip = held_at(1), .joint_weights = all}, 4);
    CHECK(curves_after(fixture, 1, 1) == Numbers{6});
    CHECK(curves_after(fixture, 2, 1) == Numbers{2});
}

TEST_CASE("curves that start at 0 do not lengthen a loop that starts at its first key") {
    const Curve blink{.number = 0, .times = {0, 1}, .values = {0, 1}};
    RigFixture fixture(chain_of(1));
    fixture.play({built(clip_of({slide(0, {0.5F, 1, 1.5F}, {0, 1, 2})}).with_curves({&blink, 1}))});
    fixture.advance(1.25);
    CHECK(fixture.x() == 0.5F);
}

TEST_CASE("hundreds of curves are held with a pose") {
    RigFixture fixture(chain_of(1));
    fixture.play({curves_at(Numbers(600, 8))});
    fixture.advance(0);
    REQUIRE(
        fade_from_pose(fixture.rig, fixture.scene, fixture.hero, {curves_at(Numbers(600, 4))}, 2));
    CHECK(curves_after(fixture, 1, 600) == Numbers(600, 6));
}

TEST_CASE("writing curves takes living instances and an even share for each") {
    RigFixture fixture(face());
    auto& [mutex, refusals, scene, rig, hero] = fixture;
    const Instance compact = rig.spawn_compact(scene);
    REQUIRE(rig.play(scene, compact, {curves_at({1, 2})}));
    fixture.advance(0);
    Numbers values(4), odd(3);
    CHECK(write_curves(rig, scene, std::vector{hero, Instance()}, values).index == 1);
    CHECK(write_curves(rig, scene, std::vector{hero, compact}, odd).error == Error::size_mismatch);
    REQUIRE(write_curves(rig, scene, std::vector{hero, compact}, values));
    CHECK(values == Numbers{0, 4, 1, 2});
}

}  // namespace orrery::animation_test
