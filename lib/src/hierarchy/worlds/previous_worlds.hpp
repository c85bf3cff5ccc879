// Last frame's worlds, for motion vectors.
#pragma once

#include "hierarchy/scene.hpp"

namespace orrery::detail {

/// Whether the last frame, which is on, has a world for the slot. If not, the current one stands
/// in.
inline bool was_drawn(const Storage& storage, std::uint32_t slot) {
    const std::uint32_t block = block_of(slot);
    return ((storage.last_frame.absent[block] | storage.off[block]) & lane_bit(slot)) == 0;
}

/// Keeps them in their places when the origin moves.
void shift_previous_worlds(Scene& scene, const Double3& offset);

}  // namespace orrery::detail
