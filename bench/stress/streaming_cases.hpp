// What a game does with parts of a scene, on one thread.
#pragma once

#include "harness/case.hpp"
#include "suite/scene_spec.hpp"

#include <vector>

namespace bench {

/// "stream-in": `graft` of a chunk into a still scene of its size, and the update. "stream-out":
/// its `destroy`, and the update. "stream-full": the chunk's own full update.
std::vector<Case> streaming_cases(const SceneSpec& chunk);

/// "switch-off:P": the full update with P% of the figures disabled, at random. "switch-toggle": one
/// is disabled and another enabled. "end-frame:P": the update and `end_frame` after P% have moved.
/// "move-before": a figure becomes the first child.
std::vector<Case> switching_cases(const SceneSpec& crowd);

}  // namespace bench
