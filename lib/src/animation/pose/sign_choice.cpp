#include "animation/pose/sign_choice.hpp"

#include "animation/assets/key_signs.hpp"
#include "animation/playback/mix.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

namespace orrery::detail {
namespace {

using Numbers = std::array<float, 4>;

/// The same for q and -q.
Numbers unsigned_numbers(const Float4& q) {
    return std::max(Numbers{q.x, q.y, q.z, q.w}, Numbers{-q.x, -q.y, -q.z, -q.w});
}

/// Orders pairs by how near they are, and breaks ties by their values alone.
auto nearness(const Float4& a, const Float4& b) {
    const Numbers first = unsigned_numbers(a), second = unsigned_numbers(b);
    return std::tuple(std::abs(cosine_between(a, b)), std::max(first, second),
                      std::min(first, second));
}

/// Grows a spanning tree of the nearest pairs from the candidates in `tree`.
void join_nearest(std::span<SignCandidate> candidates, Members tree, std::size_t joint) {
    const JointSet bit = JointSet{1} << joint;
    const auto rotation = [&](std::size_t i) { return candidates[i].rotations[joint]; };
    while (std::popcount(tree) < std::ssize(candidates)) {
        std::optional<decltype(nearness({}, {}))> best;
        std::size_t inside = 0, outside = 0;
        for_each_joint(tree, [&](std::size_t i) {
            for (std::size_t j = 0; j < candidates.size(); ++j) {
                if ((tree & member_bit(j)) == 0 && best < nearness(rotation(i), rotation(j))) {
                    best = nearness(rotation(i), rotation(j));
                    inside = i;
                    outside = j;
                }
            }
        });
        const JointSet negated =
            candidates[inside].negated ^ (opposed(rotation(inside), rotation(outside)) ? bit : 0);
        candidates[outside].negated = (candidates[outside].negated & ~bit) | (negated & bit);
        tree |= member_bit(outside);
    }
}

}  // namespace

JointSet opposed_joints(const Float4* a, const Float4* b, JointSet joints) {
    JointSet found = 0;
    for_each_joint(joints, [&](std::size_t joint) {
        found |= static_cast<JointSet>(opposed(a[joint], b[joint])) << joint;
    });
    return found;
}

void choose_short_ways(std::span<SignCandidate> candidates, JointSet joints) {
    Members fixed = 0;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        fixed |= candidates[i].settled ? member_bit(i) : 0;
    }
    if (fixed == 0) {
        fixed = member_bit(0);
        candidates[0].negated = 0;
    }
    // Nearly always one candidate can decide for all.
    const std::size_t leader = std::countr_zero(fixed);
    JointSet disputed = 0;
    Members decided = fixed;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        SignCandidate& candidate = candidates[i];
        if ((fixed & member_bit(i)) != 0) {
            continue;
        }
        const auto wanted_by = [&](const SignCandidate& other) {
            return other.negated ^ opposed_joints(other.rotations, candidate.rotations, joints);
        };
        candidate.negated = wanted_by(candidates[leader]);
        for_each_joint(decided ^ member_bit(leader), [&](std::size_t other) {
            disputed |= candidate.negated ^ wanted_by(candidates[other]);
        });
        decided |= member_bit(i);
    }
    for_each_joint(disputed & joints,
                   [&](std::size_t joint) { join_nearest(candidates, fixed, joint); });
}

}  // namespace orrery::detail
