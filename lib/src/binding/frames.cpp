#include "binding/frames.hpp"

#include "hierarchy/nodes/walks.hpp"
#include "hierarchy/worlds/world_evaluator.hpp"

#include <cassert>
#include <memory>

namespace orrery::detail {
namespace {

constexpr Affine above_roots{};

Affine float_local(const Storage& storage, std::uint32_t slot) {
    const Trs local = storage.local(slot);
    return {scaled(to_basis(widen(local.rotation)), widen(local.scale)), widen(local.translation)};
}

Affine any_local(const Scene& scene, std::uint32_t slot) {
    return scene.traits_at(slot) == 0 ? float_local(scene.storage, slot)
                                      : read_local(scene, scene.storage.nodes[slot]).affine();
}

Double3 translation_of(const Scene& scene, std::uint32_t slot) {
    return (scene.traits_at(slot) & traits::precise) != 0
               ? read_local(scene, scene.storage.nodes[slot]).translation()
               : widen(scene.storage.local(slot).translation);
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

}  // namespace

std::uint32_t find_slot(const Scene& scene, Node node) { return scene.nodes.slot_of(node); }

bool follows(const Scene& scene, std::uint32_t above, std::uint32_t slot, bool axes) {
    std::uint8_t forbidden = axes ? traits::inheritance : traits::own_translation;
    for (; slot != 0 && (scene.traits_at(slot) & forbidden) == 0; forbidden = traits::inheritance) {
        slot = scene.storage.parent(slot);
        if (slot == above) {
            return true;
        }
    }
    return false;
}

Basis stretch_of(const Scene& scene, std::uint32_t slot) {
    const Double3 scale = widen(scene.storage.local(slot).scale);
    const Basis stretch{{{{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}}}};
    return (scene.traits_at(slot) & traits::remainder) != 0
               ? stretch * scene.remainders[scene.storage.nodes[slot]]
               : stretch;
}

Affine frame_below(const Scene& scene, std::uint32_t above, std::uint32_t slot) {
    const Basis stretch = stretch_of(scene, above);
    Affine frame{{}, translation_of(scene, slot)};
    slot = scene.storage.parent(slot);
    if (slot == above) {
        return {stretch, stretch * frame.position};
    }
    for (; slot != above; slot = scene.storage.parent(slot)) {
        assert(slot != 0);
        frame = any_local(scene, slot) * frame;
    }
    return Affine{stretch} * frame;
}

StoredRotation rotation_of(const Scene& scene, std::uint32_t slot) {
    const Quat rotation = scene.storage.local(slot).rotation;
    return {rotation, (scene.traits_at(slot) & traits::precise) != 0
                          ? read_local(scene, scene.storage.nodes[slot]).rotation()
                          : widen(rotation)};
}

void store_rotation(Scene& scene, std::uint32_t slot, const DoubleQuat& rotation) {
    Storage& storage = scene.storage;
    const std::uint32_t index = storage.nodes[slot];
    const Quat narrowed = narrow(rotation);
    assert(nearly_unit(narrowed));
    if ((scene.traits_at(slot) & traits::precise) != 0) {
        Local local = read_local(scene, index);
        local.set_rotation(rotation);
        if (store_local(scene, index, local)) {
            storage.mark(slot);
        }
    } else if (LocalBlock::replace(rotation_at(storage.locals.data(), slot), &narrowed)) {
        storage.mark(slot);
        scene.watches.note_edit(index);
    }
}

Affine FrameReader::frame_of(std::uint32_t slot) {
    const Affine frame = frame_under(scene_, world_of(scene_.storage.parent(slot)), slot);
    return {frame.basis, frame.position - scene_.state.origin};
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
        const auto composed = [&]() -> Affine {
            if (scene_.traits_at(step) == 0) [[likely]] {
                return *world * float_local(storage, step);
            }
            return frame_under(scene_, *world, step) * Affine{any_local(scene_, step).basis};
        };
        world = std::construct_at(&worlds_[place_for(step)].world, composed());
        slots_[place_for(step)] = step;
    });
    return *world;
}

}  // namespace orrery::detail
