#include "c/objects.hpp"

#include <functional>

using namespace orrery;
using namespace orrery::c;

namespace {

/// For the calls that set one value of a node.
template <class Value>
OrreryStatus set_value(const char* name, OrreryHierarchy* scene, OrreryNode node,
                       const Value* value,
                       Status (*set)(detail::Scene&, Node,
                                     const decltype(plain(value))&) noexcept) {
    return Call(name, scene).need(value).run([&] {
        return set(core(scene), node_of(node), plain(value));
    });
}

/// For those that read one.
template <class Value>
OrreryStatus get_value(const char* name, const OrreryHierarchy* scene, OrreryNode node,
                       Value* value,
                       decltype(plain(value)) (*get)(const detail::Scene&, Node) noexcept) {
    return Call(name, scene).need(value).run([&] {
        store(value, get(core(scene), node_of(node)));
    });
}

OrreryStatus list_nodes(const char* name, const OrreryHierarchy* scene, OrreryNode node,
                        NodeRange (Hierarchy::*walk)(Node) const, OrreryNode* nodes,
                        size_t capacity, size_t* count) {
    return Call(name, scene).list(nodes, capacity, count).run([&] {
        write_list((scene->value.*walk)(node_of(node)), nodes, capacity, count,
                   std::mem_fn(&Node::bits));
    });
}

template <class Value, class Plain>
Status store_if_invertible(Value* place, const std::optional<Plain>& value) {
    if (!value) {
        return {Error::singular_parent};
    }
    store(place, *value);
    return {};
}

Space space_of(Call& call, OrrerySpace space) {
    return call.choice(space, {Space::local, Space::parent, Space::world});
}

detail::Quantity quantity_of(Call& call, OrreryQuantity quantity) {
    using detail::Quantity;
    return call.choice(quantity, {Quantity::point, Quantity::direction, Quantity::normal});
}

}  // namespace

uint32_t orrery_node_index(OrreryNode node) { return node_of(node).index(); }

// Creating and destroying

OrreryStatus orrery_node_create(OrreryHierarchy* scene, OrreryNode parent,
                                const OrreryTransform* local, OrreryNode* node) {
    return Call(__func__, scene).output(node, ORRERY_DEAD_NODE).run([&] {
        const detail::Trs start = local != nullptr ? plain(local) : detail::Trs{};
        return give_handle(detail::create(core(scene), node_of(parent), start), node);
    });
}

OrreryStatus orrery_node_clone(OrreryHierarchy* scene, OrreryNode node, OrreryNode parent,
                               OrreryNode* copy) {
    return Call(__func__, scene).output(copy, ORRERY_DEAD_NODE).run([&] {
        return give_handle(scene->value.clone(node_of(node), node_of(parent)), copy);
    });
}

OrreryStatus orrery_node_destroy(OrreryHierarchy* scene, OrreryNode node) {
    return Call(__func__, scene).run([&] { return scene->value.destroy(node_of(node)); });
}

OrreryBool orrery_node_alive(const OrreryHierarchy* scene, OrreryNode node) {
    return scene != nullptr && scene->value.alive(node_of(node));
}

// Structure

OrreryStatus orrery_node_set_parent(OrreryHierarchy* scene, OrreryNode node, OrreryNode parent,
                                    OrreryKeep keep) {
    Call call(__func__, scene);
    const Keep kept = call.choice(keep, {Keep::local, Keep::world});
    return call.run([&] { return scene->value.set_parent(node_of(node), node_of(parent), kept); });
}

OrreryNode orrery_node_parent(const OrreryHierarchy* scene, OrreryNode node) {
    return scene != nullptr ? scene->value.parent(node_of(node)).bits() : ORRERY_NULL_NODE;
}

size_t orrery_node_depth(const OrreryHierarchy* scene, OrreryNode node) {
    return scene != nullptr ? scene->value.depth(node_of(node)) : 0;
}

OrreryStatus orrery_node_move_before(OrreryHierarchy* scene, OrreryNode node, OrreryNode sibling) {
    return Call(__func__, scene).run([&] {
        return scene->value.move_before(node_of(node), node_of(sibling));
    });
}

OrreryStatus orrery_node_children(const OrreryHierarchy* scene, OrreryNode node, OrreryNode* nodes,
                                  size_t capacity, size_t* count) {
    return list_nodes(__func__, scene, node, &Hierarchy::children, nodes, capacity, count);
}

OrreryStatus orrery_node_ancestors(const OrreryHierarchy* scene, OrreryNode node, OrreryNode* nodes,
                                   size_t capacity, size_t* count) {
    return list_nodes(__func__, scene, node, &Hierarchy::ancestors, nodes, capacity, count);
}

OrreryStatus orrery_node_descendants(const OrreryHierarchy* scene, OrreryNode node,
                                     OrreryNode* nodes, size_t capacity, size_t* count) {
    return list_nodes(__func__, scene, node, &Hierarchy::descendants, nodes, capacity, count);
}

// Settings

OrreryStatus orrery_node_set_enabled(OrreryHierarchy* scene, OrreryNode node, OrreryBool enabled) {
    return Call(__func__, scene).run([&] {
        return scene->value.set_enabled(node_of(node), enabled != 0);
    });
}

OrreryBool orrery_node_enabled(const OrreryHierarchy* scene, OrreryNode node) {
    return scene != nullptr && scene->value.enabled(node_of(node));
}

OrreryBool orrery_node_active(const OrreryHierarchy* scene, OrreryNode node) {
    return scene != nullptr && scene->value.active(node_of(node));
}

OrreryStatus orrery_node_set_user_value(OrreryHierarchy* scene, OrreryNode node, uint64_t value) {
    return Call(__func__, scene).run([&] {
        return scene->value.set_user_value(node_of(node), value);
    });
}

uint64_t orrery_node_user_value(const OrreryHierarchy* scene, OrreryNode node) {
    return scene != nullptr ? scene->value.user_value(node_of(node)) : 0;
}

OrreryStatus orrery_node_set_inherit(OrreryHierarchy* scene, OrreryNode node,
                                     OrreryInherit inherit) {
    return Call(__func__, scene).flags(inherit, ORRERY_INHERIT_ALL).run([&] {
        return scene->value.set_inherit(node_of(node),
                                        {.translation = (inherit & ORRERY_INHERIT_TRANSLATION) != 0,
                                         .rotation = (inherit & ORRERY_INHERIT_ROTATION) != 0,
                                         .scale = (inherit & ORRERY_INHERIT_SCALE) != 0});
    });
}

OrreryInherit orrery_node_inherit(const OrreryHierarchy* scene, OrreryNode node) {
    if (scene == nullptr) {
        return 0;
    }
    const Inherit parts = scene->value.inherit(node_of(node));
    return (parts.translation ? ORRERY_INHERIT_TRANSLATION : 0) |
           (parts.rotation ? ORRERY_INHERIT_ROTATION : 0) |
           (parts.scale ? ORRERY_INHERIT_SCALE : 0);
}

OrreryStatus orrery_node_set_precise(OrreryHierarchy* scene, OrreryNode node, OrreryBool precise) {
    return Call(__func__, scene).run([&] {
        return scene->value.set_precise(node_of(node), precise != 0);
    });
}

OrreryBool orrery_node_precise(const OrreryHierarchy* scene, OrreryNode node) {
    return scene != nullptr && scene->value.precise(node_of(node));
}

// Locals

OrreryStatus orrery_node_set_translation(OrreryHierarchy* scene, OrreryNode node,
                                         const OrreryVec3* translation) {
    return set_value(__func__, scene, node, translation, detail::set_translation);
}

OrreryStatus orrery_node_set_rotation(OrreryHierarchy* scene, OrreryNode node,
                                      const OrreryQuat* rotation) {
    return set_value(__func__, scene, node, rotation, detail::set_rotation);
}

OrreryStatus orrery_node_set_scale(OrreryHierarchy* scene, OrreryNode node,
                                   const OrreryVec3* scale) {
    return set_value(__func__, scene, node, scale, detail::set_scale);
}

OrreryStatus orrery_node_set_local(OrreryHierarchy* scene, OrreryNode node,
                                   const OrreryTransform* local) {
    return set_value(__func__, scene, node, local, detail::set_local);
}

OrreryStatus orrery_node_set_local_matrix(OrreryHierarchy* scene, OrreryNode node,
                                          const OrreryMat4* local) {
    return set_value(__func__, scene, node, local, detail::set_local);
}

OrreryStatus orrery_node_set_precise_translation(OrreryHierarchy* scene, OrreryNode node,
                                                 const OrreryDVec3* translation) {
    return set_value(__func__, scene, node, translation, detail::set_precise_translation);
}

OrreryStatus orrery_node_set_precise_rotation(OrreryHierarchy* scene, OrreryNode node,
                                              const OrreryDQuat* rotation) {
    return set_value(__func__, scene, node, rotation, detail::set_precise_rotation);
}

OrreryStatus orrery_node_local(const OrreryHierarchy* scene, OrreryNode node,
                               OrreryTransform* local) {
    return get_value(__func__, scene, node, local, detail::local);
}

OrreryStatus orrery_node_local_matrix(const OrreryHierarchy* scene, OrreryNode node,
                                      OrreryMat4* local) {
    return get_value(__func__, scene, node, local, detail::local_matrix);
}

OrreryStatus orrery_node_precise_translation(const OrreryHierarchy* scene, OrreryNode node,
                                             OrreryDVec3* translation) {
    return get_value(__func__, scene, node, translation, detail::precise_translation);
}

OrreryStatus orrery_node_precise_rotation(const OrreryHierarchy* scene, OrreryNode node,
                                          OrreryDQuat* rotation) {
    return get_value(__func__, scene, node, rotation, detail::precise_rotation);
}

OrreryStatus orrery_node_teleport(OrreryHierarchy* scene, OrreryNode node) {
    return Call(__func__, scene).run([&] { return scene->value.teleport(node_of(node)); });
}

// Worlds

OrreryStatus orrery_node_world(const OrreryHierarchy* scene, OrreryNode node, OrreryMat4* world) {
    return get_value(__func__, scene, node, world, detail::world);
}

OrreryStatus orrery_node_last_world(const OrreryHierarchy* scene, OrreryNode node,
                                    OrreryMat4* world) {
    return get_value(__func__, scene, node, world, detail::last_world);
}

OrreryStatus orrery_node_interpolated_world(const OrreryHierarchy* scene, OrreryNode node,
                                            float fraction, OrreryMat4* world) {
    return Call(__func__, scene).need(world).run([&] {
        store(world, detail::interpolated_world(core(scene), node_of(node), fraction));
    });
}

OrreryStatus orrery_node_previous_world(const OrreryHierarchy* scene, OrreryNode node,
                                        const float* fraction, OrreryMat4* world) {
    return Call(__func__, scene).need(world).run([&] {
        store(world, detail::previous_world(core(scene), node_of(node), fraction_of(fraction)));
    });
}

OrreryStatus orrery_node_world_position(const OrreryHierarchy* scene, OrreryNode node,
                                        OrreryVec3* position) {
    return Call(__func__, scene).need(position).run([&] {
        const detail::Matrix4 world = detail::world(core(scene), node_of(node));
        *position = {world.columns[3][0], world.columns[3][1], world.columns[3][2]};
    });
}

OrreryStatus orrery_node_world_rotation(const OrreryHierarchy* scene, OrreryNode node,
                                        OrreryQuat* rotation) {
    return get_value(__func__, scene, node, rotation, detail::world_rotation);
}

OrreryStatus orrery_node_precise_world_position(const OrreryHierarchy* scene, OrreryNode node,
                                                OrreryDVec3* position) {
    return get_value(__func__, scene, node, position, detail::precise_world_position);
}

OrreryBool orrery_node_mirrored(const OrreryHierarchy* scene, OrreryNode node) {
    return scene != nullptr && scene->value.mirrored(node_of(node));
}

OrreryStatus orrery_node_to_world(const OrreryHierarchy* scene, OrreryNode node,
                                  OrreryQuantity quantity, const OrreryVec3* value,
                                  OrreryVec3* result) {
    Call call(__func__, scene);
    const detail::Quantity kind = quantity_of(call, quantity);
    return call.need(value, result).run([&] {
        store(result, detail::to_world(core(scene), node_of(node), kind, plain(value)));
    });
}

OrreryStatus orrery_node_to_local(const OrreryHierarchy* scene, OrreryNode node,
                                  OrreryQuantity quantity, const OrreryVec3* value,
                                  OrreryVec3* result) {
    Call call(__func__, scene);
    const detail::Quantity kind = quantity_of(call, quantity);
    return call.need(value, result).run([&] {
        return store_if_invertible(
            result, detail::to_local(core(scene), node_of(node), kind, plain(value)));
    });
}

OrreryStatus orrery_node_relative(const OrreryHierarchy* scene, OrreryNode node, OrreryNode to,
                                  OrreryMat4* matrix) {
    return Call(__func__, scene).need(matrix).run([&] {
        return store_if_invertible(matrix,
                                   detail::relative(core(scene), node_of(node), node_of(to)));
    });
}

// Moving a node in world terms

OrreryStatus orrery_node_set_world(OrreryHierarchy* scene, OrreryNode node,
                                   const OrreryMat4* world) {
    return set_value(__func__, scene, node, world, detail::set_world);
}

OrreryStatus orrery_node_set_world_position(OrreryHierarchy* scene, OrreryNode node,
                                            const OrreryVec3* position) {
    return set_value(__func__, scene, node, position, detail::set_world_position);
}

OrreryStatus orrery_node_set_world_rotation(OrreryHierarchy* scene, OrreryNode node,
                                            const OrreryQuat* rotation) {
    return set_value(__func__, scene, node, rotation, detail::set_world_rotation);
}

OrreryStatus orrery_node_set_precise_world_position(OrreryHierarchy* scene, OrreryNode node,
                                                    const OrreryDVec3* position) {
    return set_value(__func__, scene, node, position, detail::set_precise_world_position);
}

OrreryStatus orrery_node_translate(OrreryHierarchy* scene, OrreryNode node,
                                   const OrreryVec3* offset, OrrerySpace space) {
    Call call(__func__, scene);
    const Space axes = space_of(call, space);
    return call.need(offset).run(
        [&] { return detail::translate(core(scene), node_of(node), plain(offset), axes); });
}

OrreryStatus orrery_node_rotate(OrreryHierarchy* scene, OrreryNode node, const OrreryQuat* rotation,
                                OrrerySpace space) {
    Call call(__func__, scene);
    const Space axes = space_of(call, space);
    return call.need(rotation).run(
        [&] { return detail::rotate(core(scene), node_of(node), plain(rotation), axes); });
}

OrreryStatus orrery_node_rotate_by_angle(OrreryHierarchy* scene, OrreryNode node, float angle,
                                         const OrreryVec3* axis, OrrerySpace space) {
    Call call(__func__, scene);
    const Space axes = space_of(call, space);
    return call.need(axis).run(
        [&] { return detail::rotate(core(scene), node_of(node), angle, plain(axis), axes); });
}

OrreryStatus orrery_node_rotate_about(OrreryHierarchy* scene, OrreryNode node,
                                      const OrreryVec3* point, const OrreryQuat* rotation) {
    return Call(__func__, scene).need(point, rotation).run([&] {
        return detail::rotate_about(core(scene), node_of(node), plain(point), plain(rotation));
    });
}

OrreryStatus orrery_node_look_at(OrreryHierarchy* scene, OrreryNode node, const OrreryVec3* target,
                                 const OrreryVec3* up) {
    return Call(__func__, scene).need(target).run([&] {
        return detail::look_at(core(scene), node_of(node), plain(target),
                               up != nullptr ? plain(up) : detail::Float3{0, 1, 0});
    });
}
