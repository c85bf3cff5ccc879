// Batches and sources both split their nodes into ranges, and run those in parallel unless one node
// appears in two of them.
#pragma once

#include "hierarchy/locals/runs.hpp"

namespace orrery::detail {

inline constexpr std::size_t max_ranges = 256;

/// The fewest nodes in a range, for which another thread is worth waking.
inline constexpr std::size_t batch_grain = 4096, source_grain = 2048;

/// What checking one range of nodes and their values has found.
struct RangeCheck {
    std::uint32_t lowest, highest;      ///< Of the nodes' indices.
    std::uint32_t remainders, precise;  ///< The side records that it may add.
    Route route;
    Error error;
    std::uint32_t position;  ///< Of the error.
};

struct Ranges {
    Ranges(std::size_t nodes, std::size_t least, std::size_t multiple = 1)
        : size(nodes),
          grain((std::max(least, nodes / max_ranges + 1) + multiple - 1) / multiple * multiple),
          count((nodes + grain - 1) / grain) {}

    std::span<const RangeCheck> all() const { return {checks, count}; }

    std::size_t size, grain, count;
    RangeCheck checks[max_ranges];
};

inline bool worth_threads(const Scene& scene, const Ranges& ranges) {
    return ranges.count > 2 && scene.host.workers.threads() > 1;
}

RangeCheck find_index_bounds(std::span<const Node> nodes, Liveness liveness);

/// Whether no node lies in two ranges.
bool independent(Scene& scene, std::span<const Node> nodes, const Ranges& ranges);

/// Calls `body(first, count)` for each range: in parallel if `threaded`, and otherwise in order.
template <class Body>
void for_each_range(const Scene& scene, const Ranges& ranges, bool threaded, const Body& body) {
    const Workers alone(nullptr, 1);
    (threaded ? scene.host.workers : alone).for_ranges(ranges.size, ranges.grain, body);
}

}  // namespace orrery::detail
