/// @file
/// `orrery::Rig`: its instances, and what to do with them in each frame. playing.h has the calls
/// that choose what they play.
#pragma once

#include <orrery/c/base.h>
#include <orrery/c/hierarchy.h>
#include <orrery/c/host.h>
#include <orrery/c/skeleton.h>
#include <orrery/c/skin.h>
#include <orrery/c/values.h>

/// Any number of instances of one skeleton. It keeps no pointer to the hierarchy: give every call
/// the same one, or a copy. Calls that take it as const may overlap each other.
typedef struct OrreryRig OrreryRig;

/// A checked handle to an instance of one rig, or of a copy of it.
typedef uint64_t OrreryInstance;

/// What a refused call gives in place of an instance.
ORRERY_CONSTANT(OrreryInstance, ORRERY_NULL_INSTANCE, 0)
#define ORRERY_NULL_INSTANCE UINT64_C(0)

/// As `orrery_node_index`. It is below `orrery_rig_index_count`.
ORRERY_C_API uint32_t orrery_instance_index(OrreryInstance instance);

/// @name Life and size
/// @{

/// A null `allocator` is the C++ heap.
ORRERY_C_API OrreryStatus orrery_rig_create(const OrrerySkeleton* skeleton,
                                            const OrreryAllocator* allocator, OrreryRig** rig);

/// The nodes outlive the rig.
ORRERY_C_API void orrery_rig_destroy(OrreryRig* rig);

/// To go with `orrery_hierarchy_copy_from`. It keeps its own allocator.
ORRERY_C_API OrreryStatus orrery_rig_copy_from(OrreryRig* rig, const OrreryHierarchy* scene,
                                               const OrreryRig* other);

/// Each makes room for `count` instances in all, of its kind: with 12 layers, or 4 if compact.
ORRERY_C_API OrreryStatus orrery_rig_reserve(OrreryRig* rig, const OrreryHierarchy* scene,
                                             size_t count);
ORRERY_C_API OrreryStatus orrery_rig_reserve_compact(OrreryRig* rig, const OrreryHierarchy* scene,
                                                     size_t count);

/// The same for compact instances that play up to `layers` layers each, counting those that are
/// fading out.
ORRERY_C_API OrreryStatus orrery_rig_reserve_compact_layers(OrreryRig* rig,
                                                            const OrreryHierarchy* scene,
                                                            size_t count, size_t layers);

/// The number of living instances.
ORRERY_C_API size_t orrery_rig_size(const OrreryRig* rig);
ORRERY_C_API size_t orrery_rig_index_count(const OrreryRig* rig);
ORRERY_C_API const OrrerySkeleton* orrery_rig_skeleton(const OrreryRig* rig);

/// @}
/// @name Instances
/// @{

/// Makes a node for each joint, in the rest pose, with the skeleton's roots under `parent`.
ORRERY_C_API OrreryStatus orrery_rig_spawn(OrreryRig* rig, OrreryHierarchy* scene,
                                           OrreryNode parent, OrreryInstance* instance);

/// Makes an instance whose joints are not nodes, for crowds. It stands at the world of `anchor`.
ORRERY_C_API OrreryStatus orrery_rig_spawn_compact(OrreryRig* rig, const OrreryHierarchy* scene,
                                                   OrreryNode anchor, OrreryInstance* instance);

/// Makes an instance from existing nodes, one for each joint. A null one is posed for palettes
/// alone.
ORRERY_C_API OrreryStatus orrery_rig_adopt(OrreryRig* rig, const OrreryHierarchy* scene,
                                           const OrreryNode* joints, size_t count,
                                           OrreryInstance* instance, OrreryRefusal* refusal);

/// Ends the instance, and destroys its joints with all that they carry.
ORRERY_C_API OrreryStatus orrery_rig_despawn(OrreryRig* rig, OrreryHierarchy* scene,
                                             OrreryInstance instance);

/// Ends the instance, and leaves its nodes as they are.
ORRERY_C_API OrreryStatus orrery_rig_release(OrreryRig* rig, OrreryHierarchy* scene,
                                             OrreryInstance instance);

/// These two change an instance's kind. Its handle, clocks and sockets stay.
ORRERY_C_API OrreryStatus orrery_rig_expand(OrreryRig* rig, OrreryHierarchy* scene,
                                            OrreryInstance instance);
ORRERY_C_API OrreryStatus orrery_rig_compact(OrreryRig* rig, OrreryHierarchy* scene,
                                             OrreryInstance instance);

ORRERY_C_API OrreryBool orrery_rig_alive(const OrreryRig* rig, OrreryInstance instance);
ORRERY_C_API OrreryBool orrery_rig_is_compact(const OrreryRig* rig, OrreryInstance instance);

/// `ORRERY_DEAD_NODE` if there is no such rig, instance or joint, or the instance is compact.
ORRERY_C_API OrreryNode orrery_rig_joint(const OrreryRig* rig, OrreryInstance instance,
                                         uint32_t joint);

/// A list, in the skeleton's order. It is empty for a dead or a compact instance.
ORRERY_C_API OrreryStatus orrery_rig_joints(const OrreryRig* rig, OrreryInstance instance,
                                            OrreryNode* nodes, size_t capacity, size_t* count);

/// The joint as a node, to carry things or to be edited, for either kind of instance.
ORRERY_C_API OrreryStatus orrery_rig_socket(OrreryRig* rig, OrreryHierarchy* scene,
                                            OrreryInstance instance, uint32_t joint,
                                            OrreryNode* node);

/// Gives a socket up. A compact instance then loses the joint nodes that nothing else needs.
ORRERY_C_API OrreryStatus orrery_rig_drop_socket(OrreryRig* rig, OrreryHierarchy* scene,
                                                 OrreryInstance instance, uint32_t joint);

/// The current world of a joint, for either kind; identity if there is no such joint.
ORRERY_C_API OrreryStatus orrery_rig_joint_world(const OrreryRig* rig, const OrreryHierarchy* scene,
                                                 OrreryInstance instance, uint32_t joint,
                                                 OrreryMat4* world);

/// @}
/// @name Events and root motion
/// @{

/// `orrery::AdvanceReport`: the events and the root motion of one step of one rig. Each step
/// replaces all of it. Keep it, so that its memory is used again.
typedef struct OrreryReport OrreryReport;

/// A null `allocator` is the C++ heap.
ORRERY_C_API OrreryStatus orrery_report_create(const OrreryAllocator* allocator,
                                               OrreryReport** report);
ORRERY_C_API void orrery_report_destroy(OrreryReport* report);

typedef uint32_t OrreryEventKind;
enum ORRERY_UINT32 {
    ORRERY_EVENT_MARKER = 0,      ///< A layer has reached one of its clip's markers.
    ORRERY_EVENT_LOOP = 1,        ///< It has started again, or turned round.
    ORRERY_EVENT_END = 2,         ///< With `ORRERY_WRAP_CLAMP`, it has reached its end,
    ORRERY_EVENT_INTERRUPTED = 3  ///< or was replaced or stopped before that.
};

typedef struct OrreryEvent {
    OrreryInstance instance;
    OrreryEventKind kind;
    uint32_t marker;        ///< The marker's `id`.
    uint32_t layer;         ///< The layer's position in its blend.
    OrreryBool fading_out;  ///< The layer has been stopped or replaced.
    double weight;          ///< How much the layer counted at that moment, from 0 to 1.
    double time;            ///< In the clip.
    double offset;          ///< In seconds from the start of the step.
} OrreryEvent;

/// A list: by instance, and for each in the order in which they happened.
ORRERY_C_API OrreryStatus orrery_report_events(const OrreryReport* report, OrreryEvent* events,
                                               size_t capacity, size_t* count);

/// A list of the instances that the step has ended, because their anchors or roots were destroyed.
ORRERY_C_API OrreryStatus orrery_report_ended(const OrreryReport* report, OrreryInstance* instances,
                                              size_t capacity, size_t* count);

/// How the instance has moved: its anchor's new local is the old one times this.
ORRERY_C_API OrreryStatus orrery_report_root_motion(const OrreryReport* report,
                                                    OrreryInstance instance,
                                                    OrreryTransform* motion);

/// The same for each of `instances`.
ORRERY_C_API OrreryStatus orrery_report_root_motions(const OrreryReport* report,
                                                     const OrreryInstance* instances, size_t count,
                                                     OrreryTransform* motions);

/// Applies each instance's root motion to its anchor. One that cannot be moved is skipped and
/// reported, and the refusal's `index` is then its `orrery_instance_index`.
ORRERY_C_API OrreryStatus orrery_rig_move_anchors(const OrreryRig* rig, OrreryHierarchy* scene,
                                                  const OrreryReport* report,
                                                  OrreryRefusal* refusal);

/// @}
/// @name Each frame
/// @{

/// Moves time on, and writes the locals of the playing instances, in parallel. Call it before the
/// update. `report` may be null. A value that cannot be written is skipped and reported, and the
/// refusal's `index` is then its joint.
ORRERY_C_API OrreryStatus orrery_rig_advance(OrreryRig* rig, OrreryHierarchy* scene, double seconds,
                                             OrreryReport* report, OrreryRefusal* refusal);

/// Which matrices palettes start from: as an `OrreryWorldView`.
typedef struct OrreryPaletteView {
    uint32_t struct_size;
    OrreryBool previous;
    OrreryBool interpolated;
    float fraction;

    /// Null, or for each instance the node in whose space to give its palette.
    const OrreryNode* relative_to;
} OrreryPaletteView;

/// Writes the palette of `instances[i]` from place `i * orrery_skin_joint_count(skin)` of `out` on,
/// in parallel, and poses the compact instances as it goes. `view` may be null.
ORRERY_C_API OrreryStatus orrery_rig_write_palettes(
    const OrreryRig* rig, const OrreryHierarchy* scene, const OrrerySkin* skin,
    const OrreryInstance* instances, size_t count, const OrreryMatrixBuffer* out,
    const OrreryPaletteView* view, OrreryRefusal* refusal);

/// Writes the scalar curves. `values` is shared evenly among the instances, and each one's part
/// gets its first curves, by number.
ORRERY_C_API OrreryStatus orrery_rig_write_curves(const OrreryRig* rig,
                                                  const OrreryHierarchy* scene,
                                                  const OrreryInstance* instances, size_t count,
                                                  float* values, size_t value_count,
                                                  OrreryRefusal* refusal);

/// @}
