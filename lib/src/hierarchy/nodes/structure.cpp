// Moving nodes. Each call checks everything and makes room first, so none stops halfway.

#include "hierarchy/nodes/structure.hpp"

#include "hierarchy/nodes/edits.hpp"
#include "hierarchy/nodes/switching.hpp"
#include "hierarchy/nodes/trunk.hpp"
#include "hierarchy/nodes/walks.hpp"
#include "hierarchy/room.hpp"
#include "hierarchy/ticks/tick_conversion.hpp"
#include "hierarchy/worlds/local_solver.hpp"

namespace orrery::detail {
namespace {

/// Brings the slots and depths of a subtree into line with its new parent.
void move_subtree(Scene& scene, std::uint32_t top, std::uint32_t new_parent) {
    NodeTable& nodes = scene.nodes;
    for_each_in_subtree(scene, top, new_parent, [&](std::uint32_t index, std::uint32_t parent) {
        const std::uint32_t old_slot = nodes.handles[index].slot;
        if (scene.storage.parent(old_slot) != slot_at(scene, parent)) {
            scene.relocate(index, scene.storage.move(old_slot, slot_at(scene, parent)));
            ++scene.state.nodes_edited;
        }
        note_departures(scene, 1);
        const std::size_t depth =
            parent == no_node ? 0 : nodes.links[parent].depth + std::size_t{1};
        const bool same_depth = depth == nodes.links[index].depth;
        nodes.set_depth(index, depth);
        return !same_depth || nodes.handles[index].slot != old_slot;
    });
}

/// Checks the move and makes room for it. A node of the trunk stays there, so that its tiles need
/// not move: its new parent is hoisted instead.
Error prepare_move(Scene& scene, std::uint32_t index, const Parent& parent) {
    const Layout& layout = scene.storage.layout;
    const std::uint32_t slot = scene.nodes.handles[index].slot;
    const Level level = layout.levels[layout.level_of(slot)];
    const bool in_trunk = level.tile == trunk;
    const bool keeps_level =
        in_trunk || (level.rank == 0 ? layout.tile_of(parent.slot) == trunk
                                     : layout.level_of(parent.slot) == level.previous);

    // At the same depth there can be no cycle.
    const bool moves_alone = keeps_level && parent.child_depth == scene.nodes.links[index].depth;
    const Subtree subtree = moves_alone ? Subtree{} : measure(scene, index, parent.index);
    if (subtree.holds_sought) {
        return Error::cycle;
    }
    if (parent.child_depth + subtree.height > max_levels) {
        return Error::level_limit;
    }
    if (scene.storage.is_off(parent.slot) && !make_room_to_switch_off(scene, index)) {
        return Error::no_memory;
    }
    if (in_trunk) {
        if (!hoist(scene, parent.index)) {
            return Error::no_memory;
        }
        note_departures(scene, tile_goal / 2);
    }
    const std::size_t moving = in_trunk ? layout.tiles[trunk].size : subtree.size;
    return moves_alone ? Error::none
                       : make_room(scene, {0, std::min(moving, subtree.size), subtree.height,
                                           parent.child_depth});
}

void relink(Scene& scene, std::uint32_t index, const Parent& parent) {
    scene.nodes.unlink(index, scene.parent_of(index));
    scene.nodes.link(index, parent.index);
    move_subtree(scene, index, parent.index);
    scene.storage.mark(scene.nodes.handles[index].slot);
    scene.storage.history.note_stale(scene.nodes.handles[index].slot);
    scene.note_double_child(scene.nodes.handles[index].slot);
    follow_switches(scene, index);
}

Error relink_keeping_world(Scene& scene, std::uint32_t index, const Parent& parent) {
    const StandardFloatMode mode;
    const WorldEvaluator now(scene);
    const std::uint32_t slot = scene.nodes.handles[index].slot;
    const DoubleWorld above = now.double_world(parent.slot);
    LocalSolver solver(scene, above, read_local(scene, index), scene.traits_at(slot));
    const DoubleWorld world = now.double_world(slot);
    if (!inverse(world.affine.basis)) {
        // Collapsed axes do not show the rotation, which is needed again when they grow back.
        solver.set_rotation(world.rotation);
    }
    if (const Error error = solver.set_world(world.affine); error != Error::none) {
        return error;
    }
    const TickConversion ticks(scene, slot, parent.slot, solver.local);
    if (const Error error = commit(scene, index, solver.local); error != Error::none) {
        return error;
    }
    relink(scene, index, parent);
    ticks.apply(scene, index);
    return Error::none;
}

}  // namespace

Subtree measure(const Scene& scene, std::uint32_t top, std::uint32_t sought) {
    Subtree subtree;
    const std::size_t top_depth = scene.nodes.links[top].depth;
    for_each_in_subtree(scene, top, no_node, [&](std::uint32_t index, std::uint32_t) {
        const Links& links = scene.nodes.links[index];
        ++subtree.size;
        subtree.height = std::max(subtree.height, links.depth - top_depth + 1);
        subtree.remainders += (links.traits & traits::remainder) != 0 ? 1 : 0;
        subtree.double_records += (links.traits & traits::double_world) != 0 ? 1 : 0;
        subtree.holds_sought = subtree.holds_sought || index == sought;
        return true;
    });
    return subtree;
}

Status try_set_parent(Scene& scene, Node node, Node parent, Keep keep) {
    const std::uint32_t slot = scene.nodes.slot_of(node);
    const Parent above(scene, parent);
    if (slot == 0 || above.dead) {
        return {Error::dead_handle, no_index, slot == 0 ? node : parent};
    }
    if (scene.storage.parent(slot) == above.slot) {
        return {};
    }
    Error error = prepare_move(scene, node.index(), above);
    // The parent may have another slot by now.
    if (error == Error::none && keep == Keep::world) {
        error = relink_keeping_world(scene, node.index(), {scene, parent});
    } else if (error == Error::none) {
        relink(scene, node.index(), {scene, parent});
    }
    return {error, no_index, node};
}

Status move_before(Scene& scene, Node node, Node sibling) noexcept {
    if (!alive(scene, node) || (sibling != Node{} && !alive(scene, sibling))) {
        return refuse_on_error(scene, "move_before", alive(scene, node) ? sibling : node,
                               Error::dead_handle);
    }
    const std::uint32_t parent = scene.parent_of(node.index());
    if (sibling && scene.parent_of(sibling.index()) != parent) {
        return refuse_on_error(scene, "move_before", sibling, Error::not_sibling);
    }
    if (node != sibling) {
        scene.nodes.unlink(node.index(), parent);
        sibling ? scene.nodes.link_before(node.index(), sibling.index(), parent)
                : scene.nodes.link(node.index(), parent);
    }
    return {};
}

Status set_parent(Scene& scene, Node node, Node parent, Keep keep) noexcept {
    return refuse_on_error(scene, "set_parent", try_set_parent(scene, node, parent, keep));
}

}  // namespace orrery::detail
