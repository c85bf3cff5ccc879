#include "lib/storage/storage_fixture.hpp"

#include <algorithm>
#include <string>

namespace orrery::detail::internal_test {

StorageFixture::StorageFixture(InstructionSet set) : kernels_(kernels_for(set)) {
    make_room_for_one();
}

std::uint32_t StorageFixture::slot(std::uint32_t node) const {
    return node == no_node ? 0 : entries[node].slot;
}

void StorageFixture::make_room_for_one() {
    if (!storage.make_room(memory, Room::for_nodes(1, 1))) {
        FAIL("the storage has no room for a node");
    }
}

std::uint32_t StorageFixture::add(std::uint32_t parent, const Transform& local) {
    make_room_for_one();
    const std::uint32_t node = node_count();
    entries.push_back({parent, storage.add(node, slot(parent), trs_of(local)), trs_of(local)});
    return node;
}

std::uint32_t StorageFixture::add(std::uint32_t parent) { return add(parent, random_.transform()); }

std::uint32_t StorageFixture::add(const shapes::Shape& shape) {
    const std::uint32_t first = node_count();
    for (std::size_t i = 0; i < shape.size(); ++i) {
        add(shape.parents[i] == no_parent ? no_node : first + shape.parents[i], shape.locals[i]);
    }
    return first;
}

void StorageFixture::move_leaf(std::uint32_t node, std::uint32_t parent) {
    make_room_for_one();
    entries[node].parent = parent;
    entries[node].slot = storage.move(slot(node), slot(parent));
}

void StorageFixture::remove_leaf(std::uint32_t node) {
    storage.remove(slot(node));
    entries[node].slot = 0;
}

void StorageFixture::edit(std::uint32_t node) {
    entries[node].local = trs_of(random_.transform());
    storage.locals[block_of(slot(node))].set(lane_of(slot(node)), entries[node].local);
    storage.mark(slot(node));
}

Pass StorageFixture::pass() {
    return {.kernels = &kernels_,
            .locals = {storage.locals.data()},
            .worlds = {storage.worlds.data(), storage.worlds.size()},
            .marks = &storage.marks};
}

Statistics StorageFixture::sweep(Executor* executor) {
    std::fill(storage.changed.begin(), storage.changed.end(), Lanes{0});
    Pass recording = pass();
    recording.changed = storage.changed.data();
    const Workers workers(executor, executor == nullptr ? 1 : executor->concurrency());
    return detail::sweep(storage, recording, workers, effort_per_tile_);
}

std::size_t StorageFixture::tidy(std::size_t edits) {
    std::size_t size = 0;
    for (const Tile& each : layout.tiles) {
        size += each.size;
    }
    return detail::tidy(storage, *this, size, edits, 0).moved;
}

std::span<OutlineEntry> StorageFixture::outline_space(std::size_t size) {
    outline_.resize(size);
    return outline_;
}

void StorageFixture::load(const shapes::Shape& shape) {
    add(shape);
    sweep();
    tidy();
}

void StorageFixture::relocate(std::uint32_t node, std::uint32_t new_slot) {
    entries[node].slot = new_slot;
    ++relocated_nodes;
}

void StorageFixture::recompute(std::uint32_t repacked_tile) {
    ++recomputed_tiles;
    sweep_whole_tile(storage, pass(), repacked_tile);
}

std::vector<std::uint32_t> StorageFixture::changed_nodes() const {
    std::vector<std::uint32_t> nodes;
    for (std::uint32_t block = 0; block < storage.changed.size(); ++block) {
        for_each_slot(block, storage.changed[block],
                      [&](std::uint32_t changed) { nodes.push_back(storage.nodes[changed]); });
    }
    std::sort(nodes.begin(), nodes.end());
    return nodes;
}

std::vector<std::uint32_t> StorageFixture::tiles_in_use() const {
    std::vector<std::uint32_t> tiles;
    for (std::uint32_t id = trunk + 1; id < layout.tiles.size(); ++id) {
        if (layout.tiles[id].size != 0) {
            tiles.push_back(id);
        }
    }
    return tiles;
}

test::Verdict StorageFixture::holds_every_node() const {
    std::vector<std::uint32_t> level_sizes(layout.levels.size());
    std::vector<std::uint32_t> tile_sizes(layout.tiles.size());
    std::vector<Lanes> live(layout.blocks.size());
    for (std::uint32_t node = 0; node < node_count(); ++node) {
        const auto& [parent, at, local] = entries[node];
        if (at == 0) {
            continue;
        }
        if (storage.nodes[at] != node || storage.parent(at) != slot(parent) ||
            !same_bytes(storage.local(at), local)) {
            return {"the slot of node " + std::to_string(node) + " holds something else"};
        }
        const Level& level = layout.levels[layout.level_of(at)];
        const bool top_of_tile = level.tile != trunk && level.rank == 0;
        if (top_of_tile ? tile(parent) != trunk : layout.level_of(slot(parent)) != level.previous) {
            return {"node " + std::to_string(node) + " is not in a level right under its parent"};
        }
        ++level_sizes[layout.level_of(at)];
        ++tile_sizes[level.tile];
        live[block_of(at)] |= lane_bit(at);
    }
    // A free level's size means nothing: it is reset when the level is taken again.
    for (const std::uint32_t level : layout.free_levels) {
        if (level_sizes[level] != 0) {
            return {"a free level holds a node"};
        }
        level_sizes[level] = layout.levels[level].size;
    }
    const auto agree = [](const auto& counted, const auto& pool, auto field) {
        return std::equal(counted.begin(), counted.end(), pool.begin(),
                          [&](auto count, const auto& entry) { return entry.*field == count; });
    };
    if (!agree(live, layout.blocks, &Block::live) ||
        !agree(level_sizes, layout.levels, &Level::size) ||
        !agree(tile_sizes, layout.tiles, &Tile::size)) {
        return {"a block, a level or a tile counts other nodes than it holds"};
    }
    return {};
}

test::Verdict StorageFixture::has_right_worlds() const {
    struct Expected {
        glm::dmat4 matrix{1.0};
        World bits{};
        double steps = 0;
    };
    std::vector<Expected> worlds(entries.size());
    LocalBlock block;
    for (std::uint32_t node = 0; node < node_count(); ++node) {
        const auto& [parent, at, local] = entries[node];
        if (at == 0) {
            continue;
        }
        Expected& expected = worlds[node];
        expected = parent == no_node ? Expected{} : worlds[parent];
        expected.matrix *= matrix_of(local);
        expected.steps += 1;
        block.set(0, local);
        portable_kernels().compose_one(block, 0, expected.bits, expected.bits);

        // Each step adds rounding to the axes, and a translation under 2 carries it into the place.
        const double tolerance = 1e-6 * expected.steps * (1 + expected.steps);
        const World actual = load_world(storage.worlds.data(), at);
        if (!same_bytes(actual, expected.bits) ||
            !test::close_to(matrix_of(actual), expected.matrix, tolerance)) {
            return {"the world of node " + std::to_string(node) + " is wrong"};
        }
    }
    return {};
}

}  // namespace orrery::detail::internal_test
