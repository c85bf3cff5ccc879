#include "scenes/figure/clips.hpp"

#include "scenes/figure/body.hpp"

#include <orrery/transform.hpp>

#include <glm/gtc/constants.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

namespace demo {
namespace {

constexpr float standing_hips = 0.712F;

struct KeyPose {
    float hips = standing_hips;
    std::array<glm::vec3, body::joint_count> angles{};  // Pitch, yaw and roll.
};

float sine_of_turns(float turns) { return std::sin(glm::two_pi<float>() * turns); }
float cosine_of_turns(float turns) { return std::cos(glm::two_pi<float>() * turns); }

/// A loop of `pose_at(phase)`, for phases from 0 to 1.
template <class PoseAt>
orrery::Clip key_loop(float seconds, int intervals, const PoseAt& pose_at) {
    std::vector<orrery::Track> tracks(body::joint_count + 1);
    orrery::Track& pelvis = tracks.back();
    pelvis.joint = body::pelvis;
    pelvis.property = orrery::Property::translation;
    for (int key = 0; key <= intervals; ++key) {
        const float time = seconds * static_cast<float>(key) / static_cast<float>(intervals);
        const KeyPose pose =
            pose_at(static_cast<float>(key % intervals) / static_cast<float>(intervals));
        pelvis.add_key(time, glm::vec3(0, body::ankle_height + pose.hips, 0));
        for (std::uint32_t joint = 0; joint < body::joint_count; ++joint) {
            tracks[joint].joint = joint;
            tracks[joint].add_key(time, from_euler(pose.angles[joint], orrery::EulerOrder::zxy));
        }
    }
    const orrery::Result<orrery::Clip> clip = orrery::Clip::create(tracks);
    if (!clip) {
        throw std::runtime_error(clip.message());
    }
    return *clip;
}

/// An ankle's offset from where it would be under the hip, with the sole on the ground.
struct AnklePlace {
    float forward = 0;
    float up = 0;
    float toe_pitch = 0;
};

AnklePlace ankle_at(const Gait& gait, float phase) {
    const float since_landing = std::fmod(phase + gait.stance / 2, 1.0F);
    const float reach = gait.stride * gait.stance / 2;
    if (since_landing <= gait.stance) {
        return {.forward = reach - gait.stride * since_landing};
    }
    // The foot starts and ends its swing with no speed over the ground, so that it neither skids
    // nor stamps.
    const float swing = (since_landing - gait.stance) / (1 - gait.stance);
    const float covered = swing * swing * (3 - 2 * swing);
    const float arc = sine_of_turns(swing / 2);
    return {.forward = reach + gait.stride * (covered - since_landing),
            .up = gait.lift * arc * (1.35F - 0.7F * swing),
            .toe_pitch = 9 * gait.lift * arc * (swing - 0.75F)};
}

/// Thigh and shin are equal, so each makes the same angle with the line from hip to ankle.
void place_foot(KeyPose& pose, const body::Side& side, const AnklePlace& ankle) {
    const float down = pose.hips - ankle.up;
    const float line = std::atan2(ankle.forward, down);
    const float stretch = std::hypot(ankle.forward, down) / (2 * body::leg_bone);
    const float bend = std::acos(std::min(stretch, 0.997F));
    pose.angles[side.hip].x = line + bend;
    pose.angles[side.knee].x = -2 * bend;
    pose.angles[side.foot].x = bend - line + ankle.toe_pitch;
}

KeyPose gait_pose(const Gait& gait, float phase) {
    KeyPose pose{.hips = gait.hips + gait.bob * cosine_of_turns(2 * phase)};
    for (const body::Side& side : {body::left, body::right}) {
        const float own_phase = side.sign < 0 ? phase : phase + 0.5F;
        place_foot(pose, side, ankle_at(gait, own_phase));
        const float swing = gait.arm_swing * sine_of_turns(own_phase);
        pose.angles[side.shoulder] = {swing - 0.2F * gait.elbow_bend, 0, 0.08F * side.sign};
        pose.angles[side.elbow].x = gait.elbow_bend + 0.3F * swing;
    }
    const float twist = -0.22F * gait.arm_swing * sine_of_turns(phase);
    const float roll = 0.03F * cosine_of_turns(phase);
    pose.angles[body::chest] = {-gait.lean, twist, roll};
    pose.angles[body::head] = {0.7F * gait.lean, -0.8F * twist, -0.5F * roll};
    return pose;
}

KeyPose idle_pose(float phase) {
    const float breath = sine_of_turns(3 * phase);
    const float glance = std::tanh(2.5F * sine_of_turns(phase)) * std::abs(sine_of_turns(phase));
    KeyPose pose;
    for (const body::Side& side : {body::left, body::right}) {
        place_foot(pose, side, {});
        pose.angles[side.shoulder] = {0.04F * breath, 0, (0.09F + 0.02F * breath) * side.sign};
        pose.angles[side.elbow].x = 0.15F;
    }
    pose.angles[body::chest] = {0.015F * breath, 0.14F * glance, 0.025F * cosine_of_turns(phase)};
    pose.angles[body::head] = {0.07F * sine_of_turns(2 * phase), 0.55F * glance, 0};
    return pose;
}

KeyPose gesture_pose(Gesture gesture, float phase) {
    KeyPose pose;
    glm::vec3& shoulder = pose.angles[body::right_shoulder];
    glm::vec3& elbow = pose.angles[body::right_elbow];
    if (gesture == Gesture::wave) {
        shoulder = {0.25F, 0, 2.25F + 0.12F * sine_of_turns(phase)};
        elbow.z = 0.5F + 0.45F * sine_of_turns(phase - 0.1F);
    } else if (gesture == Gesture::hold_low) {
        shoulder.z = 0.16F;
    } else {
        shoulder.x = gesture == Gesture::hold_up ? 0.55F : 0.4F;
        elbow.x = hand_pitch(gesture) - shoulder.x;
        pose.angles[body::left_shoulder] = shoulder;
        pose.angles[body::left_elbow] = elbow;
    }
    return pose;
}

}  // namespace

float hand_pitch(Gesture gesture) {
    switch (gesture) {
        case Gesture::hold_up: return 1.85F;
        case Gesture::hold_in_both: return 1.4F;
        default: return 0;
    }
}

orrery::Clip gait_clip(const Gait& gait) {
    return key_loop(gait.stride / gait.speed, 64,
                    [&](float phase) { return gait_pose(gait, phase); });
}

orrery::Clip idle_clip() { return key_loop(9, 72, idle_pose); }

orrery::Clip gesture_clip(Gesture gesture) {
    return key_loop(0.6F, 12, [&](float phase) { return gesture_pose(gesture, phase); });
}

}  // namespace demo
