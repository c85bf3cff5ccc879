// Finds the joints' worlds of compact instances, which it poses in its own work space.
#pragma once

#include "animation/instance_table.hpp"
#include "animation/joint_walk.hpp"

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

    /// Gets the worlds of the instance at position `number`: see `PosePage::offset`.
    void (*take)(const void* context, std::size_t number, const PosePage* worlds);
    const void* context;
};

/// Poses the compact ones among `instances` from position `first` on, and gives each to `take`, in
/// any order. `spaces` is empty, or has for each a node that is null or has an inverse. It takes
/// some 70 KB of stack. The caller sets the floating-point mode.
void pose_compact(const CompactCall& call, std::span<const Instance> instances, std::size_t first,
                  std::span<const Node> spaces);

}  // namespace orrery::detail
