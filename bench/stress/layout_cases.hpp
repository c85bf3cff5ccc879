// Frames whose cost depends on where the storage has put the nodes.
#pragma once

#include "harness/case.hpp"

#include <cstddef>
#include <vector>

namespace bench {

/// "stress-aged": the full update after a figure was respawned in each of 30,000 frames, or one of
/// 64 chunks was replaced in each of 2,000. "stress-fresh": the same before those frames.
std::vector<Case> aging_cases(std::size_t nodes);

/// "stress-chain": the full update of a crowd beside a chain of 5,000, under one root.
std::vector<Case> chain_cases(std::size_t nodes, const std::vector<std::size_t>& thread_counts);

}  // namespace bench
