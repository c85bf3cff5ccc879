#include "hierarchy/nodes/switching.hpp"

#include "hierarchy/nodes/structure.hpp"
#include "hierarchy/nodes/walks.hpp"
#include "hierarchy/worlds/world_evaluator.hpp"

namespace orrery::detail {
namespace {

/// Calls `visit(index, slot)` for `top` and for each node below that is as `top` is, on or off,
/// unless it is disabled itself; and flips them.
template <class Visit>
void flip_subtree(Scene& scene, std::uint32_t top, Visit visit) {
    Storage& storage = scene.storage;
    for_each_in_subtree(scene, top, no_node, [&](std::uint32_t index, std::uint32_t) {
        if (index != top && scene.nodes.links[index].is(Links::disabled)) {
            return false;
        }
        const std::uint32_t slot = slot_at(scene, index);
        visit(index, slot);
        storage.off[block_of(slot)] ^= lane_bit(slot);
        scene.watches.release(index);
        return true;
    });
}

void switch_off(Scene& scene, std::uint32_t top) {
    Storage& storage = scene.storage;
    flip_subtree(scene, top, [&](std::uint32_t index, std::uint32_t slot) {
        storage.layout.note_misplaced(slot);
        ++scene.state.nodes_edited;
        scene.parked_worlds.add(index);
        scene.parked_worlds[index] = load_world(storage.worlds.data(), slot);
        storage.changed[block_of(slot)] |= lane_bit(slot);
        scene.log.note_switched();
    });
}

void switch_on(Scene& scene, std::uint32_t top) {
    Storage& storage = scene.storage;
    flip_subtree(scene, top, [&](std::uint32_t index, std::uint32_t slot) {
        const bool parked = scene.parked_worlds.contains(index);
        store_world(storage.worlds.data(), slot, parked ? scene.parked_worlds[index] : World{});
        scene.parked_worlds.remove(index);
        storage.changed[block_of(slot)] |= lane_bit(slot);
        scene.log.note_switched();
        storage.last_frame.note_absent(block_of(slot), lane_bit(slot));
    });
    storage.mark(slot_at(scene, top));
    storage.history.note_stale(slot_at(scene, top));
}

}  // namespace

bool make_room_to_switch_off(Scene& scene, std::uint32_t top) {
    return scene.storage.is_off(slot_at(scene, top)) ||
           scene.parked_worlds.make_room(scene.host.allocator, scene.capacity,
                                         measure(scene, top, no_node).size);
}

void follow_switches(Scene& scene, std::uint32_t top) {
    const std::uint32_t slot = slot_at(scene, top);
    const bool off = scene.nodes.links[top].is(Links::disabled) ||
                     scene.storage.is_off(scene.storage.parent(slot));
    if (off != scene.storage.is_off(slot)) {
        off ? switch_off(scene, top) : switch_on(scene, top);
    }
}

void start_disabled(Scene& scene, std::uint32_t index) {
    scene.nodes.links[index].set(Links::disabled, true);
    ++scene.state.disabled_count;
    if (!scene.storage.is_off(slot_at(scene, index))) {
        flip_subtree(scene, index, [](std::uint32_t, std::uint32_t) {});
    }
}

bool park_inactive_worlds(Scene& scene) {
    const WorldEvaluator evaluator(scene);
    WorldCache cache(scene, evaluator);
    bool parked = true;
    for (std::uint32_t root = scene.nodes.first_root;
         scene.state.disabled_count != 0 && root != no_node; root = scene.nodes.links[root].next) {
        for_each_in_subtree(scene, root, no_node, [&](std::uint32_t index, std::uint32_t) {
            const std::uint32_t slot = slot_at(scene, index);
            if (scene.storage.is_off(slot) &&
                (parked = parked &&
                          scene.parked_worlds.make_room(scene.host.allocator, scene.capacity, 1))) {
                scene.parked_worlds.add(index);
                scene.parked_worlds[index] = cache.world(slot);
            }
            return parked;
        });
    }
    return parked;
}

Status set_enabled(Scene& scene, Node node, bool enabled) noexcept {
    if (!alive(scene, node)) {
        return refuse_on_error(scene, "set_enabled", node, Error::dead_handle);
    }
    if (scene.nodes.links[node.index()].is(Links::disabled) != enabled) {
        return {};
    }
    if (!enabled && !make_room_to_switch_off(scene, node.index())) {
        return refuse_on_error(scene, "set_enabled", node, Error::no_memory);
    }
    scene.nodes.links[node.index()].set(Links::disabled, !enabled);
    enabled ? --scene.state.disabled_count : ++scene.state.disabled_count;
    follow_switches(scene, node.index());
    return {};
}

bool enabled(const Scene& scene, Node node) noexcept {
    return alive(scene, node) && !scene.nodes.links[node.index()].is(Links::disabled);
}

bool active(const Scene& scene, Node node) noexcept {
    const std::uint32_t slot = scene.nodes.slot_of(node);
    return slot != 0 && !scene.storage.is_off(slot);
}

}  // namespace orrery::detail
