#include "hierarchy/worlds/world_evaluator.hpp"

#include "hierarchy/locals/values.hpp"
#include "hierarchy/nodes/walks.hpp"
#include "hierarchy/ticks/precise_ticks.hpp"

#include <cassert>

namespace orrery::detail {

namespace {

/// The most steps of a path that is kept on the stack whole.
constexpr std::size_t short_path = 64;

Double3 compose_signs(const DoubleWorld& parent, const Float3& scale, std::uint8_t has) {
    return (has & traits::own_scale) != 0 ? signs(scale) : times(parent.signs, signs(scale));
}

/// How many of a slot and its ancestors may be marked, going by the marked levels alone.
std::size_t most_marked_steps(const Storage& storage, std::uint32_t slot) {
    const Level& level = storage.layout.levels[storage.layout.level_of(slot)];
    const std::uint64_t first = storage.marks.spans[level.tile].first >> 32;
    return level.tile != trunk && (storage.marks.tile_bits[0] & 1) != 0 ? max_levels
           : level.rank >= first ? static_cast<std::size_t>(level.rank - first + 1)
                                 : 0;
}

ORRERY_INLINE DoubleWorld compose_parts(const DoubleWorld& parent, const Affine& local,
                                        const DoubleQuat& rotation, const Float3& scale,
                                        std::uint8_t has) {
    return {{inherited_basis(parent, has) * local.basis,
             parent.affine.basis * local.position + inherited_position(parent, has)},
            compose_rotation(parent, rotation, has),
            compose_signs(parent, scale, has)};
}

}  // namespace

DoubleWorld compose(const DoubleWorld& parent, const Local& local, std::uint8_t has) {
    const DoubleQuat rotation = local.rotation();
    return compose_parts(parent, {local.basis(rotation), local.translation()}, rotation,
                         local.trs.scale, has);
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
        if (is_stale(step)) {
            marked = steps + 1;
            start = storage.parent(step);
        }
    }
    const bool anchored = anchor != 0 && below_anchor < marked;
    World world = anchored ? from_origin(double_world(anchor)) : load_world(last_worlds(), start);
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
    const bool root = scene_.storage.parent(slot) == 0;
    if (blends_ || is_special(scene_, slot)) {
        const Local own = local(slot);
        return root ? compose_root(own) : compose(parent, own, scene_.traits_at(slot));
    }
    // To build a `Local` first would take as long again.
    const LocalBlock& block = locals_.latest[block_of(slot)];
    const DoubleQuat rotation = normalized(widen(block.rotations[lane_of(slot)]));
    const Float3 scale = LocalBlock::get(block.scales, lane_of(slot));
    const Affine own{scaled(to_basis(rotation), widen(scale)),
                     widen(LocalBlock::get(block.translations, lane_of(slot)))};
    return root ? DoubleWorld{own, rotation, signs(scale)}
                : compose_parts(parent, own, rotation, scale, 0);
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

Matrix4 current_world(const Scene& scene, std::uint32_t slot) noexcept {
    const Storage& storage = scene.storage;
    if (slot == 0) {
        return {};
    }
    const auto stored = [&](std::size_t offset) {
        return reinterpret_cast<const float*>(storage.worlds.data()) + offset;
    };
    const bool off = scene.state.disabled_count != 0 && storage.is_off(slot);
    std::uint32_t path[short_path];
    std::size_t marked = 0, steps = 0;
    std::uint32_t above = slot;
    const std::size_t most = storage.marks.any != 0 ? most_marked_steps(storage, slot) : 0;
    for (; steps < std::min(most, short_path) && above != 0; above = storage.parent(above)) {
        path[steps++] = above;
        marked = storage.marks.slots[above] != 0 ? steps : marked;
    }
    const bool whole = !off && (steps == most || above == 0);
    if (whole && marked == 0) [[likely]] {
        return scene.host.kernels.read_world(stored(WorldBlock::offset(slot)));
    }
    const StandardFloatMode mode;
    const std::uint32_t start = marked != 0 ? storage.parents[path[marked - 1]].offset() : 0;
    const bool plain = whole && !(scene.state.has_origin && start == 0) &&
                       (relaxed::load(scene.state.any_special) == 0 ||
                        std::none_of(path, path + marked,
                                     [&](std::uint32_t step) { return storage.is_special(step); }));
    return plain ? scene.host.kernels.compose_path(stored(start), storage.locals.data(),
                                                   {path, marked})
                 : to_columns(WorldEvaluator(scene).world(slot));
}

void find_rotation(const Scene& scene, std::uint32_t slot, DoubleWorld& world) {
    const Storage& storage = scene.storage;
    const bool any_special = relaxed::load(scene.state.any_special) != 0;
    std::uint32_t path[short_path];
    std::size_t steps = 0;
    for (std::uint32_t above = slot; above != 0; above = storage.parent(above)) {
        if (steps == short_path || (any_special && storage.is_special(above))) {
            world = WorldEvaluator(scene).double_world(slot);
            return;
        }
        path[steps++] = above;
    }
    DoubleQuat rotation;
    bool mirrored = false;
    for (std::size_t step = steps; step-- > 0;) {
        const LocalBlock& block = storage.locals[block_of(path[step])];
        const DoubleQuat own = normalized(widen(block.rotations[lane_of(path[step])]));
        rotation =
            step + 1 == steps ? own : rotation * (mirrored ? reflect(own, world.signs) : own);
        const Float3 scale = LocalBlock::get(block.scales, lane_of(path[step]));
        if (std::min({scale.x, scale.y, scale.z}) < 0) [[unlikely]] {
            world.signs = times(world.signs, signs(scale));
            mirrored = true;
        }
    }
    world.rotation = rotation;
}

bool find_frame(const Scene& scene, std::uint32_t slot, Affine& frame) {
    bool floats = !scene.state.has_origin;
    for (std::uint32_t step = scene.double_records.size() != 0 ? slot : 0; floats && step != 0;
         step = scene.storage.parent(step)) {
        floats = (scene.traits_at(step) & traits::double_world) == 0;
    }
    if (floats) {
        frame = widen(current_world(scene, slot));
        floats = is_solid(frame.basis) && finite(frame.position);
    }
    if (!floats) {
        frame = WorldEvaluator(scene).double_world(slot).affine;
    }
    return floats;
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
            if (!world && !evaluator_.is_stale(step)) {
                return;
            }
            if (evaluator_.has_double_world(step)) {
                world = evaluator_.from_origin(doubles_.world(step));
            } else {
                world = evaluator_.float_step(
                    world ? *world : load_world(evaluator_.last_worlds(), storage.parent(step)),
                    step, spare_);
            }
        });
    return found ? *found : load_world(evaluator_.last_worlds(), slot);
}

}  // namespace orrery::detail
