// The order in which a pose that has no nodes is composed.
#pragma once

#include <orrery/animation/rig.hpp>

#include "animation/assets/skeleton_data.hpp"

#include <bitset>
#include <span>

namespace orrery::detail {

using JointMask = std::bitset<max_compact_joints>;

/// Fills in the steps and the remainders of a valid skeleton of at most `max_compact_joints`
/// joints.
void plan_walk(SkeletonData& skeleton);

/// The steps of a skeleton's walk that some wanted joints need: their own and their ancestors'.
class JointWalk {
public:
    JointWalk(const SkeletonData& skeleton, const JointMask& wanted);

    std::span<const JointStep> steps() const { return {steps_, count_}; }
    bool visits(std::size_t joint) const { return visited_[joint]; }
    bool has_remainder() const { return has_remainder_; }

private:
    JointMask visited_;
    JointStep steps_[max_compact_joints];
    std::size_t count_ = 0;
    bool has_remainder_ = false;
};

}  // namespace orrery::detail
