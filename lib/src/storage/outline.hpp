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
    void begin(std::uint32_t id) { store(id, Extent{1, 1, 0, 0}); }

    /// The second, children before their parents.
    void measure(std::uint32_t id, std::uint32_t parent) {
        auto own = load<Extent>(id);
        // Hoisting pays if it lets threads share the subtree: if that is wide, or if much of it
        // lies beside its tallest branch.
        const std::size_t size = own.size;
        if (own.beside > tile_goal / 2 ||
            (size > tile_goal / 2 && size > least_width * own.height)) {
            own.hoisted = 1;
            store(id, own);
        }
        if (parent != outside) {
            auto above = load<Extent>(parent);
            const std::uint64_t beside =
                own.height >= above.height ? above.size : above.beside + size;
            above.beside = std::min<std::uint64_t>(beside, tile_goal) & short_field;
            above.height = std::max<std::uint64_t>(above.height, own.height + 1U) & short_field;
            above.size = (above.size + size) & long_field;
            above.hoisted = above.hoisted | own.hoisted;
            store(parent, above);
        }
    }

    /// The third, parents before their children, and siblings in the order that they are to have.
    /// `outside_depth` is the node's depth if its parent is outside.
    void list(std::uint32_t id, std::uint32_t parent, std::size_t outside_depth) {
        const auto own = load<Extent>(id);
        Listed listed{listed_ & long_field, outside_depth & short_field, 0, own.hoisted};
        if (parent == outside) {
            listed_ += own.size;
        } else {
            auto above = load<Listed>(parent);
            listed.next = above.next;
            listed.depth = (above.depth + 1U) & short_field;
            listed.rank = above.hoisted != 0 ? 0 : (above.rank + 1U) & short_field;
            above.next = (above.next + own.size) & long_field;
            store(parent, above);
        }
        outline_[listed.next].id = id;
        listed.next = (listed.next + 1U) & long_field;
        store(id, listed);
    }

    /// Ends the outline. Until now its entries' `place` was free for the maker's use.
    void finish() {
        assert(listed_ == outline_.size());
        for (OutlineEntry& entry : outline_) {
            const auto listed = load<Listed>(entry.id);
            entry.place = listed.hoisted != 0 ? OutlineEntry::hoisted | listed.depth : listed.rank;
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
    static constexpr std::uint64_t long_field = (1U << 27) - 1, short_field = (1U << 17) - 1;

    struct Extent {
        std::uint64_t size : 27, height : 17;
        std::uint64_t
            beside : 17;  ///< The nodes outside its tallest child's subtree, up to a tile.
        std::uint64_t hoisted : 1;
    };

    struct Listed {
        std::uint64_t next : 27;  ///< The position of its next child.
        std::uint64_t depth : 17, rank : 17, hoisted : 1;
    };

    template <class T>
    T load(std::uint32_t id) const {
        static_assert(sizeof(T) == 8);
        T value;
        std::memcpy(&value, space_ + id * stride_, sizeof value);
        return value;
    }

    template <class T>
    void store(std::uint32_t id, const T& value) {
        std::memcpy(space_ + id * stride_, &value, sizeof value);
    }

    std::byte* space_;
    std::size_t stride_;
    std::span<OutlineEntry> outline_;
    std::uint64_t listed_ = 0;
};

}  // namespace orrery::detail
