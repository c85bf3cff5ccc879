#pragma once

#include <glm/gtc/quaternion.hpp>

#include <numbers>

namespace demo {

inline constexpr float full_turn = 2 * std::numbers::pi_v<float>;

inline glm::quat about_x(float angle) { return glm::angleAxis(angle, glm::vec3(1, 0, 0)); }
inline glm::quat about_y(float angle) { return glm::angleAxis(angle, glm::vec3(0, 1, 0)); }
inline glm::quat about_z(float angle) { return glm::angleAxis(angle, glm::vec3(0, 0, 1)); }

}  // namespace demo
