/// @file
/// Vectors, transforms and buffers of matrices. Column vectors, right-handed, radians.
#pragma once

#include <orrery/c/base.h>

typedef struct OrreryVec3 {
    float x, y, z;
} OrreryVec3;

typedef struct OrreryDVec3 {
    double x, y, z;
} OrreryDVec3;

/// No rotation is {0, 0, 0, 1}.
typedef struct OrreryQuat {
    float x, y, z, w;
} OrreryQuat;

typedef struct OrreryDQuat {
    double x, y, z, w;
} OrreryDQuat;

/// The matrix T * R * S. All zeros is no transform: start from `ORRERY_TRANSFORM_IDENTITY`.
typedef struct OrreryTransform {
    OrreryVec3 translation;
    OrreryQuat rotation;
    OrreryVec3 scale;
} OrreryTransform;

// clang-format off
/// An initialiser for an `OrreryTransform`.
#define ORRERY_TRANSFORM_IDENTITY {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}
// clang-format on

/// As GLSL's `mat4`: `columns[3]` holds the translation.
typedef struct OrreryMat4 {
    float columns[4][4];
} OrreryMat4;

/// The stride of a plain array. For a field of each of your records, the stride is the size of a
/// record. It is refused if it is less than the size of a value, or leaves one misaligned.
ORRERY_CONSTANT(size_t, ORRERY_PACKED, 0)
#define ORRERY_PACKED ((size_t)0)

/// The stride that gives every entry the one value pointed to.
ORRERY_CONSTANT(size_t, ORRERY_REPEATED, SIZE_MAX)
#define ORRERY_REPEATED SIZE_MAX

typedef uint32_t OrreryMatrixFormat;
enum ORRERY_UINT32 {
    ORRERY_MATRIX_COLUMNS_4X4 = 0,  ///< 64 bytes: an `OrreryMat4`.
    ORRERY_MATRIX_ROWS_3X4 = 1      ///< 48 bytes: three rows, each ending in a translation.
};

/// Your memory for matrices, such as a mapped GPU buffer. It needs no alignment and is never read.
/// Bytes between the matrices are left alone.
typedef struct OrreryMatrixBuffer {
    void* data;     ///< The first matrix.
    size_t bytes;   ///< How many there are from `data` on.
    size_t stride;  ///< From one matrix to the next, or `ORRERY_PACKED`.
    OrreryMatrixFormat format;
} OrreryMatrixBuffer;

/// The order in which Euler angles turn about the parent's fixed axes: `XYZ` turns about x first.
typedef uint32_t OrreryEulerOrder;
enum ORRERY_UINT32 {
    ORRERY_EULER_XYZ = 0,
    ORRERY_EULER_XZY = 1,
    ORRERY_EULER_YXZ = 2,
    ORRERY_EULER_YZX = 3,
    ORRERY_EULER_ZXY = 4,  ///< The usual yaw, pitch and roll of a camera.
    ORRERY_EULER_ZYX = 5
};

/// T * R * S, with the rotation normalised.
ORRERY_C_API OrreryStatus orrery_to_matrix(const OrreryTransform* transform, OrreryMat4* matrix);

/// The transform nearest to an affine matrix. `hint`, which may be null, settles the signs of the
/// scale and the directions of axes of zero length.
ORRERY_C_API OrreryStatus orrery_decompose(const OrreryMat4* matrix, const OrreryTransform* hint,
                                           OrreryTransform* transform);

ORRERY_C_API OrreryStatus orrery_from_euler(const OrreryVec3* angles, OrreryEulerOrder order,
                                            OrreryQuat* rotation);

/// For display: its bits may differ between platforms.
ORRERY_C_API OrreryStatus orrery_to_euler(const OrreryQuat* rotation, OrreryEulerOrder order,
                                          OrreryVec3* angles);
