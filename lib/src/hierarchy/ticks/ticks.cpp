// Fixed-step interpolation. The history holds the locals of the last two ticks and a second set of
// worlds, which the same sweep and kernel as the update's compute from their blend.

#include "hierarchy/nodes/walks.hpp"
#include "hierarchy/ticks/precise_ticks.hpp"
#include "hierarchy/worlds/world_writer.hpp"

namespace orrery::detail {
namespace {

void end_tick_of(Scene& scene, std::uint32_t block) {
    Storage& storage = scene.storage;
    History& history = storage.history;
    std::uint8_t& mark = storage.marks.blocks[block];
    if ((mark & Marks::written) == 0 && !history.active(block)) {
        return;
    }
    // A block that still waits for an update would not be marked again by its next write.
    mark = (mark & Marks::marked) != 0 ? mark : 0;

    reset_precise_ticks(scene, block, history.jumping(block));
    history.end_tick(scene.host.kernels, block, storage.locals[block],
                     storage.layout.blocks[block].live, end_precise_ticks(scene, block));
}

}  // namespace

Status end_tick(Scene& scene) noexcept {
    const Zone zone = scene.host.zone("Orrery end_tick");
    Storage& storage = scene.storage;
    if (!storage.history.on()) {
        if (!storage.start_history(scene.host.allocator)) {
            return refuse(scene, "end_tick", {Error::no_memory});
        }
        for (std::uint32_t block = 0; block < storage.locals.size(); ++block) {
            reset_precise_ticks(scene, block, all_lanes);
        }
    }
    scene.for_each_block_in_parallel([&](std::uint32_t block) { end_tick_of(scene, block); });
    storage.history.finish_tick();
    return {};
}

Status teleport(Scene& scene, Node node) noexcept {
    const std::uint32_t slot = scene.nodes.slot_of(node);
    if (slot == 0) {
        return refuse(scene, "teleport", {Error::dead_handle, no_index, node});
    }
    scene.storage.history.note_jump(slot);
    LastFrame& frame = scene.storage.last_frame;
    for (std::uint32_t index = frame.on() ? node.index() : no_node; index != no_node;
         index = next_in_subtree(scene, node.index(), index)) {
        const std::uint32_t own = scene.nodes.handles[index].slot;
        frame.absent[block_of(own)] |= lane_bit(own);
        frame.computed[block_of(own)] |= lane_bit(own);
    }
    return {};
}

Statistics interpolate(Scene& scene, float fraction) noexcept {
    const Zone zone = scene.host.zone("Orrery interpolate");
    const StandardFloatMode mode;
    Storage& storage = scene.storage;
    const WorldEvaluator evaluator(scene, fraction);
    if (!evaluator.blends() || evaluator.stored_worlds() != nullptr) {
        return {};
    }
    if (scene.double_records.in_use()) {
        storage.layout.for_each_block_in_use([&](std::uint32_t block) {
            reset_precise_ticks(scene, block, storage.history.jumping(block));
        });
    }
    storage.history.begin_blend(storage.layout, storage.locals, evaluator.fraction());
    const WorldWriter writer(scene, fraction);
    return sweep(storage, writer.pass(), scene.host.workers, scene.interpolation_effort);
}

Matrix4 interpolated_world(const Scene& scene, Node node, float fraction) noexcept {
    const std::uint32_t slot = scene.nodes.slot_of(node);
    const Storage& storage = scene.storage;
    if (slot == 0 || !storage.history.on()) {
        return current_world(scene, slot);
    }
    if (const WorldBlock* worlds = storage.history.current_worlds(fraction, storage.marks.any != 0);
        worlds != nullptr && !storage.is_off(slot)) {
        return scene.host.kernels.read_world(reinterpret_cast<const float*>(worlds) +
                                             WorldBlock::offset(slot));
    }
    const StandardFloatMode mode;
    return to_columns(WorldEvaluator(scene, fraction).world(slot));
}

}  // namespace orrery::detail
