#pragma once

#include <orrery/animation/skeleton.hpp>
#include <orrery/detail/plain.hpp>

#include "binding/edits.hpp"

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
};

/// As `make_skeleton`, with `matrices` in place of some entries of `rest`.
ORRERY_ANIMATION_API Result<Skeleton> make_skeleton(std::span<const std::uint32_t> parents,
                                                    const Values& rest,
                                                    std::span<const RestMatrix> matrices) noexcept;

}  // namespace orrery::detail
