// Several clips at once: blends, overlays and fades, and what a change of clip leaves behind.
#include "lib/animation/reference.hpp"
#include "lib/animation/rig_fixture.hpp"

namespace orrery::animation_test {
namespace {

/// The whole pose that `tracks` give, over `rest`.
std::vector<Transform> reference_pose(std::vector<Transform> pose, const std::vector<Track>& tracks,
                                      double time) {
    for (const Track& track : tracks) {
        const glm::vec4 value = reference_value(track, time);
        Transform& local = pose[track.joint];
        if (track.property == Property::rotation) {
            local.rotation = glm::quat(value.w, glm::vec3(value));
        } else {
            (track.property == Property::scale ? local.scale : local.translation) = value;
        }
    }
    return pose;
}

Transform reference_mix(const Transform& a, const Transform& b, float weight) {
    return {glm::mix(a.translation, b.translation, weight),
            glm::slerp(glm::dquat(a.rotation), glm::dquat(b.rotation), double{weight}),
            glm::mix(a.scale, b.scale, weight)};
}

}  // namespace

TEST_CASE("a blend is the weighted average of its clips") {
    RigFixture fixture(chain_of(1));
    fixture.blend({{.clip = clip_of({slide(0, {0}, {10}), turned(0, 0)}), .weight = 1},
                   {.clip = clip_of({slide(0, {0}, {20}), turned(0, 40)}), .weight = 2},
                   {.clip = clip_of({slide(0, {0}, {50}), turned(0, 120)}), .weight = 1}});
    fixture.advance(0);
    CHECK(fixture.x() == Approx(25));
    CHECK(same_turn(fixture.local().rotation, about_z(50)));

    REQUIRE(fixture.rig.set_weights(fixture.scene, fixture.hero, std::vector{0.0F, 0.0F, 1.0F}));
    fixture.advance(0);
    CHECK(fixture.x() == 50);
    CHECK(same_turn(fixture.local().rotation, about_z(120)));
}

TEST_CASE("the rest pose makes up weights that come to less than 1") {
    RigFixture fixture(chain_of(1, {.translation = {2, 0, 0}}));
    fixture.play({.clip = held_at(10), .weight = 0.25F});
    fixture.advance(0);
    CHECK(fixture.x() == 4);
    fixture.play({.clip = held_at(10), .weight = 0});
    fixture.advance(0);
    CHECK(fixture.x() == 2);
}

TEST_CASE("a property that one clip of a blend lacks is at rest in that clip") {
    RigFixture fixture(chain_of(2, {.translation = {2, 0, 0}, .rotation = about_z(20)}));
    fixture.blend({{.clip = held_at(10)}, {.clip = clip_of({turned(1, 60)})}});
    fixture.advance(0);
    CHECK(fixture.x() == 6);
    CHECK(same_turn(fixture.local(1).rotation, about_z(40)));
}

TEST_CASE("a layer with joint weights is laid over the others") {
    const auto everywhere = [](float x) {
        return clip_of({slide(0, {0}, {x}), slide(1, {0}, {x}), slide(2, {0}, {x})});
    };
    const JointWeights arm = built(JointWeights::create(std::vector{0.0F, 0.5F, 1.0F}));
    RigFixture fixture(chain_of(3));
    fixture.blend({{.clip = everywhere(18), .joint_weights = arm}, {.clip = everywhere(10)}});
    fixture.advance(0);
    CHECK(std::vector{fixture.x(0), fixture.x(1), fixture.x(2)} == std::vector<float>{10, 14, 18});

    REQUIRE(fixture.rig.set_weights(fixture.scene, fixture.hero, std::vector{0.5F, 1.0F}));
    fixture.advance(0);
    CHECK(std::vector{fixture.x(0), fixture.x(1), fixture.x(2)} == std::vector<float>{10, 12, 14});
}

TEST_CASE("a synchronized layer keeps the phase of the first, and another keeps its own time") {
    const Clip walk = clip_of({slide(0, {0, 2}, {0, 2})});
    const Clip run = clip_of({slide(0, {0, 0.5F}, {0, 8})});
    RigFixture fixture(chain_of(1));
    fixture.blend({{.clip = walk, .weight = 0},
                   {.clip = run, .time = 0.3, .speed = 7, .synchronized = true},
                   {.clip = walk, .time = 0.25, .weight = 0}});
    REQUIRE(fixture.rig.set_speed(fixture.scene, fixture.hero, 2));
    fixture.advance(1.25);
    CHECK(fixture.rig.time(fixture.hero, 0) == 0.5);
    CHECK(fixture.rig.time(fixture.hero, 1) == 0.125);
    CHECK(fixture.rig.time(fixture.hero, 2) == 1.5);
    CHECK(fixture.x() == 2);
}

TEST_CASE("the old clip plays on under a fade") {
    RigFixture fixture(chain_of(1));
    fixture.play({.clip = clip_of({slide(0, {0, 8}, {0, 8})})});
    fixture.advance(1);
    fixture.play({.clip = held_at(102)}, 4);
    fixture.advance(0);
    CHECK(fixture.x() == 1);
    fixture.advance(1);
    CHECK(fixture.x() == 27);
    fixture.advance(3);
    CHECK(fixture.x() == 102);
}

TEST_CASE("the first clip fades in from the rest pose") {
    RigFixture fixture(chain_of(1, {.translation = {2, 0, 0}}));
    fixture.play({.clip = held_at(10)}, 2);
    fixture.advance(1);
    CHECK(fixture.x() == 6);
}

TEST_CASE("a fade that interrupts another does not jump") {
    RigFixture fixture(chain_of(1));
    fixture.play({.clip = held_at(0)});
    fixture.play({.clip = held_at(8)}, 4);
    fixture.advance(1);
    fixture.play({.clip = held_at(100)}, 2);
    fixture.advance(0);
    CHECK(fixture.x() == 2);
    fixture.advance(1);
    CHECK(fixture.x() == 52);
    fixture.advance(1);
    CHECK(fixture.x() == 100);
}

TEST_CASE("any number of fades in a row end on the last clip, with the others undone") {
    const std::size_t layers = GENERATE(std::size_t{1}, max_layers);
    RigFixture fixture(chain_of(20));
    for (std::uint32_t joint = 0; joint < 20; ++joint) {
        fixture.blend(std::vector(layers, Layer{.clip = clip_of({slide(joint, {0}, {5})})}), 1);
        fixture.advance(0.01);
    }
    fixture.advance(1);
    for (std::size_t joint = 0; joint < 20; ++joint) {
        CHECK(fixture.x(joint) == (joint == 19 ? 5 : 0));
    }
}

TEST_CASE("what only the old clip keyed returns to rest, and is then left alone") {
    const double fade = GENERATE(0.0, 0.5);
    RigFixture fixture(chain_of(100, {.translation = {1, 0, 0}}));
    fixture.play({.clip = clip_of({slide(0, {0}, {5}), turned(99, 30)})});
    fixture.advance(0);
    fixture.play({.clip = clip_of({turned(1, 90)})}, fade);
    fixture.advance(0.25);
    fixture.advance(1);
    CHECK(fixture.x() == 1);
    CHECK(same_turn(fixture.local(99).rotation, about_z(0)));

    REQUIRE(fixture.scene.set_translation(fixture.joint(), {7, 0, 0}));
    fixture.play({});
    fixture.advance(1);
    CHECK(fixture.x() == 7);
    CHECK(same_turn(fixture.local(1).rotation, about_z(0)));
}

TEST_CASE("what no clip keys is left as the game set it") {
    RigFixture fixture(chain_of(2));
    REQUIRE(fixture.scene.set_translation(fixture.joint(), {7, 0, 0}));
    fixture.play({.clip = held_at(3)});  // Replaced before it was ever sampled.
    fixture.play({.clip = clip_of({turned(0, 90)})});
    fixture.blend({{.clip = clip_of({turned(0, 10)})}, {.clip = clip_of({slide(1, {0}, {1})})}}, 1);
    for (int frame = 0; frame < 4; ++frame) {
        fixture.advance(0.4);
        CHECK(fixture.x() == 7);
    }
}

TEST_CASE("a random blend with an overlay, in mid-fade, agrees with the same made by glm") {
    shapes::Random random(11);
    for (const std::size_t joints : {3, 17, 64, 70, 129}) {
        std::vector<Transform> rest(joints);
        std::vector<float> weights(joints);
        for (std::size_t joint = 0; joint < joints; ++joint) {
            rest[joint] = random.transform();
            weights[joint] = random.between(0, 1);
        }
        std::vector<Layer> layers;
        std::vector<std::vector<Transform>> poses;
        for (const float weight : {1.0F, 3.0F, 1.0F, 0.5F}) {
            const std::vector<Track> tracks = random_tracks(random, joints);
            layers.push_back({.clip = clip_of(tracks), .wrap = Wrap::clamp, .weight = weight});
            poses.push_back(reference_pose(rest, tracks, 0.5));
        }
        layers[3].joint_weights = built(JointWeights::create(weights));

        RigFixture fixture(skeleton_of(std::vector(joints, no_parent), rest));
        fixture.play(layers[0]);
        fixture.blend({layers[1], layers[2], layers[3]}, 0.8);
        fixture.advance(0.5);
        for (std::size_t joint = 0; joint < joints; ++joint) {
            Transform want = reference_mix(poses[1][joint], poses[2][joint], 0.25F);
            want = reference_mix(want, poses[3][joint], 0.5F * weights[joint]);
            want = reference_mix(poses[0][joint], want, 0.625F);
            CAPTURE(joints, joint);
            CHECK(same_place(fixture.local(joint).translation, want.translation));
            CHECK(same_turn(fixture.local(joint).rotation, want.rotation));
            CHECK(same_place(fixture.local(joint).scale, want.scale));
        }
    }
}

}  // namespace orrery::animation_test
