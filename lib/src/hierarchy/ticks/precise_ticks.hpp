// The ticks of precise nodes, which lie in their double records, beside the floats of `History`.
#pragma once

#include "hierarchy/scene.hpp"

namespace orrery::detail {

/// The ticks for a node that has just become precise: its float ones.
PreciseTicks widened_ticks(const History& history, std::uint32_t slot);

PreciseLocal blend(const PreciseTicks& ticks, double fraction);

/// Lets the current locals of the precise nodes among `lanes` stand for both ticks.
void reset_precise_ticks(Scene& scene, std::uint32_t block, Lanes lanes);

/// Makes the current locals of the block's precise nodes their latest tick. Returns those that
/// moved.
Lanes end_precise_ticks(Scene& scene, std::uint32_t block);

}  // namespace orrery::detail
