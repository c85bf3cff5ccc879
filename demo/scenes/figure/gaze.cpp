#include "scenes/figure/gaze.hpp"

#include <cmath>

namespace demo {

void Gaze::add(const orrery::Hierarchy& scene, orrery::Node root,
               std::span<const orrery::Node> joints, const glm::vec3& target, float weight) {
    // Without this, the head would whip from one limit to the other as the target passed behind.
    const glm::vec3 seen = scene.point_to_local(root, target).value_or(glm::vec3(0, 0, 1));
    weight *= 1 - glm::smoothstep(2.0F, 2.9F, std::abs(std::atan2(seen.x, -seen.z)));

    // A goal aims a joint, and these two lie below the eyes.
    const auto lowered = [&](float height) { return target - glm::vec3(0, height, 0); };
    constexpr float chest_to_head = 0.29F, chest_share = 0.3F;
    goals_.push_back({.node = joints[body::chest],
                      .target = lowered(chest_to_head + eye_height),
                      .up = glm::vec3(0),
                      .weight = chest_share * weight,
                      .max_angle = chest_limit / chest_share});
    goals_.push_back({.node = joints[body::head],
                      .target = lowered(eye_height),
                      .weight = weight,
                      .max_angle = head_limit});
}

void Gaze::look(orrery::Hierarchy& scene) {
    solver_.aim(scene, goals_);
    goals_.clear();
}

}  // namespace demo
