#include "storage/marks.hpp"

#include <algorithm>
#include <cassert>

namespace orrery::detail {

void Marks::sum_up(const Layout& layout, std::span<const std::uint32_t> flagged) {
    add_to_list(flagged);
    std::uint32_t tile = 0;
    Span span;
    for (const std::uint32_t block : flagged) {
        const std::uint32_t id = layout.blocks[block].level;
        assert(id != 0 && "a hole or slot 0 is never marked");
        if (relaxed::load(levels[id]) == 0) {
            relaxed::store(levels[id], list_end);
            const Level& level = layout.levels[id];
            if (level.tile != tile) {
                widen(std::exchange(tile, level.tile), std::exchange(span, {}));
            }
            span.first = std::min(span.first, std::uint64_t{level.rank} << 32 | id);
            span.last_rank = std::max(span.last_rank, level.rank);
        }
    }
    widen(tile, span);
}

void Marks::add_to_list(std::span<const std::uint32_t> flagged) {
    for (std::uint32_t place = relaxed::load(listed); place < most_listed;) {
        const auto end = static_cast<std::uint32_t>(place + flagged.size());
        const bool fits = end <= list.size();
        if (relaxed::replace(listed, place, fits ? end : most_listed)) {
            for (std::size_t i = 0; fits && i < flagged.size(); ++i) {
                list[place + i] = flagged[i];
            }
            return;
        }
    }
}

void Marks::widen(std::uint32_t tile, Span span) {
    if (span.first != Span{}.first) {
        relaxed::lower(spans[tile].first, span.first);
        relaxed::raise(spans[tile].last_rank, span.last_rank);
        relaxed::set_bits(tile_bits[tile / 64], std::uint64_t{1} << tile % 64);
        if (relaxed::load(any) == 0) {
            relaxed::store<std::uint8_t>(any, 1);
        }
    }
}

}  // namespace orrery::detail
