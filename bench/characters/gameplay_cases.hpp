// The humanoid's whole frame with one thing more that a game asks for. Each is shown against the
// same frame without it.
#pragma once

#include "characters/character_cases.hpp"

#include <vector>

namespace bench {

/// "animate-ik": two feet reach and a head aims, for each ordinary instance. For both kinds,
/// "animate-additive": a second clip is added at half weight; and "animate-root-motion": the clip
/// has root motion and a marker, which are reported, and the anchors move.
std::vector<FrameSpec> gameplay_frames(const CrowdSpec& humanoids);

}  // namespace bench
