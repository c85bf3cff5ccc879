// Which nodes lie in the trunk, beyond what cutting a tile decides. No call changes anything
// that the user can read.
#pragma once

#include "hierarchy/nodes/structure.hpp"

namespace orrery::detail {

/// Moves a node and its ancestors to the trunk, so that whole tiles can hang from it. Costs the
/// part of its tile that shares an ancestor with it.
[[nodiscard]] bool hoist(Scene& scene, std::uint32_t index);

/// What `hoist` would take, and at the same cost. Nothing for `no_node`.
Room room_to_hoist(const Scene& scene, std::uint32_t index);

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
