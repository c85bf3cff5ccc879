#include "hierarchy/worlds/world_writer.hpp"

#include "hierarchy/nodes/walks.hpp"
#include "memory/prefetch.hpp"

#include <cassert>

namespace orrery::detail {
namespace {

/// By traits: the three inherit flags, at bits 16, 32 and 48.
constexpr auto flags_spread = [] {
    std::array<std::uint64_t, traits::inheritance + 1> table{};
    for (std::size_t has = 0; has < table.size(); ++has) {
        table[has] = std::uint64_t{(has & traits::own_translation) != 0} << 16 |
                     std::uint64_t{(has & traits::own_rotation) != 0} << 32 |
                     std::uint64_t{(has & traits::own_scale) != 0} << 48;
    }
    return table;
}();

}  // namespace

WorldWriter::WorldWriter(Scene& scene, std::optional<float> fraction)
    : scene_(scene),
      evaluator_(scene, fraction),
      worlds_(evaluator_.blends() ? scene.storage.history.worlds()
                                  : std::span(scene.storage.worlds)) {
    if (scene.state.any_double_child != 0) {
        KeptWorlds& kept = evaluator_.blends() ? scene.kept_blended_worlds : scene.kept_worlds;
        kept.prepare(scene.host.allocator, worlds_.size(),
                     scene.double_records.size() * scene.nodes.level_sizes.size());
        kept_ = kept.lanes() != nullptr ? &kept : nullptr;
    }
}

Pass WorldWriter::pass() const {
    Storage& storage = scene_.storage;
    return {.kernels = &scene_.host.kernels,
            .locals = evaluator_.locals(),
            .worlds = worlds_,
            .marks = evaluator_.blends() ? &storage.history.marks() : &storage.marks,
            .computed = storage.last_frame.on() ? storage.last_frame.computed.data() : nullptr,
            .compute_special =
                [](const void* self, std::uint32_t block, Lanes lanes) {
                    static_cast<const WorldWriter*>(self)->write_apart(block, lanes);
                },
            .context = this,
            .special_roots = scene_.state.has_origin,
            .followed = kept_ != nullptr ? kept_->lanes() : nullptr};
}

void WorldWriter::write_apart(std::uint32_t block, Lanes picked) const {
    const Storage& storage = scene_.storage;
    const Lanes roots = scene_.state.has_origin ? storage.layout.blocks[block].roots : Lanes{0};
    write(block, kept_ != nullptr ? kept_->renew(block, picked) : Lanes{0},
          picked & (storage.special[block] | roots));
}

void WorldWriter::write(std::uint32_t block, Lanes stored, Lanes shown) const {
    const Storage& storage = scene_.storage;
    const Lanes lanes = stored | shown;
    DoubleWork work;
    work.roots = storage.layout.blocks[block].roots;

    // Four sets of lanes: those that the kernel cannot compose, and those with each inherit flag.
    std::uint64_t with_trait = 0;
    for_each_slot(block, lanes & storage.special[block], [&](std::uint32_t slot) {
        const std::uint32_t index = storage.nodes[slot];
        const std::uint8_t has = scene_.nodes.links[index].traits;
        if ((has & traits::inheritance) == has) {
            with_trait |= flags_spread[has] << lane_of(slot);
            return;
        }
        with_trait |= lane_bit(slot);
        if ((has & traits::precise) != 0) {
            // Each record lies behind two lookups that miss the cache, so start on all at once.
            prefetch(&scene_.double_records[index], sizeof(PreciseLocal) + cache_line);
        }
    });
    const auto singly = static_cast<Lanes>(with_trait);
    PackedWorld* const places = stored != 0 ? kept_->places(block) : nullptr;

    if (lanes != singly) {
        work.own_translation = static_cast<Lanes>(with_trait >> 16);
        work.own_rotation = static_cast<Lanes>(with_trait >> 32);
        work.own_scale = static_cast<Lanes>(with_trait >> 48);
        work.stored = without(stored, singly);
        work.shown = without(shown, singly);
        work.worlds = &worlds_[block];
        work.origin = scene_.state.origin;
        for (std::size_t lane = 0; places != nullptr && lane < block_size; ++lane) {
            work.places[lane] = places + lane;
        }
        alignas(PackedWorld) std::byte spares[block_size][sizeof(PackedWorld)];
        const ParentLink* const links = &storage.parents[block * block_size];
        Lanes unknown = without(lanes, singly | work.roots);
        if (kept_ != nullptr) {
            unknown = kept_->ask_for_parents(links, unknown, work.parents);
        }
        for_each_slot(0, unknown, [&](std::uint32_t lane) {
            work.parents[lane] = parent_world(links[lane].slot(), spares[lane]);
        });
        scene_.host.kernels.compose_doubles(work, evaluator_.locals(), block);
    }
    for_each_slot(block, singly, [&](std::uint32_t slot) {
        write_one(slot, (stored & lane_bit(slot)) != 0 ? places + lane_of(slot) : nullptr,
                  (shown & lane_bit(slot)) != 0);
    });
}

void WorldWriter::write_one(std::uint32_t slot, PackedWorld* place, bool shown) const {
    const std::uint32_t parent = scene_.storage.parent(slot);
    if (parent == 0 && !evaluator_.blends() && scene_.traits_at(slot) == traits::precise) {
        return write_precise_root(slot, place, shown);
    }
    if (shown && !evaluator_.has_double_world(slot)) {
        store_world(worlds_.data(), slot,
                    evaluator_.with_remainder(load_world(worlds_.data(), parent), slot));
        shown = false;
    }
    if (!shown && place == nullptr) {
        return;
    }
    alignas(PackedWorld) std::byte spare[sizeof(PackedWorld)];
    const DoubleWorld world = evaluator_.double_step(
        unpack(parent == 0 ? identity_world : *parent_world(parent, spare)), slot);
    if (place != nullptr) {
        *place = pack(world);
    }
    if (shown) {
        store_world(worlds_.data(), slot, evaluator_.from_origin(world));
    }
}

// What `write_one` would find, without its copies: a moving origin asks for this each frame.
void WorldWriter::write_precise_root(std::uint32_t slot, PackedWorld* place, bool shown) const {
    assert(scene_.storage.parent(slot) == 0);
    const PreciseLocal& local = scene_.double_records[scene_.storage.nodes[slot]].local;
    const Float3 scale =
        LocalBlock::get(scene_.storage.locals[block_of(slot)].scales, lane_of(slot));
    const Affine world{scaled(to_basis(local.rotation), widen(scale)), local.translation};
    if (place != nullptr) {
        *place = pack({world, local.rotation, signs(scale)});
    }
    if (shown) {
        store_world(worlds_.data(), slot,
                    to_rows({world.basis, world.position - scene_.state.origin}));
    }
}

const PackedWorld* WorldWriter::parent_world(std::uint32_t slot, void* spare) const {
    assert(slot != 0);
    if (kept_ != nullptr && (kept_->holds(slot) || keep_path(slot))) {
        return &kept_->ask(slot);
    }
    return new (spare) PackedWorld(pack(evaluator_.double_world(slot)));
}

bool WorldWriter::keep_path(std::uint32_t slot) const {
    const Storage& storage = scene_.storage;
    std::size_t count = 0;
    for (std::uint32_t step = slot; step != 0 && !kept_->holds(step); step = storage.parent(step)) {
        ++count;
    }
    bool room = true;
    descend_to(storage, slot, count, [&](std::uint32_t step) {
        std::unique_lock lock(scene_.mutex, std::defer_lock);
        if (storage.layout.tile_of(step) == trunk) {
            lock.lock();
        }
        room = room && kept_->open(block_of(step));
        if (room && !kept_->holds(step)) {
            const std::uint32_t parent = storage.parent(step);
            kept_->places(block_of(step))[lane_of(step)] = pack(evaluator_.double_step(
                unpack(parent == 0 ? identity_world : kept_->ask(parent)), step));
            kept_->add(step);
        }
    });
    return room;
}

}  // namespace orrery::detail
