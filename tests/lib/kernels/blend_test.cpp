#include "kernels/pose/pose_work.hpp"
#include "lib/kernels/reference.hpp"
#include "support/catch.hpp"
#include "support/compare.hpp"

#include <array>
#include <cmath>
#include <vector>

namespace orrery::detail::internal_test {
namespace {

/// What hierarchy.hpp promises of interpolated rotations.
constexpr double slerp_radians = 5e-6;

/// Pairs of rotations at every angle short of half a turn, with either sign. Close and far pairs
/// lie side by side, so that one vector holds both.
struct RotationPairs {
    static constexpr std::size_t count = std::size_t{64} * block_size;

    std::vector<Quat> from;
    std::vector<Quat> to;
    std::vector<float> weights;

    RotationPairs() {
        shapes::Random random(1);
        for (std::size_t i = 0; i < count; ++i) {
            constexpr std::array most_degrees{0.0F, 0.01F, 35.0F, 179.9F, 179.9F};
            const double degrees = random.between(0, most_degrees[random.below(5)]);
            const glm::dvec3 axis = glm::normalize(glm::dvec3(random.vector(-1, 1)));
            const glm::dquat start = random.rotation();
            const glm::dquat end =
                glm::normalize(start * glm::angleAxis(glm::radians(degrees), axis));
            from.push_back(quat_of(glm::quat(start)));
            to.push_back(quat_of(glm::quat(random.below(2) == 0 ? end : -end)));
            weights.push_back(i % 7 < 2 ? static_cast<float>(i % 7) : random.between(0, 1));
        }
    }

    /// Each pair's weight, as a step that blends by joint gives it.
    std::vector<Quat> slerped(const Kernels& kernels, const float* each, float all) const {
        std::vector<Quat> out;
        for (std::size_t first = 0; first < count; first += run_joints) {
            PoseRun values[] = {identity_run, identity_run};
            ClipRun poses[] = {{values[0]}, {values[1]}};
            SkeletonRun run;
            JointSet signs[2] = {};
            for (std::size_t lane = 0; lane < run_joints; ++lane) {
                const Quat p = from[first + lane], q = to[first + lane];
                values[0].set_value(rotation_part, lane, p);
                values[1].set_value(rotation_part, lane, q);
                signs[1] |= glm::dot(doubles(p), doubles(q)) < 0 ? joint_bit(lane) : JointSet{0};
                run.joints[lane] = static_cast<std::uint32_t>(first + lane);
            }
            poses[0].keyed[rotation_part] = poses[1].keyed[rotation_part] = run.present = 0xFFFF;
            const ProgramStep steps[] = {
                {{nullptr, &poses[0], 1, 1}, {}, nullptr, 0, 1, Operation::start, 0, false, 0, 0},
                {{nullptr, &poses[1], 1, 1}, {}, each, 0, all, Operation::blend, 0, false, 0, 0}};
            const Program program{steps, 2, 0, signs};
            PoseRun pose;
            kernels.poses->sample({&program, 1}, run, in_every_property(), &pose, {});
            for (std::size_t lane = 0; lane < run_joints; ++lane) {
                out.push_back(pose.value(rotation_part, lane));
            }
        }
        return out;
    }
};

bool same_rotation_bytes(std::span<const Quat> a, std::span<const Quat> b) {
    return std::ranges::equal(std::as_bytes(a), std::as_bytes(b));
}

TEST_CASE("slerp turns at a steady rate, the short way round, and keeps unit length") {
    const RotationPairs pairs;
    for (const InstructionSet set : supported_instruction_sets()) {
        const std::vector<Quat> out = pairs.slerped(kernels_for(set), pairs.weights.data(), 1);
        for (std::size_t i = 0; i < RotationPairs::count; ++i) {
            INFO(describe(set) << ", pair " << i);
            REQUIRE(radians_between(out[i], slerp_of(pairs.from[i], pairs.to[i],
                                                     pairs.weights[i])) <= slerp_radians);
            REQUIRE(std::abs(glm::length(doubles(out[i])) - 1) <= 5e-7);
        }
    }
}

TEST_CASE("slerp has the same bits on every set, with one weight or many") {
    const RotationPairs pairs;
    const std::vector<float> alike(RotationPairs::count, 0.3F);
    const std::vector<Quat> expected = pairs.slerped(portable_kernels(), pairs.weights.data(), 1);
    const std::vector<Quat> expected_alike = pairs.slerped(portable_kernels(), alike.data(), 1);
    for (const InstructionSet set : supported_instruction_sets()) {
        INFO(describe(set));
        const Kernels& kernels = kernels_for(set);
        CHECK(same_rotation_bytes(pairs.slerped(kernels, pairs.weights.data(), 1), expected));
        CHECK(same_rotation_bytes(pairs.slerped(kernels, nullptr, 0.3F), expected_alike));
    }
}

/// The blend must have the same bits in every lane, and on every instruction set.
Trs blend_locals(const Trs& previous, const Trs& latest, float fraction) {
    const auto in_lane = [&](const Kernels& kernels, std::uint32_t lane) {
        std::array<LocalBlock, 3> blocks{};
        blocks[0].set(lane, previous);
        blocks[1].set(lane, latest);
        kernels.blend_one({&blocks[1], blocks.data(), fraction}, lane, blocks[2]);
        return blocks[2].get(lane);
    };
    const Trs blend = in_lane(portable_kernels(), 0);
    for (const InstructionSet set : supported_instruction_sets()) {
        for (std::uint32_t lane = 0; lane < block_size; ++lane) {
            INFO(describe(set) << ", lane " << lane);
            REQUIRE(same_bytes(in_lane(kernels_for(set), lane), blend));
        }
    }
    return blend;
}

TEST_CASE("a blend of locals is linear in translation and scale, and slerp in rotation") {
    shapes::Random random(2);
    for (int round = 0; round < 50; ++round) {
        const Trs a = trs_of({random.vector(-1, 1), random.rotation(), random.vector(0.1F, 2)});
        const Trs b = trs_of({random.vector(-1, 1), random.rotation(), random.vector(0.1F, 2)});
        const float fraction = random.between(0, 1);
        const Trs blend = blend_locals(a, b, fraction);
        const auto between = [&](const Float3& start, const Float3& end) {
            return glm::mix(doubles(start), doubles(end), double{fraction});
        };
        CHECK(test::close_to(doubles(blend.translation), between(a.translation, b.translation),
                             3e-7));
        CHECK(test::close_to(doubles(blend.scale), between(a.scale, b.scale), 3e-7));
        CHECK(radians_between(blend.rotation, slerp_of(a.rotation, b.rotation, fraction)) <=
              slerp_radians);
    }
}

TEST_CASE("a scale that changes sign is not blended, however small it is") {
    const Trs blend = blend_locals({.scale = {2, 1e-30F, 0}}, {.scale = {-4, -1e-30F, -4}}, 0.25F);
    CHECK(same_bytes(blend.scale, {-4, -1e-30F, -1}));
}

TEST_CASE("a local that has not moved keeps its bits in a blend") {
    const Trs still{{-0.0F, 0.1F, 3e38F}, {0.6F, -0.0F, 0, 0.8F}, {-0.0F, -0.7F, 1e-40F}};
    CHECK(same_bytes(blend_locals(still, still, 0.3F), still));
}

}  // namespace
}  // namespace orrery::detail::internal_test
