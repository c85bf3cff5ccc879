// Worlds for palettes: those that a scene stores, and those of poses that have no nodes.
#pragma once

#include "kernels/kernels.hpp"
#include "maths/algebra.hpp"

#include <orrery/detail/calls.hpp>

#include <optional>
#include <span>

namespace orrery::detail {

/// All the worlds by slot, at a finite `fraction` or else now, if they are stored and current;
/// otherwise null. Slot 0 holds identity.
ORRERY_API const WorldBlock* stored_worlds(const Scene& scene,
                                           std::optional<float> fraction) noexcept;

/// The worlds of the last `end_frame`, if there has been one and it has all of `slots`; otherwise
/// null.
ORRERY_API const WorldBlock* drawn_worlds(const Scene& scene,
                                          std::span<const std::uint32_t> slots) noexcept;

/// For sampling where there is no scene to choose an instruction set.
ORRERY_API const PoseKernels& fastest_pose_kernels() noexcept;

struct SplitMatrix {
    Trs trs;
    std::optional<Basis> remainder;
};

/// What a node would keep if it had `hint` as its local and were given `matrix`.
ORRERY_API SplitMatrix split_matrix(const Matrix4& matrix, const Trs& hint) noexcept;

/// A pose whose roots stand under `anchor`, which is null or alive.
struct AnchoredPose {
    Node anchor;
    std::span<const JointStep> steps;
    std::span<const Basis> remainders;
    PosePage* pages;
};

/// As the kernel that composes poses, for all that it cannot do: remainders, roots under an origin,
/// and a view with `relative_to`, which has an inverse. It gives the bits that nodes with these
/// locals would have. The caller sets the floating-point mode.
ORRERY_API void compose_singly(const Scene& scene, const AnchoredPose& pose,
                               const View& view) noexcept;

}  // namespace orrery::detail
