#pragma once

#include "jobs/workers.hpp"
#include "storage/outline.hpp"
#include "storage/storage.hpp"

#include <cstdint>
#include <span>

namespace orrery::detail {

/// Up to this many levels, a tile's holes are kept to a small share of its nodes, which is what
/// `reserve` counts on.
inline constexpr std::size_t dense_height = 64;

/// The slots that a tile holds in `blocks` blocks, beyond its `size` nodes.
inline std::size_t holes_in(std::size_t blocks, std::size_t size) {
    return groups_for(blocks) * group_size * block_size - size;
}

/// Cuts an outline into packed tiles, which it lists in `Storage::cuts`. Call `plan`, and then
/// either `abandon` or `fill`.
class Cutter {
public:
    Cutter(Storage& storage, Allocator& allocator, std::span<OutlineEntry> outline)
        : storage_(storage), layout_(storage.layout), allocator_(allocator), outline_(outline) {}

    /// Gives each entry a level, and makes room for all of them, counting on `freed_groups` being
    /// released before `fill`.
    [[nodiscard]] bool plan(std::size_t freed_groups = 0);

    /// The room in all that `plan` was refused.
    const Room& wanted() const { return wanted_; }

    void abandon();

    bool hoists() const { return hoisted_ != 0; }

    /// Calls `place(entry, slot)` for every entry, parents first, on the calling thread. The slots
    /// are holes in every array.
    template <class Place>
    void fill(const Place& place) {
        add_blocks();
        storage_.follow_layout();
        fill_trunk(place);
        for (const Cut& cut : storage_.cuts) {
            fill_tile(cut, place);
        }
    }

    /// As above, with the tiles in parallel.
    template <class Place>
    void fill(const Workers& workers, const Place& place) {
        add_blocks();
        storage_.follow_layout(workers);
        fill_trunk(place);
        workers.for_ranges(storage_.cuts.size(), 1, [&](std::size_t first, std::size_t count) {
            for (const Cut& cut : std::span(storage_.cuts).subspan(first, count)) {
                fill_tile(cut, place);
            }
        });
    }

private:
    /// The tile that is being filled for one class of height.
    struct Filling {
        std::uint32_t cut = no_node;
        std::size_t size = 0, height = 0, blocks = 0;

        bool complete() const;
    };

    bool make_room(const Room& room);
    bool plan_hoisted(OutlineEntry& entry);
    bool plan_subtree(std::size_t first, std::size_t end, std::size_t height);
    void add_blocks();

    template <class Place>
    void fill_trunk(const Place& place) {
        for (std::size_t i = 0, left = hoisted_; left != 0; ++i) {
            if (layout_.levels[outline_[i].place].tile == trunk) {
                const std::uint32_t slot = layout_.take_slot(outline_[i].place);
                storage_.follow_layout();
                place(outline_[i], slot);
                --left;
            }
        }
    }

    /// Writes nothing of the layout but this tile's own.
    template <class Place>
    void fill_tile(const Cut& cut, const Place& place) {
        for (const OutlineEntry& entry : outline_.subspan(cut.first, cut.end - cut.first)) {
            Level& level = layout_.levels[entry.place];
            if (level.tile == cut.tile) {
                const std::uint32_t lane = level.size++ % block_size;
                if (lane == 0 && level.size != 1) {
                    level.open_block = layout_.blocks[level.open_block].next;
                }
                layout_.blocks[level.open_block].live |= lane_bit(lane);
                place(entry, level.open_block * block_size + lane);
            }
        }
    }

    Storage& storage_;
    Layout& layout_;
    Allocator& allocator_;
    std::span<OutlineEntry> outline_;
    std::array<Filling, height_classes> fillings_{};
    std::uint32_t trunk_level_ = 0;  ///< That of the last hoisted entry.
    std::size_t hoisted_ = 0;
    Room wanted_{};
};

}  // namespace orrery::detail
