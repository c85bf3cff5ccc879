#include "scenes/figure/terrain.hpp"

#include "framework/angles.hpp"

#include <cmath>

namespace demo {

float ground_height(const glm::vec2& place) {
    const auto wave = [&](float length, const glm::vec2& direction, float phase) {
        return std::sin(full_turn * glm::dot(place, direction) / length + phase);
    };
    const float hummocks =
        0.42F * wave(13, {0.94F, 0.34F}, 0.4F) + 0.17F * wave(5.6F, {-0.42F, 0.91F}, 2.1F) +
        0.06F * wave(2.9F, {0.77F, 0.64F}, 1) + 0.028F * wave(2, {-0.94F, 0.34F}, 4);
    const float hills = 5 + 2.6F * wave(61, {0.8F, 0.6F}, 1) + 1.8F * wave(37, {-0.5F, 0.87F}, 0);
    const float radius = glm::length(place);
    return hummocks * (1 - glm::smoothstep(12.0F, 30.0F, radius)) +
           hills * glm::smoothstep(14.0F, 75.0F, radius);
}

glm::vec3 ground_normal(const glm::vec2& place) {
    constexpr float reach = 0.05F;
    const auto fall = [&](const glm::vec2& step) {
        return ground_height(place - step) - ground_height(place + step);
    };
    return glm::normalize(glm::vec3(fall({reach, 0}), 2 * reach, fall({0, reach})));
}

}  // namespace demo
