// What a `Hierarchy` tells about its work.
#pragma once

#include <orrery/node.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace orrery {

/// The work of one `update` or `interpolate`.
struct Statistics {
    std::size_t nodes_updated = 0;    ///< The changed nodes and their descendants.
    std::size_t serial_nodes = 0;     ///< Of those, computed while no other thread could help.
    std::size_t batches = 0;          ///< The independent pieces that the others were split into.
    std::size_t barriers = 0;         ///< The times that the caller waited for other threads.
    std::size_t nodes_reordered = 0;  ///< Moved in memory, to keep later updates fast.

    /// From 0 to 1.
    double serial_share() const {
        return nodes_updated == 0
                   ? 0.0
                   : static_cast<double>(serial_nodes) / static_cast<double>(nodes_updated);
    }
};

struct DestroyedNode {
    Node node{};
    std::uint64_t user_value = 0;
};

/// What has happened since `Hierarchy::clear_changes`, without duplicates and in an order that does
/// not depend on threads. A new node may have the index of a destroyed one: handle `destroyed`
/// first.
struct Changes {
    /// The active nodes whose world an update has computed, new ones included.
    std::span<const Node> changed{};

    /// In the order of their destruction, children before parents.
    std::span<const DestroyedNode> destroyed{};

    /// False if `destroyed` lacks entries: after `copy_from`, or when it ran out of room (see
    /// `Hierarchy::changes`). Then test the handles that you hold with `alive`.
    bool complete = true;

    /// The living nodes that have become inactive, and still are.
    std::span<const Node> disabled{};
};

}  // namespace orrery
