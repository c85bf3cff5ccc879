#pragma once

#include <orrery/animation/layer.hpp>

#include <array>
#include <span>

namespace demo {

/// How a clip of walking or running covers the ground, for a figure of stature 1.
struct Stride {
    float length = 1;   ///< The metres of one cycle.
    float seconds = 1;  ///< The clip's duration.

    float speed() const { return length / seconds; }
};

/// The weights of a figure's gaits and, after them, of its idle clip; and the pace of the gaits.
///
/// At a steady walk or run, and at rest, one clip plays alone, which is the fastest to pose.
struct Footwork {
    /// Fades towards the gait whose own speed is nearest to `speed`, and sets the pace at which a
    /// planted foot stays put. `strides` go from slow to fast, and may be none.
    void follow(std::span<const Stride> strides, float speed, float seconds);

    /// The time in which one clip gives way to another.
    static constexpr float fade_seconds = 0.2F;

    std::array<float, orrery::max_layers> weights{};
    float cycles_per_second = 0;
};

}  // namespace demo
