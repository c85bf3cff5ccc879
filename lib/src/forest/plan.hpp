// The order in which a forest is composed. As in a hierarchy's storage, a small trunk comes first,
// and then tiles of whole subtrees, which wait for no other.
//
//     trunk   [identity] [r] [a b]                     keeps all its worlds, for the tiles to read
//     tile    [c d e f] [g h i j] [k l m n] [o p] ...  breadth first, in blocks
//               home 0    home 1    home 2   home 0    a ring, just long enough to reach each
//               parent
//
// A block may hold the end of one level and the start of the next. It ends early only where the
// next entry's parent lies in it, or after the entries whose parents lie in the trunk.
#pragma once

#include "kernels/hierarchy/forest_blocks.hpp"
#include "memory/buffer.hpp"

#include <orrery/status.hpp>

#include <cstdint>
#include <span>

namespace orrery::detail {

struct ForestTile {
    std::uint32_t first_block = 0, blocks = 0;

    /// Its entries lie too far apart for the tile before it to prefetch them as one run.
    bool scattered = true;
};

struct ForestPlan {
    std::size_t size = 0;
    Buffer<ForestBlock> blocks;
    ForestTile trunk;
    Buffer<ForestTile> tiles;

    std::span<const ForestBlock> blocks_of(const ForestTile& tile) const {
        return {blocks.data() + tile.first_block, tile.blocks};
    }
};

/// Fills an empty plan, in linear time. A parent outside the array is an `invalid_argument`.
Status make_plan(std::span<const std::uint32_t> parents, Allocator& allocator, ForestPlan& plan);

}  // namespace orrery::detail
