// What can be set on a node beside its local and its parent.

#include "hierarchy/locals/locals.hpp"
#include "hierarchy/nodes/edits.hpp"

namespace orrery::detail {

Status try_set_user_value(Scene& scene, Node node, std::uint64_t value) {
    if (!alive(scene, node)) {
        return {Error::dead_handle, no_index, node};
    }
    scene.nodes.user_values[node.index()] = value;
    return {};
}

Status set_user_value(Scene& scene, Node node, std::uint64_t value) noexcept {
    return refuse_on_error(scene, "set_user_value", try_set_user_value(scene, node, value));
}

Status set_inherit(Scene& scene, Node node, Inherit inherit) noexcept {
    if (!alive(scene, node)) {
        return refuse_on_error(scene, "set_inherit", node, Error::dead_handle);
    }
    if (inherit == detail::inherit(scene, node)) {
        return {};
    }
    if (!scene.double_records.contains(node.index()) &&
        !scene.double_records.make_room(scene.host.allocator, scene.capacity, 1)) {
        return refuse_on_error(scene, "set_inherit", node, Error::no_memory);
    }
    scene.double_records.add(node.index());
    const int own = (inherit.translation ? 0 : traits::own_translation) |
                    (inherit.rotation ? 0 : traits::own_rotation) |
                    (inherit.scale ? 0 : traits::own_scale);
    set_traits(scene, node.index(),
               static_cast<std::uint8_t>(
                   (scene.nodes.links[node.index()].traits & ~traits::inheritance) | own));
    scene.storage.mark(scene.nodes.slot_of(node));
    return {};
}

Status set_precise(Scene& scene, Node node, bool precise) noexcept {
    if (!alive(scene, node)) {
        return refuse_on_error(scene, "set_precise", node, Error::dead_handle);
    }
    const StandardFloatMode mode;
    Local local = read_local(scene, node.index());
    if (precise) {
        local.make_precise();
    } else {
        local.precise.reset();
    }
    return refuse_on_error(scene, "set_precise", node, commit(scene, node.index(), local));
}

}  // namespace orrery::detail
