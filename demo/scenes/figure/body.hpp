// The block figure's skeleton, in metres. It faces -z, with its right hand on the +x side, so a
// positive turn about x swings a limb forwards.
#pragma once

#include <orrery/node.hpp>

#include <glm/vec3.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace demo::body {

/// A thumb and three fingers, each with a joint for its tip right after it.
inline constexpr std::size_t digit_count = 4;

enum Joint : std::uint8_t {
    pelvis,
    waist,
    chest,
    neck,
    head,
    jaw,
    eyes,
    ponytail,
    ponytail_tip,
    pack,
    skirt_front,
    skirt_back,
    left_collar,
    left_shoulder,
    left_elbow,
    left_hand,
    left_thumb,
    left_hip = left_thumb + 2 * digit_count,
    left_knee,
    left_foot,
    left_toes,
    right_collar,
    right_shoulder,
    right_elbow,
    right_hand,
    right_thumb,
    right_hip = right_thumb + 2 * digit_count,
    right_knee,
    right_foot,
    right_toes,
};

inline constexpr std::size_t joint_count = right_toes + 1;

inline constexpr float height = 1.72F;
inline constexpr float leg_bone = 0.36F;  ///< Thigh and shin alike.
inline constexpr float ankle_height = 0.08F;
inline constexpr float hip_height = ankle_height + 2 * leg_bone;

struct JointPlan {
    std::string name;
    std::uint32_t parent = orrery::no_parent;
    glm::vec3 offset{0};
    bool hinge = false;  ///< Turns about x alone.
};

const JointPlan& plan_of(std::size_t joint);

/// In the figure's space.
glm::vec3 rest_position(std::size_t joint);

/// The joints of one side.
struct Side {
    /// Digit 0 is the thumb.
    constexpr Joint digit(std::size_t number, bool tip = false) const {
        return static_cast<Joint>(hand + 1 + 2 * number + (tip ? 1 : 0));
    }

    float sign;  ///< Of x.
    Joint collar, shoulder, elbow, hand, hip, knee, foot, toes;
};

inline constexpr Side left{-1,       left_collar, left_shoulder, left_elbow, left_hand,
                           left_hip, left_knee,   left_foot,     left_toes};
inline constexpr Side right{1,         right_collar, right_shoulder, right_elbow, right_hand,
                            right_hip, right_knee,   right_foot,     right_toes};

}  // namespace demo::body
