#pragma once

#include "hierarchy/scene.hpp"

namespace orrery::detail {

/// A subtree that is about to be placed.
struct Growth {
    std::size_t new_nodes;  ///< 0 if it only moves.
    std::size_t size, height;
    std::size_t depth;  ///< Of its top.
};

/// Makes room for the subtree, or says which limit forbids it.
Error make_room(Scene& scene, const Growth& growth);

/// Whether `room` can be taken for the sake of speed alone, as `new_nodes` nodes are added. It
/// cannot if that would outgrow a reserve which holds all the nodes.
inline bool can_spare(const Scene& scene, const Room& room, std::size_t new_nodes = 0) {
    return scene.nodes.size + new_nodes > scene.reserved || scene.storage.has_room(room);
}

[[nodiscard]] inline bool make_room_for_records(Scene& scene, std::size_t remainders,
                                                std::size_t double_records) {
    return scene.remainders.make_room(scene.host.allocator, scene.capacity, remainders) &&
           scene.double_records.make_room(scene.host.allocator, scene.capacity, double_records);
}

/// Makes room for `count` indices in every array that is kept by index.
[[nodiscard]] bool reserve_indices(Scene& scene, std::size_t count);

/// As `copy_from`, but it takes the arrays of `other`, which has the same allocator and is then fit
/// only to be destroyed. Without memory it changes nothing.
[[nodiscard]] bool take_over(Scene& scene, Scene& other);

}  // namespace orrery::detail
