// The block figure's skeleton, in metres. It faces -z, with its right hand on the +x side, so a
// positive turn about x swings a limb forwards.
#pragma once

#include <orrery/node.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace demo::body {

enum Joint : std::uint8_t {
    pelvis,
    chest,
    head,
    left_shoulder,
    left_elbow,
    left_hand,
    right_shoulder,
    right_elbow,
    right_hand,
    left_hip,
    left_knee,
    left_foot,
    right_hip,
    right_knee,
    right_foot,
};
inline constexpr std::size_t joint_count = 15;

inline constexpr float height = 1.72F;
inline constexpr float leg_bone = 0.36F;  ///< Thigh and shin alike.
inline constexpr float ankle_height = 0.08F;

struct JointPlan {
    const char* name;
    std::uint32_t parent;
    std::array<float, 3> offset;
    bool hinge = false;  ///< Turns about x alone.
};

inline constexpr std::array<JointPlan, joint_count> joints{{
    {"pelvis", orrery::no_parent, {0, ankle_height + 2 * leg_bone, 0}},
    {"chest", pelvis, {0, 0.08F, 0}},
    {"head", chest, {0, 0.45F, 0}},
    {"left shoulder", chest, {-0.28F, 0.37F, 0}},
    {"left elbow", left_shoulder, {0, -0.23F, 0}, true},
    {"left hand", left_elbow, {0, -0.21F, 0}},
    {"right shoulder", chest, {0.28F, 0.37F, 0}},
    {"right elbow", right_shoulder, {0, -0.23F, 0}, true},
    {"right hand", right_elbow, {0, -0.21F, 0}},
    {"left hip", pelvis, {-0.11F, 0, 0}},
    {"left knee", left_hip, {0, -leg_bone, 0}, true},
    {"left foot", left_knee, {0, -leg_bone, 0}, true},
    {"right hip", pelvis, {0.11F, 0, 0}},
    {"right knee", right_hip, {0, -leg_bone, 0}, true},
    {"right foot", right_knee, {0, -leg_bone, 0}, true},
}};

/// The joints of one side.
struct Side {
    float sign;  ///< Of x.
    Joint shoulder, elbow, hand, hip, knee, foot;
};

inline constexpr Side left{-1,       left_shoulder, left_elbow, left_hand,
                           left_hip, left_knee,     left_foot};
inline constexpr Side right{1,         right_shoulder, right_elbow, right_hand,
                            right_hip, right_knee,     right_foot};

}  // namespace demo::body
