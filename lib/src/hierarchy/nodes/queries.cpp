// Questions about the structure, and the cursors behind `NodeRange`.

#include "hierarchy/scene.hpp"

namespace orrery::detail {
namespace {

/// Points the cursor at the node `index`, whose parent it already holds.
void land(const Scene& scene, Cursor& cursor, std::uint32_t index) {
    const NodeTable& nodes = scene.nodes;
    cursor.current = nodes.node_at(index);
    if (index != no_node) {
        const std::uint32_t previous = nodes.links[index].previous;
        cursor.previous = nodes.links[previous].next == no_node ? Node{} : nodes.node_at(previous);
        cursor.next = nodes.node_at(nodes.links[index].next);
    }
}

/// The sibling to visit after the cursor's node, which may have been taken away.
std::optional<std::uint32_t> following_sibling(const Scene& scene, const Cursor& cursor) {
    const auto in_place = [&](Node node) {
        return alive(scene, node) && parent(scene, node) == cursor.parent;
    };
    if (in_place(cursor.current)) {
        return scene.nodes.links[cursor.current.index()].next;
    }
    if (!cursor.next) {
        return no_node;
    }
    if (in_place(cursor.next)) {
        return cursor.next.index();
    }
    if (in_place(cursor.previous)) {
        return scene.nodes.links[cursor.previous.index()].next;
    }
    if (!cursor.previous) {
        return scene.nodes.first_under(cursor.parent ? cursor.parent.index() : no_node);
    }
    return std::nullopt;
}

void lose_position(const Scene& scene, Cursor& cursor) {
    refuse(scene, "NodeRange", {Error::lost_position, no_index, cursor.current});
    cursor.current = {};
}

}  // namespace

bool alive(const Scene& scene, Node node) noexcept { return scene.nodes.slot_of(node) != 0; }

Node parent(const Scene& scene, Node node) noexcept {
    return alive(scene, node) ? scene.nodes.node_at(scene.parent_of(node.index())) : Node{};
}

std::size_t depth(const Scene& scene, Node node) noexcept {
    return alive(scene, node) ? scene.nodes.links[node.index()].depth : 0;
}

std::uint64_t user_value(const Scene& scene, Node node) noexcept {
    return alive(scene, node) ? scene.nodes.user_values[node.index()] : 0;
}

Inherit inherit(const Scene& scene, Node node) noexcept {
    const std::uint8_t own = alive(scene, node) ? scene.nodes.links[node.index()].traits : 0;
    return {(own & traits::own_translation) == 0, (own & traits::own_rotation) == 0,
            (own & traits::own_scale) == 0};
}

bool precise(const Scene& scene, Node node) noexcept {
    return alive(scene, node) && (scene.nodes.links[node.index()].traits & traits::precise) != 0;
}

std::size_t size(const Scene& scene) noexcept { return scene.nodes.size; }
std::size_t level_count(const Scene& scene) noexcept { return scene.nodes.level_sizes.size(); }
std::size_t index_count(const Scene& scene) noexcept { return scene.nodes.index_count; }

Cursor start(const Scene& scene, Walk walk, Node from) noexcept {
    Cursor cursor{.walk = walk, .top = from, .parent = from};
    if (walk == Walk::ancestors) {
        cursor.current = parent(scene, from);
        cursor.next = parent(scene, cursor.current);
    } else if (walk == Walk::roots) {
        land(scene, cursor, scene.nodes.first_root);
    } else if (alive(scene, from)) {
        land(scene, cursor, scene.nodes.links[from.index()].first_child);
    }
    return cursor;
}

void advance(const Scene& scene, Cursor& cursor) noexcept {
    if (cursor.walk == Walk::ancestors) {
        cursor.current = alive(scene, cursor.next) ? cursor.next : Node{};
        cursor.next = parent(scene, cursor.current);
        return;
    }
    if (cursor.walk != Walk::roots && !alive(scene, cursor.top)) {
        cursor.current = {};
        return;
    }
    if (cursor.parent && !alive(scene, cursor.parent)) {
        return lose_position(scene, cursor);
    }
    if (cursor.walk == Walk::descendants && parent(scene, cursor.current) == cursor.parent) {
        if (const std::uint32_t child = scene.nodes.links[cursor.current.index()].first_child;
            child != no_node) {
            cursor.parent = cursor.current;
            return land(scene, cursor, child);
        }
    }
    const std::optional<std::uint32_t> sibling = following_sibling(scene, cursor);
    if (!sibling) {
        return lose_position(scene, cursor);
    }
    std::uint32_t index = *sibling;
    while (index == no_node && cursor.parent != cursor.top) {
        index = scene.nodes.links[cursor.parent.index()].next;
        cursor.parent = parent(scene, cursor.parent);
        if (!cursor.parent) {
            return lose_position(scene, cursor);
        }
    }
    land(scene, cursor, index);
}

}  // namespace orrery::detail
