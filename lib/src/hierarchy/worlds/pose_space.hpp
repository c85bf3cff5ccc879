// The working space of `set_world_poses`: which slots a batch concerns, and what has been solved
// for them. It holds no memory until a batch needs it, and between calls none of its marks is set.
#pragma once

#include "hierarchy/nodes/node_table.hpp"
#include "hierarchy/worlds/double_world.hpp"
#include "storage/storage.hpp"

#include <cstdint>
#include <span>

namespace orrery::detail {

/// The new locals of a block, which wait until the whole batch has succeeded.
struct SolvedBlock {
    LocalBlock locals;
    std::uint32_t block = 0;
    Lanes changed = 0;
    Lanes precise = 0;  ///< Of the changed lanes, those that have an entry in `precise_locals`.
};

/// One tile's part of a batch, and of the arrays.
struct PosedTile {
    std::uint32_t tile = 0;
    std::uint32_t first_solved = 0, solved_count = 0;

    /// For the ancestors of its even and of its odd levels. A level is read only by the next, so
    /// the one after that takes its places. The trunk's levels all stay, and count as even.
    std::uint32_t first_place[2] = {}, place_count[2] = {};

    std::uint32_t new_records = 0;
};

struct PoseSpace {
    /// Sizes the marks for the storage.
    [[nodiscard]] bool follow(Allocator& allocator, const Storage& storage);

    /// Marks the slots of `count` living nodes as posed, from position `first` of the batch on, and
    /// the slots above them as ancestors. Threads may mark at once, but of two entries for one slot
    /// either may then remain.
    void mark(const Storage& storage, const Handle* handles, std::span<const Node> nodes,
              std::size_t first, std::size_t count);

    Lanes posed_lanes(std::uint32_t block) const { return lanes_in(&posed[block * block_size]); }
    Lanes ancestor_lanes(std::uint32_t block) const {
        return lanes_in(&ancestors[block * block_size]);
    }

    /// Calls `visit(level)` for the tile's marked levels, from the top down.
    template <class Visit>
    void for_each_level(const Layout& layout, std::uint32_t tile, Visit visit) const {
        for (std::uint32_t level = layout.tiles[tile].first_level;
             level != 0 && marked_levels[level] != 0; level = layout.levels[level].next) {
            visit(level);
        }
    }

    template <class Visit>
    void for_each_block(const Layout& layout, std::uint32_t level, Visit visit) const {
        layout.for_each_block(level, [&](std::uint32_t block) {
            if (marked_blocks[block] != 0) {
                visit(block);
            }
        });
    }

    /// Lists the trunk and then the marked tiles in `tiles`.
    void list_tiles();

    // Threads may measure, or clear, distinct tiles at once.

    void measure(const Layout& layout, PosedTile& part) const;
    void clear_marks(const Layout& layout, std::uint32_t tile);

    /// Gives the measured tiles their parts of the arrays.
    [[nodiscard]] bool share_out(Allocator& allocator, bool edits_pending,
                                 std::size_t precise_entries);

    // By slot. The marks are bytes, so that setting one takes no locked instruction.
    Buffer<std::uint8_t> posed, ancestors;
    Buffer<std::uint32_t> entries;  ///< Of a posed slot: its position in the batch.
    Buffer<std::uint32_t> notes;    ///< Of an ancestor that is solved: its place, and flags.

    Buffer<std::uint8_t> marked_blocks, marked_levels, marked_tiles;
    Buffer<PosedTile> tiles;
    Buffer<SolvedBlock> solved;

    // By place. Place 0 is identity, for the parent of a root.
    Buffer<PackedWorld> new_worlds;
    Buffer<World> old_worlds;  ///< Only where the stored one waits for an update.

    Buffer<PreciseLocal> precise_locals;  ///< By position in the batch.

private:
    void mark_block(const Layout& layout, std::uint32_t block);
};

}  // namespace orrery::detail
