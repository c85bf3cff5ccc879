#include "animation/assets/joint_walk.hpp"

#include "binding/poses.hpp"

#include <algorithm>
#include <cassert>

namespace orrery::detail {

// A joint's largest subtree goes last and takes over its register. Every other child takes the next
// register, and has under half of the joints, so the registers in use grow by the logarithm.
static_assert(JointStep::registers >= std::bit_width(max_compact_joints) + 1);

void plan_walk(SkeletonData& skeleton) {
    const std::vector<std::uint32_t>& parents = skeleton.parents;
    const std::size_t count = parents.size();
    std::vector<std::size_t> sizes(count);
    std::vector<std::vector<std::uint16_t>> children(count + 1);
    for (std::size_t joint = 0; joint < count; ++joint) {
        children[std::min<std::size_t>(parents[joint], count)].push_back(
            static_cast<std::uint16_t>(joint));
        for (std::size_t above = joint; above != no_parent; above = parents[above]) {
            ++sizes[above];
        }
    }
    std::vector<std::uint16_t> remainders(count);
    for (const RestMatrix& matrix : skeleton.matrices) {
        if (const std::optional<Basis> remainder =
                split_matrix(matrix.local, skeleton.rest[matrix.joint]).remainder) {
            skeleton.remainders.push_back(*remainder);
            remainders[matrix.joint] = static_cast<std::uint16_t>(skeleton.remainders.size());
        }
    }

    std::vector<JointStep> pending;
    const auto push_children = [&](std::vector<std::uint16_t>& joints, std::uint8_t held) {
        std::stable_sort(joints.begin(), joints.end(),
                         [&](std::size_t a, std::size_t b) { return sizes[a] < sizes[b]; });
        for (std::size_t i = joints.size(); i-- > 0;) {
            const bool takes_over = held != 0 && i + 1 == joints.size();
            pending.push_back({joints[i], remainders[joints[i]], held,
                               static_cast<std::uint8_t>(takes_over ? held : held + 1)});
        }
    };
    push_children(children[count], 0);
    while (!pending.empty()) {
        const JointStep step = skeleton.steps.emplace_back(pending.back());
        assert(step.own_register < JointStep::registers);
        pending.pop_back();
        push_children(children[step.joint], step.own_register);
    }
}

JointWalk::JointWalk(const SkeletonData& skeleton, const JointMask& wanted) : visited_(wanted) {
    assert(skeleton.steps.size() == skeleton.parents.size());
    for (std::size_t i = skeleton.steps.size(); i-- > 0;) {
        const std::size_t joint = skeleton.steps[i].joint;
        if (visited_[joint] && skeleton.parents[joint] != no_parent) {
            visited_[skeleton.parents[joint]] = true;
        }
    }
    for (const JointStep& step : skeleton.steps) {
        if (visited_[step.joint]) {
            has_remainder_ = has_remainder_ || step.remainder != 0;
            steps_[count_++] = step;
        }
    }
}

}  // namespace orrery::detail
