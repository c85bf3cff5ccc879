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

/// What is laid over a gait. All but the last two leave the legs alone.
enum class Gesture : std::uint8_t { wave, hold_low, hold_up, hold_in_both, cheer, ride, sit };
inline constexpr std::size_t gesture_count = 7;

/// The pitch of the right hand in a gesture. A carried thing is turned back by it, to stand
/// upright.
float hand_pitch(Gesture gesture);

/// The curves of a gait, which are 1 while that foot swings.
enum SwingCurve : std::uint8_t { left_swing_curve, right_swing_curve };

/// Each of these clips keys the rotation of every joint, and the translation of the pelvis. A gait
/// has a marker for each footfall, whose number is the foot's joint.
orrery::Clip gait_clip(const Gait& gait);
orrery::Clip idle_clip();
orrery::Clip gesture_clip(Gesture gesture);

}  // namespace demo
