#include "c/objects.hpp"

#include <functional>

using namespace orrery;
using namespace orrery::c;
using detail::Channel;

namespace {

template <class Value>
OrreryStatus write_batch(const char* name, OrreryHierarchy* scene, const OrreryNode* nodes,
                         size_t count, Channel channel, const Value* first, size_t stride,
                         OrreryRefusal* refusal) {
    Call call(name, scene, refusal);
    const std::span<const Node> list = call.nodes(nodes, count);
    const detail::Values values = call.values(channel, first, count, stride);
    return call.run([&] { return detail::write(core(scene), list, values); });
}

void fill_statistics(OrreryStatistics* place, const Statistics& work) {
    if (place != nullptr) {
        fill(place, {.struct_size = 0,
                     .nodes_updated = work.nodes_updated,
                     .serial_nodes = work.serial_nodes,
                     .batches = work.batches,
                     .barriers = work.barriers,
                     .nodes_reordered = work.nodes_reordered});
    }
}

}  // namespace

// Life and size

OrreryStatus orrery_hierarchy_create(const OrreryOptions* options, OrreryHierarchy** scene) {
    Call call(__func__);
    Host host(call, call.output(scene).read(options));
    call.report_to(host.reporter);
    return call.run([&]() -> Status {
        auto* const made = make_object<OrreryHierarchy>(call, host.allocator, host);
        if (made != nullptr && &core(made) == detail::inert_scene()) {
            orrery_hierarchy_destroy(made);
            return {Error::no_memory};
        }
        *scene = made;
        return {};
    });
}

void orrery_hierarchy_destroy(OrreryHierarchy* scene) {
    if (scene != nullptr) {
        destroy_object(scene, scene->host.allocator);
    }
}

OrreryStatus orrery_hierarchy_copy_from(OrreryHierarchy* scene, const OrreryHierarchy* other) {
    return Call(__func__, scene).need(other).run([&] {
        return scene->value.copy_from(other->value);
    });
}

OrreryStatus orrery_hierarchy_graft(OrreryHierarchy* scene, const OrreryHierarchy* other,
                                    OrreryNode parent, OrreryNode* nodes, size_t count,
                                    OrreryRefusal* refusal) {
    Call call(__func__, scene, refusal);
    const std::span<Node> copies = new_nodes(call.need(other), nodes, count);
    return call.run([&] { return scene->value.graft(other->value, node_of(parent), copies); });
}

OrreryStatus orrery_hierarchy_reserve(OrreryHierarchy* scene, size_t count) {
    return Call(__func__, scene).run([&] { return scene->value.reserve(count); });
}

OrreryStatus orrery_hierarchy_shrink_to_fit(OrreryHierarchy* scene) {
    return Call(__func__, scene).run([&] { return scene->value.shrink_to_fit(); });
}

size_t orrery_hierarchy_size(const OrreryHierarchy* scene) {
    return scene != nullptr ? scene->value.size() : 0;
}

size_t orrery_hierarchy_level_count(const OrreryHierarchy* scene) {
    return scene != nullptr ? scene->value.level_count() : 0;
}

size_t orrery_hierarchy_index_count(const OrreryHierarchy* scene) {
    return scene != nullptr ? scene->value.index_count() : 0;
}

OrreryStatus orrery_hierarchy_roots(const OrreryHierarchy* scene, OrreryNode* nodes,
                                    size_t capacity, size_t* count) {
    return Call(__func__, scene).list(nodes, capacity, count).run([&] {
        write_list(scene->value.roots(), nodes, capacity, count, std::mem_fn(&Node::bits));
    });
}

// Batches

OrreryStatus orrery_hierarchy_create_many(OrreryHierarchy* scene, OrreryNode parent,
                                          const uint32_t* parents, size_t count,
                                          const OrreryTransform* locals, size_t stride,
                                          OrreryNode* nodes, OrreryRefusal* refusal) {
    Call call(__func__, scene, refusal);
    const std::span<const uint32_t> tree = call.array(parents, count);
    const detail::Values values = call.values(Channel::transform, locals, count, stride);
    const std::span<Node> made = new_nodes(call, nodes, count);
    return call.run(
        [&] { return detail::create_many(core(scene), node_of(parent), tree, values, made); });
}

OrreryStatus orrery_hierarchy_set_translations(OrreryHierarchy* scene, const OrreryNode* nodes,
                                               size_t count, const OrreryVec3* translations,
                                               size_t stride, OrreryRefusal* refusal) {
    return write_batch(__func__, scene, nodes, count, Channel::translation, translations, stride,
                       refusal);
}

OrreryStatus orrery_hierarchy_set_rotations(OrreryHierarchy* scene, const OrreryNode* nodes,
                                            size_t count, const OrreryQuat* rotations,
                                            size_t stride, OrreryRefusal* refusal) {
    return write_batch(__func__, scene, nodes, count, Channel::rotation, rotations, stride,
                       refusal);
}

OrreryStatus orrery_hierarchy_set_scales(OrreryHierarchy* scene, const OrreryNode* nodes,
                                         size_t count, const OrreryVec3* scales, size_t stride,
                                         OrreryRefusal* refusal) {
    return write_batch(__func__, scene, nodes, count, Channel::scale, scales, stride, refusal);
}

OrreryStatus orrery_hierarchy_set_locals(OrreryHierarchy* scene, const OrreryNode* nodes,
                                         size_t count, const OrreryTransform* locals, size_t stride,
                                         OrreryRefusal* refusal) {
    return write_batch(__func__, scene, nodes, count, Channel::transform, locals, stride, refusal);
}

OrreryStatus orrery_hierarchy_set_local_matrices(OrreryHierarchy* scene, const OrreryNode* nodes,
                                                 size_t count, const OrreryMat4* locals,
                                                 size_t stride, OrreryRefusal* refusal) {
    return write_batch(__func__, scene, nodes, count, Channel::matrix, locals, stride, refusal);
}

OrreryStatus orrery_hierarchy_set_precise_translations(OrreryHierarchy* scene,
                                                       const OrreryNode* nodes, size_t count,
                                                       const OrreryDVec3* translations,
                                                       size_t stride, OrreryRefusal* refusal) {
    return write_batch(__func__, scene, nodes, count, Channel::precise_translation, translations,
                       stride, refusal);
}

OrreryStatus orrery_hierarchy_set_precise_rotations(OrreryHierarchy* scene, const OrreryNode* nodes,
                                                    size_t count, const OrreryDQuat* rotations,
                                                    size_t stride, OrreryRefusal* refusal) {
    return write_batch(__func__, scene, nodes, count, Channel::precise_rotation, rotations, stride,
                       refusal);
}

OrreryStatus orrery_hierarchy_set_world_poses(OrreryHierarchy* scene, const OrreryNode* nodes,
                                              size_t count, const OrreryVec3* positions,
                                              size_t position_stride, const OrreryQuat* rotations,
                                              size_t rotation_stride, OrreryRefusal* refusal) {
    Call call(__func__, scene, refusal);
    const std::span<const Node> list = call.nodes(nodes, count);
    const auto places = call.values(Channel::translation, positions, count, position_stride);
    const auto turns = call.values(Channel::rotation, rotations, count, rotation_stride);
    return call.run([&] { return detail::set_world_poses(core(scene), list, places, turns); });
}

// Each frame

OrreryStatus orrery_hierarchy_update(OrreryHierarchy* scene, OrreryStatistics* statistics) {
    return Call(__func__, scene).sized(statistics).run([&] {
        fill_statistics(statistics, scene->value.update());
    });
}

OrreryStatus orrery_hierarchy_write_worlds(const OrreryHierarchy* scene, const OrreryNode* nodes,
                                           size_t count, const OrreryMatrixBuffer* out,
                                           const OrreryWorldView* view, OrreryRefusal* refusal) {
    Call call(__func__, scene, refusal);
    const std::span<const Node> list = call.nodes(nodes, count);
    const MatrixBuffer buffer = call.buffer(out);
    const OrreryWorldView wanted = call.read(view);
    return call.run([&] {
        const bool projects = wanted.view_projection != nullptr;
        const detail::Matrix4 left = projects ? plain(wanted.view_projection) : detail::Matrix4{};
        return detail::write_worlds(core(scene), list, buffer,
                                    {fraction_of(wanted), node_of(wanted.relative_to),
                                     projects ? &left : nullptr, wanted.previous != 0});
    });
}

OrreryStatus orrery_hierarchy_write_changed_worlds(const OrreryHierarchy* scene,
                                                   const OrreryMatrixBuffer* out) {
    Call call(__func__, scene);
    const MatrixBuffer buffer = call.buffer(out);
    return call.run([&] { return scene->value.write_changed_worlds(buffer); });
}

OrreryStatus orrery_hierarchy_end_frame(OrreryHierarchy* scene, const float* fraction) {
    return Call(__func__, scene).run([&] { return scene->value.end_frame(fraction_of(fraction)); });
}

OrreryStatus orrery_hierarchy_changes(const OrreryHierarchy* scene, OrreryChanges* changes) {
    static_assert(sizeof(OrreryDestroyedNode) == sizeof(DestroyedNode) &&
                  offsetof(OrreryDestroyedNode, user_value) == offsetof(DestroyedNode, user_value));
    return Call(__func__, scene).need(changes).sized(changes).run([&] {
        const Changes lists = scene->value.changes();
        fill(changes,
             {.struct_size = 0,
              .complete = lists.complete,
              .changed = reinterpret_cast<const OrreryNode*>(lists.changed.data()),
              .changed_count = lists.changed.size(),
              .destroyed = reinterpret_cast<const OrreryDestroyedNode*>(lists.destroyed.data()),
              .destroyed_count = lists.destroyed.size(),
              .disabled = reinterpret_cast<const OrreryNode*>(lists.disabled.data()),
              .disabled_count = lists.disabled.size()});
    });
}

OrreryStatus orrery_hierarchy_clear_changes(OrreryHierarchy* scene) {
    return Call(__func__, scene).run([&] { scene->value.clear_changes(); });
}

// Fixed steps and large worlds

OrreryStatus orrery_hierarchy_end_tick(OrreryHierarchy* scene) {
    return Call(__func__, scene).run([&] { return scene->value.end_tick(); });
}

OrreryStatus orrery_hierarchy_interpolate(OrreryHierarchy* scene, float fraction,
                                          OrreryStatistics* statistics) {
    return Call(__func__, scene).sized(statistics).run([&] {
        fill_statistics(statistics, scene->value.interpolate(fraction));
    });
}

OrreryStatus orrery_hierarchy_set_origin(OrreryHierarchy* scene, const OrreryDVec3* origin) {
    return Call(__func__, scene).need(origin).run([&] {
        return detail::set_origin(core(scene), plain(origin));
    });
}

OrreryStatus orrery_hierarchy_origin(const OrreryHierarchy* scene, OrreryDVec3* origin) {
    return Call(__func__, scene).need(origin).run([&] {
        store(origin, detail::origin(core(scene)));
    });
}

// Threads and checks

OrreryStatus orrery_hierarchy_set_threads(OrreryHierarchy* scene, size_t threads) {
    return Call(__func__, scene).run([&] { scene->value.set_threads(threads); });
}

size_t orrery_hierarchy_threads(const OrreryHierarchy* scene) {
    return scene != nullptr ? scene->value.threads() : 0;
}

OrreryInstructionSet orrery_hierarchy_instruction_set(const OrreryHierarchy* scene) {
    static_assert(static_cast<int>(InstructionSet::simd128) == ORRERY_INSTRUCTION_SET_SIMD128);
    return scene != nullptr ? static_cast<OrreryInstructionSet>(scene->value.instruction_set()) : 0;
}

const char* orrery_hierarchy_validate(const OrreryHierarchy* scene) {
    return scene != nullptr ? scene->value.validate() : nullptr;
}
