// The order in which a crowd's tile is swept. Level by level, a sweep would hop among all the
// tile's characters, and parents would have left the cache before their children came. This order
// goes down one group of characters after another, which is also how their blocks lie in memory.

#pragma once

#include "kernels/hierarchy/sweep_work.hpp"
#include "memory/buffer.hpp"
#include "storage/layout.hpp"

#include <cstdint>

namespace orrery::detail {

/// Arrays go by block, and mean something only in a lined tile. They are empty in a scene with no
/// joints.
struct LinedOrder {
    bool on() const { return !links.empty(); }

    /// Whether the order can stay as it is when a slot of a lined block gets this parent.
    bool holds_for(std::uint32_t slot, std::uint32_t parent) const {
        return parent == links[block_of(slot)].parent * block_size + lane_of(slot);
    }

    /// Links all the blocks of a tile, parents first, and gives the first.
    std::uint32_t find(const Layout& layout, const Buffer<ParentLink>& parents, std::uint32_t tile);

    Buffer<LinedBlock> links;
    Buffer<Lanes> picked;  ///< By the latest sweep in this order.
};

}  // namespace orrery::detail
