// An outline lists a forest depth first, and says which of its nodes go to the trunk. Tiles are cut
// from it, whether the forest is new or a tile that is being repacked.
//
//     r                       hoisted, at depth 0
//     |- a                    hoisted, at depth 1
//     |  |- c                 rank 0: the top of a subtree that stays whole
//     |  |  '- h              rank 1
//     |  '- d                 rank 0
//     '- b                    rank 0
//
// It is made in three passes over the nodes. None follows a chain of links, so a forest in random
// order waits for many cache misses at once.
#pragma once

#include "storage/layout.hpp"

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace orrery::detail {

/// A tile of many levels is cut no narrower than this, on average, or its vectors would run half
/// empty.
inline constexpr std::size_t least_width = std::size_t{2} * block_size;

/// Only the top of a subtree that is larger than this goes to the trunk.
inline constexpr std::uint32_t largest_uncut = tile_goal / 2;

struct OutlineEntry {
    static constexpr std::uint32_t hoisted = 1U << 31;

    std::uint32_t id;  ///< Whatever its maker knows the node by.

    /// Its rank in its subtree, or `hoisted` and its depth. A `Cutter` makes that its level.
    std::uint32_t place;
};

/// Takes eight bytes of working space for each id, `stride` bytes apart.
class Outliner {
public:
    /// In place of a parent that is not among the nodes.
    static constexpr std::uint32_t outside = 0xFFFFFFFF;

    Outliner(void* space, std::size_t stride, std::span<OutlineEntry> outline)
        : space_(static_cast<std::byte*>(space)), stride_(stride), outline_(outline) {}

    /// The first pass, in any order.
    void begin(std::uint32_t id) { store(id, Extent{}); }

    /// The second, children before their parents.
    void measure(std::uint32_t id, std::uint32_t parent) {
        auto own = load<Extent>(id);
        // Hoisting pays if it lets threads share the subtree: if that is wide, or if much of it
        // lies beside its tallest branch.
        if (own.size > largest_uncut && own.size > least_width * (own.levels_below + 1U))
            [[unlikely]] {
            own.beside = must_hoist;
            store(id, own);
        }
        if (parent != outside) {
            auto above = load<Extent>(parent);
            const bool tallest = own.levels_below >= above.levels_below;
            const std::uint32_t beside = tallest ? above.size : above.beside + own.size;
            above.beside = static_cast<std::uint16_t>(
                own.hoisted() || above.hoisted() ? must_hoist : std::min(beside, must_hoist));
            above.levels_below =
                tallest ? static_cast<std::uint16_t>(own.levels_below + 1) : above.levels_below;
            above.size += own.size;
            store(parent, above);
        }
    }

    /// The third, parents before their children, and siblings in the order that they are to have.
    /// `outside_depth` is the node's depth if its parent is outside.
    void list(std::uint32_t id, std::uint32_t parent, std::size_t outside_depth) {
        const auto own = load<Extent>(id);
        Listed listed{listed_, static_cast<std::uint16_t>(outside_depth), 0};
        if (parent == outside) {
            listed_ += own.size;
        } else {
            auto above = load<Listed>(parent);
            const bool top = above.next >= OutlineEntry::hoisted;
            listed = {above.next & ~OutlineEntry::hoisted,
                      static_cast<std::uint16_t>(above.depth + 1),
                      static_cast<std::uint16_t>(top ? 0 : above.rank + 1)};
            above.next += own.size;
            store(parent, above);
        }
        outline_[listed.next].id = id;
        listed.next += 1 + (own.hoisted() ? OutlineEntry::hoisted : 0);
        store(id, listed);
    }

    /// Ends the outline. Until now its entries' `place` was free for the maker's use.
    void finish() {
        assert(listed_ == outline_.size());
        for (OutlineEntry& entry : outline_) {
            const auto listed = load<Listed>(entry.id);
            entry.place = listed.next >= OutlineEntry::hoisted
                              ? OutlineEntry::hoisted | listed.depth
                              : listed.rank;
        }
    }

    /// All of the above, for ids below `count`. `id_at(i)` gives them with parents before children.
    template <class IdAt, class Parents>
    void run_in_order(std::uint32_t count, IdAt id_at, Parents parents, std::size_t outside_depth) {
        for (std::uint32_t id = 0; id < count; ++id) {
            begin(id);
        }
        for (std::uint32_t i = count; i-- > 0;) {
            measure(id_at(i), parents[id_at(i)]);
        }
        for (std::uint32_t i = 0; i < count; ++i) {
            list(id_at(i), parents[id_at(i)], outside_depth);
        }
        finish();
    }

    /// From the third pass on.
    std::size_t depth(std::uint32_t id) const { return load<Listed>(id).depth; }

private:
    static constexpr std::uint32_t must_hoist = largest_uncut + 1;

    struct Extent {
        std::uint32_t size = 1;
        std::uint16_t levels_below = 0;
        std::uint16_t beside =
            0;  ///< The nodes outside its tallest child's subtree, to `must_hoist`.

        bool hoisted() const { return beside == must_hoist; }
    };

    struct Listed {
        std::uint32_t next;  ///< The position of its next child, and `OutlineEntry::hoisted`.
        std::uint16_t depth, rank;
    };

    template <class T>
    T load(std::uint32_t id) const {
        static_assert(sizeof(T) == 8);
        T value;
        std::memcpy(static_cast<void*>(&value), space_ + id * stride_, sizeof value);
        return value;
    }

    template <class T>
    void store(std::uint32_t id, const T& value) {
        std::memcpy(space_ + id * stride_, &value, sizeof value);
    }

    std::byte* space_;
    std::size_t stride_;
    std::span<OutlineEntry> outline_;
    std::uint32_t listed_ = 0;
};

}  // namespace orrery::detail
