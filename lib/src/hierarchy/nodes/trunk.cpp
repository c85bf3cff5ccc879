#include "hierarchy/nodes/trunk.hpp"

#include "hierarchy/nodes/walks.hpp"
#include "hierarchy/room.hpp"
#include "storage/cutter.hpp"

#include <optional>

namespace orrery::detail {
namespace {

/// Half the size at which a node is hoisted, so that none goes back and forth.
constexpr std::size_t least_trunk_subtree = tile_goal / 4;

/// Moves the subtree of `top`, parents first, each node to `level_for(index, parent's slot)`.
template <class LevelFor>
void move_within_parents(Scene& scene, std::uint32_t top, LevelFor level_for) {
    for_each_in_subtree(
        scene, top, scene.parent_of(top), [&](std::uint32_t index, std::uint32_t parent) {
            const std::uint32_t above = slot_at(scene, parent);
            scene.relocate(index, scene.storage.move_to(level_for(index, above),
                                                        slot_at(scene, index), above));
            ++scene.state.nodes_edited;
            return true;
        });
}

/// The trunk's slot after `slot`, with the deepest level first; 0 stands before the first and after
/// the last.
std::uint32_t next_in_trunk(const Layout& layout, std::uint32_t slot) {
    const auto first_lane = [](std::uint32_t block, unsigned lanes) {
        return block * block_size + static_cast<std::uint32_t>(std::countr_zero(lanes));
    };
    std::uint32_t level = layout.tiles[trunk].last_level;
    if (slot != 0) {
        const Block& block = layout.blocks[block_of(slot)];
        if (const unsigned later = block.live & (~1U << lane_of(slot)); later != 0) {
            return first_lane(block_of(slot), later);
        }
        if (block.next != layout.levels[block.level].first_block) {
            return first_lane(block.next, layout.blocks[block.next].live);
        }
        level = layout.levels[block.level].previous;
    }
    for (; level != 0; level = layout.levels[level].previous) {
        if (const std::uint32_t block = layout.levels[level].first_block; block != 0) {
            return first_lane(block, layout.blocks[block].live);
        }
    }
    return 0;
}

bool lives_in_trunk(const Storage& storage, std::uint32_t slot) {
    return slot < storage.nodes.size() && storage.nodes[slot] != no_node &&
           storage.layout.tile_of(slot) == trunk;
}

/// The room for the subtree of a node of the trunk, if it is small, and has no other such node
/// and no lined one.
std::optional<Room> room_to_leave_trunk(Scene& scene, std::uint32_t top) {
    const Buffer<Links>& links = scene.nodes.links;
    std::size_t size = 0, height = 0;
    for (std::uint32_t index = top; index != no_node; index = next_in_subtree(scene, top, index)) {
        --scene.state.review_credit;
        if (++size == least_trunk_subtree ||
            scene.storage.layout.blocks[block_of(slot_at(scene, index))].lined ||
            (index != top && lives_in_trunk(scene.storage, slot_at(scene, index)))) {
            return std::nullopt;
        }
        height = std::max(height, std::size_t{1} + links[index].depth - links[top].depth);
    }
    return Room::for_nodes(size, height);
}

/// The highest ancestor that lies in the same tile, which is not the trunk.
std::uint32_t top_in_tile(const Scene& scene, std::uint32_t index) {
    const Layout& layout = scene.storage.layout;
    for (std::size_t rank = layout.levels[layout.level_of(slot_at(scene, index))].rank; rank != 0;
         --rank) {
        index = scene.parent_of(index);
    }
    return index;
}

}  // namespace

Room room_to_hoist(const Scene& scene, std::uint32_t index) {
    const Layout& layout = scene.storage.layout;
    const Level& level = layout.levels[layout.level_of(slot_at(scene, index))];
    if (level.tile == trunk) {
        return {};
    }
    const std::size_t path = level.rank + 1;
    const Subtree subtree = measure(scene, top_in_tile(scene, index), no_node);
    const Room room = Room::for_nodes(subtree.size, subtree.height);
    return {room.blocks + path, path, room.tiles};
}

bool hoist(Scene& scene, std::uint32_t index, const Room& room) {
    Layout& layout = scene.storage.layout;
    const std::uint32_t tile = layout.tile_of(slot_at(scene, index));
    if (tile == trunk) {
        return true;
    }
    if (!scene.storage.make_room(scene.host.allocator, room)) {
        return false;
    }
    const std::uint32_t top = top_in_tile(scene, index), end = scene.parent_of(top);
    for (; index != end; index = scene.parent_of(index)) {
        scene.seen.insert(index);
    }
    move_within_parents(scene, top, [&](std::uint32_t node, std::uint32_t parent) {
        if (scene.seen.contains(node)) {
            scene.seen.erase(node);
            return layout.level_after(trunk, layout.level_of(parent));
        }
        return layout.level_after(tile,
                                  layout.tile_of(parent) == trunk ? 0 : layout.level_of(parent));
    });
    return true;
}

bool gets_own_tiles(const Scene& scene, const Parent& parent, std::size_t size) {
    const Layout& layout = scene.storage.layout;
    const std::uint32_t tile = parent.slot != 0 ? layout.tile_of(parent.slot) : trunk;
    if (size < tile_goal || tile == trunk) {
        return size >= tile_goal;
    }
    // A long path to the parent would make the trunk slow. And until an update has cut it, the tile
    // may hold most of the scene, which a reserve has no room to move.
    const std::size_t path = layout.levels[layout.level_of(parent.slot)].rank + 1;
    return path <= dense_height &&
           can_spare(scene, Room::for_nodes(layout.tiles[tile].size, layout.height(tile) + path),
                     size);
}

std::size_t review_trunk(Scene& scene) {
    Storage& storage = scene.storage;
    Layout& layout = storage.layout;
    State& state = scene.state;
    if (state.review_credit <= 0) {
        return 0;
    }
    const std::size_t edited = state.nodes_edited;
    // Twice round, since a node can leave only after its children, and the round starts anywhere.
    for (std::size_t left = std::size_t{2} * layout.tiles[trunk].size;
         left != 0 && layout.tiles[trunk].size != 0 && state.review_credit > 0; --left) {
        const std::uint32_t slot = lives_in_trunk(storage, state.review_slot)
                                       ? state.review_slot
                                       : next_in_trunk(layout, 0);
        state.review_slot = next_in_trunk(layout, slot);
        const std::uint32_t top = storage.nodes[slot];
        const std::optional<Room> room = room_to_leave_trunk(scene, top);
        if (room && storage.make_room(scene.host.allocator, *room)) {
            move_within_parents(scene, top, [&](std::uint32_t node, std::uint32_t parent) {
                return node == top ? layout.level_for_subtree() : layout.level_under(parent);
            });
        }
    }
    state.review_credit = std::min<std::int64_t>(state.review_credit, 0);
    return state.nodes_edited - edited;
}

}  // namespace orrery::detail
