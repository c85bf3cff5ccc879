#include "hierarchy/worlds/world_writer.hpp"

#include "memory/prefetch.hpp"

#include <cassert>

namespace orrery::detail {

WorldWriter::WorldWriter(Scene& scene, std::optional<float> fraction)
    : scene_(scene),
      evaluator_(scene, fraction),
      worlds_(evaluator_.blends() ? scene.storage.history.worlds()
                                  : std::span(scene.storage.worlds)) {}

Pass WorldWriter::pass() const {
    Storage& storage = scene_.storage;
    return {.kernels = &scene_.host.kernels,
            .locals = evaluator_.locals(),
            .worlds = worlds_,
            .marks = evaluator_.blends() ? &storage.history.marks() : &storage.marks,
            .compute_special =
                [](const void* self, std::uint32_t block, Lanes lanes) {
                    static_cast<const WorldWriter*>(self)->write_special(block, lanes);
                },
            .context = this,
            .special_roots = scene_.state.has_origin};
}

void WorldWriter::write_special(std::uint32_t block, Lanes lanes) const {
    const Storage& storage = scene_.storage;
    // Each record lies behind two lookups that miss the cache, so start on all of them at once.
    for_each_slot(block, lanes, [&](std::uint32_t slot) {
        if ((scene_.traits_at(slot) & traits::double_world) != 0) {
            prefetch(&scene_.double_records[storage.nodes[slot]],
                     offsetof(DoubleRecord, ticks) + cache_line);
        }
    });
    for_each_slot(block, lanes, [&](std::uint32_t slot) {
        const bool root = (storage.layout.blocks[block].roots & lane_bit(slot)) != 0;
        if (root && !evaluator_.blends() && scene_.traits_at(slot) == traits::precise) {
            write_precise_root(slot);
        } else if (evaluator_.has_double_world(slot)) {
            write_double_world(slot);
        } else {
            const World parent = load_world(worlds_.data(), storage.parent(slot));
            store_world(worlds_.data(), slot, evaluator_.with_remainder(parent, slot));
        }
    });
}

// What `write_double_world` would find, without its copies: a moving origin asks for this each
// frame.
void WorldWriter::write_precise_root(std::uint32_t slot) const {
    assert(scene_.storage.parent(slot) == 0);
    DoubleRecord& record = scene_.double_records[scene_.storage.nodes[slot]];
    const Float3 scale =
        LocalBlock::get(scene_.storage.locals[block_of(slot)].scales, lane_of(slot));
    const Affine world{scaled(to_basis(record.local.rotation), widen(scale)),
                       record.local.translation};
    store_world(worlds_.data(), slot, to_rows({world.basis, world.position - scene_.state.origin}));
    record.world = {world, record.local.rotation, signs(scale)};
}

void WorldWriter::write_double_world(std::uint32_t slot) const {
    std::size_t count = 1;
    std::uint32_t above = scene_.storage.parent(slot);
    for (; above != 0 && kept(above) == nullptr; above = scene_.storage.parent(above)) {
        ++count;
    }
    const DoubleWorld world =
        evaluator_.double_world(slot, count, above == 0 ? DoubleWorld{} : *kept(above));
    if (DoubleWorld* place = kept(slot)) {
        *place = world;
    }
    store_world(worlds_.data(), slot, evaluator_.from_origin(world));
}

DoubleWorld* WorldWriter::kept(std::uint32_t slot) const {
    if ((scene_.traits_at(slot) & traits::double_world) == 0) {
        return nullptr;
    }
    DoubleRecord& record = scene_.double_records[scene_.storage.nodes[slot]];
    return evaluator_.blends() ? &record.blended : &record.world;
}

}  // namespace orrery::detail
