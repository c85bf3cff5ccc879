// Questions about worlds.

#include "hierarchy/worlds/world_evaluator.hpp"

namespace orrery::detail {
namespace {

/// Spares a scene with no disabled node the lookup.
bool is_parked(const Scene& scene, std::uint32_t slot) {
    return scene.state.disabled_count != 0 && scene.storage.is_off(slot);
}

Matrix4 stored_world(const Scene& scene, std::uint32_t slot) noexcept {
    return scene.host.kernels.read_world(
        reinterpret_cast<const float*>(scene.storage.worlds.data()) + WorldBlock::offset(slot));
}

Double3 transform_normal(const Basis& basis, const Double3& normal) {
    return normalized(cofactors(basis) * normal) * (determinant(basis) < 0 ? -1 : 1);
}

}  // namespace

Matrix4 world(const Scene& scene, Node node) noexcept {
    const std::uint32_t slot = scene.nodes.slot_of(node);
    return slot != 0 && !scene.any_stale() ? stored_world(scene, slot) : current_world(scene, slot);
}

Matrix4 last_world(const Scene& scene, Node node) noexcept {
    const std::uint32_t slot = scene.nodes.slot_of(node);
    if (slot != 0 && is_parked(scene, slot)) {
        const bool kept = scene.parked_worlds.contains(node.index());
        return kept ? to_columns(scene.parked_worlds[node.index()]) : Matrix4{};
    }
    return slot == 0 ? Matrix4{} : stored_world(scene, slot);
}

Quat world_rotation(const Scene& scene, Node node) noexcept {
    const StandardFloatMode mode;
    const std::uint32_t slot = scene.nodes.slot_of(node);
    if (slot != 0 && scene.storage.parent(slot) == 0) {
        return scene.storage.local(slot).rotation;
    }
    DoubleWorld world;
    find_rotation(scene, slot, world);
    return narrow(world.rotation);
}

Double3 precise_world_position(const Scene& scene, Node node) noexcept {
    const StandardFloatMode mode;
    return WorldEvaluator(scene).double_world(scene.nodes.slot_of(node)).affine.position;
}

bool mirrored(const Scene& scene, Node node) noexcept {
    const StandardFloatMode mode;
    return determinant(widen(world(scene, node)).basis) < 0;
}

std::optional<Matrix4> relative(const Scene& scene, Node node, Node to) noexcept {
    const StandardFloatMode mode;
    const WorldEvaluator now(scene);
    const std::uint32_t slot = scene.nodes.slot_of(node), frame_slot = scene.nodes.slot_of(to);
    if (slot == 0) {
        return Matrix4{};
    }
    const Affine frame =
        frame_slot == 0 ? Affine{{}, scene.state.origin} : now.double_world(frame_slot).affine;
    const std::optional<Basis> undo = inverse(frame.basis);
    return undo ? std::optional(
                      narrow(seen_from(frame.position, *undo, now.double_world(slot).affine)))
                : std::nullopt;
}

Float3 to_world(const Scene& scene, Node node, Quantity quantity, const Float3& value) noexcept {
    const StandardFloatMode mode;
    const Affine frame = widen(world(scene, node));
    switch (quantity) {
        case Quantity::point: return narrow(frame * widen(value));
        case Quantity::direction: return narrow(frame.basis * widen(value));
        default: return narrow(transform_normal(frame.basis, widen(value)));
    }
}

std::optional<Float3> to_local(const Scene& scene, Node node, Quantity quantity,
                               const Float3& value) noexcept {
    const StandardFloatMode mode;
    const std::uint32_t slot = scene.nodes.slot_of(node);
    Affine frame{{}, scene.state.origin};
    if (slot != 0) {
        find_frame(scene, slot, frame);
    }
    const std::optional<Basis> undo = inverse(frame.basis);
    if (!undo) {
        return std::nullopt;
    }
    const Double3 local =
        quantity == Quantity::point ? *undo * (widen(value) - (frame.position - scene.state.origin))
        : quantity == Quantity::direction ? *undo * widen(value)
                                          : normalized(transposed(frame.basis) * widen(value));
    // A world may be so large or so small that its inverse overflows even a double.
    return finite(local) || !finite(value) ? std::optional(narrow(local)) : std::nullopt;
}

Double3 origin(const Scene& scene) noexcept { return scene.state.origin; }

}  // namespace orrery::detail
