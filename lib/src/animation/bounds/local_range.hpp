// Sets that hold all the values which a joint's local takes, and what such a set does to a ball.
//
// Each set is convex: a box of translations, a box of scales, and the rotations within less than a
// quarter turn of one, or else all rotations. So whatever is blended from its members is a member.
#pragma once

#include <orrery/animation/keys.hpp>

#include "maths/algebra.hpp"

#include <limits>
#include <optional>
#include <span>

namespace orrery::detail {

/// Empty at first.
struct VectorRange {
    static constexpr double far_out = std::numeric_limits<double>::infinity();

    Double3 low{far_out, far_out, far_out}, high{-far_out, -far_out, -far_out};

    void include(const Double3& v) {
        low = {std::min(low.x, v.x), std::min(low.y, v.y), std::min(low.z, v.z)};
        high = {std::max(high.x, v.x), std::max(high.y, v.y), std::max(high.z, v.z)};
    }
    Double3 middle() const { return (low + high) * 0.5; }
    Double3 extent() const { return (high - low) * 0.5; }
};

struct RotationRange {
    DoubleQuat middle{};

    /// The cosine of half the greatest turn away from `middle`. 0 stands for all rotations.
    double nearness = 1;
};

struct Ball {
    Double3 centre{};
    double radius = 0;
};

/// A track, from one time to another.
struct TrackSpan {
    const Track* track;
    double from, to;
};

class LocalRange {
public:
    /// Holds `rest` alone.
    LocalRange(const Trs& rest, const Basis& remainder);

    /// Makes one property hold the values of some tracks of it, and if asked its rest value too.
    void set(Property property, std::span<const TrackSpan> spans, bool with_rest);

    /// Widens it by a track of an additive clip, at any weight from 0 to 1.
    void add(const TrackSpan& span);

    /// A ball that holds every point of `ball` under every local of the set, rounded as a hierarchy
    /// rounds it.
    Ball carry(Ball ball) const;

private:
    Trs rest_;
    Basis remainder_;
    double remainder_stretch_;
    VectorRange translation_, scale_;
    RotationRange rotation_;
};

}  // namespace orrery::detail
