#include "scenes/figure/gaze.hpp"

#include <array>
#include <cmath>

namespace demo {

void Gaze::look(orrery::Hierarchy& scene, const FigureNodes& nodes, const glm::vec3& target,
                float weight) {
    // Without this, the head would whip from one limit to the other as the target passed behind.
    const glm::vec3 seen = scene.point_to_local(nodes.root, target).value_or(glm::vec3(0, 0, 1));
    weight *= 1 - glm::smoothstep(2.0F, 2.9F, std::abs(std::atan2(seen.x, -seen.z)));

    // A goal aims a joint, and these two lie below the eyes.
    const auto lowered = [&](float height) { return target - glm::vec3(0, height, 0); };
    constexpr float neck_height = body::joints[body::head].offset[1];
    constexpr float chest_share = 0.3F;
    const std::array goals{orrery::AimGoal{.node = nodes.parts[body::chest],
                                           .target = lowered(neck_height + eye_height),
                                           .up = glm::vec3(0),
                                           .weight = chest_share * weight,
                                           .max_angle = chest_limit / chest_share},
                           orrery::AimGoal{.node = nodes.parts[body::head],
                                           .target = lowered(eye_height),
                                           .weight = weight,
                                           .max_angle = head_limit}};
    solver_.aim(scene, goals);
}

}  // namespace demo
