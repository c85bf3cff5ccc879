#pragma once

#include <orrery/detail/export.hpp>
#include <orrery/node.hpp>

#include <cstdint>

// Xlib defines `Status` as a macro, which would break `orrery::Status`. A type does the same job.
#ifdef Status
using OrreryXlibStatus = Status;
#undef Status
using Status = OrreryXlibStatus;
#endif

namespace orrery {

/// Why a call was refused. A later release may add causes.
enum class Error : std::uint8_t {
    none,
    dead_handle,       ///< The handle is null, or what it named is gone.
    cycle,             ///< A node would become its own ancestor.
    not_finite,        ///< A value, given or computed, is NaN or infinite.
    zero_quaternion,   ///< A rotation has no length.
    zero_direction,    ///< An axis or a direction has no length.
    not_affine,        ///< A matrix's last row is not within 1e-5 of (0, 0, 0, 1).
    singular_parent,   ///< The space to work in has no inverse, as under a scale of zero.
    node_limit,        ///< There would be more than `max_nodes` nodes.
    level_limit,       ///< There would be more than `max_levels` levels.
    no_memory,         ///< The allocator gave none.
    size_mismatch,     ///< Arrays that go together differ in length, or a buffer is too small.
    invalid_argument,  ///< An index, an amount or an option lies outside its range.
    lost_position,     ///< A loop's node and the siblings on both sides of it were removed.
    wrong_kind,   ///< The call is for a compact instance and got an ordinary one, or the reverse.
    joint_limit,  ///< The skeleton has more than `max_compact_joints` joints.
    unlike_skeleton,   ///< No call gives this.
    wrong_skeleton,    ///< Names show that a clip or skin is for other joints: see `bound_to`.
    not_an_archive,    ///< The bytes do not start as those of `save` do.
    short_archive,     ///< They end early.
    damaged_archive,   ///< They fail their checksum, go on too long or contradict themselves.
    newer_archive,     ///< They were saved in a later version of the format.
    wrong_archive,     ///< They are of another kind, such as `Orbits` for a `Hierarchy`.
    not_sibling,       ///< Two nodes have different parents.
    node_in_use,       ///< A node is a joint of an instance already.
    missing_clip,      ///< The table of clips lacks one that the rig, or its archive, plays.
    changed_clip,      ///< A clip of the table is not the one that was saved at its position.
    changed_skeleton,  ///< The rig's skeleton is not the one that was saved.
    failed_asset,      ///< An asset came out of a `Result` that had failed.
};

/// A few words for a log or a user interface. The text is static.
ORRERY_API const char* describe(Error error) noexcept;

/// The value of `Status::index` when the fault lies in no entry of an array.
inline constexpr std::uint32_t no_index = 0xFFFFFFFF;

/// The outcome of an edit: true on success. A refused edit has changed nothing. In a source or in
/// `Commands` each entry is an edit of its own, so the other entries are still applied.
struct Status {
    Error error = Error::none;
    std::uint32_t index = no_index;  ///< In a batch, the position of the first bad entry.
    Node node{};                     ///< The node at fault, where there is one.

    constexpr explicit operator bool() const { return error == Error::none; }
    const char* message() const { return describe(error); }
};

/// What the handler in `Options` is told about each refusal.
struct Refusal {
    const char* call = "";  ///< The name of the refused function. The text is static.
    Status status{};
};

}  // namespace orrery
