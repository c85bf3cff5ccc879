// Where nodes lie. Slots come in blocks, blocks belong to levels, and levels to tiles.
//
//     trunk     level 0  [r . . .]                 the tops of subtrees too large for one tile
//               level 1  [a b . .]
//                          |    \______________
//     tiles     level 0  [c d e f][g . . .]    [p q . .]        parents in the trunk, or none
//               level 1  [h i j k][l m n .]    [s t u v][w . . .]
//               level 2  [o . . .]             [x y z .]
//
// A node's parent lies one level up in the same tile, or, from a tile's first level, anywhere in
// the trunk. So once the trunk is computed, each tile runs through all its levels on one core, in
// that core's cache, and waits for no other. Order within a level means nothing: a new node takes
// any hole, and no edit has to sort.
//
// In a lined tile, order does matter: each lined block holds the same joint of up to 16 characters,
// and only `take_lane` fills its holes. What the joints carry lies in other blocks of that tile.
//
// All tiles share one pool of blocks and one of levels. Block 0 and level 0 mean "none"; slot 0,
// whose world is always identity, stands as the parent of every root.
#pragma once

#include "kernels/hierarchy/sweep_work.hpp"
#include "memory/buffer.hpp"
#include "storage/block_pool.hpp"
#include "storage/trunk_parents.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace orrery::detail {

inline constexpr std::uint32_t trunk = 0;

/// The size that tiles are cut to: a tile's locals and worlds fit a core's second-level cache. The
/// fuzzer's scenes are small, and need small tiles to have a trunk.
#ifdef ORRERY_SMALL_TILES
inline constexpr std::uint32_t tile_goal = 16;
#else
inline constexpr std::uint32_t tile_goal = 4096;
#endif

/// A packed tile with fewer nodes than this for each hole is too small to stay on its own.
inline constexpr std::size_t packed_density = 22;

/// Tiles are sorted by their number of levels: up to 16, up to 32, and so on to 65,536. Each level
/// ends in a partial block, so one rope among figures would fill their tile with holes.
inline constexpr std::size_t height_classes = 13;
inline std::size_t class_of_height(std::size_t levels) {
    return static_cast<std::size_t>(std::bit_width((levels - 1) / 16));
}

struct Level {
    std::uint32_t tile = 0;
    std::uint32_t rank = 0;  ///< The position in its tile.
    std::uint32_t next = 0, previous = 0;
    std::uint32_t first_block = 0;
    std::uint32_t open_block = 0;  ///< Where to start looking for a hole.
    std::uint32_t blocks = 0;
    std::uint32_t size = 0;
};

struct Tile {
    std::uint32_t first_level = 0, last_level = 0;
    std::uint32_t size = 0;
    std::uint32_t blocks = 0;
    Holding holding{};

    // What has happened to it since it was cut.
    std::uint32_t cut_size = 0;  ///< 0 if it never was.
    std::uint32_t arrivals =
        0;                 ///< The nodes that it has gained or switched off, each out of order.
    bool packed = false;   ///< No node has come, gone or been switched off.
    bool starved = false;  ///< Tidying it was refused memory.
    bool lined = false;
    bool to_be_cut = false;  ///< Something waits for the tops of its large subtrees to be hoisted.

    /// Of a lined tile: the first block of its `LinedOrder`, or 0 if that has to be found again.
    std::uint32_t first_in_order = 0;

    bool edited = false;  ///< Listed in `Layout::edited_tiles`.
    bool vacant = false;  ///< Listed in `Layout::vacant_tiles`.
    TrunkParents parents{};
};

/// A number of new blocks, levels and tiles.
struct Room {
    std::size_t blocks = 0, levels = 0, tiles = 0;

    /// The most that `nodes` nodes, spread over `levels` successive levels of one tile, can need.
    static Room for_nodes(std::size_t nodes, std::size_t levels) {
        return {nodes / block_size + levels, levels, 1};
    }

    Room operator+(const Room& other) const {
        return {blocks + other.blocks, levels + other.levels, tiles + other.tiles};
    }
};

/// Hands out slots. It holds no data of the nodes, and needs room to have been made for each call.
struct Layout {
    /// The values that are not arrays.
    struct State {
        /// For each class of height, the tile that gathers what is too little for a tile of its
        /// own, or 0. The first also takes new subtrees, whose height is not known.
        std::array<std::uint32_t, height_classes> open_tiles{};

        std::uint32_t lined_tile = 0;  ///< The one that takes new characters, or 0.
        std::size_t peak_size = 0;     ///< The most nodes that tidying has seen.

        std::int64_t order_credit = 0;  ///< The nodes that were swept, less what tidying has spent.
        bool starved = false;           ///< Tidying was refused `wanted`, and has not had it since.
        Room wanted{};
    };

    BlockPool pool;
    Buffer<Block> blocks;  ///< A free one has level 0.
    Buffer<Level> levels;
    Buffer<Tile> tiles;
    Buffer<std::uint32_t> free_levels, free_tiles;

    /// Those that have gained or lost a node since they were last tidied.
    Buffer<std::uint32_t> edited_tiles;

    /// Those that have lost a whole subtree. New ones go there first, since a game mostly spawns
    /// what it has despawned, and that then fits the holes.
    Buffer<std::uint32_t> vacant_tiles;

    State state;

    /// The lengths of the three pools, free entries included.
    Room extent() const { return {blocks.size(), levels.size(), tiles.size()}; }

    /// The most that `extent` can be once `room` has been taken, beside some of the trunk.
    Room extent_after(const Room& room) const;

    std::uint32_t height(std::uint32_t tile) const {
        return tiles[tile].last_level == 0 ? 0 : levels[tiles[tile].last_level].rank + 1;
    }

    std::uint32_t level_of(std::uint32_t slot) const { return blocks[block_of(slot)].level; }
    std::uint32_t tile_of(std::uint32_t slot) const { return levels[level_of(slot)].tile; }

    /// The level in which a child of `parent` belongs. A node that moves gives its `slot`, so that
    /// it can stay in the trunk, or at the top of its tile, where that is allowed.
    std::uint32_t level_under(std::uint32_t parent, std::uint32_t slot = 0);

    /// Chooses the one tile for all the subtrees of the next edit, since room is made for one.
    void choose_tile() {
        for (; !vacant_tiles.empty(); vacant_tiles.pop()) {
            Tile& tile = tiles[vacant_tiles.back()];
            if (tile.size < tile.cut_size && !tile.lined) {
                return;
            }
            tile.vacant = false;
        }
    }

    /// The level in which a new root, or a new child of the trunk, belongs.
    std::uint32_t level_for_subtree();

    /// The level after `level` in `tile`, or the tile's first if `level` is 0. Adds it if it is
    /// missing.
    std::uint32_t level_after(std::uint32_t tile, std::uint32_t level);

    /// The lined tile that has room for more blocks.
    std::uint32_t open_lined_tile();

    std::uint32_t take_slot(std::uint32_t level);

    /// For a hole of a block.
    std::uint32_t take_lane(std::uint32_t id, std::uint32_t lane);

    void release_slots(std::uint32_t id, Lanes lanes);

    /// The slot's node is new there, or was switched off, so a repacking may put it
    /// elsewhere.
    void note_misplaced(std::uint32_t slot);

    std::uint32_t add_tile();

    /// Gives `level` an empty block, at the end of its ring.
    std::uint32_t add_block(std::uint32_t level);

    /// Frees the empty levels at the end of `tile`, and the tile itself if that leaves none.
    void trim(std::uint32_t tile);

    /// Frees all of `tile`'s blocks, nodes and all.
    void release_blocks(std::uint32_t tile);

    /// Hands the blocks of `tile` to `target`. No node changes its slot.
    void merge(std::uint32_t tile, std::uint32_t target);

    void note_edit(std::uint32_t tile);

    /// Calls `visit(first, end)` for stretches of the blocks from `first` up to `end` that cover
    /// all of those in use. It leaves out what a scene that has shrunk no longer uses.
    template <class Visit>
    void for_each_stretch_in_use(std::size_t first, std::size_t end, Visit visit) const {
        for_each_stretch(
            first, end, BlockPool::region_size,
            [&](std::size_t region) { return pool.region_free(region); }, visit);
    }

    /// Calls `visit(block)` for the blocks of those stretches, some of which are free.
    template <class Visit>
    void for_each_block_in_use(std::size_t first, std::size_t end, Visit visit) const {
        for_each_stretch_in_use(first, end, [&](std::size_t from, std::size_t to) {
            for (std::size_t block = from; block < to; ++block) {
                visit(static_cast<std::uint32_t>(block));
            }
        });
    }
    template <class Visit>
    void for_each_block_in_use(Visit visit) const {
        for_each_block_in_use(0, blocks.size(), visit);
    }

    /// Calls `visit(block, lanes)` for each block from `first` up to `end` that has some of
    /// `masks`.
    template <class Visit>
    void for_each_flagged_block(const Lanes* masks, std::size_t first, std::size_t end,
                                Visit visit) const {
        for_each_stretch_in_use(first, end, [&](std::size_t block, std::size_t stop) {
            while (block < stop) {
                // Eight blocks with no lane are skipped in one test.
                std::uint64_t eight[2] = {1, 1};
                const std::size_t next = std::min(block + 8, stop);
                if (next != stop) {
                    std::memcpy(eight, masks + block, sizeof eight);
                }
                for (; (eight[0] | eight[1]) != 0 && block < next; ++block) {
                    if (masks[block] != 0) {
                        visit(static_cast<std::uint32_t>(block), masks[block]);
                    }
                }
                block = next;
            }
        });
    }

    /// Calls `visit(slot)` for each node of the level.
    template <class Visit>
    void for_each_node(std::uint32_t level, Visit visit) const {
        for_each_block(level, [&](std::uint32_t id) { for_each_slot(id, blocks[id].live, visit); });
    }

    template <class Visit>
    void for_each_block(std::uint32_t level, Visit visit) const {
        const std::uint32_t first = levels[level].first_block;
        for (std::uint32_t block = first; block != 0;) {
            const std::uint32_t next = blocks[block].next;
            visit(block);
            block = next == first ? 0 : next;
        }
    }

private:
    bool has_open_hole(std::uint32_t id) const {
        return blocks[id].live != all_lanes && !blocks[id].lined;
    }
    std::uint32_t block_with_hole(std::uint32_t level);
    void link(std::uint32_t block, std::uint32_t level);
    void unlink(std::uint32_t block);
    void free_block(std::uint32_t block, std::uint32_t tile);
};

}  // namespace orrery::detail
