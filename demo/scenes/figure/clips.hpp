// The block figure's clips, made in code.
//
// A gait is made from the feet up. While a foot is down it runs backwards at just the figure's
// speed, which keeps it still on the ground; hip and knee are then solved to reach it. In every
// gait the left foot is under the hip at the start of the clip, so that the gaits blend with each
// other.
#pragma once

#include <orrery/animation/clip.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace demo {

struct Gait {
    const char* name;
    float speed;
    float stride;  ///< The ground covered in a whole cycle of two steps.
    float stance;  ///< The share of the cycle for which a foot is down.
    float lift;    ///< Of a swinging foot.
    float hips;    ///< The hips' mean height above a planted ankle.
    float bob;     ///< How far the hips rise over a planted foot. Negative for a runner.
    float lean;
    float arm_swing;
    float elbow_bend;
};

inline constexpr std::array<Gait, 4> gaits{{
    {"stroll", 0.55F, 0.66F, 0.62F, 0.075F, 0.693F, 0.014F, 0.01F, 0.25F, 0.2F},
    {"walk", 1.2F, 1.08F, 0.55F, 0.1F, 0.676F, 0.029F, 0.04F, 0.55F, 0.35F},
    {"jog", 2.1F, 1.5F, 0.36F, 0.2F, 0.652F, -0.016F, 0.13F, 0.7F, 1.25F},
    {"run", 3.3F, 2.05F, 0.26F, 0.32F, 0.658F, -0.035F, 0.24F, 0.95F, 1.5F},
}};

/// What the arms do, whatever the legs are doing.
enum class Gesture : std::uint8_t { wave, hold_low, hold_up, hold_in_both };
inline constexpr std::size_t gesture_count = 4;

/// The pitch of the right hand in a gesture. A carried thing is turned back by it, to stand
/// upright.
float hand_pitch(Gesture gesture);

/// Each of these clips animates the rotation of every joint, and the translation of the pelvis.
orrery::Clip gait_clip(const Gait& gait);
orrery::Clip idle_clip();
orrery::Clip gesture_clip(Gesture gesture);

}  // namespace demo
