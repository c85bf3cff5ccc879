// Puts characters side by side, with the same joint of each in one block. A tile hangs from the
// trunk alone, so their anchors are hoisted, which also leaves those free to change parent.

#include "binding/joints.hpp"
#include "hierarchy/nodes/structure.hpp"
#include "hierarchy/nodes/trunk.hpp"
#include "hierarchy/nodes/walks.hpp"
#include "hierarchy/room.hpp"
#include "storage/cutter.hpp"

namespace orrery::detail {

namespace {

/// The most nodes that are hoisted for one character, since the trunk is computed on one thread.
constexpr std::uint32_t most_hoisted = 4;

/// The room that a character takes in another tile, beside new lined blocks; or none, if it carries
/// too much to move or its anchor lies too deep.
std::optional<Room> room_to_move(const Scene& scene, std::span<const Node> nodes,
                                 std::span<const std::uint32_t> parents) {
    const Buffer<Links>& links = scene.nodes.links;
    const Layout& layout = scene.storage.layout;
    const std::size_t count = nodes.size() - std::count(nodes.begin(), nodes.end(), Node{});
    std::size_t size = 0, height = 0;
    for (std::size_t joint = 0; joint < nodes.size(); ++joint) {
        const std::uint32_t top = nodes[joint].index();
        const bool is_top = parents[joint] == no_parent && nodes[joint] != Node{};
        if (is_top && layout.levels[layout.level_of(slot_at(scene, top))].rank > most_hoisted) {
            return std::nullopt;
        }
        for (std::uint32_t index = is_top ? top : no_node; index != no_node;
             index = next_in_subtree(scene, top, index)) {
            if (++size > 2 * count + 64 || layout.tile_of(slot_at(scene, index)) == trunk) {
                return std::nullopt;
            }
            height = std::max(height, std::size_t{1} + links[index].depth - links[top].depth);
        }
    }
    return Room::for_nodes(size, height);
}

/// Moves a joint to its lane of `block`; or, if that is taken or gone, anywhere in its level.
void move_joint(Scene& scene, std::uint32_t index, std::uint32_t parent, std::uint32_t level,
                std::uint32_t lane, std::uint32_t& block) {
    Storage& storage = scene.storage;
    Layout& layout = storage.layout;
    if (block == 0) {
        block = layout.add_block(level);
        layout.blocks[block].lined = true;
    }
    const std::uint32_t slot = slot_at(scene, index);
    if (slot == block * block_size + lane && storage.parent(slot) == parent) {
        return;
    }
    const Block& target = layout.blocks[block];
    scene.relocate(index,
                   target.lined && target.level == level && (target.live & lane_bit(lane)) == 0
                       ? storage.move_into(layout.take_lane(block, lane), slot, parent)
                       : storage.move_to(level, slot, parent));
    ++scene.state.nodes_edited;
}

/// After a joint has moved, its children that are not `seen` follow it.
void move_carried(Scene& scene, std::uint32_t joint) {
    for (std::uint32_t child = scene.nodes.links[joint].first_child; child != no_node;
         child = scene.nodes.links[child].next) {
        if (!scene.seen.contains(child)) {
            for_each_in_subtree(
                scene, child, joint, [&](std::uint32_t index, std::uint32_t parent) {
                    scene.relocate(
                        index, scene.storage.move(slot_at(scene, index), slot_at(scene, parent)));
                    ++scene.state.nodes_edited;
                    return true;
                });
        }
    }
}

}  // namespace

bool has_room_to_line_up(const Scene& scene, std::size_t joints) noexcept {
    // A block for each joint, and room for what cannot lie in those and for a frame's edits.
    return can_spare(scene, Room{joints, 0, 1} + Room::for_nodes(joints + scene.reserved / 50,
                                                                 std::min(joints, dense_height)));
}

bool can_line_up(const Scene& scene, std::span<const Node> nodes,
                 std::span<const std::uint32_t> parents) noexcept {
    return room_to_move(scene, nodes, parents).has_value();
}

bool cut_before_lining_up(Scene& scene, Node anchor) noexcept {
    Layout& layout = scene.storage.layout;
    const std::uint32_t id = layout.tile_of(scene.nodes.slot_of(anchor));
    Tile& tile = layout.tiles[id];
    if (id != trunk && !tile.to_be_cut && tile.size > tile.cut_size + largest_uncut &&
        room_to_hoist(scene, anchor.index()).blocks * block_size > largest_uncut) {
        tile.to_be_cut = true;
        layout.note_edit(id);
    }
    return tile.to_be_cut && !tile.starved;
}

void line_up(Scene& scene, std::span<const Node> nodes, std::span<const std::uint32_t> parents,
             std::span<const SkeletonRun> runs, std::uint32_t lane,
             std::span<std::uint32_t> blocks) noexcept {
    Layout& layout = scene.storage.layout;
    const auto joint_at = [&](std::size_t place) {
        return runs[place / run_joints].joints[place % run_joints];
    };
    std::size_t top = 0;
    while (nodes[joint_at(top)] == Node{}) {
        ++top;
    }
    const std::uint32_t anchor = scene.parent_of(nodes[joint_at(top)].index());
    std::optional<Room> room = room_to_move(scene, nodes, parents);
    if (!room || !scene.storage.lined_order.on()) {
        return;
    }
    if (!layout.blocks[blocks[top]].lined) {
        std::ranges::fill(blocks, 0);
    }
    room->blocks += static_cast<std::size_t>(std::ranges::count(blocks, 0));
    const Room for_anchor = room_to_hoist(scene, anchor);
    if (!can_spare(scene, *room + for_anchor) || !hoist(scene, anchor, for_anchor) ||
        !scene.storage.make_room(scene.host.allocator, *room)) {
        return;
    }
    const Block& first = layout.blocks[blocks[top]];
    const std::uint32_t tile =
        first.lined ? layout.levels[first.level].tile : layout.open_lined_tile();
    for (const Node node : nodes) {
        if (node != Node{}) {
            scene.seen.insert(node.index());
        }
    }
    for (std::size_t place = top; place < nodes.size(); ++place) {
        const std::uint32_t joint = joint_at(place);
        if (nodes[joint] == Node{}) {
            continue;
        }
        const bool is_root = parents[joint] == no_parent;
        const std::uint32_t parent =
            slot_at(scene, is_root ? anchor : nodes[parents[joint]].index());
        move_joint(scene, nodes[joint].index(), parent,
                   layout.level_after(tile, is_root ? 0 : layout.level_of(parent)), lane,
                   blocks[place]);
        scene.seen.erase(nodes[joint].index());
        move_carried(scene, nodes[joint].index());
    }
    layout.tiles[tile].cut_size = std::max(layout.tiles[tile].cut_size, layout.tiles[tile].size);
}

}  // namespace orrery::detail
