// Layers whose clips are added to what plays under them.
#include "lib/animation/rig_fixture.hpp"
#include "shapes/random.hpp"

namespace orrery::animation_test {
namespace {

Clip clip_holding(const std::vector<Transform>& pose) {
    std::vector<Track> tracks;
    for (std::uint32_t joint = 0; joint < pose.size(); ++joint) {
        tracks.emplace_back(Track{joint, Property::translation})
            .add_key(0, pose[joint].translation);
        tracks.emplace_back(Track{joint, Property::rotation}).add_key(0, pose[joint].rotation);
        tracks.emplace_back(Track{joint, Property::scale}).add_key(0, pose[joint].scale);
    }
    return clip_of(tracks);
}

}  // namespace

TEST_CASE("an additive layer adds its share of its difference") {
    const Clip lean = built(clip_of({sweep(0, 1, {10, 40})}).as_additive());
    RigFixture fixture(chain_of(2, {.translation = {1, 0, 0}, .rotation = about_z(5)}));
    fixture.blend(
        {{.clip = lean, .wrap = Wrap::clamp, .weight = 0.5F}, {clip_of({turned(0, 20)})}});
    fixture.advance(1);
    CHECK(same_turn(fixture.local().rotation, about_z(35)));
    CHECK(fixture.local(1) == fixture.rig.skeleton().rest(1));

    fixture.play({.clip = lean, .wrap = Wrap::clamp});
    fixture.advance(1);
    CHECK(same_turn(fixture.local().rotation, about_z(35)));
    fixture.advance(1);
    CHECK(same_turn(fixture.local().rotation, about_z(35)));
}

TEST_CASE("an additive layer does not flip as its difference passes half a turn") {
    RigFixture fixture(chain_of(1));
    fixture.play(
        {.clip = built(clip_of({sweep(0, 3, {0, 100, 200, 300})}).as_additive()), .weight = 0.5F});
    for (int step = 1; step < 6; ++step) {
        fixture.advance(0.5);
        CHECK(same_turn(fixture.local().rotation, about_z(25.0F * static_cast<float>(step))));
    }
}

TEST_CASE("a random additive layer with joint weights agrees with the same made by glm") {
    constexpr std::size_t joints = 75;
    shapes::Random random(8);
    std::vector<Transform> base, reference, target;
    std::vector<float> weights;
    for (std::size_t joint = 0; joint < joints; ++joint) {
        for (std::vector<Transform>* pose : {&base, &reference, &target}) {
            pose->push_back(random.transform());
        }
        weights.push_back(joint % 7 == 0 ? 0 : random.between(0, 1));
    }
    const Layer added{.clip = built(clip_holding(target).as_additive(reference)),
                      .weight = 0.75F,
                      .joint_weights = weights_of(weights)};
    for (const InstructionSet set : supported_instruction_sets()) {
        RigFixture fixture(chain_of(joints), {.instruction_set = set});
        fixture.blend({{clip_holding(base)}, added});
        fixture.advance(0);
        for (std::size_t joint = 0; joint < joints; ++joint) {
            CAPTURE(describe(set), joint);
            const float weight = 0.75F * weights[joint];
            const Transform &under = base[joint], &from = reference[joint], &to = target[joint];
            const glm::dquat turn =
                glm::slerp(glm::dquat(1, 0, 0, 0),
                           glm::dquat(glm::inverse(from.rotation) * to.rotation), double{weight});
            const Transform got = fixture.local(joint);
            CHECK(same_place(got.translation,
                             under.translation + weight * (to.translation - from.translation)));
            CHECK(same_turn(got.rotation, glm::dquat(under.rotation) * turn));
            CHECK(same_place(got.scale,
                             under.scale * glm::mix(glm::vec3(1), to.scale / from.scale, weight)));
        }
    }
}

}  // namespace orrery::animation_test
