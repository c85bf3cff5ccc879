#include "hierarchy/worlds/stale_nodes.hpp"

#include "hierarchy/nodes/walks.hpp"

namespace orrery::detail {

StaleNodes::StaleNodes(const Scene& scene, const WorldEvaluator& evaluator, std::size_t readers) {
    const Storage& storage = scene.storage;
    if (evaluator.stored_worlds() != nullptr) {
        return;
    }
    extent_ = Extent::all;
    if (storage.worlds.empty() || storage.layout.pool.blocks_held() + words / 8 > 8 * readers) {
        return;
    }
    std::fill_n(bits_, words, 0);
    // Past this, most nodes would be claimed anyway.
    std::size_t left = std::min(readers, words * 64 / 2);
    const auto list_subtree = [&](std::uint32_t slot) {
        const std::uint32_t top = storage.nodes[slot];
        for_each_in_subtree(scene, top, no_node, [&](std::uint32_t index, std::uint32_t) {
            if (left == 0 ||
                (index != top && evaluator.is_edited(scene.nodes.handles[index].slot))) {
                return false;
            }
            bits_[index / 64 % words] |= std::uint64_t{1} << index % 64;
            return --left != 0;
        });
    };
    storage.layout.for_each_block_in_use([&](std::uint32_t block) {
        for_each_slot(block, left != 0 ? evaluator.edited_lanes(block) : 0, list_subtree);
    });
    extent_ = left != 0 ? Extent::listed : Extent::all;
}

bool StaleNodes::may_hold_any(std::span<const Node> nodes) const {
    if (extent_ != Extent::listed) {
        return extent_ == Extent::all;
    }
    // Nodes that were made together are in few words.
    std::uint32_t in_all = ~0U, in_any = 0;
    for (const Node node : nodes) {
        in_all &= node.index();
        in_any |= node.index();
    }
    const auto is_set = [&](std::uint32_t word) { return bits_[word % words] != 0; };
    bool near = (in_any - in_all) / 64 > nodes.size() / 8;
    for (std::uint32_t word = in_all / 64; !near && word <= in_any / 64; ++word) {
        near = is_set(word);
    }
    return near &&
           std::any_of(nodes.begin(), nodes.end(), [&](Node node) { return is_listed(node); });
}

}  // namespace orrery::detail
