// Destroying a subtree: one walk frees the indices and picks the slots, which then go a block at a
// time.

#include "hierarchy/nodes/edits.hpp"
#include "hierarchy/nodes/trunk.hpp"

namespace orrery::detail {
namespace {

class Destruction {
public:
    explicit Destruction(Scene& scene)
        : scene_(scene), nodes_(scene.nodes), storage_(scene.storage) {}

    void run(std::uint32_t top) {
        const std::size_t before = nodes_.size;
        nodes_.unlink(top, scene_.parent_of(top));
        for (std::uint32_t index = first_leaf(top); index != top;) {
            const std::uint32_t sibling = nodes_.links[index].next;
            const std::uint32_t next =
                sibling == no_node ? scene_.parent_of(index) : first_leaf(sibling);
            free_index(index);
            index = next;
        }
        free_index(top);
        nodes_.trim();

        while (const std::uint32_t block = last_picked_) {
            last_picked_ = storage_.layout.blocks[block].next_picked;
            storage_.remove(block, std::exchange(storage_.picked[block], 0));
        }
        scene_.state.nodes_edited += before - nodes_.size;
        note_departures(scene_, before - nodes_.size);
    }

private:
    std::uint32_t first_leaf(std::uint32_t index) const {
        while (nodes_.links[index].first_child != no_node) {
            index = nodes_.links[index].first_child;
        }
        return index;
    }

    void free_index(std::uint32_t index) {
        const std::uint32_t slot = nodes_.handles[index].slot;
        Lanes& picked = storage_.picked[block_of(slot)];
        if (picked == 0) {
            storage_.layout.blocks[block_of(slot)].next_picked =
                std::exchange(last_picked_, block_of(slot));
        }
        picked |= lane_bit(slot);

        scene_.log.note_destroyed(scene_.host.allocator,
                                  {nodes_.node_at(index), nodes_.user_values[index]});
        scene_.watches.release(index);
        scene_.remainders.remove(index);
        scene_.double_records.remove(index);
        scene_.parked_worlds.remove(index);
        scene_.state.disabled_count -= nodes_.links[index].disabled ? 1 : 0;
        nodes_.remove(index);
    }

    Scene& scene_;
    NodeTable& nodes_;
    Storage& storage_;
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
