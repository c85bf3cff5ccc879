// The uneven ground of the figure's park.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace demo {

/// The path is a circle round the world's zero.
inline constexpr float path_radius = 7;

/// No ground is lower than this.
inline constexpr float terrain_floor = -1;

/// A place is a world x and z.
inline glm::vec2 place_of(const glm::vec3& point) { return {point.x, point.z}; }

/// Hummocks, among hills that rise in the distance.
float ground_height(const glm::vec2& place);

inline glm::vec3 ground_point(const glm::vec2& place) {
    return {place.x, ground_height(place), place.y};
}

/// Of unit length.
glm::vec3 ground_normal(const glm::vec2& place);

/// The least turn that lays a level thing on the ground.
inline glm::quat ground_tilt(const glm::vec2& place) {
    return {glm::vec3(0, 1, 0), ground_normal(place)};
}

}  // namespace demo
