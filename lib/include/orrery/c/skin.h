/// @file
/// `orrery::Skin`, and the box that holds a character in every pose.
#pragma once

#include <orrery/c/base.h>
#include <orrery/c/clip.h>
#include <orrery/c/culling.h>
#include <orrery/c/skeleton.h>
#include <orrery/c/values.h>

/// The joints that move a mesh: entry i of a palette is the world of its joint i times its inverse
/// bind matrix i. It is an asset: see skeleton.h.
typedef struct OrrerySkin OrrerySkin;

/// `joints` are positions in a skeleton. If `inverse_binds` is null, every matrix is identity.
ORRERY_C_API OrreryStatus orrery_skin_create(const uint32_t* joints, size_t count,
                                             const OrreryMat4* inverse_binds, size_t stride,
                                             OrrerySkin** skin, OrreryRefusal* refusal);

/// Shares the data, and so is cheap: to keep a skin that you have borrowed.
ORRERY_C_API OrreryStatus orrery_skin_copy(const OrrerySkin* skin, OrrerySkin** copy);
ORRERY_C_API void orrery_skin_destroy(OrrerySkin* skin);

/// The number of matrices in a palette.
ORRERY_C_API size_t orrery_skin_joint_count(const OrrerySkin* skin);

/// One for each entry.
ORRERY_C_API const uint32_t* orrery_skin_joints(const OrrerySkin* skin);

/// A list.
ORRERY_C_API OrreryStatus orrery_skin_inverse_binds(const OrrerySkin* skin, OrreryMat4* matrices,
                                                    size_t capacity, size_t* count);

/// These three are as a clip's. The entries keep their order, so the mesh needs no change.
ORRERY_C_API OrreryStatus orrery_skin_named_after(const OrrerySkin* skin,
                                                  const OrrerySkeleton* skeleton,
                                                  OrrerySkin** result, OrreryRefusal* refusal);
ORRERY_C_API OrreryStatus orrery_skin_bound_to(const OrrerySkin* skin,
                                               const OrrerySkeleton* skeleton, OrrerySkin** result,
                                               OrreryRefusal* refusal);
ORRERY_C_API OrreryStatus orrery_skin_unmatched(const OrrerySkin* skin, const char** names,
                                                size_t capacity, size_t* count);

/// A part of a mesh that a skin's palette moves.
typedef struct OrrerySkinnedVertices {
    size_t count;
    const OrreryVec3* positions;
    size_t position_stride;

    /// Four entries of the palette for each vertex, and their four weights. Both may be null, and
    /// then `rigid_entry` moves all the positions.
    const uint16_t* joints;
    size_t joint_stride;
    const float* weights;
    size_t weight_stride;
    uint32_t rigid_entry;
} OrrerySkinnedVertices;

/// `orrery::skin_bound`: a box for culling, in the space of an instance's anchor. It holds every
/// vertex at rest and in each of `clips`, and with `blends`, in every mix of those too. Call it
/// while loading.
ORRERY_C_API OrreryStatus orrery_skin_bounding_box(
    const OrrerySkin* skin, const OrrerySkeleton* skeleton, const OrrerySkinnedVertices* parts,
    size_t part_count, const OrreryClip* const* clips, size_t clip_count, OrreryBool blends,
    OrreryBox* box, OrreryRefusal* refusal);
