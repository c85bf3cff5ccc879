// Frames in which every node changes and every world is written, as 3x4. Each list ends with
// `plain`, which is the baseline, and each side's worlds are checked against the other's.
#pragma once

#include "frames/frame.hpp"
#include "suite/scene_spec.hpp"

#include <vector>

namespace bench {

/// "frame-spin": every node spins; `Orbits::apply`, `update` and `write_worlds`.
std::vector<FrameSpec> spin_frames(const SceneSpec& spec);

/// "frame-locals": every local comes from the host's array; `set_locals`, `update` and
/// `write_worlds`; or, for "forest", `Forest::compose`.
std::vector<FrameSpec> locals_frames(const SceneSpec& spec);

/// "frame-new-forest": `Forest::create` and `compose`. The baseline is `compose` alone.
FrameSpec new_forest_frame(const SceneSpec& spec);

}  // namespace bench
