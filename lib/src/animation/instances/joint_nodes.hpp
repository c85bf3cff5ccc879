// Giving a compact instance joint nodes, and taking an ordinary one's away.
//
// A socket is a real joint node, under real nodes for the joints above it. `advance` poses those as
// it does an ordinary instance's, so what they carry has the same bits with either kind, between
// ticks too. Expanding then only adds the nodes that are missing, and compacting removes those that
// nothing needs.
#pragma once

#include "animation/assets/joint_walk.hpp"
#include "animation/instances/instance_table.hpp"

namespace orrery::detail {

// Both are all or nothing, and tell no handler. Neither changes the instance's kind.

/// Gives a compact instance nodes for `joints` and the joints above them, in the pose that it
/// shows.
Status add_joint_nodes(Hierarchy& scene, const SkeletonData& skeleton, InstanceTable& table,
                       Instance instance, const JointMask& joints);

/// Destroys the joints of an ordinary instance that no socket or carried node needs, and sets its
/// anchor.
Status remove_joint_nodes(Hierarchy& scene, const SkeletonData& skeleton, InstanceTable& table,
                          Instance instance);

}  // namespace orrery::detail
