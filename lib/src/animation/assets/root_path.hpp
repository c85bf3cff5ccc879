// The motion that was taken out of a clip's root joint.
#pragma once

#include "animation/assets/curve_set.hpp"
#include "maths/trigonometry.hpp"

namespace orrery::detail {

/// A character's move in its own space: along `translation`, and then a turn of `yaw` radians about
/// y. So its new local is its old one times T(translation) * Ry(yaw). `yaw` is not wrapped.
struct RootStep {
    Double3 translation{};
    double yaw = 0;
};

inline Double3 yawed(const Double3& v, double yaw) {
    if (yaw == 0) {
        return v;
    }
    const auto [sine, cosine] = sine_cosine(yaw);
    return {v.x * cosine + v.z * sine, v.y, v.z * cosine - v.x * sine};
}

/// One step after another, as across the end of a loop.
inline RootStep followed_by(const RootStep& first, const RootStep& second) {
    return {first.translation + yawed(second.translation, first.yaw), first.yaw + second.yaw};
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

    /// From the first key to a time.
    RootStep at(double time) const {
        double parts[part_count] = {};
        curves.sample(time, [&](std::uint32_t part, double value) { parts[part] = value; });
        return {Double3{parts[x], parts[y], parts[z]} + (pivot - yawed(pivot, parts[yaw])),
                parts[yaw]};
    }

    /// From one finite time of the clip to another, forwards or backwards, with no wrapping. Steps
    /// that follow each other add up to the whole, to a double's rounding. The caller sets the
    /// floating-point mode. Allocates nothing, and calls no libm.
    RootStep between(double from, double to) const {
        const RootStep start = at(from), end = at(to);
        return {yawed(end.translation - start.translation, -start.yaw), end.yaw - start.yaw};
    }
};

}  // namespace orrery::detail
