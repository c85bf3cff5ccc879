#pragma once

#include "jobs/relaxed.hpp"
#include "kernels/hierarchy/sweep_work.hpp"
#include "memory/buffer.hpp"
#include "storage/layout.hpp"

#include <cassert>
#include <cstdint>
#include <span>

namespace orrery::detail {

/// Which worlds wait to be computed: marked by slot, and summed up by block, level and tile so that
/// a sweep finds a few marks without reading the rest. Threads may mark distinct slots at once.
struct Marks {
    /// In `blocks`. The last says, within a sweep, that the block is on its level's list.
    static constexpr std::uint8_t marked = waiting_mark, written = written_mark, hung = 4;

    /// In `levels`, for a marked one. A sweep may put a list of its blocks in front of this.
    static constexpr std::uint32_t list_end = 0xFFFFFFFF;

    /// Beyond so many marked blocks, reading all those of their levels costs little more.
    static constexpr std::uint32_t most_listed = 512;

    /// The span of a tile's marked levels.
    struct Span {
        std::uint64_t first = ~std::uint64_t{0};  ///< The rank, above the level.
        std::uint32_t last_rank = 0;
        std::uint8_t unknown = 0;  ///< In a lined tile, any level may have marked blocks.
    };

    /// A byte and not a bit, so that a mark is a plain store with no locked instruction.
    Buffer<std::uint8_t> slots;
    Buffer<std::uint8_t> blocks;
    Buffer<std::uint32_t> levels;
    Buffer<Span> spans;
    Buffer<std::uint64_t> tile_bits;

    /// Of a marked block: the new nodes. All their children are marked, and need no looking for.
    Buffer<Lanes> fresh;

    /// The marked blocks, while `listed` is less than `most_listed`. Some may be free, or repeated.
    Buffer<std::uint32_t> list;
    std::uint32_t listed = 0;

    std::uint8_t any = 0;

    /// Calls `visit(length for `size`, the array of each of `sets`)` for every array.
    template <class Visit, class... Sets>
    static void for_each_array(const Room& size, Visit visit, Sets&... sets) {
        visit(size.blocks * block_size, sets.slots...);
        visit(size.blocks, sets.blocks...);
        visit(size.blocks, sets.fresh...);
        // A size with no level asks for the entries of each block, and the list has none.
        visit(size.levels == 0 ? 0 : std::min<std::size_t>(2 * size.blocks, most_listed),
              sets.list...);
        visit(size.levels, sets.levels...);
        visit(size.tiles, sets.spans...);
        visit((size.tiles + 63) / 64, sets.tile_bits...);
    }

    void mark(const Layout& layout, std::uint32_t slot) {
        slots[slot] = 1;
        if ((relaxed::load(blocks[block_of(slot)]) & marked) == 0) {
            mark_block(layout, block_of(slot));
        }
    }

    void mark_block(const Layout& layout, std::uint32_t block) {
        flag_block(block);
        if (relaxed::load(listed) < most_listed) {
            add_to_list(block);
        }
        if (const std::uint32_t level = layout.blocks[block].level;
            relaxed::load(levels[level]) == 0) {
            mark_level(layout, level);
        }
    }

    // These two do the same for many blocks, which then share its locked instructions.

    void flag_block(std::uint32_t block) {
        relaxed::store<std::uint8_t>(blocks[block], marked | written);
        relaxed::store(fresh[block], Lanes{0});
    }

    void sum_up(const Layout& layout, std::span<const std::uint32_t> flagged);

    /// Stands for the marks of a lined tile's levels, and for its blocks' places in the list.
    void mark_lined_tile(const Layout& layout, std::uint32_t tile) {
        if (relaxed::load(spans[tile].unknown) == 0) {
            relaxed::store<std::uint8_t>(spans[tile].unknown, 1);
            mark_level(layout, layout.tiles[tile].first_level);
        }
    }

    void assign_state(const Marks& other) {
        any = other.any;
        listed = other.listed;
    }

    /// Marks several slots of a block in which no other thread marks any.
    void mark_lanes(const Layout& layout, std::uint32_t block, Lanes more) {
        assert(without(more, layout.blocks[block].live) == 0);
        // After a whole block there are sure to be many more.
        if (relaxed::load(listed) < most_listed && more == all_lanes) {
            relaxed::store(listed, most_listed);
        }
        if (more != 0) {
            for (std::uint32_t first = 0; first < block_size; first += 8) {
                // A byte for each bit: every byte gets all eight, keeps its own, and carries that
                // to its top.
                constexpr std::uint64_t ones = 0x0101010101010101, own_bits = 0x8040201008040201;
                std::uint64_t bytes = 0;
                std::memcpy(&bytes, &slots[block * block_size + first], sizeof bytes);
                bytes |= (((more >> first & 0xFFU) * ones & own_bits) + 0x7F * ones) >> 7 & ones;
                std::memcpy(&slots[block * block_size + first], &bytes, sizeof bytes);
            }
            mark_block(layout, block);
        }
    }

    Lanes lanes(std::uint32_t block) const { return lanes_in(&slots[block * block_size]); }

    void clear_lanes(std::uint32_t block) {
        std::memset(&slots[block * block_size], 0, block_size);
    }

private:
    void add_to_list(std::uint32_t block);
    void add_to_list(std::span<const std::uint32_t> flagged);
    void mark_level(const Layout& layout, std::uint32_t level);
    void mark_level(const Layout& layout, std::uint32_t level, Span& span);
    void widen(std::uint32_t tile, Span span);

    static_assert(std::endian::native == std::endian::little);
};

}  // namespace orrery::detail
