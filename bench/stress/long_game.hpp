#pragma once

#include "harness/case.hpp"

#include <cstddef>

namespace bench {

/// `frames` frames of a game on one thread, in each of which every node moves. Half
/// the nodes are figures, one of which is respawned in each frame. The others are chunks, one of
/// which is replaced in every 30th. In each frame too, 20 shots are fired, 20 end, and 10 of them
/// stick in a joint.
///
/// The frames are reported in 100 spells, as the counters "median:N" and "worst:N", in nanoseconds.
/// "first" and "last" are the medians of the first and the last twentieth.
Case long_game_case(const Label& label, std::size_t frames);

}  // namespace bench
