#include "storage/layout.hpp"

#include <algorithm>
#include <cassert>

#include <utility>

namespace orrery::detail {
namespace {

constexpr std::uint32_t next_open_bits = 0x7FFF;

template <class T>
std::uint32_t take(Buffer<T>& pool, Buffer<std::uint32_t>& free) {
    if (free.empty()) {
        pool.push({});
        return static_cast<std::uint32_t>(pool.size() - 1);
    }
    return free.pop();
}

}  // namespace

Room Layout::extent_after(const Room& room) const {
    // The first call places level 0 and the trunk too.
    const auto in_use = [](const auto& all, const auto& free) {
        return std::max<std::size_t>(all.size(), 1) - free.size();
    };
    return {pool.extent_after(room.blocks, room.tiles + 1),
            in_use(levels, free_levels) + room.levels, in_use(tiles, free_tiles) + room.tiles};
}

std::uint32_t Layout::level_under(std::uint32_t parent, std::uint32_t slot) {
    const std::uint32_t above = level_of(parent);
    if (levels[above].tile != trunk) {
        return level_after(levels[above].tile, above);
    }
    if (slot != 0) {
        const std::uint32_t level = level_of(slot);
        if (levels[level].tile == trunk) {
            return level_after(trunk, above);
        }
        if (levels[level].rank == 0) {
            return level;
        }
    }
    return level_for_subtree();
}

std::uint32_t Layout::level_for_subtree() {
    if (!vacant_tiles.empty()) {
        return tiles[vacant_tiles.back()].first_level;
    }
    std::uint32_t& open_tile = state.open_tiles[0];
    if (open_tile == 0) {
        open_tile = add_tile();
    }
    return level_after(open_tile, 0);
}

std::uint32_t Layout::level_after(std::uint32_t tile, std::uint32_t level) {
    assert(level == 0 || levels[level].tile == tile);
    std::uint32_t& next = level == 0 ? tiles[tile].first_level : levels[level].next;
    if (next == 0) {
        next = take(levels, free_levels);
        levels[next] = {
            .tile = tile, .rank = level == 0 ? 0 : levels[level].rank + 1, .previous = level};
        tiles[tile].last_level = next;
    }
    return next;
}

std::uint32_t Layout::take_slot(std::uint32_t level) {
    assert(level != 0 && "level 0 stands for none");
    const std::uint32_t id = block_with_hole(level);
    levels[level].open_block = id;
    return take_lane(id, static_cast<std::uint32_t>(std::countr_one(blocks[id].live)));
}

std::uint32_t Layout::open_lined_tile() {
    // What the joints carry may end each level in a partial block, and the tile ends in a partial
    // group. If those holes could get it repacked, it would be lined up again with as many.
    const std::size_t enough = std::min<std::size_t>(
        (height(state.lined_tile) + group_size) * packed_density, 8 * tile_goal / block_size);
    if (state.lined_tile == 0 || tiles[state.lined_tile].blocks >= enough) {
        state.lined_tile = add_tile();
        tiles[state.lined_tile].lined = true;
    }
    return state.lined_tile;
}

std::uint32_t Layout::take_lane(std::uint32_t id, std::uint32_t lane) {
    const std::uint32_t slot = id * block_size + lane, level = blocks[id].level;
    assert((blocks[id].live & lane_bit(slot)) == 0);
    blocks[id].live |= lane_bit(slot);
    ++levels[level].size;
    ++tiles[levels[level].tile].size;
    note_misplaced(slot);
    return slot;
}

void Layout::note_misplaced(std::uint32_t slot) {
    const std::uint32_t tile = tile_of(slot);
    ++tiles[tile].arrivals;
    tiles[tile].packed = false;
    note_edit(tile);
}

void Layout::release_slots(std::uint32_t id, Lanes lanes) {
    assert(lanes != 0 && without(lanes, blocks[id].live) == 0);
    Block& block = blocks[id];
    const std::uint32_t level = block.level;
    const bool was_full = block.live == all_lanes;
    block.live = without(block.live, lanes);
    block.branches &= block.live;
    block.roots &= block.live;
    if (block.live == 0) {
        unlink(id);
        free_block(id, levels[level].tile);
    } else if (std::uint32_t& open = levels[level].open_block; !block.lined && id != open) {
        // `Room::for_nodes` counts on a new block being filled before another is added.
        if (!has_open_hole(open)) {
            block.next_open = blocks[std::exchange(open, id)].next_open;
        } else if (was_full) {
            block.next_open = blocks[open].next_open;
            blocks[open].next_open = id & next_open_bits;
        }
    }
    levels[level].size -= count_lanes(lanes);
    const std::uint32_t tile = levels[level].tile;
    tiles[tile].size -= count_lanes(lanes);
    tiles[tile].packed = false;
    note_edit(tile);
    if (levels[level].rank == 0 && tile != trunk && !std::exchange(tiles[tile].vacant, true)) {
        vacant_tiles.push(tile);
    }
}

std::uint32_t Layout::add_tile() {
    const std::uint32_t tile = take(tiles, free_tiles);
    // A tile that was freed may still be on these lists.
    tiles[tile] = {.edited = tiles[tile].edited, .vacant = tiles[tile].vacant};
    return tile;
}

std::uint32_t Layout::add_block(std::uint32_t level) {
    const std::uint32_t block = pool.take(tiles[levels[level].tile].holding);
    blocks.resize(pool.extent());
    link(block, level);
    return block;
}

void Layout::trim(std::uint32_t tile) {
    Tile& trimmed = tiles[tile];
    const bool had_levels = trimmed.last_level != 0;
    while (trimmed.last_level != 0 && levels[trimmed.last_level].first_block == 0) {
        free_levels.push(trimmed.last_level);
        trimmed.last_level = levels[trimmed.last_level].previous;
    }
    (trimmed.last_level == 0 ? trimmed.first_level : levels[trimmed.last_level].next) = 0;
    if (had_levels && trimmed.last_level == 0 && tile != trunk) {
        free_tiles.push(tile);
        trimmed.cut_size = 0;
        trimmed.starved = trimmed.lined = trimmed.to_be_cut = false;
        state.lined_tile = state.lined_tile == tile ? 0 : state.lined_tile;
        std::replace(state.open_tiles.begin(), state.open_tiles.end(), tile, std::uint32_t{0});
    }
}

void Layout::release_blocks(std::uint32_t tile) {
    assert(tile != trunk);

    for (std::uint32_t level = tiles[tile].first_level; level != 0; level = levels[level].next) {
        for_each_block(level, [&](std::uint32_t block) { free_block(block, tile); });
        levels[level].first_block = levels[level].open_block = levels[level].blocks = 0;
        levels[level].size = 0;
    }
    tiles[tile].size = 0;
    tiles[tile].blocks = 0;
}

void Layout::merge(std::uint32_t tile, std::uint32_t target) {
    assert(tile != trunk && target != trunk && tile != target);
    std::uint32_t joined = 0;
    for (std::uint32_t level = tiles[tile].first_level; level != 0; level = levels[level].next) {
        joined = level_after(target, joined);
        while (const std::uint32_t block = levels[level].first_block) {
            unlink(block);
            link(block, joined);
        }
        levels[joined].size += std::exchange(levels[level].size, 0);
    }
    pool.hand_over(tiles[tile].holding, tiles[target].holding);
    tiles[target].size += std::exchange(tiles[tile].size, 0);
    tiles[target].packed = false;
    note_edit(target);
    trim(tile);
}

std::uint32_t Layout::block_with_hole(std::uint32_t level) {
    // A bounded search keeps this constant time. Holes that it misses are closed by tidying.
    constexpr int max_steps = 64;
    const Level& searched = levels[level];
    std::uint32_t block = searched.open_block;
    if (const std::uint32_t guess = (block & ~next_open_bits) | blocks[block].next_open;
        !has_open_hole(block) && guess < blocks.size() && blocks[guess].level == level) {
        block = guess;
    }
    for (int step = 0; step < max_steps && searched.size < searched.blocks * block_size; ++step) {
        if (has_open_hole(block)) {
            return block;
        }
        block = blocks[block].next;
    }
    return add_block(level);
}

void Layout::link(std::uint32_t block, std::uint32_t level) {
    std::uint32_t& first = levels[level].first_block;
    if (first == 0) {
        first = levels[level].open_block = block;
        blocks[block].previous = block;
    }
    const std::uint32_t last = blocks[first].previous;
    blocks[last].next = block;
    blocks[block].previous = last;
    blocks[block].next = first;
    blocks[first].previous = block;
    blocks[block].level = level;
    ++levels[level].blocks;
    ++tiles[levels[level].tile].blocks;
    tiles[levels[level].tile].first_in_order = 0;
}

void Layout::unlink(std::uint32_t block) {
    assert(blocks[blocks[block].next].previous == block &&
           blocks[blocks[block].previous].next == block);
    const Block& gone = blocks[block];
    Level& level = levels[gone.level];
    blocks[gone.previous].next = gone.next;
    blocks[gone.next].previous = gone.previous;
    const std::uint32_t next = gone.next == block ? 0 : gone.next;
    level.first_block = level.first_block == block ? next : level.first_block;
    level.open_block = level.open_block == block ? next : level.open_block;
    --level.blocks;
    --tiles[level.tile].blocks;
}

void Layout::free_block(std::uint32_t block, std::uint32_t tile) {
    blocks[block] = {};
    tiles[tile].first_in_order = 0;
    pool.release(tiles[tile].holding, block);
}

void Layout::note_edit(std::uint32_t tile) {
    if (!tiles[tile].edited) {
        tiles[tile].edited = true;
        edited_tiles.push(tile);
    }
}

}  // namespace orrery::detail
