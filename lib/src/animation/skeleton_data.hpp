#pragma once

#include <orrery/animation/skeleton.hpp>
#include <orrery/detail/plain.hpp>

#include "binding/edits.hpp"
#include "kernels/poses.hpp"
#include "maths/algebra.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace orrery::detail {

/// A skeleton that has joints.
struct SkeletonData {
    std::vector<std::uint32_t> parents;
    std::vector<Trs> rest;             ///< Rotations are of unit length.
    std::vector<RestMatrix> matrices;  ///< The joints that were given as matrices.
    std::size_t first_root = 0;
    std::vector<PosePage> rest_pages;  ///< As new nodes have it; identity after the last joint.
    bool may_overflow = false;         ///< As a clip's.

    /// For compact instances, and so empty past `max_compact_joints`: the joints depth first.
    std::vector<JointStep> steps;
    std::vector<Basis> remainders;

    /// Those that the skeleton has, of a page.
    JointSet joints_of(std::size_t page) const {
        const std::size_t count = rest.size() - page * page_joints;
        return count >= page_joints ? ~JointSet{0} : (JointSet{1} << count) - 1;
    }
};

/// As `make_skeleton`, with `matrices` in place of some entries of `rest`.
ORRERY_ANIMATION_API Result<Skeleton> make_skeleton(std::span<const std::uint32_t> parents,
                                                    const Values& rest,
                                                    std::span<const RestMatrix> matrices) noexcept;

}  // namespace orrery::detail
