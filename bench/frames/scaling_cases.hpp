// How a frame gains from threads, in a game and on machines with more cores than this one.
#pragma once

#include "frames/frame.hpp"

#include <cstddef>

namespace bench {

/// "serial-WORK": the frame as planned for `cores` cores, but run on one. Its counters are
/// "serial_share", the share of its time that is spent outside the executor, and "barriers", the
/// calls of the executor.
Case serial_case(const FrameSpec& frame, std::size_t cores);

/// "paced-WORK": 30 frames in each round, with 8 ms of sleep before each, in which the
/// workers fall asleep too. The baseline is the same on one thread.
Case paced_case(const FrameSpec& frame, std::size_t threads);

}  // namespace bench
