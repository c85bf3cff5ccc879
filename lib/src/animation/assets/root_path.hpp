// The motion that was taken out of a clip's root joint.
#pragma once

#include "animation/assets/curve_set.hpp"
#include "maths/trigonometry.hpp"
#include "memory/inline.hpp"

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

/// `axis` is of unit length.
inline Double3 turned(const Double3& v, double angle, const Double3& axis) {
    if (angle == 0) {
        return v;
    }
    const auto [sine, cosine] = sine_cosine(angle);
    const Double3 along = axis * dot(axis, v);
    return along + (v - along) * cosine + cross(axis, v) * sine;
}

inline Double3 turned(const Double3& v, const Double3& turn) {
    return largest(turn) == 0 ? v : turned(v, length(turn), normalized(turn));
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
    enum Part : std::uint8_t { x, y, z, yaw };

    struct Point {
        Double3 place;
        double yaw;
    };

    static ORRERY_INLINE Point point_at(const CurveSet& parts, double time) {
        // Not stored by index, since a processor would wait to load two parts at once.
        static constexpr DoubleQuat axes[] = {
            {1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
        DoubleQuat sum{0, 0, 0, 0};
        parts.sample(time,
                     [&](std::uint32_t part, double value) { sum = sum + axes[part] * value; });
        return {{sum.x, sum.y, sum.z}, sum.w};
    }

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
    ORRERY_INLINE RootStep between(double from, double to) const {
        const Point start = point_at(curves, from), end = point_at(curves, to);
        const double angle = end.yaw - start.yaw;
        return {
            turned(end.place - start.place, -start.yaw, up) + (pivot - turned(pivot, angle, up)),
            up * angle};
    }
};

}  // namespace orrery::detail
