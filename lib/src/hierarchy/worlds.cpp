// The update, and questions about worlds.

#include "hierarchy/moment.hpp"
#include "hierarchy/values.hpp"
#include "storage/tidy.hpp"

namespace orrery::detail {
namespace {

/// Each update may move this many nodes for each one that was edited, and one tile in any case.
constexpr std::size_t tidying_per_edit = 4;

class SceneOwner final : public Owner {
public:
    explicit SceneOwner(Scene& scene) : scene_(scene) {}

    void relocate(std::uint32_t node, std::uint32_t slot) override {
        scene_.nodes.handles[node].slot = slot;
    }

    void recompute(std::uint32_t tile) override {
        const Moment now(scene_);
        sweep_whole_tile(scene_.storage, now.pass(scene_), tile);
    }

private:
    Scene& scene_;
};

Double3 transform_normal(const Basis& basis, const Double3& normal) {
    return normalized(cofactors(basis) * normal) * (determinant(basis) < 0 ? -1 : 1);
}

}  // namespace

Statistics update(Scene& scene) noexcept {
    Storage& storage = scene.storage;
    if (storage.marks.any == 0 && scene.state.nodes_edited == 0) {
        return {};
    }
    const Moment now(scene);
    Pass pass = now.pass(scene);
    pass.changed = storage.changed.data();
    Statistics statistics = sweep(storage, pass, scene.host.workers, scene.update_effort);

    SceneOwner owner(scene);
    statistics.nodes_reordered =
        tidy(storage, scene.host.allocator, 1 + tidying_per_edit * scene.state.nodes_edited, owner);
    scene.state.nodes_edited = 0;
    if (scene.state.snapping) {
        scene.state.interpolated.reset();
    }
    scene.log.note_update();
    return statistics;
}

Matrix4 world(const Scene& scene, Node node) noexcept {
    const std::uint32_t slot = scene.nodes.slot_of(node);
    if (slot == 0 || scene.storage.marks.any == 0) {
        return last_world(scene, node);
    }
    const StandardFloatMode mode;
    return to_columns(Moment(scene).world(slot));
}

Matrix4 last_world(const Scene& scene, Node node) noexcept {
    const std::uint32_t slot = scene.nodes.slot_of(node);
    return slot == 0 ? Matrix4{} : to_columns(load_world(scene.storage.worlds.data(), slot));
}

Quat world_rotation(const Scene& scene, Node node) noexcept {
    const StandardFloatMode mode;
    const std::uint32_t slot = scene.nodes.slot_of(node);
    if (slot != 0 && scene.storage.parent(slot) == 0) {
        return scene.storage.local(slot).rotation;
    }
    return narrow(Moment(scene).exact_world(slot).rotation);
}

Double3 precise_world_position(const Scene& scene, Node node) noexcept {
    const StandardFloatMode mode;
    return Moment(scene).exact_world(scene.nodes.slot_of(node)).affine.position;
}

bool mirrored(const Scene& scene, Node node) noexcept {
    const StandardFloatMode mode;
    return determinant(widen(world(scene, node)).basis) < 0;
}

std::optional<Matrix4> relative(const Scene& scene, Node node, Node to) noexcept {
    const StandardFloatMode mode;
    const Moment now(scene);
    const std::uint32_t slot = scene.nodes.slot_of(node), frame_slot = scene.nodes.slot_of(to);
    if (slot == 0) {
        return Matrix4{};
    }
    const Affine frame =
        frame_slot == 0 ? Affine{{}, scene.state.origin} : now.exact_world(frame_slot).affine;
    const std::optional<Basis> undo = inverse(frame.basis);
    return undo ? std::optional(
                      narrow(seen_from(frame.position, *undo, now.exact_world(slot).affine)))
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
    const Affine frame =
        slot == 0 ? Affine{{}, scene.state.origin} : Moment(scene).exact_world(slot).affine;
    const std::optional<Basis> undo = inverse(frame.basis);
    if (!undo) {
        return std::nullopt;
    }
    switch (quantity) {
        case Quantity::point:
            return narrow(*undo * (widen(value) - (frame.position - scene.state.origin)));
        case Quantity::direction: return narrow(*undo * widen(value));
        default: return narrow(normalized(transposed(frame.basis) * widen(value)));
    }
}

Status set_origin(Scene& scene, const Double3& origin) noexcept {
    const StandardFloatMode mode;
    if (scene.inert || admit(origin) != Error::none) {
        return refuse(scene, "set_origin", {scene.inert ? Error::no_memory : Error::not_finite});
    }
    if (largest(origin - scene.state.origin) == 0) {
        return {};
    }
    scene.state.origin = origin;
    scene.state.has_origin = largest(origin) != 0;
    scene.state.large = 1;
    scene.state.interpolated.reset();

    // Everything else descends from a root, and follows.
    Storage& storage = scene.storage;
    const Layout& layout = storage.layout;
    for (const Tile& tile : layout.tiles) {
        layout.for_each_block(tile.first_level, [&](std::uint32_t block) {
            storage.marks.mark_lanes(layout, block, layout.blocks[block].roots);
            if (storage.history.on) {
                storage.history.flags[block].stale |= layout.blocks[block].roots;
            }
        });
    }
    return {};
}

Double3 origin(const Scene& scene) noexcept { return scene.state.origin; }

}  // namespace orrery::detail
