// The pool gives a tile its blocks a group at a time, and takes a group back when all its blocks
// are free. So however long the churn, a tile lies in runs of memory that the hardware can stream.
//
//     group     0                 2                 3                 4
//     tile      - a b a . . . .   a a a a a a a a   b b b . b . . .   . . . . . . . .
//
// The first two groups are shared, so that a small scene needs no more blocks than it has.
#pragma once

#include "memory/buffer.hpp"
#include "memory/free_set.hpp"

#include <cstdint>

namespace orrery::detail {

inline constexpr std::uint32_t group_size = 8, shared_groups = 2;

inline std::size_t groups_for(std::size_t blocks) { return (blocks + group_size - 1) / group_size; }

/// What one tile has from the pool, beside blocks of the shared groups.
struct Holding {
    std::uint32_t groups = 0;
    std::uint32_t open_group = 0;  ///< The first of a list of those that have a free block.
};

/// Block 0 is never given out.
class BlockPool {
public:
    /// The pool is skipped through in regions of this many blocks.
    static constexpr std::size_t region_size = std::size_t{64} * group_size;

    /// Lets blocks go up to `blocks`.
    [[nodiscard]] bool reserve(Allocator& allocator, std::size_t blocks);

    /// Every block that is taken lies below this.
    std::size_t extent() const { return extent_; }

    /// The most that `extent` can be once `holders` tiles have taken `blocks` more between them.
    std::size_t extent_after(std::size_t blocks, std::size_t holders) const;

    /// The blocks of all the groups that are in use.
    std::size_t blocks_held() const { return (groups_.size() - free_.size()) * group_size; }

    bool taken(std::uint32_t block) const {
        return (groups_[block / group_size].taken >> block % group_size & 1) != 0;
    }

    /// Whether no block of the region is taken.
    bool region_free(std::size_t region) const {
        return free_.holds_all(region * 64, 64) || region * region_size >= extent_;
    }

    /// The lowest block of the holding's open group, or else of the lowest free group.
    std::uint32_t take(Holding& holding);
    void release(Holding& holding, std::uint32_t block);
    void hand_over(Holding& from, Holding& to);

    /// Ends the pool at its last group in use.
    void trim();

    void assign(const BlockPool& other);

private:
    struct Group {
        std::uint32_t next = 0, previous = 0;
        std::uint8_t taken = 0;  ///< A bit for each block.
    };

    void open(Holding& holding, std::uint32_t group);
    void close(Holding& holding, std::uint32_t group);

    Buffer<Group> groups_;
    FreeSet free_;
    std::size_t extent_ = 0;
};

}  // namespace orrery::detail
