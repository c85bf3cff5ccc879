// Which nodes lie in the trunk, beyond what cutting a tile decides. No call changes anything
// that the user can read.
#pragma once

#include "hierarchy/nodes/structure.hpp"

namespace orrery::detail {

// These three cost the part of the node's tile that shares an ancestor with it. They take `no_node`
// too, which needs nothing.

Room room_to_hoist(const Scene& scene, std::uint32_t index);

/// Moves a node and its ancestors to the trunk, so that whole tiles can hang from it. False if
/// there is no memory for `room`, which is its `room_to_hoist`.
[[nodiscard]] bool hoist(Scene& scene, std::uint32_t index, const Room& room);

[[nodiscard]] inline bool hoist(Scene& scene, std::uint32_t index) {
    return hoist(scene, index, room_to_hoist(scene, index));
}

/// Whether `size` new nodes are to come as whole tiles, with their parent hoisted.
bool gets_own_tiles(const Scene& scene, const Parent& parent, std::size_t size);

/// Pays for the review after `count` nodes have left their parents.
inline void note_departures(Scene& scene, std::size_t count) {
    scene.state.review_credit += 2 * static_cast<std::int64_t>(count);
}

/// Goes round the trunk, as far as has been paid for, and moves the nodes whose subtrees have
/// become small into tiles. Returns how many nodes it has moved.
std::size_t review_trunk(Scene& scene);

}  // namespace orrery::detail
