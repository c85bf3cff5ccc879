#include "binding/frames.hpp"

#include "hierarchy/nodes/walks.hpp"
#include "hierarchy/worlds/world_evaluator.hpp"

#include <limits>
#include <memory>

namespace orrery::detail {
namespace {

constexpr Affine above_roots{};

Affine any_local(const Scene& scene, std::uint32_t slot) {
    return read_local(scene, scene.storage.nodes[slot]).affine();
}

Double3 translation_of(const Scene& scene, std::uint32_t slot) {
    return read_local(scene, scene.storage.nodes[slot]).translation();
}

/// The frame of any slot. What a node inherits of rotation and scale cannot be told from its
/// parent's matrix, so where it takes just one of them this composes from the root.
Affine frame_under(const Scene& scene, const Affine& parent, std::uint32_t slot) {
    const std::uint8_t has = scene.traits_at(slot);
    if ((has & traits::inheritance) == 0) {
        return {parent.basis, parent * translation_of(scene, slot)};
    }
    const bool one_of_them =
        ((has & traits::own_rotation) != 0) != ((has & traits::own_scale) != 0);
    const DoubleWorld whole = one_of_them
                                  ? WorldEvaluator(scene).double_world(scene.storage.parent(slot))
                                  : DoubleWorld{parent};
    return {inherited_basis(whole, has),
            parent.basis * translation_of(scene, slot) + inherited_position(whole, has)};
}

/// Takes a lane from world space to `space`, which is not relative to the origin.
void take_lane_to(const Scene& scene, const Affine& space, GoalLanes& goals, std::size_t lane) {
    const std::optional<Basis> undo = inverse(space.basis);
    if (!undo) {
        goals.target.set(lane, {std::numeric_limits<double>::quiet_NaN(), 0, 0});
        return;
    }
    const Double3 position = space.position - scene.state.origin;
    goals.target.set(lane, *undo * (goals.target.get(lane) - position));
    goals.guide.set(
        lane, *undo * (goals.guide.get(lane) - (goals.guide_is_point ? position : Double3{})));
    goals.blur.of[lane] *=
        (largest(undo->axes[0]) + largest(undo->axes[1]) + largest(undo->axes[2])) / 3;
}

}  // namespace

Basis special_stretch(const Scene& scene, std::uint32_t slot) {
    const Double3 scale = widen(scene.storage.local(slot).scale);
    const Basis stretch{{{{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}}}};
    return (scene.traits_at(slot) & traits::remainder) != 0
               ? stretch * scene.remainders[scene.storage.nodes[slot]]
               : stretch;
}

Affine special_frame_below(const Scene& scene, std::uint32_t above, std::uint32_t slot) {
    Affine frame{{}, translation_of(scene, slot)};
    while ((slot = scene.storage.parent(slot)) != above) {
        assert(slot != 0);
        frame = any_local(scene, slot) * frame;
    }
    return Affine{special_stretch(scene, above)} * frame;
}

DoubleQuat special_rotation(const Scene& scene, std::uint32_t slot, const DoubleQuat& if_float) {
    const Local local = read_local(scene, scene.storage.nodes[slot]);
    return local.precise ? local.precise->rotation : if_float;
}

void store_special_rotation(Scene& scene, std::uint32_t slot, const DoubleQuat& rotation) {
    const std::uint32_t index = scene.storage.nodes[slot];
    Local local = read_local(scene, index);
    local.precise ? local.set_rotation(rotation) : void(local.trs.rotation = narrow(rotation));
    if (store_local(scene, index, local)) {
        scene.storage.mark(slot);
    }
}

inline std::size_t FrameReader::start_lane(GoalLanes& goals, std::size_t lane, std::uint32_t slot) {
    const Storage& storage = scene_.storage;
    if (!is_plain_slot(scene_, slot)) {
        positions_.set(lane, {});
        take_lane_to(scene_, frame_under(scene_, world_of(storage.parent(slot)), slot), goals,
                     lane);
        return 0;
    }
    positions_.set(lane, widen(storage.local(slot).translation));

    // Copies, since each store of a float would make the compiler load these again.
    const LocalBlock* const locals = storage.locals.data();
    const ParentLink* const parents = storage.parents.data();
    const bool all_plain = relaxed::load(scene_.state.any_special) == 0;
    std::size_t levels = 0;
    for (slot = parents[slot].slot();
         slot != 0 && levels < kernel_levels && (all_plain || scene_.traits_at(slot) == 0);
         slot = parents[slot].slot()) {
        if (levels == levels_filled_) [[unlikely]] {
            ancestors_[levels_filled_++] = {};
        }
        ancestors_[levels++].set(lane, locals[block_of(slot)].get(lane_of(slot)));
    }
    if (slot != 0 || scene_.state.has_origin) {
        take_lane_to(scene_, world_of(slot), goals, lane);
    }
    return levels;
}

void FrameReader::to_frames(GoalLanes& goals, const std::uint32_t* slots) {
    std::size_t levels[block_size], most = 0;
    for (std::size_t lane = 0; lane < goals.count; ++lane) {
        levels[lane] = start_lane(goals, lane, slots[lane]);
        most = std::max(most, levels[lane]);
    }
    for (std::size_t lane = 0; lane < goals.count; ++lane) {
        for (std::size_t level = levels[lane]; level < most; ++level) {
            ancestors_[level].set(lane, {});
        }
    }
    ik_kernels_of(scene_).descend(goals, ancestors_, most, positions_);
}

const Affine& FrameReader::world_of(std::uint32_t slot) {
    const Storage& storage = scene_.storage;
    std::size_t steps = 0;
    std::uint32_t known = slot;
    for (; known != 0 && slots_[place_for(known)] != known; known = storage.parent(known)) {
        ++steps;
    }
    const Affine* world = known != 0 ? &worlds_[place_for(known)].world : &above_roots;
    descend_to(storage, slot, steps, [&](std::uint32_t step) {
        const Affine frame = frame_under(scene_, *world, step);
        world =
            std::construct_at(&worlds_[place_for(step)].world,
                              Affine{frame.basis * any_local(scene_, step).basis, frame.position});
        slots_[place_for(step)] = step;
    });
    return *world;
}

}  // namespace orrery::detail
