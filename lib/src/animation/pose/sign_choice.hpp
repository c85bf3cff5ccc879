// Choosing the signs of rotations that are averaged together.
#pragma once

#include "kernels/pose/poses.hpp"

#include <span>

namespace orrery::detail {

/// The rotations that one member of an average has in a page.
struct SignCandidate {
    const Float4* rotations;
    JointSet negated;  ///< Given if it is settled, and otherwise chosen.
    bool settled;
};

/// The joints among `joints` at which the two runs of rotations are `opposed`.
JointSet opposed_joints(const Float4* a, const Float4* b, JointSet joints);

/// Puts every two of at most `Mix::member_count` candidates the short way from each other. Where
/// that cannot be, the nearest pairs go first. Their order does not matter.
void choose_short_ways(std::span<SignCandidate> candidates, JointSet joints);

}  // namespace orrery::detail
