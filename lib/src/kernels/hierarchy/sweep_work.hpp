// What a sweep gives the kernels that compose a hierarchy's worlds.

#pragma once

#include "kernels/blocks.hpp"

#include <cstddef>
#include <cstdint>

namespace orrery::detail {

/// A set of blocks in 64 bits, which may claim more members than it has.
using BlockSet = std::uint64_t;
inline BlockSet set_of(std::uint32_t block) { return BlockSet{1} << (block % 64); }

/// storage/layout.hpp shows how blocks make up levels and tiles.
struct Block {
    /// A ring through the level, in the order of joining, which is mostly that of memory.
    std::uint32_t next = 0, previous = 0;
    std::uint32_t level = 0;
    std::uint32_t next_picked = 0;  ///< A list that a sweep keeps while it is in this tile.
    Lanes live = 0;
    Lanes branches = 0;  ///< Those that have, or once had, a child.
    Lanes roots = 0;
    std::uint16_t lined : 1 = 0;
    /// The low bits of a block of the level that may have a hole.
    std::uint16_t next_open : 15 = 0;
    BlockSet parent_blocks = 0;
};

/// Which worlds of a block to compute. The kernel may compute other lanes too, to the values that
/// they already have, but never those in `keep`.
struct Work {
    std::uint32_t block;
    Lanes lanes;
    Lanes keep;
};

/// The locals to compose: `latest`, or, where there is a `previous`, a blend of the two.
struct Locals {
    const LocalBlock* latest = nullptr;
    const LocalBlock* previous = nullptr;
    float fraction = 1;
};

/// How long before it is computed a block is fetched. The hardware does not follow loads that skip
/// about within a block, even along a run of them.
inline constexpr std::size_t blocks_ahead = 6;

/// Bits of a block's mark. A sweep clears the first; the second stays until the end of a tick.
inline constexpr std::uint8_t waiting_mark = 1, written_mark = 2;

/// What has been computed.
struct Tally {
    void add(std::uint32_t block, Lanes lanes, std::uint32_t count) {
        nodes += count;
        blocks += count != 0 ? 1 : 0;
        if (changed != nullptr) {
            changed[block] |= lanes;
        }
        if (computed != nullptr) {
            computed[block] |= lanes;
        }
    }

    Lanes *changed, *computed;  ///< By block, or null.
    std::size_t nodes = 0, blocks = 0;
};

/// A block of a lined tile.
struct LinedBlock {
    std::uint32_t next = 0;
    std::uint32_t parent = 0;  ///< The block in whose same lanes all its parents lie, or 0.
};

/// A sweep along the blocks of a lined tile. Arrays go by block.
struct LinedSweep {
    /// Picks the next block's marked lanes and `more`, and goes on.
    Lanes pick(Lanes more) {
        const std::size_t id = next;
        const Lanes lanes = without(lanes_in(slot_marks + id * block_size) | more, off[id]);
        std::memset(slot_marks + id * block_size, 0, block_size);
        block_marks[id] &= written_mark;
        next = order[id].next;
        ++to_fetch;
        return picked[id] = lanes;
    }

    const LinedBlock* order;
    const Block* blocks;
    std::uint8_t *slot_marks, *block_marks;
    const Lanes *off, *special, *followed;
    Lanes* picked;
    Tally tally;
    std::uint32_t next;
    std::uint32_t ahead;                  ///< The next to be fetched,
    std::size_t to_fetch = blocks_ahead;  ///< and how many are due: one for each pick.
};

}  // namespace orrery::detail
