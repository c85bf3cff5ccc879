// The version, and the numbers and texts of the statuses.

#include "c/statuses.hpp"

#include <cstdint>

namespace orrery::c {
namespace {

/// The compiler warns here of a cause that has no constant in C yet.
constexpr OrreryStatus constant_for(Error error) {
    switch (error) {
        case Error::none: return ORRERY_OK;
        case Error::dead_handle: return ORRERY_ERROR_DEAD_HANDLE;
        case Error::cycle: return ORRERY_ERROR_CYCLE;
        case Error::not_finite: return ORRERY_ERROR_NOT_FINITE;
        case Error::zero_quaternion: return ORRERY_ERROR_ZERO_QUATERNION;
        case Error::zero_direction: return ORRERY_ERROR_ZERO_DIRECTION;
        case Error::not_affine: return ORRERY_ERROR_NOT_AFFINE;
        case Error::singular_parent: return ORRERY_ERROR_SINGULAR_PARENT;
        case Error::node_limit: return ORRERY_ERROR_NODE_LIMIT;
        case Error::level_limit: return ORRERY_ERROR_LEVEL_LIMIT;
        case Error::no_memory: return ORRERY_ERROR_NO_MEMORY;
        case Error::size_mismatch: return ORRERY_ERROR_SIZE_MISMATCH;
        case Error::invalid_argument: return ORRERY_ERROR_INVALID_ARGUMENT;
        case Error::lost_position: return ORRERY_ERROR_LOST_POSITION;
        case Error::wrong_kind: return ORRERY_ERROR_WRONG_KIND;
        case Error::joint_limit: return ORRERY_ERROR_JOINT_LIMIT;
        case Error::unlike_skeleton: return ORRERY_ERROR_UNLIKE_SKELETON;
        case Error::wrong_skeleton: return ORRERY_ERROR_WRONG_SKELETON;
        case Error::not_an_archive: return ORRERY_ERROR_NOT_AN_ARCHIVE;
        case Error::short_archive: return ORRERY_ERROR_SHORT_ARCHIVE;
        case Error::damaged_archive: return ORRERY_ERROR_DAMAGED_ARCHIVE;
        case Error::newer_archive: return ORRERY_ERROR_NEWER_ARCHIVE;
        case Error::wrong_archive: return ORRERY_ERROR_WRONG_ARCHIVE;
        case Error::not_sibling: return ORRERY_ERROR_NOT_SIBLING;
        case Error::node_in_use: return ORRERY_ERROR_NODE_IN_USE;
        case Error::missing_clip: return ORRERY_ERROR_MISSING_CLIP;
        case Error::changed_clip: return ORRERY_ERROR_CHANGED_CLIP;
        case Error::changed_skeleton: return ORRERY_ERROR_CHANGED_SKELETON;
        case Error::failed_asset: return ORRERY_ERROR_FAILED_ASSET;
    }
    return status_of(error);
}

constexpr bool numbers_agree() {
    for (OrreryStatus number = 0; number <= UINT8_MAX; ++number) {
        if (constant_for(static_cast<Error>(number)) != number) {
            return false;
        }
    }
    return true;
}
static_assert(numbers_agree());

}  // namespace
}  // namespace orrery::c

const char* orrery_describe(OrreryStatus status) {
    switch (status) {
        case ORRERY_ERROR_NULL_POINTER: return "a pointer that the call needs is null";
        case ORRERY_ERROR_BAD_ENUMERATOR: return "unknown enumerator or flag";
        case ORRERY_ERROR_BAD_STRIDE:
            return "bad stride: it is in bytes, is at least the size of a value, and keeps each "
                   "value aligned";
        case ORRERY_ERROR_BAD_STRUCT_SIZE: return "struct_size is not the size of its struct";
        case ORRERY_ERROR_WRONG_VERSION: return "the caller needs another release of Orrery";
        case ORRERY_ERROR_BAD_ASSET: return "the asset or the file is unusable";
        case ORRERY_ERROR_NO_GLTF: return "this Orrery was built without glTF: ORRERY_BUILD_GLTF";
        default:
            return status <= UINT8_MAX ? orrery::describe(static_cast<orrery::Error>(status))
                                       : "unknown error";
    }
}

uint32_t orrery_version() { return ORRERY_VERSION; }

OrreryStatus orrery_check_version(uint32_t version) {
    const bool served =
        version / 1000 >= ORRERY_VERSION_MAJOR * 1000 && version / 1000 <= ORRERY_VERSION / 1000;
    return served ? ORRERY_OK : ORRERY_ERROR_WRONG_VERSION;
}
