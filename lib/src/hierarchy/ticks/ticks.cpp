// Fixed-step interpolation. The history holds the locals of the last two ticks and a second set of
// worlds, which the same sweep and kernel as the update's compute from their blend.

#include "hierarchy/ticks/ticks.hpp"

#include "hierarchy/worlds/local_solver.hpp"
#include "hierarchy/worlds/world_writer.hpp"

#include <utility>

namespace orrery::detail {
namespace {

template <class Visit>
void for_each_precise(Scene& scene, std::uint32_t block, Lanes lanes, Visit visit) {
    for_each_slot(block, scene.storage.special[block] & lanes, [&](std::uint32_t slot) {
        if ((scene.traits_at(slot) & traits::precise) != 0) {
            visit(slot, scene.double_records[scene.storage.nodes[slot]]);
        }
    });
}

/// Lets the current locals of the block's snapping nodes stand for both ticks.
void snap(Scene& scene, std::uint32_t block) {
    History& history = scene.storage.history;
    History::Flags& flags = history.flags[block];
    for_each_slot(block, flags.snapping, [&](std::uint32_t slot) {
        const Trs local = scene.storage.local(slot);
        history.previous[block].set(lane_of(slot), local);
        history.latest[block].set(lane_of(slot), local);
    });
    for_each_precise(scene, block, flags.snapping, [](std::uint32_t, DoubleRecord& record) {
        record.previous = record.latest = record.local;
    });
    flags.stale |= flags.snapping;
}

Lanes differing_lanes(const LocalBlock& a, const LocalBlock& b) {
    const auto bits = [](float x) { return std::bit_cast<std::uint32_t>(x); };
    std::uint32_t difference[block_size] = {};
    for (int axis = 0; axis < 3; ++axis) {
        for (std::uint32_t place = 0; place < block_size; ++place) {
            difference[place] |=
                (bits(a.translations[axis][place]) ^ bits(b.translations[axis][place])) |
                (bits(a.scales[axis][place]) ^ bits(b.scales[axis][place]));
        }
    }
    unsigned lanes = 0;
    for (std::uint32_t lane = block_size; lane-- > 0;) {
        const bool differs =
            difference[to_place(lane)] != 0 || !same_bits(a.rotations[lane], b.rotations[lane]);
        lanes = lanes * 2 + (differs ? 1 : 0);
    }
    return static_cast<Lanes>(lanes);
}

void end_tick_of(Scene& scene, std::uint32_t block) {
    Storage& storage = scene.storage;
    History& history = storage.history;
    History::Flags& flags = history.flags[block];
    std::uint8_t& mark = storage.marks.blocks[block];
    if ((mark & Marks::written) == 0 && (flags.moving | flags.snapping) == 0) {
        return;
    }
    // A block that still waits for an update would not be marked again by its next write.
    mark = (mark & Marks::marked) != 0 ? mark : 0;

    snap(scene, block);
    history.previous[block] = history.latest[block];
    history.latest[block] = storage.locals[block];
    Lanes moving = differing_lanes(history.previous[block], history.latest[block]) &
                   storage.layout.blocks[block].live;
    for_each_precise(scene, block, all_lanes, [&](std::uint32_t slot, DoubleRecord& record) {
        record.previous = std::exchange(record.latest, record.local);
        moving |= same_bits(record.previous, record.latest) ? Lanes{0} : lane_bit(slot);
    });
    // A node that has just stopped has yet to be shown where it stopped.
    flags = {.moving = moving, .stale = static_cast<Lanes>(flags.stale | flags.moving)};
}

}  // namespace

TickConversion::TickConversion(const Scene& scene, std::uint32_t slot, std::uint32_t parent,
                               const Local& local) {
    if (!scene.storage.history.on) {
        return;
    }
    // The new remainder serves every tick, so each tick's TRS is solved with it taken out.
    const std::optional<Basis> unshear = local.remainder ? inverse(*local.remainder) : Basis{};
    for (int tick = 0; tick < 2 && unshear; ++tick) {
        const WorldEvaluator then(scene, static_cast<float>(tick));
        const Affine world = then.double_world(slot).affine;
        LocalSolver solver(scene, then.double_world(parent), local, scene.traits_at(slot));
        if (solver.set_world({world.basis * *unshear, world.position}) == Error::none &&
            solver.local.fits()) {
            ticks_[tick] = solver.local;
        }
    }
}

void TickConversion::apply(Scene& scene, std::uint32_t index) const {
    History& history = scene.storage.history;
    if (!history.on) {
        return;
    }
    const auto& [previous, latest] = ticks_;
    if (!previous || !latest) {
        teleport(scene, scene.nodes.node_at(index));
        return;
    }
    const std::uint32_t slot = scene.nodes.handles[index].slot;
    history.previous[block_of(slot)].set(lane_of(slot), previous->trs);
    history.latest[block_of(slot)].set(lane_of(slot), latest->trs);
    history.flags[block_of(slot)].moving |= lane_bit(slot);
    if ((scene.traits_at(slot) & traits::precise) != 0) {
        scene.double_records[index].previous = {previous->translation(), previous->rotation()};
        scene.double_records[index].latest = {latest->translation(), latest->rotation()};
    }
}

Status end_tick(Scene& scene) noexcept {
    Storage& storage = scene.storage;
    if (!storage.history.on) {
        if (!storage.start_history(scene.host.allocator)) {
            return refuse(scene, "end_tick", {Error::no_memory});
        }
        for (std::uint32_t block = 0; block < storage.locals.size(); ++block) {
            for_each_precise(scene, block, all_lanes, [](std::uint32_t, DoubleRecord& record) {
                record.previous = record.latest = record.local;
            });
        }
    }
    constexpr std::size_t grain = 2048;
    scene.host.workers.for_ranges(
        storage.locals.size(), grain, [&](std::size_t first, std::size_t count) {
            for (std::size_t block = first; block < first + count; ++block) {
                end_tick_of(scene, static_cast<std::uint32_t>(block));
            }
        });
    scene.state.snapping = false;
    scene.state.interpolated.reset();
    return {};
}

Status teleport(Scene& scene, Node node) noexcept {
    const std::uint32_t slot = scene.nodes.slot_of(node);
    if (slot != 0 && scene.storage.history.on) {
        scene.storage.history.flags[block_of(slot)].snapping |= lane_bit(slot);
        scene.state.snapping = true;
        scene.state.interpolated.reset();
    }
    return refuse_on_error(scene, "teleport", node, slot == 0 ? Error::dead_handle : Error::none);
}

Statistics interpolate(Scene& scene, float fraction) noexcept {
    const StandardFloatMode mode;
    Storage& storage = scene.storage;
    History& history = storage.history;
    if (!history.on || WorldEvaluator(scene, fraction).stored_worlds() != nullptr) {
        return {};
    }
    for (std::uint32_t block = 0; block < history.flags.size(); ++block) {
        History::Flags& flags = history.flags[block];
        if (flags.snapping != 0) {
            snap(scene, block);
        }
        if (const Lanes lanes = flags.moving | flags.stale; lanes != 0) {
            history.marks.mark_lanes(storage.layout, block, lanes);
            flags.stale = 0;
        }
    }
    history.any_stale = 0;
    scene.state.interpolated = WorldEvaluator(scene, fraction).fraction();
    const WorldWriter writer(scene, fraction);
    return sweep(storage, writer.pass(), scene.host.workers, scene.interpolation_effort);
}

Matrix4 interpolated_world(const Scene& scene, Node node, float fraction) noexcept {
    const StandardFloatMode mode;
    const std::uint32_t slot = scene.nodes.slot_of(node);
    return slot == 0 ? Matrix4{} : to_columns(WorldEvaluator(scene, fraction).world(slot));
}

}  // namespace orrery::detail
