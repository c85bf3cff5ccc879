// The update, and the origin, whose move is a change to every root.

#include "hierarchy/locals/values.hpp"
#include "hierarchy/worlds/world_writer.hpp"
#include "storage/tidy.hpp"

namespace orrery::detail {
namespace {

/// Each update may move this many nodes for each one that was edited, and one tile in any case.
constexpr std::size_t tidying_per_edit = 4;

class SceneRepackListener final : public RepackListener {
public:
    explicit SceneRepackListener(Scene& scene) : scene_(scene) {}

    void relocate(std::uint32_t node, std::uint32_t slot) override {
        scene_.nodes.handles[node].slot = slot;
        scene_.watches.release(node);
        scene_.kept_worlds.drop(slot);
        scene_.kept_blended_worlds.drop(slot);
    }

    void recompute(std::uint32_t tile) override {
        const WorldWriter writer(scene_);
        sweep_whole_tile(scene_.storage, writer.pass(), tile);
    }

private:
    Scene& scene_;
};

}  // namespace

Statistics update(Scene& scene) noexcept {
    Storage& storage = scene.storage;
    if (storage.marks.any == 0 && scene.state.nodes_edited == 0) {
        return {};
    }
    const WorldWriter writer(scene);
    Pass pass = writer.pass();
    pass.changed = storage.changed.data();
    Statistics statistics = sweep(storage, pass, scene.host.workers, scene.update_effort);

    SceneRepackListener listener(scene);
    statistics.nodes_reordered = tidy(storage, scene.host.allocator,
                                      1 + tidying_per_edit * scene.state.nodes_edited, listener);
    scene.state.nodes_edited = 0;
    storage.history.note_update();
    scene.log.note_update(statistics.nodes_updated);
    return statistics;
}

Status set_origin(Scene& scene, const Double3& origin) noexcept {
    const StandardFloatMode mode;
    if (admit(origin) != Error::none) {
        return refuse(scene, "set_origin", {Error::not_finite});
    }
    if (!scene.storage.reserve(scene.host.allocator, {})) {
        return refuse(scene, "set_origin", {Error::no_memory});
    }
    if (largest(origin - scene.state.origin) == 0) {
        return {};
    }
    scene.state.origin = origin;
    scene.state.has_origin = largest(origin) != 0;
    scene.state.large_world = 1;

    // Everything else descends from a root, and follows.
    Storage& storage = scene.storage;
    const Layout& layout = storage.layout;
    for (const Tile& tile : layout.tiles) {
        layout.for_each_block(tile.first_level, [&](std::uint32_t block) {
            storage.marks.mark_lanes(layout, block, layout.blocks[block].roots);
            storage.history.note_stale(block, layout.blocks[block].roots);
        });
    }
    return {};
}

}  // namespace orrery::detail
