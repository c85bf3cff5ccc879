// The update, and the origin, whose move is a change to every root.

#include "hierarchy/locals/values.hpp"
#include "hierarchy/nodes/trunk.hpp"
#include "hierarchy/worlds/previous_worlds.hpp"
#include "hierarchy/worlds/world_writer.hpp"
#include "storage/tidy.hpp"

namespace orrery::detail {
namespace {

class SceneRepackHost final : public RepackHost {
public:
    explicit SceneRepackHost(Scene& scene) : scene_(scene) {}

    Allocator& allocator() override { return scene_.host.allocator; }

    std::span<OutlineEntry> outline_space(std::size_t size) override {
        return scene_.log.lend_as_outline(size);
    }

    void relocate(std::uint32_t node, std::uint32_t slot) override { scene_.relocate(node, slot); }

    void recompute(std::uint32_t tile) override {
        const WorldWriter writer(scene_);
        Pass pass = writer.pass();
        pass.computed = nullptr;
        sweep_whole_tile(scene_.storage, pass, tile);
    }

private:
    Scene& scene_;
};

}  // namespace

Statistics update(Scene& scene) noexcept {
    const Zone zone = scene.host.zone("Orrery update");
    Storage& storage = scene.storage;
    if (storage.marks.any == 0 && scene.state.nodes_edited == 0) {
        return {};
    }
    const WorldWriter writer(scene);
    Pass pass = writer.pass();
    pass.changed = storage.changed.data();
    Statistics statistics = sweep(storage, pass, scene.host.workers, scene.update_effort);

    statistics.nodes_reordered = review_trunk(scene);
    SceneRepackHost host(scene);
    const Tidied tidied =
        tidy(storage, host, scene.nodes.size, std::exchange(scene.state.nodes_edited, 0),
             statistics.nodes_updated);
    statistics.nodes_reordered += tidied.moved;
    storage.history.note_update();
    scene.log.note_update(statistics.nodes_updated);
    if (tidied.newly_refused) {
        refuse(scene, "update", {Error::no_memory});
    }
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
    shift_previous_worlds(scene, scene.state.origin - origin);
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
