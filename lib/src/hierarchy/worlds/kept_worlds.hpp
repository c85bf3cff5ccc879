// A double world is composed from the root, so a pass keeps the double worlds of the ancestors of
// the nodes that need one. Each then costs one step, at any depth.
//
// It is a cache. A slot joins when a child first asks for it. From then on, every pass that picks
// the slot either computes its double world again, or drops it if no child has asked since the last
// time. Without memory for it the worlds have the same bits, and cost O(depth).
#pragma once

#include "jobs/published.hpp"
#include "jobs/relaxed.hpp"
#include "kernels/hierarchy/double_work.hpp"
#include "memory/buffer.hpp"

#include <cstdint>

namespace orrery::detail {

/// A block belongs to the thread that sweeps its tile. The tiles' threads may all read the trunk's
/// blocks, and `add` to them one at a time.
class KeptWorlds {
public:
    /// Before a pass over `blocks` blocks, in at most `wanted` of which slots may join.
    void prepare(Allocator& allocator, std::size_t blocks, std::size_t wanted);

    /// By block. Null unless it has been prepared.
    const Lanes* lanes() const { return lanes_.empty() ? nullptr : lanes_.data(); }

    bool holds(std::uint32_t slot) const {
        return (published::load(lanes_[block_of(slot)]) & lane_bit(slot)) != 0;
    }

    /// The world of a slot that it holds, for a child.
    const PackedWorld& ask(std::uint32_t slot) {
        return page_of(block_of(slot)).ask(lane_of(slot));
    }

    /// Asks for the parents of `lanes`, and returns the lanes whose parents it does not hold.
    Lanes ask_for_parents(const ParentLink* links, Lanes lanes, ParentWorlds& parents);

    /// Of the lanes that a pass has picked, returns those whose worlds it has to store again.
    Lanes renew(std::uint32_t block, Lanes picked);

    /// Gives the block a place for its worlds, unless none is left.
    [[nodiscard]] bool open(std::uint32_t block);

    /// The places of an open block, by lane.
    PackedWorld* places(std::uint32_t block) { return page_of(block).worlds; }

    /// After the slot's world has been stored.
    void add(std::uint32_t slot) {
        Lanes& lanes = lanes_[block_of(slot)];
        published::store<Lanes>(lanes, lanes | lane_bit(slot));
    }

    /// For a slot whose node has been replaced with no mark.
    void drop(std::uint32_t slot) {
        if (block_of(slot) < lanes_.size()) {
            lanes_[block_of(slot)] = without(lanes_[block_of(slot)], lane_bit(slot));
        }
    }

    /// Drops everything, and keeps the memory.
    void clear();

private:
    struct Page {
        PackedWorld worlds[block_size];
        std::uint8_t asked[block_size];

        const PackedWorld& ask(std::size_t lane) {
            // Read first, so that the tiles under one parent do not fight over its cache line.
            if (relaxed::load(asked[lane]) == 0) {
                relaxed::store<std::uint8_t>(asked[lane], 1);
            }
            return worlds[lane];
        }
    };

    Page& page_of(std::uint32_t block) { return pages_.data()[page_numbers_[block] - 1]; }

    Buffer<Lanes> lanes_;
    Buffer<std::uint32_t> page_numbers_;  ///< By block, from 1.

    /// Only reserved, so that the pages which no block takes are never touched.
    Buffer<Page> pages_;
    std::size_t pages_taken_ = 0;
};

}  // namespace orrery::detail
