#pragma once

#include "characters/character_cases.hpp"

namespace bench {

/// "game", or "game-ticks": the frame of a `Game`, by "compact", "orrery" and "plain".
std::vector<FrameSpec> game_frames(const CrowdSpec& crowd, bool ticks);

}  // namespace bench
