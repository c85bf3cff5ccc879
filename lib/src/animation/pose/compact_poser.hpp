// Posing compact instances, in work space on the stack.
#pragma once

#include "animation/assets/joint_walk.hpp"
#include "animation/assets/skin_data.hpp"
#include "animation/instances/instance_table.hpp"

#include <optional>

namespace orrery::detail {

/// What the threads of one call share.
struct CompactCall {
    const Scene& scene;
    SceneFacts facts;
    const SkeletonData& skeleton;
    const InstanceTable& table;
    const JointWalk& walk;
    std::optional<float> fraction;  ///< Finite.
    bool previous = false;          ///< For the scene's last frame, which there is.
};

// These take up to 150 KB of stack. The caller sets the floating-point mode.

/// Writes the palettes of the compact ones among `instances`, from position `first` on. `spaces` is
/// empty, or has for each a node that is null or has an inverse.
void write_compact_palettes(const CompactCall& call, const PaletteOutput& output,
                            std::span<const Instance> instances, std::size_t first,
                            std::span<const Node> spaces);

/// For a joint of the call's walk.
World compact_joint_world(const CompactCall& call, Instance instance, std::size_t joint);

}  // namespace orrery::detail
