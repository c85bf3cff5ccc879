// Questions about the structure, and the cursors behind `NodeRange`.

#include "hierarchy/scene.hpp"

namespace orrery::detail {
namespace {

Node sibling_before(const Scene& scene, std::uint32_t index) {
    const std::uint32_t previous = scene.nodes.links[index].previous;
    return scene.nodes.links[previous].next == no_node ? Node{} : scene.nodes.node_at(previous);
}

/// Points the cursor at the node `index`, whose parent it already holds.
void land(const Scene& scene, Cursor& cursor, std::uint32_t index) {
    const NodeTable& nodes = scene.nodes;
    cursor.current = nodes.node_at(index);
    if (index != no_node) {
        cursor.previous = sibling_before(scene, index);
        cursor.next = nodes.node_at(nodes.links[index].next);
        cursor.has_children = nodes.links[index].first_child != no_node;
    }
}

/// Whether `node`, a child of the top, is the last that the loop is to visit.
bool ends_loop(const Scene& scene, Cursor& cursor, Node node) {
    if (node != cursor.last &&
        !(alive(scene, cursor.last) && parent(scene, cursor.last) == cursor.top)) {
        cursor.last = std::exchange(cursor.before_last, {});
    }
    return node == cursor.last;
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
    } else if (walk == Walk::roots || alive(scene, from)) {
        const std::uint32_t first =
            scene.nodes.first_under(walk == Walk::roots ? no_node : from.index());
        land(scene, cursor, first);
        if (first != no_node) {
            cursor.last = scene.nodes.node_at(scene.nodes.links[first].previous);
            cursor.before_last = sibling_before(scene, cursor.last.index());
            cursor.left = 2 * scene.nodes.size;
        }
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
    if ((cursor.parent && !alive(scene, cursor.parent)) || cursor.left-- == 0) {
        return lose_position(scene, cursor);
    }
    if (cursor.walk == Walk::descendants && cursor.has_children &&
        parent(scene, cursor.current) == cursor.parent) {
        if (const std::uint32_t child = scene.nodes.links[cursor.current.index()].first_child;
            child != no_node) {
            cursor.parent = cursor.current;
            return land(scene, cursor, child);
        }
    }
    const bool is_last = cursor.parent == cursor.top && ends_loop(scene, cursor, cursor.current);
    const std::optional<std::uint32_t> sibling =
        is_last ? no_node : following_sibling(scene, cursor);
    if (!sibling) {
        return lose_position(scene, cursor);
    }
    std::uint32_t index = *sibling;
    while (index == no_node && cursor.parent != cursor.top) {
        const Node done = std::exchange(cursor.parent, parent(scene, cursor.parent));
        index = cursor.parent == cursor.top && ends_loop(scene, cursor, done)
                    ? no_node
                    : scene.nodes.links[done.index()].next;
        if (!cursor.parent) {
            return lose_position(scene, cursor);
        }
    }
    land(scene, cursor, index);
}

}  // namespace orrery::detail
