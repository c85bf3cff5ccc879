// Saving and loading a rig, to go with its hierarchy. docs/saving.md gives the format.
#pragma once

#include <orrery/animation/clip.hpp>
#include <orrery/animation/rig.hpp>
#include <orrery/archive.hpp>
#include <orrery/detail/export.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace orrery {

/// The instances of `rig` and all that they play: clocks, fades, pauses, joint weights and the last
/// two ticks. A const call. A clip is saved as its position in `clips`, which must hold that very
/// clip or a copy of it, and not one that was made again from the same keys.
///
/// Fails with `Error::missing_clip`, naming the instance, if one is not there. That includes a clip
/// that is fading out, or that showed in the last two ticks: give all that the rig may play.
ORRERY_ANIMATION_API Result<std::vector<std::byte>> save(const Rig& rig, const Hierarchy& scene,
                                                         std::span<const Clip> clips) noexcept;

/// Replaces all the instances of `rig`, or none. Handles mean what they did, and a fade goes on
/// from where it was, to the same bits. The rig keeps its skeleton and its allocator, but not the
/// room that was reserved. No node is changed: load the hierarchy that was saved with it too.
///
/// `clips` has the clips that were in use at the positions that they had. It may have grown, and
/// its other entries may have changed. Fails with `Error::changed_skeleton`, or with `missing_clip`
/// or `changed_clip` and the position as `Status::index`; and as for a hierarchy.
ORRERY_ANIMATION_API Status load(Rig& rig, const Hierarchy& scene, std::span<const std::byte> bytes,
                                 std::span<const Clip> clips) noexcept;

}  // namespace orrery
