// Frames that no peer has. The baseline is Orrery's full update of the same tree, on one thread.
#pragma once

#include "frames/frame.hpp"
#include "suite/scene_spec.hpp"

namespace bench {

/// "bare": the full update itself.
FrameSpec update_frame(const SceneSpec& spec);

/// "frame-mirror": the full update, and `write_changed_worlds` as 3x4.
FrameSpec mirror_frame(const SceneSpec& spec);

/// "frame-poses": `set_world_poses` on every link while an edit is pending, and the update.
FrameSpec poses_frame(const SceneSpec& ragdolls);

/// "frame-inherit": the full update, when the leaves by turns do not inherit scale or rotation.
FrameSpec inherit_frame(const SceneSpec& ragdolls);

/// "frame-snapshot": `copy_from`, into a hierarchy that has held a copy before.
FrameSpec snapshot_frame(const SceneSpec& spec);

}  // namespace bench
