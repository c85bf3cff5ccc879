#pragma once

#include <orrery/animation/skeleton.hpp>
#include <orrery/detail/plain.hpp>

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

}  // namespace orrery::detail
