#include "storage/lined_order.hpp"

#include <utility>

namespace orrery::detail {
namespace {

/// The block in whose same lanes all the parents of `block` lie, or 0.
std::uint32_t parent_in_step(const Block& block, const ParentLink* parents) {
    const std::uint32_t parent = parents[std::countr_zero(block.live)].block();
    bool in_step = true;
    for_each_slot(parent, block.live, [&](std::uint32_t slot) {
        in_step = in_step && parents[lane_of(slot)].offset() == ParentLink(slot).offset();
    });
    return in_step ? parent : 0;
}

}  // namespace

std::uint32_t LinedOrder::find(const Layout& layout, const Buffer<ParentLink>& parents,
                               std::uint32_t tile) {
    std::uint32_t first = 0;
    std::uint32_t* end = &first;
    const auto insert = [&](std::uint32_t id, std::uint32_t parent) {
        std::uint32_t* link = parent != 0 ? &links[parent].next : end;
        // Past those that lie between the two, since the hardware fetches ahead only in order.
        while (parent < *link && *link < id) {
            link = &links[*link].next;
        }
        links[id] = {std::exchange(*link, id), parent};
        end = link == end ? &links[id].next : end;
    };
    std::uint32_t level = layout.tiles[tile].first_level;
    layout.for_each_block(level, [&](std::uint32_t id) { insert(id, 0); });
    while ((level = layout.levels[level].next) != 0) {
        // Backwards, since each block that is in step goes soon after its parent.
        std::uint32_t id = layout.levels[level].first_block;
        for (std::uint32_t left = layout.levels[level].blocks; left != 0; --left) {
            id = layout.blocks[id].previous;
            const Block& block = layout.blocks[id];
            insert(id, block.lined ? parent_in_step(block, &parents[id * block_size]) : 0);
        }
    }
    return first;
}

}  // namespace orrery::detail
