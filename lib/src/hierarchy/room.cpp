// How much memory a scene holds: growing, reserving and giving back.

#include "hierarchy/room.hpp"

#include "storage/cutter.hpp"
#include "storage/tidy.hpp"

namespace orrery::detail {
namespace {

/// The most that `count` nodes within `dense_height` levels take between two updates.
Room room_for(std::size_t count) {
    // Beside the holes that tidying leaves, there are those that the edits of one frame make.
    constexpr std::size_t nodes_per_spare_slot = 14;
    static_assert(nodes_per_spare_slot < nodes_per_hole);

    // The open tiles and the trunk may each end every level in a partial block. A small scene has
    // just one tile.
    const std::size_t partial =
        std::min(count, dense_height) + std::min(count / 8, 4 * dense_height);
    return {(count + count / nodes_per_spare_slot) / block_size + partial + 3 * group_size,
            count / 64 + 2 * partial + 4, count / 1024 + 16};
}

/// Makes room for at least `indices`, in steps that make repeated growth linear.
bool grow(Scene& scene, std::size_t indices) {
    // Four times as many while that is little, so that a small scene grows in few steps.
    const std::size_t count = std::max(std::min<std::size_t>(4 * scene.capacity, 64),
                                       Buffer<Handle>::grown(scene.capacity, indices));
    // With room for the holes of churn too, so that a steady scene never has to grow.
    return (count < tile_goal || scene.storage.reserve(scene.host.allocator, room_for(count))) &&
           reserve_indices(scene, count);
}

/// Lists every node by its index, without following the links.
void outline_scene(const Scene& scene, std::span<std::uint64_t> space,
                   std::span<OutlineEntry> outline) {
    const Storage& storage = scene.storage;
    const Layout& layout = storage.layout;
    const auto for_each_node = [&](std::uint32_t level, auto visit) {
        layout.for_each_node(level, [&](std::uint32_t slot) {
            visit(storage.nodes[slot], storage.nodes[storage.parent(slot)]);
        });
    };
    const auto downwards = [&](auto visit) {
        for (const Tile& tile : layout.tiles) {
            for (std::uint32_t id = tile.first_level; id != 0; id = layout.levels[id].next) {
                for_each_node(id, visit);
            }
        }
    };
    static_assert(trunk == 0 && no_node == Outliner::outside);
    Outliner outliner(space.data(), sizeof space[0], outline);
    downwards([&](std::uint32_t index, std::uint32_t) { outliner.begin(index); });
    for (std::size_t tile = layout.tiles.size(); tile-- > 0;) {
        for (std::uint32_t id = layout.tiles[tile].last_level; id != 0;
             id = layout.levels[id].previous) {
            for_each_node(id, [&](std::uint32_t index, std::uint32_t parent) {
                outliner.measure(index, parent);
            });
        }
    }
    downwards([&](std::uint32_t index, std::uint32_t parent) { outliner.list(index, parent, 0); });
    outliner.finish();
}

/// Drops all that goes by the old slots.
void replace_storage(Scene& scene, Storage&& fresh) {
    scene.storage = std::move(fresh);
    scene.state.review_slot = 0;
    scene.reserved = 0;
    scene.watches = {};
    scene.poses = {};
    scene.grafted_blocks = {};
    scene.kept_worlds = {};
    scene.kept_blended_worlds = {};
}

/// Moves every node to a new storage that just holds them.
bool lay_out_afresh(Scene& scene) {
    Allocator& allocator = scene.host.allocator;
    const Storage& old = scene.storage;
    Storage fresh;
    Buffer<std::uint64_t> space;
    if (!space.reserve(allocator, scene.nodes.handles.size()) ||
        !fresh.start_like(allocator, old)) {
        return false;
    }
    space.resize_for_overwrite(scene.nodes.handles.size());
    const std::span<OutlineEntry> outline = scene.log.lend_as_outline(scene.nodes.size);
    outline_scene(scene, space, outline);

    Cutter cutter(fresh, allocator, outline);
    if (!cutter.plan()) {
        return false;
    }
    Buffer<Handle>& handles = scene.nodes.handles;
    cutter.fill(scene.host.workers, [&](const OutlineEntry& entry, std::uint32_t slot) {
        const std::uint32_t from = std::exchange(handles[entry.id].slot, slot);
        const std::uint32_t parent = old.nodes[old.parent(from)];
        fresh.place_copy(slot, parent == no_node ? 0 : handles[parent].slot, old, from);
    });
    replace_storage(scene, std::move(fresh));
    return true;
}

bool shrink_indices(Scene& scene) {
    const std::size_t count = scene.capacity = scene.nodes.handles.size();
    return scene.nodes.shrink(count) && scene.log.shrink(count) && scene.seen.shrink(count) &&
           scene.remainders.shrink(count) && scene.double_records.shrink(count) &&
           scene.parked_worlds.shrink(count);
}

}  // namespace

bool reserve_indices(Scene& scene, std::size_t count) {
    if (count <= scene.capacity) {
        return true;
    }
    Allocator& allocator = scene.host.allocator;
    if (!scene.nodes.reserve(allocator, count) || !scene.log.reserve(allocator, count) ||
        !scene.seen.reserve(allocator, count) ||
        (scene.watches.in_use() && !scene.watches.reserve(allocator, count)) ||
        !scene.remainders.reserve_keys(allocator, count) ||
        !scene.double_records.reserve_keys(allocator, count) ||
        !scene.parked_worlds.reserve_keys(allocator, count)) {
        return false;
    }
    scene.capacity = count;
    return true;
}

bool take_over(Scene& scene, Scene& other) {
    if (!scene.log.reserve(scene.host.allocator, other.capacity)) {
        return false;
    }
    replace_state(scene, other.state);
    scene.capacity = other.capacity;
    scene.nodes = std::move(other.nodes);
    scene.seen = std::move(other.seen);
    scene.remainders.swap(other.remainders);
    scene.double_records.swap(other.double_records);
    scene.parked_worlds.swap(other.parked_worlds);
    replace_storage(scene, std::move(other.storage));
    scene.log.note_replaced(scene.storage);
    return true;
}

Error make_room(Scene& scene, const Growth& growth) {
    NodeTable& nodes = scene.nodes;
    if (growth.new_nodes > max_nodes - nodes.size) {
        return Error::node_limit;
    }
    if (growth.depth + growth.height > max_levels) {
        return Error::level_limit;
    }
    const std::size_t indices =
        nodes.handles.size() + growth.new_nodes - std::min(growth.new_nodes, nodes.free.size());
    const bool made =
        (indices <= scene.capacity || grow(scene, indices)) &&
        nodes.level_sizes.make_room(scene.host.allocator, growth.depth + growth.height) &&
        scene.storage.make_room(scene.host.allocator, Room::for_nodes(growth.size, growth.height));
    return made ? Error::none : Error::no_memory;
}

Status reserve(Scene& scene, std::size_t count) noexcept {
    if (count > max_nodes) {
        return refuse(scene, "reserve", {Error::node_limit});
    }
    const Room room = room_for(count);
    Allocator& allocator = scene.host.allocator;
    const bool grows = count > scene.reserved;
    const bool made = reserve_indices(scene, count) && scene.storage.reserve(allocator, room) &&
                      scene.grafted_blocks.reserve(allocator, room.blocks) &&
                      scene.nodes.level_sizes.reserve(allocator, std::min(room.levels, max_levels));
    // Or else the frame that first uses the room would wait for its pages.
    if (made && grows) {
        scene.reserved = count;
        scene.storage.touch();
        scene.nodes.handles.touch();
        scene.nodes.links.touch();
        scene.nodes.user_values.touch();
    }
    return refuse_on_error(scene, "reserve", {}, made ? Error::none : Error::no_memory);
}

Status shrink_to_fit(Scene& scene) noexcept {
    const Zone zone = scene.host.zone("Orrery shrink_to_fit");
    const bool done =
        scene.storage.layout.blocks.empty() || (lay_out_afresh(scene) && shrink_indices(scene));
    return refuse_on_error(scene, "shrink_to_fit", {}, done ? Error::none : Error::no_memory);
}

}  // namespace orrery::detail
