#include "scenes/figure/body.hpp"

#include <array>

namespace demo::body {
namespace {

std::array<JointPlan, joint_count> plan_joints() {
    std::array<JointPlan, joint_count> plans{{
        {"pelvis", orrery::no_parent, {0, hip_height, 0}},
        {"waist", pelvis, {0, 0.08F, 0}},
        {"chest", waist, {0, 0.16F, 0}},
        {"neck", chest, {0, 0.25F, 0}},
        {"head", neck, {0, 0.04F, 0}},
        {"jaw", head, {0, 0.1F, 0}, true},
        {"eyes", head, {0, 0.18F, 0}},
        {"ponytail", head, {0, 0.29F, 0.21F}},
        {"ponytail tip", ponytail, {0, -0.17F, 0}},
        {"pack", chest, {0, 0.25F, 0.13F}},
        {"skirt front", pelvis, {0, 0.08F, 0}, true},
        {"skirt back", pelvis, {0, 0.08F, 0}, true},
    }};
    for (const Side& side : {left, right}) {
        const std::string own = side.sign < 0 ? "left " : "right ";
        plans[side.collar] = {own + "collar", chest, {0.1F * side.sign, 0.21F, 0}};
        plans[side.shoulder] = {own + "shoulder", side.collar, {0.18F * side.sign, 0, 0}};
        plans[side.elbow] = {own + "elbow", side.shoulder, {0, -0.23F, 0}, true};
        plans[side.hand] = {own + "hand", side.elbow, {0, -0.21F, 0}};
        for (std::size_t digit = 0; digit < digit_count; ++digit) {
            const std::string name =
                own + (digit == 0 ? "thumb" : "finger " + std::to_string(digit));
            const glm::vec3 knuckle(
                0, digit == 0 ? -0.025F : -0.075F,
                0.038F * (static_cast<float>(digit) - 2) + (digit == 0 ? 0.02F : 0));
            plans[side.digit(digit)] = {name, side.hand, knuckle};
            plans[side.digit(digit, true)] = {name + " tip", side.digit(digit), {0, -0.04F, 0}};
        }
        plans[side.hip] = {own + "hip", pelvis, {0.11F * side.sign, 0, 0}};
        plans[side.knee] = {own + "knee", side.hip, {0, -leg_bone, 0}, true};
        plans[side.foot] = {own + "foot", side.knee, {0, -leg_bone, 0}, true};
        plans[side.toes] = {own + "toes", side.foot, {0, -0.05F, -0.09F}, true};
    }
    return plans;
}

}  // namespace

const JointPlan& plan_of(std::size_t joint) {
    static const std::array<JointPlan, joint_count> plans = plan_joints();
    return plans[joint];
}

glm::vec3 rest_position(std::size_t joint) {
    glm::vec3 sum(0);
    for (; joint != orrery::no_parent; joint = plan_of(joint).parent) {
        sum += plan_of(joint).offset;
    }
    return sum;
}

}  // namespace demo::body
