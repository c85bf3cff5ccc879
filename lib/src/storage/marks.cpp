#include "storage/marks.hpp"

#include <cassert>

namespace orrery::detail {

void Marks::add_to_list(std::uint32_t block) {
    for (std::uint32_t place = relaxed::load(listed); place < most_listed;) {
        const bool fits = place < list.size();
        if (relaxed::replace(listed, place, fits ? place + 1 : most_listed)) {
            if (fits) {
                list[place] = block;
            }
            return;
        }
    }
}

void Marks::mark_level(const Layout& layout, std::uint32_t level) {
    assert(level != 0 && "a hole or slot 0 is never marked");
    const std::uint32_t tile = layout.levels[level].tile;
    const std::uint32_t rank = layout.levels[level].rank;
    relaxed::store(levels[level], list_end);
    relaxed::lower(spans[tile].first, std::uint64_t{rank} << 32 | level);
    relaxed::raise(spans[tile].last_rank, rank);
    relaxed::set_bits(tile_bits[tile / 64], std::uint64_t{1} << tile % 64);
    relaxed::raise<std::uint8_t>(any, 1);
}

}  // namespace orrery::detail
