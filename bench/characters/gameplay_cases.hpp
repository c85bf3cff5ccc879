// The humanoid's whole frame with one thing more that a game asks for. Each is shown against the
// same frame without it.
#pragma once

#include "characters/character_cases.hpp"

#include <vector>

namespace bench {

/// "animate-ik": two feet reach and a head aims, for each ordinary instance.
std::vector<FrameSpec> gameplay_frames(const CrowdSpec& humanoids);

}  // namespace bench
