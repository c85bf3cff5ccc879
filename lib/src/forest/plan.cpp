#include "forest/plan.hpp"

#include <algorithm>
#include <cassert>

namespace orrery::detail {
namespace {

/// A tile's locals and matrices, and the next tile's, fit a core's second-level cache.
constexpr std::uint32_t tile_entries = 1024;

/// The widest level of a tile. A child then lies at most two such levels and one partial block
/// after its parent.
constexpr std::uint32_t tile_width = 256;
static_assert(2 * tile_width / block_size + 3 <= forest_ring_blocks);

/// A subtree, or several side by side.
struct Extent {
    std::uint32_t size = 0, height = 0;
    std::uint32_t width = 0;  ///< No level below the top is wider.

    /// Whether it could make `tiles` tiles that are large enough, and wide enough to fill blocks.
    bool fills(std::uint32_t tiles) const {
        return size >= tiles * std::max(tile_entries, block_size * height);
    }
    bool in_trunk() const { return width > tile_width; }
};

class Planner {
public:
    Planner(std::span<const std::uint32_t> parents, Allocator& allocator, ForestPlan& plan)
        : parents_(parents),
          size_(static_cast<std::uint32_t>(parents.size())),
          allocator_(allocator),
          plan_(plan) {}

    Status run() {
        if (!allocate(starts_, size_ + 3) || !allocate(children_, size_) ||
            !allocate(queue_, size_) || !allocate(extents_, size_ + 1) ||
            !plan_.blocks.reserve(allocator_, (size_ + size_ / 8) / block_size + 1)) {
            return {Error::no_memory};
        }
        Status status = list_children();
        status = status ? measure() : status;
        if (status && !(plan_trunk() && plan_tiles())) {
            return {Error::no_memory};
        }
        return status;
    }

private:
    struct Queued {
        std::uint32_t entry = 0;
        std::uint32_t parent_slot = 0;  ///< Counted as though no block of worlds were reused.
    };

    template <class T>
    bool allocate(Buffer<T>& buffer, std::size_t size) {
        const bool reserved = buffer.reserve(allocator_, size);
        buffer.resize(reserved ? size : 0);
        return reserved;
    }

    /// The position after the last entry stands as the parent of every root.
    std::uint32_t parent_of(std::uint32_t entry) const { return std::min(parents_[entry], size_); }

    std::span<const std::uint32_t> children_of(std::uint32_t entry) const {
        return {children_.data() + starts_[entry], children_.data() + starts_[entry + 1]};
    }

    Status list_children() {
        for (std::uint32_t entry = 0; entry < size_; ++entry) {
            if (parents_[entry] >= size_ && parents_[entry] != no_parent) {
                return {Error::invalid_argument, entry};
            }
            ++starts_[parent_of(entry) + 2];
        }
        for (std::size_t i = 1; i < starts_.size(); ++i) {
            starts_[i] += starts_[i - 1];
        }
        for (std::uint32_t entry = 0; entry < size_; ++entry) {
            children_[starts_[parent_of(entry) + 1]++] = entry;
        }
        return {};
    }

    /// Finds each subtree's extent. Depth first, since hosts mostly keep a subtree together.
    Status measure() {
        // Visited entries fill the queue from its start, and the stack grows down from its end.
        std::uint32_t visited = 0, top = size_;
        for (std::uint32_t entry = size_;; entry = queue_[visited++].entry) {
            for (const std::uint32_t child : children_of(entry)) {
                queue_[--top].entry = child;
            }
            if (top == size_) {
                break;
            }
            queue_[visited].entry = queue_[top++].entry;
        }
        for (std::uint32_t i = visited; i-- > 0;) {
            const std::uint32_t entry = queue_[i].entry;
            Extent& own = extents_[entry];
            const auto children = static_cast<std::uint32_t>(children_of(entry).size());
            own = {own.size + 1, own.height + 1, std::max(own.width, children)};
            // A narrow subtree that is large enough for several threads is cut up too.
            own.width = own.fills(4) ? std::max(own.width, tile_width + 1) : own.width;
            if (own.height > max_levels) {
                return {Error::level_limit};
            }
            Extent& above = extents_[parent_of(entry)];
            above = {above.size + own.size, std::max(above.height, own.height),
                     above.width + own.width};
        }
        return visited == size_ ? Status{} : Status{Error::cycle, entry_on_cycle()};
    }

    /// The first entry of a cycle. Those that `measure` has not reached are on one or below one.
    std::uint32_t entry_on_cycle() {
        std::uint32_t entry = 0;
        while (extents_[entry].size != 0) {
            ++entry;
        }
        for (; extents_[entry].size == 0; entry = parents_[entry]) {
            extents_[entry].size = 1;
        }
        std::uint32_t first = entry;
        for (std::uint32_t step = parents_[entry]; step != entry; step = parents_[step]) {
            first = std::min(first, step);
        }
        return first;
    }

    /// Makes blocks of the first `tops` entries of the queue and of their descendants. In the
    /// trunk, a descendant that belongs to a tile is left out.
    template <bool Trunk>
    bool lay_out(std::uint32_t tops, ForestTile& tile) {
        tile.first_block = static_cast<std::uint32_t>(plan_.blocks.size());
        ForestBlock* block = nullptr;
        std::uint32_t end = tops;
        for (std::uint32_t i = 0; i < end; ++i) {
            const Queued next = queue_[i];
            if (block == nullptr || block->count == block_size || i == tops ||
                (i > tops && block_of(next.parent_slot) == block->home)) {
                if (!plan_.blocks.make_room(allocator_, plan_.blocks.size() + 1)) {
                    return false;
                }
                plan_.blocks.push(
                    {.home = tile.blocks++ + (Trunk ? 1 : 0), .under_trunk = Trunk || i < tops});
                block = &plan_.blocks.back();
                std::ranges::fill(block->entries, next.entry);
                std::ranges::fill(block->parents, ParentLink(next.parent_slot));
            }
            const auto lane = static_cast<std::uint32_t>(to_lane(block->count));
            const std::uint32_t slot = block->home * block_size + lane;
            block->entries[block->count++] = next.entry;
            block->parents[lane] = ParentLink(next.parent_slot);
            for (const std::uint32_t child : children_of(next.entry)) {
                if (!Trunk || extents_[child].in_trunk()) {
                    queue_[end++] = {child, slot};
                }
            }
            if constexpr (Trunk) {
                trunk_slot(next.entry) = slot;
            }
        }
        return true;
    }

    /// An entry of the trunk has no more use for its size. The roots' parent has slot 0.
    std::uint32_t& trunk_slot(std::uint32_t entry) { return extents_[entry].size; }

    bool plan_trunk() {
        extents_[size_] = {.width = tile_width + 1};
        std::uint32_t tops = 0;
        for (const std::uint32_t root : children_of(size_)) {
            if (extents_[root].in_trunk()) {
                queue_[tops++] = {root, 0};
            }
        }
        return lay_out<true>(tops, plan_.trunk);
    }

    /// Takes the subtrees under the trunk in the host's order, so that a tile is mostly one run.
    bool plan_tiles() {
        Extent tile;
        std::uint32_t tops = 0;
        for (std::uint32_t entry = 0; entry < size_; ++entry) {
            const Extent& subtree = extents_[entry];
            if (subtree.in_trunk() || !extents_[parent_of(entry)].in_trunk()) {
                continue;
            }
            const std::uint32_t width = std::max<std::uint32_t>(subtree.width, 1);
            if (tile.fills(1) || tile.width + width > tile_width) {
                if (!add_tile(tops, tile.size)) {
                    return false;
                }
                tile = {};
                tops = 0;
            }
            tile = {tile.size + subtree.size, std::max(tile.height, subtree.height),
                    tile.width + width};
            queue_[tops++] = {entry, trunk_slot(parent_of(entry))};
        }
        return tops == 0 || add_tile(tops, tile.size);
    }

    bool add_tile(std::uint32_t tops, std::uint32_t size) {
        ForestTile tile;
        if (!plan_.tiles.make_room(allocator_, plan_.tiles.size() + 1) ||
            !lay_out<false>(tops, tile)) {
            return false;
        }
        close_ring({plan_.blocks.data() + tile.first_block, tile.blocks});
        tile.scattered = plan_.tiles.empty() || !fetch_during(plan_.tiles.back(), size);
        plan_.tiles.push(tile);
        return true;
    }

    /// Lets each block reuse the worlds of one whose children are all done.
    static void close_ring(std::span<ForestBlock> blocks) {
        std::uint32_t ring = 1;
        for (const ForestBlock& block : blocks) {
            // Breadth first, the first entry has the earliest parent.
            ring = block.under_trunk ? ring
                                     : std::max(ring, block.home - block.parents[0].block() + 1);
        }
        assert(ring <= forest_ring_blocks);
        for (ForestBlock& block : blocks) {
            block.home %= ring;
            for (std::size_t lane = 0; !block.under_trunk && lane < block_size; ++lane) {
                const std::uint32_t slot = block.parents[lane].slot();
                block.parents[lane] =
                    ParentLink(blocks[block_of(slot)].home * block_size + lane_of(slot));
            }
        }
    }

    /// Shares the prefetching of the first `size` entries of the queue among the blocks of
    /// `earlier`, if they lie close together and are not too many.
    bool fetch_during(const ForestTile& earlier, std::uint32_t size) {
        const auto [low, high] =
            std::ranges::minmax(std::span(queue_.data(), size), {}, &Queued::entry);
        const std::uint32_t span = high.entry - low.entry + 1;
        const std::uint32_t share = (span - 1) / earlier.blocks + 1;
        if (span > 2 * size || span > 4 * tile_entries || share > 8 * block_size) {
            return false;
        }
        for (std::uint32_t done = 0, i = earlier.first_block; done < span; done += share, ++i) {
            plan_.blocks[i].fetch_first = low.entry + done;
            plan_.blocks[i].fetch_count = static_cast<std::uint16_t>(std::min(share, span - done));
        }
        return true;
    }

    std::span<const std::uint32_t> parents_;
    std::uint32_t size_;
    Allocator& allocator_;
    ForestPlan& plan_;
    Buffer<std::uint32_t> starts_, children_;
    Buffer<Queued> queue_;
    Buffer<Extent> extents_;
};

}  // namespace

Status make_plan(std::span<const std::uint32_t> parents, Allocator& allocator, ForestPlan& plan) {
    if (parents.size() > max_nodes) {
        return {Error::node_limit};
    }
    plan.size = parents.size();
    return Planner(parents, allocator, plan).run();
}

}  // namespace orrery::detail
