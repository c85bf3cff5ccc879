#include "c/objects.hpp"
#include "c/plain_calls.hpp"

#include <orrery/animation/playing.hpp>

#include <functional>

using namespace orrery;
using namespace orrery::c;

namespace {

OrreryEvent event_of(const PlaybackEvent& event) {
    using Kind = PlaybackEvent::Kind;
    static_assert(static_cast<int>(Kind::marker) == ORRERY_EVENT_MARKER &&
                  static_cast<int>(Kind::loop) == ORRERY_EVENT_LOOP &&
                  static_cast<int>(Kind::end) == ORRERY_EVENT_END &&
                  static_cast<int>(Kind::interrupted) == ORRERY_EVENT_INTERRUPTED);
    return {.instance = event.instance.bits(),
            .kind = static_cast<OrreryEventKind>(event.kind),
            .marker = event.marker,
            .layer = event.layer,
            .fading_out = event.fading_out,
            .weight = event.weight,
            .time = event.time,
            .offset = event.offset};
}

}  // namespace

uint32_t orrery_instance_index(OrreryInstance instance) { return instance_of(instance).index(); }

// Life and size

OrreryStatus orrery_rig_create(const OrrerySkeleton* skeleton, const OrreryAllocator* allocator,
                               OrreryRig** rig) {
    Call call(__func__);
    HostAllocator memory(call.output(rig).need(skeleton), allocator);
    return call.run([&] { *rig = make_object<OrreryRig>(call, memory, memory, *skeleton); });
}

void orrery_rig_destroy(OrreryRig* rig) { destroy_with_allocator(rig); }

OrreryStatus orrery_rig_copy_from(OrreryRig* rig, const OrreryHierarchy* scene,
                                  const OrreryRig* other) {
    return Call(__func__, scene).need(rig, other).run([&] {
        const Status status = rig->value.copy_from(scene->value, other->value);
        rig->skeleton.value = rig->value.skeleton();
        return status;
    });
}

OrreryStatus orrery_rig_reserve(OrreryRig* rig, const OrreryHierarchy* scene, size_t count) {
    return Call(__func__, scene).need(rig).run([&] {
        return rig->value.reserve(scene->value, count);
    });
}

OrreryStatus orrery_rig_reserve_compact(OrreryRig* rig, const OrreryHierarchy* scene,
                                        size_t count) {
    return Call(__func__, scene).need(rig).run([&] {
        return rig->value.reserve_compact(scene->value, count);
    });
}

OrreryStatus orrery_rig_reserve_compact_layers(OrreryRig* rig, const OrreryHierarchy* scene,
                                               size_t count, size_t layers) {
    return Call(__func__, scene).need(rig).run([&] {
        return rig->value.reserve_compact(scene->value, count, layers);
    });
}

size_t orrery_rig_size(const OrreryRig* rig) { return rig != nullptr ? rig->value.size() : 0; }

size_t orrery_rig_index_count(const OrreryRig* rig) {
    return rig != nullptr ? rig->value.index_count() : 0;
}

const OrrerySkeleton* orrery_rig_skeleton(const OrreryRig* rig) {
    return rig != nullptr ? &rig->skeleton : nullptr;
}

// Instances

OrreryStatus orrery_rig_spawn(OrreryRig* rig, OrreryHierarchy* scene, OrreryNode parent,
                              OrreryInstance* instance) {
    return Call(__func__, scene).output(instance).need(rig).run([&] {
        return give_handle(rig->value.spawn(scene->value, node_of(parent)), instance);
    });
}

OrreryStatus orrery_rig_spawn_compact(OrreryRig* rig, const OrreryHierarchy* scene,
                                      OrreryNode anchor, OrreryInstance* instance) {
    return Call(__func__, scene).output(instance).need(rig).run([&] {
        return give_handle(rig->value.spawn_compact(scene->value, node_of(anchor)), instance);
    });
}

OrreryStatus orrery_rig_adopt(OrreryRig* rig, const OrreryHierarchy* scene,
                              const OrreryNode* joints, size_t count, OrreryInstance* instance,
                              OrreryRefusal* refusal) {
    Call call(__func__, scene, refusal);
    const std::span<const Node> nodes = call.output(instance).need(rig).nodes(joints, count);
    return call.run([&] { return give_handle(rig->value.adopt(scene->value, nodes), instance); });
}

OrreryStatus orrery_rig_despawn(OrreryRig* rig, OrreryHierarchy* scene, OrreryInstance instance) {
    return Call(__func__, scene).need(rig).run([&] {
        return rig->value.despawn(scene->value, instance_of(instance));
    });
}

OrreryStatus orrery_rig_release(OrreryRig* rig, OrreryHierarchy* scene, OrreryInstance instance) {
    return Call(__func__, scene).need(rig).run([&] {
        return rig->value.release(scene->value, instance_of(instance));
    });
}

OrreryStatus orrery_rig_expand(OrreryRig* rig, OrreryHierarchy* scene, OrreryInstance instance) {
    return Call(__func__, scene).need(rig).run([&] {
        return rig->value.expand(scene->value, instance_of(instance));
    });
}

OrreryStatus orrery_rig_compact(OrreryRig* rig, OrreryHierarchy* scene, OrreryInstance instance) {
    return Call(__func__, scene).need(rig).run([&] {
        return rig->value.compact(scene->value, instance_of(instance));
    });
}

OrreryBool orrery_rig_alive(const OrreryRig* rig, OrreryInstance instance) {
    return rig != nullptr && rig->value.alive(instance_of(instance));
}

OrreryBool orrery_rig_is_compact(const OrreryRig* rig, OrreryInstance instance) {
    return rig != nullptr && rig->value.is_compact(instance_of(instance));
}

OrreryNode orrery_rig_joint(const OrreryRig* rig, OrreryInstance instance, uint32_t joint) {
    return rig != nullptr ? rig->value.joint(instance_of(instance), joint).bits()
                          : ORRERY_DEAD_NODE;
}

OrreryStatus orrery_rig_joints(const OrreryRig* rig, OrreryInstance instance, OrreryNode* nodes,
                               size_t capacity, size_t* count) {
    return Call(__func__).need(rig).list(nodes, capacity, count).run([&] {
        write_list(rig->value.joints(instance_of(instance)), nodes, capacity, count,
                   std::mem_fn(&Node::bits));
    });
}

OrreryStatus orrery_rig_socket(OrreryRig* rig, OrreryHierarchy* scene, OrreryInstance instance,
                               uint32_t joint, OrreryNode* node) {
    return Call(__func__, scene).output(node, ORRERY_DEAD_NODE).need(rig).run([&] {
        return give_handle(rig->value.socket(scene->value, instance_of(instance), joint), node);
    });
}

OrreryStatus orrery_rig_drop_socket(OrreryRig* rig, OrreryHierarchy* scene, OrreryInstance instance,
                                    uint32_t joint) {
    return Call(__func__, scene).need(rig).run([&] {
        return rig->value.drop_socket(scene->value, instance_of(instance), joint);
    });
}

OrreryStatus orrery_rig_joint_world(const OrreryRig* rig, const OrreryHierarchy* scene,
                                    OrreryInstance instance, uint32_t joint, OrreryMat4* world) {
    return Call(__func__, scene).need(rig, world).run([&] {
        store(world, detail::PlainCalls::joint_world(rig->value, scene->value,
                                                     instance_of(instance), joint));
    });
}

// Events and root motion

OrreryStatus orrery_report_create(const OrreryAllocator* allocator, OrreryReport** report) {
    return create_with(__func__, allocator, report);
}

void orrery_report_destroy(OrreryReport* report) { destroy_with_allocator(report); }

OrreryStatus orrery_report_events(const OrreryReport* report, OrreryEvent* events, size_t capacity,
                                  size_t* count) {
    return Call(__func__).need(report).list(events, capacity, count).run([&] {
        write_list(report->value.events(), events, capacity, count, event_of);
    });
}

OrreryStatus orrery_report_ended(const OrreryReport* report, OrreryInstance* instances,
                                 size_t capacity, size_t* count) {
    return Call(__func__).need(report).list(instances, capacity, count).run([&] {
        write_list(report->value.ended(), instances, capacity, count, std::mem_fn(&Instance::bits));
    });
}

OrreryStatus orrery_report_root_motion(const OrreryReport* report, OrreryInstance instance,
                                       OrreryTransform* motion) {
    return Call(__func__).need(report, motion).run([&] {
        store(motion, detail::PlainCalls::root_motion(report->value, instance_of(instance)));
    });
}

OrreryStatus orrery_report_root_motions(const OrreryReport* report, const OrreryInstance* instances,
                                        size_t count, OrreryTransform* motions) {
    Call call(__func__);
    const std::span<const Instance> list = instances_of(call.need(report), instances, count);
    call.array(motions, count);
    return call.run([&] {
        for (std::size_t i = 0; i < list.size(); ++i) {
            store(motions + i, detail::PlainCalls::root_motion(report->value, list[i]));
        }
    });
}

OrreryStatus orrery_rig_move_anchors(const OrreryRig* rig, OrreryHierarchy* scene,
                                     const OrreryReport* report, OrreryRefusal* refusal) {
    return Call(__func__, scene, refusal).need(rig, report).run([&] {
        return move_anchors(rig->value, scene->value, report->value);
    });
}

// Each frame

OrreryStatus orrery_rig_advance(OrreryRig* rig, OrreryHierarchy* scene, double seconds,
                                OrreryReport* report, OrreryRefusal* refusal) {
    if (report != nullptr && (rig == nullptr || scene == nullptr)) {
        report->value.clear();
    }
    return Call(__func__, scene, refusal).need(rig).run([&] {
        return report != nullptr ? advance(rig->value, scene->value, seconds, report->value)
                                 : rig->value.advance(scene->value, seconds);
    });
}

OrreryStatus orrery_rig_write_curves(const OrreryRig* rig, const OrreryHierarchy* scene,
                                     const OrreryInstance* instances, size_t count, float* values,
                                     size_t value_count, OrreryRefusal* refusal) {
    Call call(__func__, scene, refusal);
    const std::span<const Instance> list = instances_of(call.need(rig), instances, count);
    const std::span<float> out = call.array(values, value_count);
    return call.run([&] { return write_curves(rig->value, scene->value, list, out); });
}
