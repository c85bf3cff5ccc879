// Making nodes. Each call checks everything and makes room first, so that none stops halfway.

#include "hierarchy/locals/locals.hpp"
#include "hierarchy/locals/values.hpp"
#include "hierarchy/nodes/edits.hpp"
#include "hierarchy/nodes/structure.hpp"
#include "hierarchy/nodes/walks.hpp"

#include <cassert>

namespace orrery::detail {
namespace {

/// Gives a new node its slot.
void store(Scene& scene, std::uint32_t index, std::uint32_t parent, const Trs& local) {
    assert(scene.nodes.handles[index].slot == 0 &&
           (parent == no_node || slot_at(scene, parent) != 0));
    scene.nodes.handles[index].slot = scene.storage.add(index, slot_at(scene, parent), local);

    ++scene.state.nodes_edited;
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
                return {Error::cycle, entry};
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

Status check_forest(Scene& scene, Node parent, std::span<const std::uint32_t> parents,
                    const Values& locals, std::span<Node> nodes) {
    const Parent above(scene, parent);
    if (parents.size() != locals.count || parents.size() != nodes.size()) {
        return {Error::size_mismatch,
                static_cast<std::uint32_t>(std::min({parents.size(), locals.count, nodes.size()}))};
    }
    if (above.dead || parents.size() > max_nodes) {
        return above.dead ? Status{Error::dead_handle, no_index, parent}
                          : Status{Error::node_limit};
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
               : Status{make_room(scene, {nodes.size(), nodes.size(), height, above.child_depth})};
}

Values values_of(const RestMatrix& matrix) { return {Channel::matrix, &matrix.local, 1}; }

/// Checks the matrices, and makes room for their remainders.
Status check_matrices(Scene& scene, const Values& locals, std::span<const RestMatrix> matrices) {
    if (matrices.empty()) {
        return {};
    }
    const StandardFloatMode mode;
    std::size_t remainders = 0;
    for (const RestMatrix& matrix : matrices) {
        Local blank{read_transform(locals, matrix.joint)};
        admit(blank.trs);
        if (const Error error = apply_value(blank, values_of(matrix), 0); error != Error::none) {
            return {error, matrix.joint};
        }
        remainders += blank.remainder ? 1 : 0;
    }
    const bool made = scene.remainders.make_room(scene.host.allocator, scene.capacity, remainders);
    return {made ? Error::none : Error::no_memory};
}

}  // namespace

Status try_create(Scene& scene, Node parent, const Trs& local, Node& made) {
    made = dead_node;
    const Parent above(scene, parent);
    Trs admitted = local;
    Error error = above.dead ? Error::dead_handle : admit(admitted);
    if (error == Error::none) {
        error = make_room(scene, {1, 1, 1, above.child_depth});
    }
    if (error != Error::none) {
        return {error, no_index, above.dead ? parent : Node{}};
    }
    const std::uint32_t index = scene.nodes.add(above.child_depth);
    scene.nodes.link(index, above.index);
    store(scene, index, above.index, admitted);
    made = scene.nodes.node_at(index);
    return {};
}

Node create(Scene& scene, Node parent, const Trs& local) noexcept {
    Node made;
    refuse_on_error(scene, "create", try_create(scene, parent, local, made));
    return made;
}

Status create_many(Scene& scene, Node parent, std::span<const std::uint32_t> parents,
                   const Values& locals, std::span<Node> nodes,
                   std::span<const RestMatrix> matrices) noexcept {
    Status status = check_forest(scene, parent, parents, locals, nodes);
    status = status ? check_matrices(scene, locals, matrices) : status;
    if (!status) {
        std::fill(nodes.begin(), nodes.end(), dead_node);
        return refuse(scene, "create_many", status);
    }
    const Parent top(scene, parent);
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
    for (const RestMatrix& matrix : matrices) {
        write_value(scene, nodes[matrix.joint].index(), values_of(matrix), 0);
    }
    return {};
}

Status create_many(Scene& scene, Node parent, std::span<const std::uint32_t> parents,
                   const Values& locals, std::span<Node> nodes) noexcept {
    return create_many(scene, parent, parents, locals, nodes, {});
}

Status try_clone(Scene& scene, Node node, Node parent, Node& made) {
    made = dead_node;
    const Parent above(scene, parent);
    if (above.dead || !alive(scene, node)) {
        return {Error::dead_handle, no_index, alive(scene, node) ? parent : node};
    }
    const Subtree subtree = measure(scene, node.index(), no_node);
    Error error = make_room(scene, {subtree.size, subtree.size, subtree.height, above.child_depth});
    if (error == Error::none &&
        !(scene.remainders.make_room(scene.host.allocator, scene.capacity, subtree.remainders) &&
          scene.double_records.make_room(scene.host.allocator, scene.capacity,
                                         subtree.double_records))) {
        error = Error::no_memory;
    }
    if (error != Error::none) {
        return {error, no_index, node};
    }

    NodeTable& nodes = scene.nodes;
    const std::size_t top_depth = nodes.links[node.index()].depth;
    std::uint32_t top = no_node, last = above.index;
    for_each_in_subtree(scene, node.index(), no_node, [&](std::uint32_t original, std::uint32_t) {
        const std::size_t depth = nodes.links[original].depth - top_depth + above.child_depth;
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
            if ((has & traits::double_world) != 0) {
                scene.double_records.add(copy);
                scene.double_records[copy] = scene.double_records[original];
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
    nodes.link(top, above.index);
    made = nodes.node_at(top);
    return {};
}

Node clone(Scene& scene, Node node, Node parent) noexcept {
    Node made;
    refuse_on_error(scene, "clone", try_clone(scene, node, parent, made));
    return made;
}

}  // namespace orrery::detail
