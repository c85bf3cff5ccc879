// Destroying a subtree: its slots are picked and its indices freed, and then the slots go a block
// at a time. A small subtree is found by its links. One whose top is in the trunk is found as a
// sweep would find it, since in a large tree each link may miss the cache, and waits for the last.

#include "hierarchy/nodes/edits.hpp"
#include "hierarchy/nodes/trunk.hpp"
#include "hierarchy/nodes/walks.hpp"
#include "memory/prefetch.hpp"

namespace orrery::detail {
namespace {

class Destruction {
public:
    explicit Destruction(Scene& scene)
        : scene_(scene),
          nodes_(scene.nodes),
          storage_(scene.storage),
          layout_(scene.storage.layout) {}

    void run(std::uint32_t top) {
        const std::size_t before = nodes_.size;
        const std::uint32_t slot = nodes_.handles[top].slot;
        nodes_.unlink(top, scene_.parent_of(top));
        if (layout_.tile_of(slot) == trunk && !is_small(top)) {
            pick_by_levels(slot);
            free_picked();
        } else {
            free_by_links(top);
        }
        nodes_.trim();
        while (const std::uint32_t block = last_picked_) {
            last_picked_ = layout_.blocks[block].next_picked;
            storage_.remove(block, std::exchange(storage_.picked[block], 0));
        }
        scene_.state.nodes_edited += before - nodes_.size;
        ++scene_.state.destructions;
        note_departures(scene_, before - nodes_.size);
    }

private:
    /// As the anchor of a lined character is, although it lies in the trunk.
    bool is_small(std::uint32_t top) const {
        constexpr std::size_t most = tile_goal / 16;
        std::size_t size = 0;
        for (std::uint32_t index = top; index != no_node && ++size <= most;) {
            index = next_in_subtree(scene_, top, index);
        }
        return size <= most;
    }

    void pick(std::uint32_t block, Lanes lanes) {
        if (storage_.picked[block] == 0) {
            layout_.blocks[block].next_picked = std::exchange(last_picked_, block);
        }
        storage_.picked[block] |= lanes;
    }

    void free_by_links(std::uint32_t top) {
        const auto first_leaf = [&](std::uint32_t index) {
            while (nodes_.links[index].first_child != no_node) {
                index = nodes_.links[index].first_child;
            }
            return index;
        };
        for (std::uint32_t index = first_leaf(top); index != no_node;) {
            const std::uint32_t sibling = nodes_.links[index].next,
                                slot = nodes_.handles[index].slot;
            const std::uint32_t next = index == top         ? no_node
                                       : sibling == no_node ? scene_.parent_of(index)
                                                            : first_leaf(sibling);
            pick(block_of(slot), lane_bit(slot));
            free_switch(index);
            free_index(index);
            index = next;
        }
    }

    /// Leaves the list of picked blocks with children before their parents.
    void pick_by_levels(std::uint32_t top_slot) {
        pick(block_of(top_slot), lane_bit(top_slot));
        pick_children(layout_.levels[layout_.level_of(top_slot)].next);
        for (const Tile& tile : std::span(layout_.tiles).subspan(trunk + 1)) {
            if (tile.parents.any_of(storage_.picked)) {
                pick_children(tile.first_level);
            }
        }
    }

    /// From `level` down, for as long as there are any.
    void pick_children(std::uint32_t level) {
        for (std::uint32_t last = 0;
             level != 0 && std::exchange(last, last_picked_) != last_picked_;
             level = layout_.levels[level].next) {
            layout_.for_each_block(level, [&](std::uint32_t block) {
                Work item{block, 0, 0};
                scene_.host.kernels.pick({&item, 1}, storage_.parents.data(),
                                         storage_.picked.data());
                if (item.lanes != 0) {
                    pick(block, item.lanes);
                }
            });
        }
    }

    void free_picked() {
        for (std::uint32_t block = last_picked_; block != 0;
             block = layout_.blocks[block].next_picked) {
            const std::uint32_t next = layout_.blocks[block].next_picked;
            prefetch(&storage_.nodes[layout_.blocks[next].next_picked * block_size]);
            for_each_slot(next, storage_.picked[next], [&](std::uint32_t slot) {
                const std::uint32_t index = storage_.nodes[slot];
                prefetch(&nodes_.handles[index]);
                prefetch(&nodes_.links[index]);
                prefetch(&nodes_.user_values[index]);
            });
            const Lanes lanes = storage_.picked[block];
            for_each_slot(block, lanes & storage_.off[block],
                          [&](std::uint32_t slot) { free_switch(storage_.nodes[slot]); });
            for_each_slot(block, lanes,
                          [&](std::uint32_t slot) { free_index(storage_.nodes[slot]); });
        }
    }

    void free_switch(std::uint32_t index) {
        scene_.parked_worlds.remove(index);
        scene_.state.disabled_count -= nodes_.links[index].is(Links::disabled) ? 1 : 0;
    }

    void free_index(std::uint32_t index) {
        scene_.log.note_destroyed(scene_.host.allocator,
                                  {nodes_.node_at(index), nodes_.user_values[index]});
        scene_.watches.release(index);
        // A node may keep a record that it no longer needs.
        scene_.remainders.remove(index);
        scene_.double_records.remove(index);
        nodes_.remove(index);
    }

    Scene& scene_;
    NodeTable& nodes_;
    Storage& storage_;
    Layout& layout_;
    std::uint32_t last_picked_ = 0;
};

}  // namespace

Status try_destroy(Scene& scene, Node node) {
    if (!alive(scene, node)) {
        return {Error::dead_handle, no_index, node};
    }
    Destruction(scene).run(node.index());
    return {};
}

Status destroy(Scene& scene, Node node) noexcept {
    return refuse_on_error(scene, "destroy", try_destroy(scene, node));
}

}  // namespace orrery::detail
