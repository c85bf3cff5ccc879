#include "storage/marks.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace orrery::detail {

inline void Marks::add_to_list(std::span<const std::uint32_t> flagged) {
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

/// Adds it to `span`, by which its tile's is yet to be widened.
inline void Marks::mark_level(const Layout& layout, std::uint32_t level, Span& span) {
    assert(level != 0 && "a hole or slot 0 is never marked");
    const std::uint32_t rank = layout.levels[level].rank;
    relaxed::store(levels[level], list_end);
    span.first = std::min(span.first, std::uint64_t{rank} << 32 | level);
    span.last_rank = std::max(span.last_rank, rank);
}

inline void Marks::widen(std::uint32_t tile, Span span) {
    if (span.first != Span{}.first) {
        relaxed::lower(spans[tile].first, span.first);
        relaxed::raise(spans[tile].last_rank, span.last_rank);
        relaxed::set_bits(tile_bits[tile / 64], std::uint64_t{1} << tile % 64);
        relaxed::raise<std::uint8_t>(any, 1);
    }
}

void Marks::add_to_list(std::uint32_t block) { add_to_list({&block, 1}); }

void Marks::mark_level(const Layout& layout, std::uint32_t level) {
    Span span;
    mark_level(layout, level, span);
    widen(layout.levels[level].tile, span);
}

void Marks::sum_up(const Layout& layout, std::span<const std::uint32_t> flagged) {
    add_to_list(flagged);
    std::uint32_t tile = 0;
    Span span;
    for (const std::uint32_t block : flagged) {
        if (const std::uint32_t level = layout.blocks[block].level;
            relaxed::load(levels[level]) == 0) {
            if (const std::uint32_t own = layout.levels[level].tile; own != tile) {
                widen(std::exchange(tile, own), std::exchange(span, {}));
            }
            mark_level(layout, level, span);
        }
    }
    widen(tile, span);
}

}  // namespace orrery::detail
