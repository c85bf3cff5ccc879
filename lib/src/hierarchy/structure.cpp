// Edits of the structure. Each checks everything and makes room first, so that none stops halfway.

#include "hierarchy/structure.hpp"

#include "hierarchy/placement.hpp"
#include "hierarchy/ticks.hpp"
#include "hierarchy/values.hpp"
#include "hierarchy/walks.hpp"

namespace orrery::detail {
namespace {

/// A parent argument, looked up.
struct Parent {
    Parent(const Scene& scene, Node node)
        : slot(scene.nodes.slot_of(node)),
          index(slot == 0 ? no_node : node.index()),
          child_depth(slot == 0 ? 0 : scene.nodes.links[index].depth + std::size_t{1}),
          dead(node && slot == 0) {}

    std::uint32_t slot, index;
    std::size_t child_depth;
    bool dead;
};

struct Subtree {
    std::size_t size = 0, height = 0;
    std::size_t remainders = 0, exact = 0;
    bool holds_sought = false;
};

Subtree measure(const Scene& scene, std::uint32_t top, std::uint32_t sought) {
    Subtree subtree;
    const std::size_t top_depth = scene.nodes.links[top].depth;
    for_each_in_subtree(scene, top, no_node, [&](std::uint32_t index, std::uint32_t) {
        const Links& links = scene.nodes.links[index];
        ++subtree.size;
        subtree.height = std::max(subtree.height, links.depth - top_depth + 1);
        subtree.remainders += (links.traits & traits::remainder) != 0 ? 1 : 0;
        subtree.exact += (links.traits & traits::exact) != 0 ? 1 : 0;
        subtree.holds_sought = subtree.holds_sought || index == sought;
        return true;
    });
    return subtree;
}

std::uint32_t slot_at(const Scene& scene, std::uint32_t index) {
    return index == no_node ? 0 : scene.nodes.handles[index].slot;
}

/// Gives a new node its slot.
void store(Scene& scene, std::uint32_t index, std::uint32_t parent, const Trs& local) {
    scene.nodes.handles[index].slot = scene.storage.add(index, slot_at(scene, parent), local);
    scene.state.snapping = scene.storage.history.on;
    scene.state.interpolated.reset();
    ++scene.state.nodes_edited;
}

/// Brings the slots and depths of a subtree into line with its new parent.
void settle(Scene& scene, std::uint32_t top, std::uint32_t new_parent) {
    NodeTable& nodes = scene.nodes;
    for_each_in_subtree(scene, top, new_parent, [&](std::uint32_t index, std::uint32_t parent) {
        const std::uint32_t old_slot = nodes.handles[index].slot;
        nodes.handles[index].slot = scene.storage.move(old_slot, slot_at(scene, parent));
        ++scene.state.nodes_edited;
        const std::size_t depth =
            parent == no_node ? 0 : nodes.links[parent].depth + std::size_t{1};
        const bool same_depth = depth == nodes.links[index].depth;
        nodes.set_depth(index, depth);
        return !same_depth || nodes.handles[index].slot != old_slot;
    });
}

Error check_move(Scene& scene, std::uint32_t index, const Parent& parent) {
    const Layout& layout = scene.storage.layout;
    const std::uint32_t slot = scene.nodes.handles[index].slot;
    const std::uint32_t old_parent = scene.storage.parents[slot];
    if (parent.child_depth == scene.nodes.links[index].depth &&
        layout.level_of(parent.slot) == layout.level_of(old_parent)) {
        // The new parent is the old one's peer, so nothing moves and there can be no cycle.
        return Error::none;
    }
    const Subtree subtree = measure(scene, index, parent.index);
    return subtree.holds_sought
               ? Error::cycle
               : make_room(scene, {0, subtree.size, subtree.height, parent.child_depth});
}

void relink(Scene& scene, std::uint32_t index, const Parent& parent) {
    scene.nodes.unlink(index, scene.parent_of(index));
    scene.nodes.link(index, parent.index);
    settle(scene, index, parent.index);
    scene.storage.mark(scene.nodes.handles[index].slot);
    scene.storage.mark_stale(scene.nodes.handles[index].slot);
}

Error relink_keeping_world(Scene& scene, std::uint32_t index, const Parent& parent) {
    const StandardFloatMode mode;
    const Moment now(scene);
    const std::uint32_t slot = scene.nodes.handles[index].slot;
    Placement placement(scene, now.exact_world(parent.slot), read_local(scene, index),
                        scene.traits_at(slot));
    if (const Error error = placement.set_world(now.exact_world(slot).affine);
        error != Error::none) {
        return error;
    }
    const TickConversion ticks(scene, slot, parent.slot, placement.local);
    if (const Error error = commit(scene, index, placement.local); error != Error::none) {
        return error;
    }
    relink(scene, index, parent);
    ticks.apply(scene, index);
    return Error::none;
}

/// Finds the number of levels of the forest that `parents` describes, and leaves each entry's depth
/// in it, plus one, in the bits of `depths`.
Status measure_forest(std::span<const std::uint32_t> parents, std::span<Node> depths,
                      std::size_t& height) {
    std::fill(depths.begin(), depths.end(), Node{});
    for (std::uint32_t entry = 0; entry < parents.size(); ++entry) {
        std::size_t unknown = 0;
        std::uint32_t above = entry;
        for (; above != no_parent && !depths[above]; above = parents[above]) {
            if (parents[above] != no_parent && parents[above] >= parents.size()) {
                return {Error::invalid_argument, above};
            }
            if (++unknown > parents.size()) {
                return {Error::cycle, above};
            }
        }
        std::size_t depth = unknown + (above == no_parent ? 0 : depths[above].bits());
        height = std::max(height, depth);
        for (std::uint32_t step = entry; step != above; step = parents[step]) {
            depths[step] = Node::from_bits(depth--);
        }
    }
    return {};
}

Status check_forest(Scene& scene, Node under, std::span<const std::uint32_t> parents,
                    const Values& locals, std::span<Node> nodes) {
    const Parent parent(scene, under);
    if (parents.size() != locals.count || parents.size() != nodes.size()) {
        return {Error::size_mismatch,
                static_cast<std::uint32_t>(std::min({parents.size(), locals.count, nodes.size()}))};
    }
    if (parent.dead || parents.size() > max_nodes) {
        return parent.dead ? Status{Error::dead_handle, 0, under} : Status{Error::node_limit};
    }
    for (std::uint32_t i = 0; i < locals.count; ++i) {
        Trs local = read_transform(locals, i);
        if (const Error error = admit(local); error != Error::none) {
            return {error, i};
        }
    }
    std::size_t height = 0;
    const Status status = measure_forest(parents, nodes, height);
    return !status || nodes.empty()
               ? status
               : Status{make_room(scene, {nodes.size(), nodes.size(), height, parent.child_depth})};
}

}  // namespace

Node create(Scene& scene, Node under, const Trs& given, Status& status) {
    const Parent parent(scene, under);
    Trs local = given;
    Error error = parent.dead ? Error::dead_handle : admit(local);
    if (error == Error::none) {
        error = make_room(scene, {1, 1, 1, parent.child_depth});
    }
    status = conclude(scene, "create", parent.dead ? under : Node{}, error);
    if (!status) {
        return dead_node;
    }
    const std::uint32_t index = scene.nodes.add(parent.child_depth);
    scene.nodes.link(index, parent.index);
    store(scene, index, parent.index, local);
    return scene.nodes.node_at(index);
}

Node create(Scene& scene, Node parent, const Trs& local) noexcept {
    Status status;
    return create(scene, parent, local, status);
}

Status create_many(Scene& scene, Node under, std::span<const std::uint32_t> parents,
                   const Values& locals, std::span<Node> nodes) noexcept {
    if (const Status status = check_forest(scene, under, parents, locals, nodes); !status) {
        std::fill(nodes.begin(), nodes.end(), dead_node);
        return refuse(scene, "create_many", status);
    }
    const Parent top(scene, under);
    const auto parent_of = [&](std::size_t i) {
        return parents[i] == no_parent ? top.index : nodes[parents[i]].index();
    };
    const auto ready = [&](std::size_t i) {
        return slot_at(scene, nodes[i].index()) == 0 &&
               (parents[i] == no_parent || slot_at(scene, parent_of(i)) != 0);
    };
    const auto store_entry = [&](std::size_t i) {
        Trs local = read_transform(locals, i);
        admit(local);
        store(scene, nodes[i].index(), parent_of(i), local);
        scene.nodes.user_values[nodes[i].index()] = 0;
    };

    // Until a node has its slot, its user value holds its position in the arrays.
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        nodes[i] = scene.nodes.node_at(scene.nodes.add(top.child_depth + nodes[i].bits() - 1));
        scene.nodes.user_values[nodes[i].index()] = i;
    }
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        scene.nodes.link(nodes[i].index(), parent_of(i));
        if (ready(i)) {
            store_entry(i);
        }
    }
    // What is left are the subtrees whose tops came before their parents.
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (ready(i)) {
            for_each_in_subtree(scene, nodes[i].index(), no_node,
                                [&](std::uint32_t index, std::uint32_t) {
                                    store_entry(scene.nodes.user_values[index]);
                                    return true;
                                });
        }
    }
    return {};
}

Node clone(Scene& scene, Node node, Node under, Status& status) {
    const Parent parent(scene, under);
    if (parent.dead || !alive(scene, node)) {
        status = refuse(scene, "clone", {Error::dead_handle, 0, alive(scene, node) ? under : node});
        return dead_node;
    }
    const Subtree subtree = measure(scene, node.index(), no_node);
    Error error =
        make_room(scene, {subtree.size, subtree.size, subtree.height, parent.child_depth});
    if (error == Error::none &&
        !(scene.remainders.make_room(scene.host.allocator, scene.capacity, subtree.remainders) &&
          scene.exact.make_room(scene.host.allocator, scene.capacity, subtree.exact))) {
        error = Error::no_memory;
    }
    status = conclude(scene, "clone", node, error);
    if (!status) {
        return dead_node;
    }

    NodeTable& nodes = scene.nodes;
    const std::size_t top_depth = nodes.links[node.index()].depth;
    std::uint32_t top = no_node, last = parent.index;
    for_each_in_subtree(scene, node.index(), no_node, [&](std::uint32_t original, std::uint32_t) {
        const std::size_t depth = nodes.links[original].depth - top_depth + parent.child_depth;
        while (top != no_node && nodes.links[last].depth >= depth) {
            last = scene.parent_of(last);
        }
        const std::uint32_t copy = nodes.add(depth);
        store(scene, copy, last, scene.storage.local(nodes.handles[original].slot));
        nodes.user_values[copy] = nodes.user_values[original];
        if (const std::uint8_t has = nodes.links[original].traits; has != 0) {
            if ((has & traits::remainder) != 0) {
                scene.remainders.add(copy);
                scene.remainders[copy] = scene.remainders[original];
            }
            if ((has & traits::exact) != 0) {
                scene.exact.add(copy);
                scene.exact[copy] = scene.exact[original];
            }
            set_traits(scene, copy, has);
        }
        if (top == no_node) {
            top = copy;
        } else {
            nodes.link(copy, last);
        }
        last = copy;
        return true;
    });
    // Only now, since the parent may lie in the subtree that was being walked.
    nodes.link(top, parent.index);
    return nodes.node_at(top);
}

Node clone(Scene& scene, Node node, Node parent) noexcept {
    Status status;
    return clone(scene, node, parent, status);
}

Status destroy(Scene& scene, Node node) noexcept {
    if (!alive(scene, node)) {
        return refuse(scene, "destroy", {Error::dead_handle, 0, node});
    }
    NodeTable& nodes = scene.nodes;
    for (std::uint32_t index = node.index(), gone = no_node; gone != node.index();) {
        while (nodes.links[index].first_child != no_node) {
            index = nodes.links[index].first_child;
        }
        gone = index;
        index = scene.parent_of(gone);
        scene.log.note_destroyed(scene.host.allocator,
                                 {nodes.node_at(gone), nodes.user_values[gone]});
        scene.remainders.remove(gone);
        scene.exact.remove(gone);
        scene.storage.remove(nodes.handles[gone].slot);
        nodes.unlink(gone, index);
        nodes.remove(gone);
        ++scene.state.nodes_edited;
    }
    return {};
}

Status set_parent(Scene& scene, Node node, Node under, Keep keep) noexcept {
    const std::uint32_t slot = scene.nodes.slot_of(node);
    const Parent parent(scene, under);
    if (slot == 0 || parent.dead) {
        return refuse(scene, "set_parent", {Error::dead_handle, 0, slot == 0 ? node : under});
    }
    if (scene.storage.parents[slot] == parent.slot) {
        return {};
    }
    Error error = check_move(scene, node.index(), parent);
    if (error == Error::none && keep == Keep::world) {
        error = relink_keeping_world(scene, node.index(), parent);
    } else if (error == Error::none) {
        relink(scene, node.index(), parent);
    }
    return conclude(scene, "set_parent", node, error);
}

Status set_user_value(Scene& scene, Node node, std::uint64_t value) noexcept {
    if (!alive(scene, node)) {
        return refuse(scene, "set_user_value", {Error::dead_handle, 0, node});
    }
    scene.nodes.user_values[node.index()] = value;
    return {};
}

Status set_inherit(Scene& scene, Node node, Inherit wanted) noexcept {
    if (!alive(scene, node)) {
        return refuse(scene, "set_inherit", {Error::dead_handle, 0, node});
    }
    if (wanted == inherit(scene, node)) {
        return {};
    }
    if (!scene.exact.contains(node.index()) &&
        !scene.exact.make_room(scene.host.allocator, scene.capacity, 1)) {
        return refuse(scene, "set_inherit", {Error::no_memory, 0, node});
    }
    scene.exact.add(node.index());
    const int own = (wanted.translation ? 0 : traits::own_translation) |
                    (wanted.rotation ? 0 : traits::own_rotation) |
                    (wanted.scale ? 0 : traits::own_scale);
    set_traits(scene, node.index(),
               static_cast<std::uint8_t>(
                   (scene.nodes.links[node.index()].traits & ~traits::inheritance) | own));
    scene.storage.mark(scene.nodes.slot_of(node));
    return {};
}

}  // namespace orrery::detail
