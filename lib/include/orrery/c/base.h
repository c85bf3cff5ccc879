/// @file
/// What every part of the C API uses: the version, handles, statuses and refusals.
#pragma once

#include <orrery/detail/export.hpp>
#include <orrery/version.hpp>

#include <stddef.h>
#include <stdint.h>

#if defined(__cplusplus)
#define ORRERY_C_LINKAGE extern "C"
#else
#define ORRERY_C_LINKAGE
#endif

#if !defined(ORRERY_SHARED) && !defined(ORRERY_C_SHARED)
#define ORRERY_C_API ORRERY_C_LINKAGE
#elif defined(orrery_c_EXPORTS)
#define ORRERY_C_API ORRERY_C_LINKAGE ORRERY_SHARED_EXPORT
#else
#define ORRERY_C_API ORRERY_C_LINKAGE ORRERY_SHARED_IMPORT
#endif

// Generators of bindings read these headers with Clang. So it is told the type of each enumerator,
// and a constant is a typed object as well as the macro that C needs.
#if defined(__clang__)
// clang-format off
#define ORRERY_UINT32 \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wpedantic\"") \
    : uint32_t _Pragma("clang diagnostic pop")
// clang-format on
#define ORRERY_CONSTANT(type, name, value) __attribute__((unused)) static const type name = value;
#else
#define ORRERY_UINT32
#define ORRERY_CONSTANT(type, name, value)
#endif

/// Orrery gives 0 or 1, and takes any value but 0 as true.
typedef uint32_t OrreryBool;

/// A checked handle to a node of one hierarchy, or of a copy of it. A handle that outlives its node
/// is dead: edits through it are refused, and reads give identity, null or zero.
typedef uint64_t OrreryNode;

/// As a parent, this means "none".
ORRERY_CONSTANT(OrreryNode, ORRERY_NULL_NODE, 0)
#define ORRERY_NULL_NODE UINT64_C(0)

/// What a refused call gives in place of a node. It is not null, so a child that is made under it
/// is refused too, and does not become a root.
ORRERY_CONSTANT(OrreryNode, ORRERY_DEAD_NODE, UINT64_MAX)
#define ORRERY_DEAD_NODE UINT64_C(0xFFFFFFFFFFFFFFFF)

/// No position in an array: no parent, no entry at fault, or nothing found.
ORRERY_CONSTANT(uint32_t, ORRERY_NO_INDEX, UINT32_MAX)
#define ORRERY_NO_INDEX UINT32_C(0xFFFFFFFF)

/// `ORRERY_OK`, or why a call was refused. The numbers never change, but a later release may add
/// some. Those below 256 are the causes of `orrery::Error`, which explains them.
typedef uint32_t OrreryStatus;
enum ORRERY_UINT32 {
    ORRERY_OK = 0,
    ORRERY_ERROR_DEAD_HANDLE = 1,
    ORRERY_ERROR_CYCLE = 2,
    ORRERY_ERROR_NOT_FINITE = 3,
    ORRERY_ERROR_ZERO_QUATERNION = 4,
    ORRERY_ERROR_ZERO_DIRECTION = 5,
    ORRERY_ERROR_NOT_AFFINE = 6,
    ORRERY_ERROR_SINGULAR_PARENT = 7,
    ORRERY_ERROR_NODE_LIMIT = 8,
    ORRERY_ERROR_LEVEL_LIMIT = 9,
    ORRERY_ERROR_NO_MEMORY = 10,
    ORRERY_ERROR_SIZE_MISMATCH = 11,
    ORRERY_ERROR_INVALID_ARGUMENT = 12,
    ORRERY_ERROR_LOST_POSITION = 13,
    ORRERY_ERROR_WRONG_KIND = 14,
    ORRERY_ERROR_JOINT_LIMIT = 15,
    ORRERY_ERROR_UNLIKE_SKELETON = 16,
    ORRERY_ERROR_WRONG_SKELETON = 17,
    ORRERY_ERROR_NOT_AN_ARCHIVE = 18,
    ORRERY_ERROR_SHORT_ARCHIVE = 19,
    ORRERY_ERROR_DAMAGED_ARCHIVE = 20,
    ORRERY_ERROR_NEWER_ARCHIVE = 21,
    ORRERY_ERROR_WRONG_ARCHIVE = 22,
    ORRERY_ERROR_NOT_SIBLING = 23,
    ORRERY_ERROR_NODE_IN_USE = 24,
    ORRERY_ERROR_MISSING_CLIP = 25,
    ORRERY_ERROR_CHANGED_CLIP = 26,
    ORRERY_ERROR_CHANGED_SKELETON = 27,
    ORRERY_ERROR_FAILED_ASSET = 28,

    ORRERY_ERROR_NULL_POINTER = 256,     ///< A pointer that the call needs is null.
    ORRERY_ERROR_BAD_ENUMERATOR = 257,   ///< A value, or a flag, is none of its type's.
    ORRERY_ERROR_BAD_STRIDE = 258,       ///< A stride is too small, negative or misaligned.
    ORRERY_ERROR_BAD_STRUCT_SIZE = 259,  ///< A `struct_size` is that of no release.
    ORRERY_ERROR_WRONG_VERSION = 260,    ///< The caller needs another release of the library.
    ORRERY_ERROR_BAD_ASSET = 261,        ///< An asset or a file is unusable: read the message.
    ORRERY_ERROR_NO_GLTF = 262           ///< The library was built without the glTF reader.
};

/// A few words for a log or a user interface. The text is static.
ORRERY_C_API const char* orrery_describe(OrreryStatus status);

/// All that is known of a refusal. The handler is given one. Batches, and the calls that make
/// assets, also have one as their last parameter, which may be null, and fill it only if refused.
typedef struct OrreryRefusal {
    OrreryStatus status;
    uint32_t index;   ///< The position of the first bad entry, or `ORRERY_NO_INDEX`.
    OrreryNode node;  ///< The node at fault, or `ORRERY_NULL_NODE`.

    /// The name of the refused function, or of the C++ call behind it. The text is static.
    const char* call;

    /// UTF-8, ending in a zero. One that is too long loses its middle, and so keeps the cause.
    char message[1024];
} OrreryRefusal;

/// The release that these headers belong to, as one number: 1.2.3 is 1002003.
#define ORRERY_VERSION \
    (ORRERY_VERSION_MAJOR * 1000000 + ORRERY_VERSION_MINOR * 1000 + ORRERY_VERSION_PATCH)

/// The `ORRERY_VERSION` of the library that is running.
ORRERY_C_API uint32_t orrery_version(void);

/// Give it the `ORRERY_VERSION` that your program or binding was written for. Fails with
/// `ORRERY_ERROR_WRONG_VERSION` if the library has another major version, or an earlier minor one.
ORRERY_C_API OrreryStatus orrery_check_version(uint32_t version);
