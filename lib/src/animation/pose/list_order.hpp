// The order in which the instances of a caller's list get their palettes.
//
// Stored worlds of neighbouring rows share their cache lines. A game's list loses that order as
// characters come and go, and following it then takes three times as long. So a shuffled list is
// gone through by rows: each thread searches all of it for the rows of its share.

#pragma once

#include "animation/instances/instance_table.hpp"
#include "binding/poses.hpp"

#include <algorithm>

namespace orrery::detail {

/// The instances that go to a thread together.
inline constexpr std::size_t chunk = block_size;

/// Past this many rows or positions, the searches would cost what they save.
inline constexpr std::size_t most_reordered = 16'384;

/// `index_at(i)` gives the instance at a position below `count`.
template <class IndexAt>
bool goes_by_rows(const InstanceTable& table, std::size_t count, const IndexAt& index_at) {
    constexpr std::size_t samples = 32;
    const std::size_t rows = table.rows.groups().size() * block_size;
    if (count < 8 * samples || std::max(count, rows) > most_reordered || 4 * count < rows) {
        return false;
    }
    const auto group_at = [&](std::size_t i) { return block_of(table.entry(index_at(i)).row); };
    std::size_t apart = 0;
    for (std::size_t sample = 0; sample < samples; ++sample) {
        const std::size_t i = sample * (count / samples) + sample % 7;
        apart += group_at(i) != group_at(i + 1) && !table.state(index_at(i)).own.compact ? 1 : 0;
    }
    return apart > samples / 3;
}

/// Calls `add(i, later)` for the positions of the rows from `first` up to `end`.
template <class IndexAt, class Add>
void for_each_position_of_rows(const InstanceTable& table, std::size_t count, std::size_t first,
                               std::size_t end, const IndexAt& index_at, const Add& add) {
    constexpr std::uint16_t unlisted = most_reordered;
    std::uint16_t positions[512];
    for (; first < end; first += std::size(positions)) {
        const std::size_t size = std::min(end - first, std::size(positions));
        std::fill_n(positions, size, unlisted);
        for (std::size_t i = 0; i < count; ++i) {
            if (const std::size_t place = table.entry(index_at(i)).row - first; place < size) {
                if (positions[place] != unlisted) {
                    add(positions[place], no_index);
                }
                positions[place] = static_cast<std::uint16_t>(i);
            }
        }
        const auto listed = static_cast<std::size_t>(
            std::remove(positions, positions + size, unlisted) - positions);
        for (std::size_t i = 0; i < listed; ++i) {
            add(positions[i], i + 4 < listed ? index_at(positions[i + 4]) : no_index);
        }
    }
}

/// Calls `add(i, later)` for the share of the positions that some chunks stand for, where `later`
/// is the index of an instance that will come soon, or `no_index`.
template <class IndexAt, class Add>
void for_each_position(const Scene& scene, const InstanceTable& table, std::size_t count,
                       std::size_t first_chunk, std::size_t end_chunk, IndexAt index_at, Add add) {
    const bool by_rows = goes_by_rows(table, count, index_at);
    if (by_rows) {
        const auto row_of = [&](std::size_t own) {
            return own * table.rows.groups().size() / ((count + chunk - 1) / chunk) * block_size;
        };
        for_each_position_of_rows(table, count, row_of(first_chunk), row_of(end_chunk), index_at,
                                  add);
    }
    const bool has_compact =
        table.rows.size() != table.size() || table.state(index_at(0)).own.compact;
    const bool ticks = time_of(scene).ticks != 0;
    for (std::size_t first = first_chunk * chunk; first < end_chunk * chunk; first += chunk) {
        // Each of these needs what an earlier one has fetched.
        for (std::size_t i = first + chunk;
             has_compact && i < first + 2 * chunk && i + 2 * chunk < count; ++i) {
            prefetch(&table.state(index_at(i + 2 * chunk)), 2 * cache_line);
            prefetch(&table.entry(index_at(i + 2 * chunk)));
            prefetch_slot(scene, table.entry(index_at(i + chunk)).anchor);
            table.state(index_at(i)).plans.prefetch_plans(ticks);
            prefetch_world(scene, table.entry(index_at(i)).anchor);
        }
        for (std::size_t i = first; i < std::min(first + chunk, count); ++i) {
            if (!by_rows || table.entry(index_at(i)).row == no_index) {
                add(i, i + 4 < count ? index_at(i + 4) : no_index);
            }
        }
    }
}

}  // namespace orrery::detail
