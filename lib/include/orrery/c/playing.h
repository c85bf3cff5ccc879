/// @file
/// What the instances of a rig play: layers, blends, fades and clocks. Each change shows at the
/// next `orrery_rig_advance`.
#pragma once

#include <orrery/c/base.h>
#include <orrery/c/clip.h>
#include <orrery/c/hierarchy.h>
#include <orrery/c/rig.h>

/// How much a layer counts at each joint of a skeleton. It is an asset: see skeleton.h.
typedef struct OrreryJointWeights OrreryJointWeights;

/// One for each joint, from 0 to 1.
ORRERY_C_API OrreryStatus orrery_joint_weights_create(const float* values, size_t count,
                                                      OrreryJointWeights** weights,
                                                      OrreryRefusal* refusal);
ORRERY_C_API void orrery_joint_weights_destroy(OrreryJointWeights* weights);

/// What happens to a time outside a clip: it starts again, stops at the end, or runs back.
typedef uint32_t OrreryWrap;
enum ORRERY_UINT32 { ORRERY_WRAP_LOOP = 0, ORRERY_WRAP_CLAMP = 1, ORRERY_WRAP_PING_PONG = 2 };

/// The most layers in a blend.
#define ORRERY_MAX_LAYERS 12

/// `orrery::Layer`: a clip, and how an instance is to play it. A speed and a weight of zero mean
/// what they say, so start from `orrery_layer_init`.
typedef struct OrreryLayer {
    uint32_t struct_size;
    OrreryWrap wrap;
    const OrreryClip* clip;

    /// If not null, the layer is laid over the others, and not averaged with them.
    const OrreryJointWeights* joint_weights;

    float weight;             ///< Not negative.
    OrreryBool synchronized;  ///< Stays at the same fraction of its clip as the first layer.
    OrreryBool paced;         ///< The same, and all such layers go at the mean of their paces.
    double time;              ///< Where to start, in seconds.
    double speed;             ///< Negative runs backwards.
    double range_start;       ///< The part of the clip to play, in seconds.
    double range_end;         ///< An end past the clip's counts as that.
    double phase;  ///< The share of a cycle by which a synchronized layer is ahead of the first.
} OrreryLayer;

/// Sets `layer` to loop the whole of `clip`, at a speed and a weight of 1. `struct_size` is
/// `sizeof(OrreryLayer)`.
ORRERY_C_API OrreryStatus orrery_layer_init(OrreryLayer* layer, uint32_t struct_size,
                                            const OrreryClip* clip);

/// @name In place of what plays
/// @{

/// Plays one clip. During the fade the old clips play on under it.
ORRERY_C_API OrreryStatus orrery_rig_play(OrreryRig* rig, const OrreryHierarchy* scene,
                                          OrreryInstance instance, const OrreryLayer* layer,
                                          double fade_seconds);

/// The same, for 1 to `ORRERY_MAX_LAYERS` clips at once.
ORRERY_C_API OrreryStatus orrery_rig_blend(OrreryRig* rig, const OrreryHierarchy* scene,
                                           OrreryInstance instance, const OrreryLayer* layers,
                                           size_t count, double fade_seconds,
                                           OrreryRefusal* refusal);

/// The same, but the fade starts from the locals that the joints have now: to get up from a
/// ragdoll.
ORRERY_C_API OrreryStatus orrery_rig_fade_from_pose(OrreryRig* rig, const OrreryHierarchy* scene,
                                                    OrreryInstance instance,
                                                    const OrreryLayer* layers, size_t count,
                                                    double fade_seconds, OrreryRefusal* refusal);

/// @}
/// @name One layer
/// `position` is a layer's place in the latest blend; after `orrery_rig_play` there is only 0.
/// @{

/// Plays `layer` at one position, and leaves the other layers as they are.
ORRERY_C_API OrreryStatus orrery_rig_play_layer(OrreryRig* rig, const OrreryHierarchy* scene,
                                                OrreryInstance instance, uint32_t position,
                                                const OrreryLayer* layer, double fade_seconds);

/// Moves a layer's weight evenly to `weight`.
ORRERY_C_API OrreryStatus orrery_rig_fade_layer(OrreryRig* rig, const OrreryHierarchy* scene,
                                                OrreryInstance instance, uint32_t position,
                                                float weight, double seconds);

/// Fades a layer out, and then empties its position.
ORRERY_C_API OrreryStatus orrery_rig_stop_layer(OrreryRig* rig, const OrreryHierarchy* scene,
                                                OrreryInstance instance, uint32_t position,
                                                double fade_seconds);

/// It may overlap itself and `orrery_rig_set_weights`, for different instances.
ORRERY_C_API OrreryStatus orrery_rig_set_speed(OrreryRig* rig, const OrreryHierarchy* scene,
                                               OrreryInstance instance, uint32_t position,
                                               double speed);

ORRERY_C_API OrreryStatus orrery_rig_set_time(OrreryRig* rig, const OrreryHierarchy* scene,
                                              OrreryInstance instance, uint32_t position,
                                              double time);

/// The place in the clip, from 0 to its duration.
ORRERY_C_API double orrery_rig_time(const OrreryRig* rig, OrreryInstance instance,
                                    uint32_t position);

/// Whether a layer with `ORRERY_WRAP_CLAMP` has reached the end that it runs towards.
ORRERY_C_API OrreryBool orrery_rig_finished(const OrreryRig* rig, OrreryInstance instance,
                                            uint32_t position);

/// @}
/// @name All the layers
/// @{

/// One weight for each layer.
ORRERY_C_API OrreryStatus orrery_rig_set_weights(OrreryRig* rig, const OrreryHierarchy* scene,
                                                 OrreryInstance instance, const float* weights,
                                                 size_t count, OrreryRefusal* refusal);

/// A paused instance costs nothing, and its joints are left alone.
ORRERY_C_API OrreryStatus orrery_rig_set_paused(OrreryRig* rig, const OrreryHierarchy* scene,
                                                OrreryInstance instance, OrreryBool paused);
ORRERY_C_API OrreryBool orrery_rig_paused(const OrreryRig* rig, OrreryInstance instance);

/// @}
/// @name A crowd in one call
/// The setters are all or nothing, and the refusal's `index` is the first bad instance.
/// @{

/// `weights` is shared evenly among the instances.
ORRERY_C_API OrreryStatus orrery_rig_set_crowd_weights(OrreryRig* rig, const OrreryHierarchy* scene,
                                                       const OrreryInstance* instances,
                                                       size_t count, const float* weights,
                                                       size_t weight_count, OrreryRefusal* refusal);

ORRERY_C_API OrreryStatus orrery_rig_set_speeds(OrreryRig* rig, const OrreryHierarchy* scene,
                                                const OrreryInstance* instances, size_t count,
                                                uint32_t position, const double* speeds,
                                                OrreryRefusal* refusal);

/// `orrery_rig_time` of each instance.
ORRERY_C_API OrreryStatus orrery_rig_times(const OrreryRig* rig, const OrreryInstance* instances,
                                           size_t count, uint32_t position, double* times);

/// @}
