// Blends and fades that must not jump, and must not depend on the order of their layers.
#include "lib/animation/rig_fixture.hpp"
#include "lib/animation/twin_tester.hpp"
#include "shapes/random.hpp"
#include "support/hosts.hpp"

#include <functional>

namespace orrery::animation_test {
namespace {

double degrees_between(const glm::dquat& a, const glm::dquat& b) {
    return glm::degrees(4 * std::asin(apart(a, b) / 2));
}

/// The most that the last joint turns in one of some frames at 60 Hz. `steer` precedes each.
double fastest_turn(RigFixture& fixture, int frames,
                    const std::function<void(float)>& steer = nullptr) {
    const std::size_t joint = fixture.rig.skeleton().joint_count() - 1;
    fixture.advance(0);
    double most = 0;
    for (int frame = 1; frame <= frames; ++frame) {
        const glm::quat before = fixture.local(joint).rotation;
        if (steer) {
            steer(static_cast<float>(frame) / static_cast<float>(frames));
        }
        fixture.advance(1.0 / 60);
        most = std::max(most, degrees_between(before, fixture.local(joint).rotation));
    }
    return most;
}

Clip held_in(const glm::quat& rotation) {
    Track track{0, Property::rotation};
    track.add_key(0, rotation);
    return clip_of({track});
}

glm::quat pose_of(const std::vector<Layer>& layers) {
    RigFixture fixture(chain_of(1));
    fixture.blend(layers);
    fixture.advance(0);
    return fixture.local().rotation;
}

}  // namespace

TEST_CASE("a joint does not flip where two clips pass half a turn apart") {
    const std::uint32_t joint = GENERATE(0U, 5U, 27U, 70U);
    Track sweeping = sweep(joint, 1, {90, 95, 100, 105, 110});
    if (GENERATE(false, true)) {
        // The same rotations, with other signs.
        for (const std::size_t number : {4, 5, 6, 7, 12, 13, 14, 15}) {
            sweeping.values[number] = -sweeping.values[number];
        }
    }
    const Layer still{.clip = clip_of({turned(joint, -80)})};
    Layer moving{.clip = clip_of({sweeping}), .wrap = Wrap::clamp};
    for (const InstructionSet set : supported_instruction_sets()) {
        CAPTURE(joint, describe(set));
        RigFixture fixture(chain_of(joint + 1, {.rotation = about_z(-80)}),
                           {.instruction_set = set});
        fixture.play(moving, 1);
        CHECK(fastest_turn(fixture, 60) <= 3.5);

        fixture.play(still);
        fixture.play(moving, 1);
        CHECK(fastest_turn(fixture, 45) <= 3.5);
        CHECK(same_turn(fixture.local(joint).rotation, about_z(-80 + 0.75F * 185)));
        CHECK(fastest_turn(fixture, 20) <= 3.5);

        fixture.blend({still, moving});
        fixture.set_weights({1, 0});
        CHECK(fastest_turn(fixture, 60, [&](float t) { fixture.set_weights({1 - t, t}); }) <= 3.5);

        Layer overlay = moving;
        overlay.joint_weights = weights_of(std::vector(joint + 1, 1.0F));
        fixture.play(still);
        fixture.play_layer(1, overlay, 1);
        CHECK(fastest_turn(fixture, 60) <= 3.5);
    }
}

TEST_CASE("a blend stays on its way round through the loops of its clips") {
    const TimeRange range = GENERATE(TimeRange{}, TimeRange{1, 2});
    Track swing = sweep(0, 2, {90, 110, 90, 110, 90});
    // Each of its two cycles ends on the opposite of the quaternion that it starts with.
    for (std::size_t number = 8; number < 16; ++number) {
        swing.values[number] = -swing.values[number];
    }
    RigFixture fixture(chain_of(1));
    fixture.blend(
        {{.clip = clip_of({turned(0, -80)})}, {.clip = clip_of({swing}), .range = range}});
    CHECK(fastest_turn(fixture, 300) < 0.34);
}

TEST_CASE("a fade follows a spinning joint across the end of its loop") {
    const bool ranged = GENERATE(false, true);
    const Clip spin = clip_of({ranged ? sweep(0, 2, {0, 120, 240, 360, 480, 600, 720})
                                      : sweep(0, 1, {0, 120, 240, 360})});
    RigFixture fixture(chain_of(1));
    fixture.play({.clip = clip_of({turned(0, 170)})});
    fixture.play({.clip = spin, .time = 0.9, .range = {0, 1}}, 0.4);
    // From 154 degrees apart to 298: 12.4 degrees a frame by the fade, and 6 by the clip.
    CHECK(fastest_turn(fixture, 30) < 18.5);
}

TEST_CASE("a layer that comes to count is blended the short way") {
    CHECK(same_turn(pose_of({{held_in(about_z(175))}, {held_in(about_z(-175))}}), about_z(180)));

    RigFixture fixture(chain_of(1));
    fixture.blend(
        {{.clip = held_in(about_z(0))}, {.clip = clip_of({sweep(0, 3, {0, 120, 240, 360})})}});
    fixture.advance(0);
    fixture.set_weights({1, 0});
    fixture.advance(2.5);
    fixture.set_weights({1, 1});
    fixture.advance(0);
    CHECK(same_turn(fixture.local().rotation, about_z(-30)));
}

TEST_CASE("three layers give one rotation in all six orders") {
    std::vector<int> order{0, 1, 2};
    do {
        std::vector<Layer> layers;
        layers.reserve(order.size());
        for (const int axis : order) {
            layers.push_back({held_in(glm::angleAxis(glm::radians(90.0F), glm::mat3(1)[axis]))});
        }
        // The normalised sum of the three.
        CHECK(same_turn(pose_of(layers), glm::normalize(glm::quat(3, 1, 1, 1))));
    } while (std::next_permutation(order.begin(), order.end()));
}

TEST_CASE("any rotations at any weights do not depend on their order or their signs") {
    shapes::Random random(3);
    for (int trial = 0; trial < 100; ++trial) {
        std::vector<Layer> layers, reordered;
        for (std::size_t left = 3 + random.below(4); left > 0; --left) {
            const glm::quat rotation = random.transform().rotation;
            const float weight = random.between(0.05F, 0.5F);
            layers.push_back({.clip = held_in(rotation), .weight = weight});
            reordered.insert(
                reordered.begin() + random.below(reordered.size() + 1),
                {.clip = held_in(trial % 2 == 0 ? rotation : -rotation), .weight = weight});
        }
        CAPTURE(trial);
        CHECK(same_turn(pose_of(layers), pose_of(reordered)));
    }
}

TEST_CASE("a third layer of next to no weight leaves the slerp of the other two") {
    shapes::Random random(5);
    for (int trial = 0; trial < 50; ++trial) {
        const glm::quat a = random.transform().rotation, b = random.transform().rotation;
        const float share = random.between(0, 1);
        const glm::quat slerped = glm::slerp(glm::dquat(a), glm::dquat(b), double{share});
        RigFixture fixture(chain_of(1));
        fixture.blend({{.clip = held_in(a), .weight = 1 - share},
                       {.clip = held_in(random.transform().rotation), .weight = 0},
                       {.clip = held_in(b), .weight = share}});
        fixture.advance(0);
        CHECK(same_turn(fixture.local().rotation, slerped));
        fixture.set_weights({1 - share, 1e-7F, share});
        fixture.advance(0);
        CHECK(same_turn(fixture.local().rotation, slerped));
    }
}

TEST_CASE("a layer that comes to count moves nothing, at any position") {
    // It faces the heaviest, and so lies 340 degrees from the other.
    std::vector<Layer> layers{
        {.clip = held_in(about_z(-170)), .weight = 0.4F},
        {.clip = held_in(glm::angleAxis(0.3F, glm::vec3(1, 0, 0))), .weight = 0.6F}};
    const glm::quat before = pose_of(layers);
    const std::size_t position = GENERATE(0, 1, 2);
    layers.insert(layers.begin() + static_cast<std::ptrdiff_t>(position),
                  {.clip = held_in(about_z(170)), .weight = 0});
    RigFixture fixture(chain_of(1));
    fixture.blend(layers);
    fixture.advance(0);
    REQUIRE(fade_layer(fixture.rig, fixture.scene, fixture.hero, position, 1, 1));
    fixture.advance(1e-7);
    CHECK(same_turn(fixture.local().rotation, before));
    CHECK(fastest_turn(fixture, 70) < 6);
}

TEST_CASE("weights that go round three far rotations move the joint smoothly") {
    RigFixture fixture(chain_of(1));
    fixture.blend({{held_in(about_z(0))}, {held_in(about_z(120))}, {held_in(about_z(240))}});
    const auto steer = [&](float t) {
        const auto wave = [&](float phase) { return 1.1F + std::sin(6.2832F * (t + phase / 3)); };
        fixture.set_weights({wave(0), wave(1), wave(2)});
    };
    steer(0);
    CHECK(fastest_turn(fixture, 120, steer) < 4);
}

TEST_CASE("a clip that first shows under a later fade goes the short way, whatever the rest pose") {
    const float rest = GENERATE(0.0F, -150.0F, 150.0F);
    const int earlier_plays = GENERATE(range(0, 5));
    CAPTURE(rest, earlier_plays);
    RigFixture fixture(chain_of(1, {.rotation = about_z(rest)}));
    // Each of these is mixed with the rest pose, and leaves a sign for that behind.
    for (int play = 0; play < earlier_plays; ++play) {
        fixture.play({.clip = held_in(about_z(-100)), .weight = 0.9F});
        fixture.advance(0.5);
    }
    fixture.play({.clip = held_in(about_z(0))});
    fixture.play({.clip = held_in(about_z(170))}, 1.125);
    fixture.play({.clip = held_in(about_z(100))}, 1);
    fixture.advance(0);
    fixture.advance(0.9);
    CHECK(same_turn(fixture.local().rotation, about_z(0.1F * 0.8F * 170 + 0.9F * 100)));
}

TEST_CASE("many layers, additive ones and long ways have the same bits on every instruction set") {
    const RandomCharacter character(9, 70, false);
    const auto poses_with = [&](InstructionSet set) {
        RigFixture fixture(character.skeleton, {.instruction_set = set});
        std::vector<Transform> locals;
        for (std::size_t step = 0; step < 40; ++step) {
            fixture.play_layer(step % 5, {character.clips[step % 3 == 0 ? 1 : step % 16]}, 0.5);
            fixture.advance(0.07);
            for (const Node joint : fixture.rig.joints(fixture.hero)) {
                locals.push_back(fixture.scene.local(joint));
            }
        }
        return locals;
    };
    const std::vector<Transform> portable = poses_with(InstructionSet::portable);
    for (const InstructionSet set : supported_instruction_sets()) {
        INFO(describe(set));
        CHECK((poses_with(set) == portable));
    }
}

TEST_CASE("starting a fade moves nothing, however many are under way") {
    const int interval = GENERATE(6, 3, 1);
    const bool by_layer = GENERATE(false, true);
    const Clip poses[] = {clip_of({slide(0, {0}, {0}), turned(0, -100)}),
                          clip_of({slide(0, {0}, {10}), turned(0, 70)})};
    RigFixture fixture(chain_of(1));
    fixture.play({poses[0]});
    fixture.advance(0);
    for (int fade = 1; fade < 40; ++fade) {
        const Transform before = fixture.local();
        by_layer ? fixture.play_layer(0, {poses[fade % 2]}, 0.5)
                 : fixture.play({poses[fade % 2]}, 0.5);
        fixture.advance(0);
        CHECK(same_place(fixture.local().translation, before.translation));
        CHECK(same_turn(fixture.local().rotation, before.rotation));
        CHECK(fastest_turn(fixture, interval) < 25);
    }
    fixture.advance(0.5);
    CHECK(fixture.x() == 10);
}

TEST_CASE("fades that go on without end use the same few held poses") {
    test::MeteredAllocator memory;
    RigFixture fixture(chain_of(1));
    fixture.rig = Rig(chain_of(1), &memory);
    fixture.hero = fixture.rig.spawn(fixture.scene);
    const Clip poses[] = {held_at(0), held_at(10)};
    for (int fade = 0; fade < 4; ++fade) {
        fixture.play({poses[fade % 2]}, 1);
        fixture.advance(0.1);
    }
    const float before = fixture.x();
    memory.grants_left = 0;
    CHECK(fixture.rig.play(fixture.scene, fixture.hero, {poses[0]}, 1).error == Error::no_memory);
    fixture.advance(0);
    CHECK(fixture.x() == before);

    for (int fade = 0; fade < 100; ++fade) {
        memory.grants_left = fade < 5 ? test::MeteredAllocator::plenty : 0;
        fixture.play({poses[fade % 2]}, 1);
        fixture.advance(0.1);
    }
    fixture.rig = Rig();
    CHECK(memory.bytes_held == 0);
}

}  // namespace orrery::animation_test
