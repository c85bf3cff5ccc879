// Compressed clips.
#include "lib/animation/clip_measures.hpp"
#include "lib/animation/reference.hpp"
#include "lib/animation/rig_fixture.hpp"

#include <cmath>

namespace orrery::animation_test {
namespace {

Skeleton random_tree(shapes::Random& random, std::size_t joints) {
    std::vector<std::uint32_t> parents{no_parent};
    std::vector<Transform> rest(1);
    while (parents.size() < joints) {
        parents.push_back(static_cast<std::uint32_t>(random.below(parents.size())));
        rest.push_back({random.vector(-0.3F, 0.3F), random.rotation(), random.vector(0.8F, 1.2F)});
    }
    return skeleton_of(parents, rest);
}

/// Every joint sways, some of them hardly at all, in 121 keys.
Clip swaying(shapes::Random& random, const Skeleton& skeleton) {
    std::vector<Track> tracks;
    for (std::uint32_t joint = 0; joint < skeleton.joint_count(); ++joint) {
        const float size = 0.3F / static_cast<float>(1U << random.below(16));
        const glm::vec3 axis = glm::normalize(random.vector(-1, 1));
        Track turn{joint, Property::rotation}, move{joint, Property::translation};
        for (int key = 0; key <= 120; ++key) {
            const float time = static_cast<float>(key) / 120, wave = size * 4 * time * (1 - time);
            turn.add_key(time, glm::quat(1, axis * wave));
            move.add_key(time, skeleton.rest(joint).translation + axis * wave / 8.0F);
        }
        tracks.insert(tracks.end(), {turn, move});
    }
    return clip_of(tracks);
}

std::size_t key_count(const Clip& clip) {
    std::size_t count = 0;
    for (const Track& track : built(clip.tracks())) {
        count += track.times.size();
    }
    return count;
}

}  // namespace

TEST_CASE("a compressed clip stays within its tolerance, whatever its kinds of key") {
    shapes::Random random(GENERATE(range(1, 9)));
    const Skeleton skeleton = random_tree(random, 1 + random.below(40));
    const Clip any = clip_of(random_tracks(random, skeleton.joint_count())),
               smooth = swaying(random, skeleton);
    for (const Clip& clip : {any, smooth, built(smooth.as_additive())}) {
        for (const float tolerance : {0.0F, 1e-4F, 1e-3F, 0.1F}) {
            CAPTURE(tolerance, clip.is_additive());
            const Clip small = built(clip.compressed(skeleton, tolerance, 0.2F));
            REQUIRE(clips_apart(skeleton, clip, small, 0.2, 97) <= tolerance);
            REQUIRE((small.duration() == clip.duration() &&
                     std::ranges::equal(small.keyed_joints(), clip.keyed_joints())));
        }
    }
    CHECK(key_count(built(smooth.compressed(skeleton, 0.003F))) < key_count(smooth) / 3);
}

TEST_CASE(
    "a compressed clip gives the same bits on every instruction set, and in any order of joints") {
    shapes::Random random(3);
    const Skeleton skeleton = random_tree(random, 40);
    const Clip small = built(swaying(random, skeleton).compressed(skeleton, 1e-3F));
    std::vector<Transform> sampled = skeleton.rest_pose();
    REQUIRE(small.sample(0.37, sampled));
    for (const InstructionSet set : supported_instruction_sets()) {
        for (const Skeleton& body : {skeleton, chain_of(40)}) {
            RigFixture fixture(body, {.instruction_set = set});
            fixture.play({small});
            fixture.advance(0.37);
            for (std::size_t joint = 0; joint < sampled.size(); ++joint) {
                REQUIRE(fixture.local(joint).rotation == sampled[joint].rotation);
                REQUIRE(fixture.local(joint).translation == sampled[joint].translation);
                REQUIRE(std::abs(glm::length(glm::dquat(sampled[joint].rotation)) - 1) < 5e-7);
            }
        }
    }
}

TEST_CASE("a compressed clip is never the larger") {
    const Clip clip = clip_of({slide(0, {0, 1}, {0, 100}), sweep(0, 1, {0, 170})});
    for (const float tolerance : {0.0F, 1e-6F, 1e-3F}) {
        CHECK(built(clip.compressed(chain_of(1), tolerance)).byte_count() <= clip.byte_count());
    }
}

TEST_CASE("a bad tolerance, skin distance or skeleton is refused by name") {
    const Clip clip = clip_of({sweep(1, 1, {0, 90})});
    for (const float bad : {-1e-3F, NAN, INFINITY}) {
        CHECK(clip.compressed(chain_of(2), bad).message() ==
              "the tolerance is negative or not finite");
        CHECK(clip.compressed(chain_of(2), 1, bad).message() ==
              "the skin distance is negative or not finite");
    }
    CHECK(clip.compressed(chain_of(1), 1).message() ==
          "the clip has joints that are not in the skeleton");
    CHECK(built(Clip().compressed({}, 1)).keyed_joints().empty());
}

}  // namespace orrery::animation_test
