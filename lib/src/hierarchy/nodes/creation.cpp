// Making single nodes and clones. Each call checks and makes room first, so none stops halfway.

#include "hierarchy/locals/locals.hpp"
#include "hierarchy/locals/values.hpp"
#include "hierarchy/nodes/edits.hpp"
#include "hierarchy/nodes/structure.hpp"
#include "hierarchy/nodes/switching.hpp"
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

void copy_settings(Scene& scene, std::uint32_t copy, const Scene& source, std::uint32_t original) {
    const Links links = source.nodes.links[original];
    if ((links.traits & traits::remainder) != 0) {
        scene.remainders.add(copy);
        scene.remainders[copy] = source.remainders[original];
    }
    if ((links.traits & traits::double_world) != 0) {
        scene.double_records.add(copy);
        scene.double_records[copy] = source.double_records[original];
    }
    if (links.traits != 0) {
        set_traits(scene, copy, links.traits);
    }
    if (links.is(Links::disabled)) {
        start_disabled(scene, copy);
    }
}

std::uint32_t copy_subtree(Scene& scene, const Parent& above, const Scene& source,
                           std::uint32_t original_top, std::span<const Node> copies) {
    NodeTable& nodes = scene.nodes;
    const std::size_t top_depth = source.nodes.links[original_top].depth;
    std::uint32_t top = no_node, last = above.index;
    for_each_in_subtree(source, original_top, no_node, [&](std::uint32_t original, std::uint32_t) {
        const std::size_t depth =
            source.nodes.links[original].depth - top_depth + above.child_depth;
        while (top != no_node && nodes.links[last].depth >= depth) {
            last = scene.parent_of(last);
        }
        const std::uint32_t copy = copies.empty() ? nodes.take_index() : copies[original].index();
        nodes.start(copy, depth);
        store_new(scene, copy, last, source.storage.local(slot_at(source, original)));
        nodes.user_values[copy] = source.nodes.user_values[original];
        copy_settings(scene, copy, source, original);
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
    return top;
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
        !make_room_for_records(scene, subtree.remainders, subtree.double_records)) {
        error = Error::no_memory;
    }
    if (error != Error::none) {
        return {error, no_index, node};
    }
    made = scene.nodes.node_at(copy_subtree(scene, above, scene, node.index(), {}));
    return {};
}

Node clone(Scene& scene, Node node, Node parent) noexcept {
    Node made;
    refuse_on_error(scene, "clone", try_clone(scene, node, parent, made));
    return made;
}

}  // namespace orrery::detail
