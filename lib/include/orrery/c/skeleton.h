/// @file
/// `orrery::Skeleton`.
///
/// Skeletons, clips, skins and joint weights are *assets*. An asset never changes, and any threads
/// may use it at once. Whatever is given an asset shares its data, so you may destroy yours at any
/// time. Bad data is refused with `ORRERY_ERROR_BAD_ASSET`, and a message that names the element.
#pragma once

#include <orrery/c/base.h>
#include <orrery/c/values.h>

/// The joints of a character, and their locals in the rest pose.
typedef struct OrrerySkeleton OrrerySkeleton;

/// `parents[i]` is the position of joint i's parent, before or after it, or `ORRERY_NO_INDEX`.
ORRERY_C_API OrreryStatus orrery_skeleton_create(const uint32_t* parents, size_t count,
                                                 const OrreryTransform* rest, size_t stride,
                                                 OrrerySkeleton** skeleton, OrreryRefusal* refusal);

/// The same, from affine matrices. Shear stays with its joint, whatever a clip sets.
ORRERY_C_API OrreryStatus orrery_skeleton_create_from_matrices(const uint32_t* parents,
                                                               size_t count, const OrreryMat4* rest,
                                                               size_t stride,
                                                               OrrerySkeleton** skeleton,
                                                               OrreryRefusal* refusal);

/// Shares the data, and so is cheap: to keep a skeleton that you have borrowed.
ORRERY_C_API OrreryStatus orrery_skeleton_copy(const OrrerySkeleton* skeleton,
                                               OrrerySkeleton** copy);
ORRERY_C_API void orrery_skeleton_destroy(OrrerySkeleton* skeleton);

ORRERY_C_API size_t orrery_skeleton_joint_count(const OrrerySkeleton* skeleton);

/// One for each joint.
ORRERY_C_API const uint32_t* orrery_skeleton_parents(const OrrerySkeleton* skeleton);

/// A list of the joints' locals, without shear.
ORRERY_C_API OrreryStatus orrery_skeleton_rest_pose(const OrrerySkeleton* skeleton,
                                                    OrreryTransform* locals, size_t capacity,
                                                    size_t* count);

/// A copy with one name for each joint. Names may be empty and may repeat.
ORRERY_C_API OrreryStatus orrery_skeleton_with_joint_names(const OrrerySkeleton* skeleton,
                                                           const char* const* names, size_t count,
                                                           OrrerySkeleton** result,
                                                           OrreryRefusal* refusal);

/// Empty for a joint that has none, and null for one that is out of range.
ORRERY_C_API const char* orrery_skeleton_joint_name(const OrrerySkeleton* skeleton, uint32_t joint);

/// The first joint with exactly this name. `ORRERY_NO_INDEX` if there is none, or given null.
ORRERY_C_API uint32_t orrery_skeleton_find_joint(const OrrerySkeleton* skeleton, const char* name);

/// What a skeleton knows of a scalar curve that its clips may key.
typedef struct OrreryCurveInfo {
    const char* name;
    float rest;      ///< Its value where no clip keys it.
    uint32_t joint;  ///< What it belongs to, as a morph weight to a mesh, or `ORRERY_NO_INDEX`.
} OrreryCurveInfo;

/// A copy that lists these curves, by their numbers.
ORRERY_C_API OrreryStatus orrery_skeleton_with_curves(const OrrerySkeleton* skeleton,
                                                      const OrreryCurveInfo* curves, size_t count,
                                                      OrrerySkeleton** result,
                                                      OrreryRefusal* refusal);

/// A list. The names are borrowed from the skeleton.
ORRERY_C_API OrreryStatus orrery_skeleton_curves(const OrrerySkeleton* skeleton,
                                                 OrreryCurveInfo* curves, size_t capacity,
                                                 size_t* count);

/// As `orrery_skeleton_find_joint`, for the number of a curve.
ORRERY_C_API uint32_t orrery_skeleton_find_curve(const OrrerySkeleton* skeleton, const char* name);
