#pragma once

#include "hierarchy/scene.hpp"

namespace orrery::detail {

/// A parent argument, looked up.
struct Parent {
    Parent(const Scene& scene, Node node)
        : slot(scene.nodes.slot_of(node)),
          index(slot == 0 ? no_node : node.index()),
          child_depth(slot == 0 ? 0 : scene.nodes.links[index].depth + std::size_t{1}),
          dead(node != Node{} && slot == 0) {}

    std::uint32_t slot, index;
    std::size_t child_depth;
    bool dead;
};

struct Subtree {
    std::size_t size = 0, height = 0;
    std::size_t remainders = 0, double_records = 0;
    bool holds_sought = false;
};

/// Walks the subtree of `top`, and looks out for the node `sought`.
Subtree measure(const Scene& scene, std::uint32_t top, std::uint32_t sought);

/// Gives a new node its slot. There is room for it.
void store_new(Scene& scene, std::uint32_t index, std::uint32_t parent, const Trs& local);

// These two copy from `source`, which may be the scene itself. There is room for the copies.

/// Gives a new node the original's traits, records and switch.
void copy_settings(Scene& scene, std::uint32_t copy, const Scene& source, std::uint32_t original);

/// Returns the index of the top's copy. Unless `copies` is empty, it has an index for each
/// original's.
std::uint32_t copy_subtree(Scene& scene, const Parent& above, const Scene& source,
                           std::uint32_t original_top, std::span<const Node> copies);

inline std::uint32_t slot_at(const Scene& scene, std::uint32_t index) {
    return index == no_node ? 0 : scene.nodes.handles[index].slot;
}

}  // namespace orrery::detail
