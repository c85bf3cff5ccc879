/// @file
/// `orrery::Forest`: worlds for transforms that your own arrays hold.
#pragma once

#include <orrery/c/base.h>
#include <orrery/c/host.h>
#include <orrery/c/values.h>

/// A fixed tree that holds no local and no world. It never changes, so calls may overlap.
typedef struct OrreryForest OrreryForest;

/// `parents[i]` is the position of entry i's parent, before or after it, or `ORRERY_NO_INDEX`.
/// `options` may be null.
ORRERY_C_API OrreryStatus orrery_forest_create(const uint32_t* parents, size_t count,
                                               const OrreryOptions* options, OrreryForest** forest,
                                               OrreryRefusal* refusal);
ORRERY_C_API void orrery_forest_destroy(OrreryForest* forest);

/// The number of entries.
ORRERY_C_API size_t orrery_forest_size(const OrreryForest* forest);

/// Writes the world of entry i at place i of `out`, in parallel, with the bits that a hierarchy
/// gives. `count` is the forest's size. A local that is not finite, or whose rotation is zero,
/// counts as identity: every world is still written, and the refusal names the first such entry.
ORRERY_C_API OrreryStatus orrery_forest_compose(const OrreryForest* forest, size_t count,
                                                const OrreryTransform* locals, size_t stride,
                                                const OrreryMatrixBuffer* out,
                                                OrreryRefusal* refusal);

/// The same, for fields that lie anywhere in your own records, or in arrays of their own.
ORRERY_C_API OrreryStatus orrery_forest_compose_fields(
    const OrreryForest* forest, size_t count, const OrreryVec3* translations,
    size_t translation_stride, const OrreryQuat* rotations, size_t rotation_stride,
    const OrreryVec3* scales, size_t scale_stride, const OrreryMatrixBuffer* out,
    OrreryRefusal* refusal);

/// The same, for affine matrices. It is slower, as each is first split into TRS.
ORRERY_C_API OrreryStatus orrery_forest_compose_matrices(const OrreryForest* forest, size_t count,
                                                         const OrreryMat4* locals, size_t stride,
                                                         const OrreryMatrixBuffer* out,
                                                         OrreryRefusal* refusal);
