#include "hierarchy/worlds/world_evaluator.hpp"

#include "hierarchy/locals/values.hpp"
#include "hierarchy/nodes/walks.hpp"
#include "hierarchy/ticks/precise_ticks.hpp"

#include <cassert>

namespace orrery::detail {

Basis inherited_basis(const DoubleWorld& parent, std::uint8_t has) {
    switch (has & (traits::own_rotation | traits::own_scale)) {
        case 0: return parent.affine.basis;
        case traits::own_scale: return to_basis(parent.rotation);
        case traits::own_rotation: return to_basis(inverse(parent.rotation)) * parent.affine.basis;
        default: return {};
    }
}

Double3 inherited_position(const DoubleWorld& parent, std::uint8_t has) {
    return (has & traits::own_translation) != 0 ? Double3{} : parent.affine.position;
}

DoubleWorld compose(const DoubleWorld& parent, const Local& local, std::uint8_t has) {
    const DoubleQuat rotation = local.rotation();
    const Double3 mirror = (has & traits::own_scale) != 0 ? Double3{1, 1, 1} : parent.signs;
    const DoubleQuat seen = reflect(rotation, mirror);
    return {{inherited_basis(parent, has) * local.basis(rotation),
             parent.affine.basis * local.translation() + inherited_position(parent, has)},
            (has & traits::own_rotation) != 0 ? seen : parent.rotation * seen,
            times(mirror, signs(local.trs.scale))};
}

DoubleWorld compose_root(const Local& local) {
    const DoubleQuat rotation = local.rotation();
    return {{local.basis(rotation), local.translation()}, rotation, signs(local.trs.scale)};
}

WorldEvaluator::WorldEvaluator(const Scene& scene, std::optional<float> fraction)
    : scene_(scene),
      blends_(fraction && scene.storage.history.on()),
      fraction_(1),
      locals_{scene.storage.locals.data()} {
    if (blends_) {
        // In this order, so that NaN counts as 1.
        fraction_ = *fraction <= 0 ? 0 : std::min(1.0F, *fraction);
        locals_ = scene.storage.history.locals_at(fraction_);
    }
}

const WorldBlock* WorldEvaluator::stored_worlds() const {
    const Storage& storage = scene_.storage;
    if (!blends_) {
        // A refused first edit may leave memory in which not even slot 0 has been written.
        return storage.marks.any == 0 && !storage.worlds.empty() ? storage.worlds.data() : nullptr;
    }
    return storage.history.current_worlds(fraction_, storage.marks.any != 0);
}

World WorldEvaluator::world(std::uint32_t slot) const {
    if (const WorldBlock* worlds = stored_worlds();
        worlds != nullptr && !scene_.storage.is_off(slot)) {
        return load_world(worlds, slot);
    }
    // Compose from the highest marked node down, or from the lowest one that has a double
    // world, whichever is lower.
    const Storage& storage = scene_.storage;
    std::size_t marked = 0, below_anchor = 0, steps = 0;
    std::uint32_t start = slot, anchor = 0;
    for (std::uint32_t step = slot; step != 0; step = storage.parent(step), ++steps) {
        if (anchor == 0 && has_double_world(step)) {
            anchor = step;
            below_anchor = steps;
        }
        if (blends_ || storage.is_stale(step)) {
            marked = steps + 1;
            start = storage.parent(step);
        }
    }
    const bool anchored = anchor != 0 && below_anchor < marked;
    World world =
        anchored ? from_origin(double_world(anchor)) : load_world(storage.worlds.data(), start);
    std::optional<LocalBlock> spare;
    descend_to(storage, slot, anchored ? below_anchor : marked,
               [&](std::uint32_t step) { world = float_step(world, step, spare); });
    return world;
}

World WorldEvaluator::float_step(const World& parent, std::uint32_t slot,
                                 std::optional<LocalBlock>& spare) const {
    if (scene_.traits_at(slot) != 0) {
        return with_remainder(parent, slot);
    }
    World world;
    scene_.host.kernels.compose_one(block_for(slot, spare), lane_of(slot), parent, world);
    return world;
}

DoubleWorld WorldEvaluator::double_step(const DoubleWorld& parent, std::uint32_t slot) const {
    const Local own = local(slot);
    return scene_.storage.parent(slot) == 0 ? compose_root(own)
                                            : compose(parent, own, scene_.traits_at(slot));
}

DoubleWorld WorldEvaluator::double_world(std::uint32_t slot) const {
    const std::size_t count =
        slot == 0 ? 0 : scene_.nodes.links[scene_.storage.nodes[slot]].depth + std::size_t{1};
    DoubleWorld world;
    descend_to(scene_.storage, slot, count,
               [&](std::uint32_t step) { world = double_step(world, step); });
    return world;
}

Local WorldEvaluator::local(std::uint32_t slot) const {
    assert(scene_.storage.nodes[slot] != no_node);
    const std::uint32_t index = scene_.storage.nodes[slot];
    Local local = read_local(scene_, index);
    if (blends_ && !scene_.storage.history.jumps(slot)) {
        std::optional<LocalBlock> spare;
        local.trs = block_for(slot, spare).get(lane_of(slot));
        if (local.precise) {
            local.precise = blend(scene_.double_records[index].ticks, fraction_);
        }
    }
    return local;
}

const LocalBlock& WorldEvaluator::block_for(std::uint32_t slot,
                                            std::optional<LocalBlock>& spare) const {
    if (blends_ && scene_.storage.history.jumps(slot)) {
        return scene_.storage.locals[block_of(slot)];
    }
    if (locals_.previous == nullptr) {
        return locals_.latest[block_of(slot)];
    }
    LocalBlock& blended = spare ? *spare : spare.emplace();
    scene_.host.kernels.blend_one(locals_, slot, blended);
    return blended;
}

bool WorldEvaluator::has_double_world(std::uint32_t slot) const {
    return (scene_.traits_at(slot) & traits::double_world) != 0 ||
           (scene_.state.has_origin && scene_.storage.parent(slot) == 0);
}

World WorldEvaluator::from_origin(const DoubleWorld& world) const {
    return to_rows({world.affine.basis, world.affine.position - scene_.state.origin});
}

World WorldEvaluator::with_remainder(const World& parent, std::uint32_t slot) const {
    assert(scene_.traits_at(slot) == traits::remainder);
    return to_rows(widen(to_columns(parent)) * local(slot).affine());
}

DoubleWorld DoubleWorldCache::world(std::uint32_t slot) {
    return recent_.find(scene_.storage, slot, [&](DoubleWorld& world, std::uint32_t step) {
        world = evaluator_.double_step(world, step);
    });
}

World WorldCache::world(std::uint32_t slot) {
    const Storage& storage = scene_.storage;
    const std::optional<World> found =
        recent_.find(storage, slot, [&](std::optional<World>& world, std::uint32_t step) {
            if (!world && !evaluator_.blends() && !storage.is_stale(step)) {
                return;
            }
            if (evaluator_.has_double_world(step)) {
                world = evaluator_.from_origin(doubles_.world(step));
            } else {
                world = evaluator_.float_step(
                    world ? *world : load_world(storage.worlds.data(), storage.parent(step)), step,
                    spare_);
            }
        });
    return found ? *found : load_world(storage.worlds.data(), slot);
}

}  // namespace orrery::detail
