// What the culling kernel works on.
#pragma once

#include "kernels/blocks.hpp"

#include <orrery/detail/plain_bounds.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace orrery::detail {

/// A point p is on the inner side if dot(normal, p) + offset >= 0. The normal is of unit length, or
/// zero.
struct ViewPlane {
    Float3 normal;
    float offset;
};

using ViewPlanes = std::array<ViewPlane, 6>;

/// The share of a distance's terms that is added to it, to cover rounding. It is 32 roundings, and
/// no term goes through more than 16.
inline constexpr float cull_slack = 0x1p-19F;

/// A bound whose terms add up to more than this is kept untested.
inline constexpr float cull_horizon = 1e37F;

/// The most nodes for one call of the kernel, and the nodes in each word of its answer.
inline constexpr std::size_t cull_run = 1024, cull_word = 64;

struct CullWork {
    const ViewPlanes& planes;
    const WorldBlock* worlds;
    const std::uint32_t* slots;  ///< One for each bound. 0 leaves the entry out.
    Bounds bounds;
};

inline Bounds slice(Bounds bounds, std::size_t first, std::size_t count) {
    bounds.data = static_cast<const std::byte*>(bounds.data) + first * bounds.stride;
    bounds.count = count;
    return bounds;
}

}  // namespace orrery::detail
