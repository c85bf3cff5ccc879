#include "storage/marks.hpp"

#include <cassert>

namespace orrery::detail {

void Marks::mark_level(const Layout& layout, std::uint32_t level) {
    assert(level != 0 && "a hole or slot 0 is never marked");
    const std::uint32_t tile = layout.levels[level].tile;
    const std::uint32_t rank = layout.levels[level].rank;
    relaxed::store<std::uint8_t>(levels[level], 1);
    relaxed::lower(spans[tile].first, std::uint64_t{rank} << 32 | level);
    relaxed::raise(spans[tile].last_rank, rank);
    relaxed::set_bits(tile_bits[tile / 64], std::uint64_t{1} << tile % 64);
    relaxed::raise<std::uint8_t>(any, 1);
}

void Marks::mark_lanes(const Layout& layout, std::uint32_t block, Lanes more) {
    assert(without(more, layout.blocks[block].live) == 0);
    if (more != 0) {
        for (std::uint32_t first = 0; first < block_size; first += 8) {
            // A byte for each bit: every byte gets all eight, keeps its own, and carries that to
            // its top.
            constexpr std::uint64_t ones = 0x0101010101010101, own_bits = 0x8040201008040201;
            std::uint64_t bytes = 0;
            std::memcpy(&bytes, &slots[block * block_size + first], sizeof bytes);
            bytes |= (((more >> first & 0xFFU) * ones & own_bits) + 0x7F * ones) >> 7 & ones;
            std::memcpy(&slots[block * block_size + first], &bytes, sizeof bytes);
        }
        mark_block(layout, block);
    }
}

}  // namespace orrery::detail
