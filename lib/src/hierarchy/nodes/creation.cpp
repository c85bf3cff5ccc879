// Making single nodes and clones. Each call checks and makes room first, so none stops halfway.

#include "hierarchy/locals/locals.hpp"
#include "hierarchy/locals/values.hpp"
#include "hierarchy/nodes/edits.hpp"
#include "hierarchy/nodes/structure.hpp"
#include "hierarchy/nodes/walks.hpp"
#include "hierarchy/room.hpp"

#include <cassert>

namespace orrery::detail {

void store_new(Scene& scene, std::uint32_t index, std::uint32_t parent, const Trs& local) {
    assert(scene.nodes.handles[index].slot == 0 &&
           (parent == no_node || slot_at(scene, parent) != 0));
    scene.nodes.handles[index].slot = scene.storage.add(index, slot_at(scene, parent), local);
    ++scene.state.nodes_edited;
}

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
    store_new(scene, index, above.index, admitted);
    made = scene.nodes.node_at(index);
    return {};
}

Node create(Scene& scene, Node parent, const Trs& local) noexcept {
    Node made;
    refuse_on_error(scene, "create", try_create(scene, parent, local, made));
    return made;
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
        store_new(scene, copy, last, scene.storage.local(nodes.handles[original].slot));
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
