#include "scenes/figure/clips.hpp"

#include "scenes/figure/figure_rig.hpp"

#include <orrery/transform.hpp>

#include <glm/gtc/constants.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace demo {
namespace {

constexpr float standing_hips = 0.712F;

struct KeyPose {
    float hips = standing_hips;
    float eyes_open = 1;
    std::array<glm::vec3, body::joint_count> angles{};  // Pitch, yaw and roll.
};

float sine_of_turns(float turns) { return std::sin(glm::two_pi<float>() * turns); }
float cosine_of_turns(float turns) { return std::cos(glm::two_pi<float>() * turns); }

/// A loop of `pose_at(phase)`, for phases from 0 to 1.
template <class PoseAt>
orrery::Clip key_loop(float seconds, int intervals, const PoseAt& pose_at) {
    std::vector<orrery::Track> tracks(body::joint_count + 2);
    orrery::Track& eyes = tracks[body::joint_count];
    eyes.joint = body::eyes;
    eyes.property = orrery::Property::scale;
    orrery::Track& pelvis = tracks.back();
    pelvis.joint = body::pelvis;
    pelvis.property = orrery::Property::translation;
    for (int key = 0; key <= intervals; ++key) {
        const float time = seconds * static_cast<float>(key) / static_cast<float>(intervals);
        const KeyPose pose =
            pose_at(static_cast<float>(key % intervals) / static_cast<float>(intervals));
        eyes.add_key(time, glm::vec3(1, pose.eyes_open, 1));
        pelvis.add_key(time, glm::vec3(0, body::ankle_height + pose.hips, 0));
        for (std::uint32_t joint = 0; joint < body::joint_count; ++joint) {
            tracks[joint].joint = joint;
            tracks[joint].add_key(time, from_euler(pose.angles[joint], orrery::EulerOrder::zxy));
        }
    }
    return built(built(orrery::Clip::create(tracks)).named_after(figure_skeleton()));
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
    pose.angles[side.toes].x = std::max(-ankle.toe_pitch, 0.0F);
}

/// From 0 for a flat hand to 1 for a fist.
void curl_fingers(KeyPose& pose, const body::Side& side, float curl) {
    for (std::size_t digit = 0; digit < body::digit_count; ++digit) {
        const float angle = -side.sign * curl * (0.9F + 0.15F * static_cast<float>(digit));
        pose.angles[side.digit(digit)] = {digit == 0 ? 0.7F : 0, 0, angle};
        pose.angles[side.digit(digit, true)].z = angle;
    }
}

/// What hangs loose follows the body, a little late.
void swing_loose_things(KeyPose& pose, float phase, float vigour) {
    const float sway = vigour * sine_of_turns(phase - 0.2F),
                bounce = vigour * sine_of_turns(2 * phase - 0.3F);
    pose.angles[body::ponytail] = {-0.25F - 0.4F * vigour - 0.15F * bounce, 0, 0.4F * sway};
    pose.angles[body::ponytail_tip] = {0.2F * bounce, 0,
                                       0.5F * vigour * sine_of_turns(phase - 0.35F)};
    pose.angles[body::pack] = {-0.1F * (vigour + bounce), 0, 0.08F * sway};
    const auto [back, front] =
        std::minmax(pose.angles[body::left_hip].x, pose.angles[body::right_hip].x);
    pose.angles[body::skirt_front].x = 0.6F * front;
    pose.angles[body::skirt_back].x = 0.6F * std::min(back, 0.0F);
}

KeyPose gait_pose(const Gait& gait, float phase) {
    KeyPose pose{.hips = gait.hips + gait.bob * cosine_of_turns(2 * phase)};
    for (const body::Side& side : {body::left, body::right}) {
        const float own_phase = side.sign < 0 ? phase : phase + 0.5F;
        place_foot(pose, side, ankle_at(gait, own_phase));
        const float swing = gait.arm_swing * sine_of_turns(own_phase);
        pose.angles[side.shoulder] = {swing - 0.2F * gait.elbow_bend, 0, 0.08F * side.sign};
        pose.angles[side.elbow].x = gait.elbow_bend + 0.3F * swing;
        pose.angles[side.collar].y = 0.15F * swing * side.sign;
        pose.angles[side.hand].x = 0.3F * gait.arm_swing * sine_of_turns(own_phase - 0.12F);
        curl_fingers(pose, side, 0.25F + 0.45F * gait.elbow_bend + 0.15F * swing);
    }
    const float twist = -0.22F * gait.arm_swing * sine_of_turns(phase);
    const float roll = 0.03F * cosine_of_turns(phase);
    pose.angles[body::waist] = pose.angles[body::chest] = glm::vec3(-gait.lean, twist, roll) / 2.0F;
    pose.angles[body::neck] =
        pose.angles[body::head] = {0.35F * gait.lean, -0.4F * twist, -0.25F * roll};
    swing_loose_things(pose, phase, gait.arm_swing);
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
        pose.angles[side.collar].z = 0.02F * breath * side.sign;
        curl_fingers(pose, side, 0.35F + 0.15F * sine_of_turns(2 * phase + side.sign / 4));
    }
    pose.angles[body::chest] = {0.015F * breath, 0.14F * glance, 0.025F * cosine_of_turns(phase)};
    pose.angles[body::head] = {0.07F * sine_of_turns(2 * phase), 0.55F * glance, 0};
    pose.angles[body::jaw].x =
        -0.25F * std::max(sine_of_turns(phase) * sine_of_turns(18 * phase), 0.0F);
    pose.eyes_open = cosine_of_turns(3 * phase - 0.5F) > 0.99F ? 0.15F : 1;
    swing_loose_things(pose, phase, 0.1F);
    return pose;
}

KeyPose gesture_pose(Gesture gesture, float phase) {
    KeyPose pose;
    glm::vec3& shoulder = pose.angles[body::right_shoulder];
    glm::vec3& elbow = pose.angles[body::right_elbow];
    curl_fingers(pose, body::right, gesture == Gesture::wave ? 0 : 1);
    if (gesture == Gesture::wave) {
        shoulder = {0.25F, 0, 2.25F + 0.12F * sine_of_turns(phase)};
        elbow.z = 0.5F + 0.45F * sine_of_turns(phase - 0.1F);
    } else if (gesture == Gesture::cheer) {
        pose.angles[body::jaw].x = -0.3F;
        for (const body::Side& side : {body::left, body::right}) {
            pose.angles[side.shoulder] = {0, 0, (2.6F + 0.1F * sine_of_turns(phase)) * side.sign};
            pose.angles[side.collar].z = 0.3F * side.sign;
        }
    } else if (gesture >= Gesture::ride) {
        const float astride = gesture == Gesture::ride ? 1 : 0;
        pose.hips = 0.2F;
        for (const body::Side& side : {body::left, body::right}) {
            pose.angles[side.hip] = {1.9F - 0.5F * astride, -0.8F * astride * side.sign, 0};
            pose.angles[side.knee].x =
                -1.9F + 0.6F * astride + 0.2F * astride * side.sign * sine_of_turns(phase);
            pose.angles[side.shoulder].x = 0.5F + 0.7F * astride;
            pose.angles[side.elbow].x = 0.5F;
        }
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
    const float seconds = gait.stride / gait.speed;
    // The left foot's stance is centred on the start of the clip, and the right's on its middle.
    const float down = gait.stance / 2, up = down + 0.03F;
    const std::array swings{
        make_curve(left_swing_curve, seconds, {{down, 0}, {up, 1}, {1 - up, 1}, {1 - down, 0}}),
        make_curve(right_swing_curve, seconds,
                   {{0.5F - up, 1}, {0.5F - down, 0}, {0.5F + down, 0}, {0.5F + up, 1}})};
    // The same two fractions in every gait, by which even a runner's foot has landed. So no change
    // of gait can lose a step or repeat one.
    const std::array steps{orrery::Marker{0.4F * seconds, body::right_foot},
                           orrery::Marker{0.9F * seconds, body::left_foot}};
    const orrery::Clip clip =
        key_loop(seconds, 64, [&](float phase) { return gait_pose(gait, phase); });
    return built(built(clip.with_curves(swings)).with_markers(steps));
}

orrery::Clip idle_clip() { return key_loop(9, 72, idle_pose); }

orrery::Clip gesture_clip(Gesture gesture) {
    return key_loop(0.6F, 12, [&](float phase) { return gesture_pose(gesture, phase); });
}

}  // namespace demo
