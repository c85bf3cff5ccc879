/// @file
/// `orrery::Clip`. The calls that derive one clip from another copy its keys, so make them while
/// loading.
#pragma once

#include <orrery/c/base.h>
#include <orrery/c/skeleton.h>
#include <orrery/c/values.h>

/// An animation. It is an asset: see skeleton.h.
typedef struct OrreryClip OrreryClip;

/// The part of a joint's local that a track sets.
typedef uint32_t OrreryProperty;
enum ORRERY_UINT32 {
    ORRERY_PROPERTY_TRANSLATION = 0,
    ORRERY_PROPERTY_ROTATION = 1,
    ORRERY_PROPERTY_SCALE = 2
};

/// What lies between two keys, as glTF defines it. Linear rotation is slerp, the short way.
typedef uint32_t OrreryInterpolation;
enum ORRERY_UINT32 {
    ORRERY_INTERPOLATION_LINEAR = 0,
    ORRERY_INTERPOLATION_STEP = 1,
    ORRERY_INTERPOLATION_CUBIC_SPLINE = 2
};

/// The keys of one property of one joint.
typedef struct OrreryTrack {
    uint32_t joint;
    OrreryProperty property;
    OrreryInterpolation interpolation;
    const float* times;  ///< In seconds, and never decreasing.
    size_t time_count;

    /// For each key x, y and z, and for a rotation also w. A cubic spline has three such values for
    /// each key: in-tangent, value and out-tangent.
    const float* values;
    size_t value_count;  ///< In floats.
} OrreryTrack;

typedef struct OrreryClipOptions {
    uint32_t struct_size;

    /// A track that stays within this of its first key is stored as that key alone.
    float tolerance;
} OrreryClipOptions;

/// `options` may be null.
ORRERY_C_API OrreryStatus orrery_clip_create(const OrreryTrack* tracks, size_t count,
                                             const OrreryClipOptions* options, OrreryClip** clip,
                                             OrreryRefusal* refusal);

/// Shares the keys, and so is cheap: to keep a clip that you have borrowed.
ORRERY_C_API OrreryStatus orrery_clip_copy(const OrreryClip* clip, OrreryClip** copy);
ORRERY_C_API void orrery_clip_destroy(OrreryClip* clip);

/// @name Reading
/// @{

/// A clip runs from 0 to its last key.
ORRERY_C_API double orrery_clip_duration(const OrreryClip* clip);
ORRERY_C_API double orrery_clip_first_key_time(const OrreryClip* clip);

/// The greatest joint of any track, plus one.
ORRERY_C_API size_t orrery_clip_joint_count(const OrreryClip* clip);

/// Sets the properties that the clip keys in `locals`, which goes by joint, and leaves the others:
/// start from `orrery_skeleton_rest_pose`.
ORRERY_C_API OrreryStatus orrery_clip_sample(const OrreryClip* clip, double time,
                                             OrreryTransform* locals, size_t count,
                                             OrreryRefusal* refusal);

/// @}
/// @name Names
/// @{

/// The same clip, known to be for the joints of `skeleton`. One from a glTF file is so already.
ORRERY_C_API OrreryStatus orrery_clip_named_after(const OrreryClip* clip,
                                                  const OrrerySkeleton* skeleton,
                                                  OrreryClip** result, OrreryRefusal* refusal);

/// The clip fitted to `skeleton`, whose joints and curves are matched by name.
ORRERY_C_API OrreryStatus orrery_clip_bound_to(const OrreryClip* clip,
                                               const OrrerySkeleton* skeleton, OrreryClip** result,
                                               OrreryRefusal* refusal);

/// A joint of a clip's skeleton, and the one that it is to drive, or null for none.
typedef struct OrreryNamePair {
    const char* from;
    const char* to;
} OrreryNamePair;

typedef struct OrreryBindOptions {
    uint32_t struct_size;
    OrreryBool allow_poor_match;  ///< Binds even if under half of either side's joints match.
    OrreryBool keep_values;       ///< Matches the names, and fits nothing.
    const OrreryNamePair* pairs;  ///< For joints that are named differently.
    size_t pair_count;
} OrreryBindOptions;

/// The same, with `options`, which may be null.
ORRERY_C_API OrreryStatus orrery_clip_bound_with(const OrreryClip* clip,
                                                 const OrrerySkeleton* skeleton,
                                                 const OrreryBindOptions* options,
                                                 OrreryClip** result, OrreryRefusal* refusal);

/// A smaller clip, which takes no joint further than `tolerance` from where this one has it, nor
/// any point within `*skin_distance` of one. Null stands for a sixteenth of the skeleton's size.
ORRERY_C_API OrreryStatus orrery_clip_compressed(const OrreryClip* clip,
                                                 const OrrerySkeleton* skeleton, float tolerance,
                                                 const float* skin_distance, OrreryClip** result,
                                                 OrreryRefusal* refusal);

/// The memory that the clip holds, apart from its names, markers, curves and root motion.
ORRERY_C_API size_t orrery_clip_byte_count(const OrreryClip* clip);

/// A list of the names that binding left out of this clip, borrowed from it.
ORRERY_C_API OrreryStatus orrery_clip_unmatched(const OrreryClip* clip, const char** names,
                                                size_t capacity, size_t* count);

/// @}
/// @name Markers
/// @{

/// A moment of a clip that its player wants to hear of, such as a footstep.
typedef struct OrreryMarker {
    float time;
    uint32_t id;  ///< Your own. It may repeat.
} OrreryMarker;

/// The clip with these markers in place of its own.
ORRERY_C_API OrreryStatus orrery_clip_with_markers(const OrreryClip* clip,
                                                   const OrreryMarker* markers, size_t count,
                                                   OrreryClip** result, OrreryRefusal* refusal);

/// A list, by time.
ORRERY_C_API OrreryStatus orrery_clip_markers(const OrreryClip* clip, OrreryMarker* markers,
                                              size_t capacity, size_t* count);

/// @}
/// @name Additive clips
/// @{

/// The clip as differences from `reference`, which goes by joint. With a `count` of 0, each track
/// is taken relative to its own first key.
ORRERY_C_API OrreryStatus orrery_clip_as_additive(const OrreryClip* clip,
                                                  const OrreryTransform* reference, size_t count,
                                                  OrreryClip** result, OrreryRefusal* refusal);
ORRERY_C_API OrreryBool orrery_clip_is_additive(const OrreryClip* clip);

/// @}
/// @name Root motion
/// @{

/// Flags: what to take out of a joint, in the axes of the node that the skeleton stands in.
typedef uint32_t OrreryMotionAxes;
enum ORRERY_UINT32 {
    ORRERY_MOTION_X = 1,
    ORRERY_MOTION_Y = 2,
    ORRERY_MOTION_Z = 4,
    ORRERY_MOTION_YAW = 8,  ///< The turn about y, or with one of these two about x or z.
    ORRERY_MOTION_X_UP = 16,
    ORRERY_MOTION_Z_UP = 32,
    ORRERY_MOTION_CLOSE_LOOP = 64  ///< Each lap ends with the heading that it started with.
};

/// The clip in which `joint` stays at its first key on those axes. What it loses becomes the clip's
/// root motion.
ORRERY_C_API OrreryStatus orrery_clip_with_root_motion(const OrreryClip* clip,
                                                       const OrrerySkeleton* skeleton,
                                                       uint32_t joint, OrreryMotionAxes axes,
                                                       OrreryClip** result, OrreryRefusal* refusal);
ORRERY_C_API OrreryBool orrery_clip_has_root_motion(const OrreryClip* clip);

/// The move from one time to another, in the character's own space at `from`.
ORRERY_C_API OrreryStatus orrery_clip_root_motion(const OrreryClip* clip, double from, double to,
                                                  OrreryTransform* motion);

/// @}
/// @name Scalar curves
/// @{

/// The keys of one number that is no part of a pose: as a track, with one float to a value.
typedef struct OrreryCurve {
    uint32_t number;
    OrreryInterpolation interpolation;
    const float* times;
    size_t time_count;
    const float* values;
    size_t value_count;
} OrreryCurve;

/// The clip with these curves in place of its own.
ORRERY_C_API OrreryStatus orrery_clip_with_curves(const OrreryClip* clip, const OrreryCurve* curves,
                                                  size_t count, OrreryClip** result,
                                                  OrreryRefusal* refusal);

/// The greatest number of any curve, plus one.
ORRERY_C_API size_t orrery_clip_curve_count(const OrreryClip* clip);

/// As `orrery_clip_sample`: `values` goes by number.
ORRERY_C_API OrreryStatus orrery_clip_sample_curves(const OrreryClip* clip, double time,
                                                    float* values, size_t count,
                                                    OrreryRefusal* refusal);

/// @}
