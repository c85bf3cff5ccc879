// A node is off if it is disabled or lies below one that is. Sweeps leave such nodes out, and the
// kernel may overwrite their stored worlds. So `last_world` is parked in a side table meanwhile,
// and whatever needs a current world takes an off slot for a marked one.
#pragma once

#include "hierarchy/scene.hpp"

namespace orrery::detail {

/// Makes room for the subtree of `top` to be switched off.
[[nodiscard]] bool make_room_to_switch_off(Scene& scene, std::uint32_t top);

/// Switches the subtree of `top` on or off, if its own switch or its parent calls for that.
void follow_switches(Scene& scene, std::uint32_t top);

/// Disables a node whose subtree has never been through an update, which needs no room.
void start_disabled(Scene& scene, std::uint32_t index);

/// Gives each node that is off its current world as its last one.
[[nodiscard]] bool park_inactive_worlds(Scene& scene);

}  // namespace orrery::detail
