// The motion that was taken out of a clip's root joint.
#pragma once

#include "animation/assets/curve_set.hpp"
#include "maths/trigonometry.hpp"

namespace orrery::detail {

/// A character's move in its own space: along `translation`, and then a turn about `turn`, by its
/// length in radians. So its new local is its old one times T(translation) * R(turn).
struct RootStep {
    Double3 translation{};
    Double3 turn{};  ///< Not wrapped.
};

inline DoubleQuat rotation_by(const Double3& vector) {
    return largest(vector) == 0 ? DoubleQuat{} : turn(length(vector), normalized(vector));
}

inline Double3 turned(const Double3& v, const Double3& turn) {
    return largest(turn) == 0 ? v : to_basis(rotation_by(turn)) * v;
}

/// One step after another about the same axis, as across the end of a loop.
inline RootStep followed_by(const RootStep& first, const RootStep& second) {
    return {first.translation + turned(second.translation, first.turn), first.turn + second.turn};
}

inline RootStep add_scaled(const RootStep& sum, const RootStep& step, double share) {
    return {sum.translation + step.translation * share, sum.turn + step.turn * share};
}

struct RootPath {
    /// The numbers of `curves`. One that is absent is 0.
    enum Part : std::uint8_t { x, y, z, yaw, part_count };

    /// How far the joint has gone and turned since its first key, in the space that the skeleton
    /// stands in.
    CurveSet curves;

    /// Where the joint is at its first key. The character turns about the joint, not its own
    /// origin.
    Double3 pivot{};
    Double3 up{0, 1, 0};  ///< The axis of the yaw, of unit length.
    std::uint32_t joint = 0;

    /// From one finite time of the clip to another, forwards or backwards, with no wrapping. Steps
    /// that follow each other add up to the whole, to a double's rounding. The caller sets the
    /// floating-point mode. Allocates nothing, and calls no libm.
    RootStep between(double from, double to) const {
        double start[part_count] = {}, end[part_count] = {};
        curves.sample(from, [&](std::uint32_t part, double value) { start[part] = value; });
        curves.sample(to, [&](std::uint32_t part, double value) { end[part] = value; });
        const auto about_up = [&](const Double3& v, double angle) {
            return angle == 0 ? v : to_basis(turn(angle, up)) * v;
        };
        const Double3 way{end[x] - start[x], end[y] - start[y], end[z] - start[z]};
        const double angle = end[yaw] - start[yaw];
        return {about_up(way, -start[yaw]) + (pivot - about_up(pivot, angle)), up * angle};
    }
};

}  // namespace orrery::detail
