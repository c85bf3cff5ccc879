// Ways through the tree that neither recurse nor allocate, at any depth.
#pragma once

#include "hierarchy/scene.hpp"

#include <cassert>

namespace orrery::detail {

/// Calls `visit(index, parent)` for `top`, whose parent is given, and its descendants, parents
/// first. Where it returns false, that node's descendants are skipped. It may move the node's slot.
template <class Visit>
void for_each_in_subtree(const Scene& scene, std::uint32_t top, std::uint32_t parent, Visit visit) {
    for (std::uint32_t index = top;;) {
        if (visit(index, parent) && scene.nodes.links[index].first_child != no_node) {
            parent = index;
            index = scene.nodes.links[index].first_child;
            continue;
        }
        while (index != top && scene.nodes.links[index].next == no_node) {
            index = parent;
            parent = scene.parent_of(index);
        }
        if (index == top) {
            return;
        }
        index = scene.nodes.links[index].next;
    }
}

/// The node after `index` in the subtree of `top`, depth first; or `no_node`.
inline std::uint32_t next_in_subtree(const Scene& scene, std::uint32_t top, std::uint32_t index) {
    const Buffer<Links>& links = scene.nodes.links;
    if (links[index].first_child != no_node) {
        return links[index].first_child;
    }
    while (index != top && links[index].next == no_node) {
        index = scene.parent_of(index);
    }
    return index == top ? no_node : links[index].next;
}

/// Calls `visit(slot)` for the last `count` slots of the path that ends at `slot`, from the top
/// down.
template <class Visit>
void descend_to(const Storage& storage, std::uint32_t slot, std::size_t count, Visit visit) {
    assert(count <= max_levels);
    // Links lead upwards only. So note where each run of the path ends, then replay a run at a
    // time.
    constexpr std::size_t run_length = 256;
    std::uint32_t ends[max_levels / run_length];
    std::uint32_t run[run_length];

    std::size_t runs = 0;
    for (ends[runs++] = slot; runs * run_length < count; ends[runs++] = slot) {
        for (std::size_t step = 0; step < run_length; ++step) {
            slot = storage.parent(slot);
        }
    }
    while (runs-- > 0) {
        const std::size_t length = std::min(run_length, count - runs * run_length);
        slot = ends[runs];
        for (std::size_t step = 0; step < length; ++step, slot = storage.parent(slot)) {
            run[step] = slot;
        }
        for (std::size_t step = length; step-- > 0;) {
            visit(run[step]);
        }
    }
}

}  // namespace orrery::detail
