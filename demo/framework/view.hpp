#pragma once

#include <orrery/culling.hpp>

#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>

#include <cmath>
#include <optional>

namespace demo {

/// What a camera sees in one frame. Positions are relative to the hierarchy's origin, as worlds
/// are.
struct View {
    glm::vec3 eye{0};
    glm::mat3 axes{1};       ///< The columns are right, up and backwards.
    glm::vec2 size{1};       ///< Of the picture, in pixels.
    float focal_length = 1;  ///< The pixels that one unit covers at a depth of one unit.
    float near_depth = 1;    ///< Nothing nearer is drawn. There is no far limit.

    /// How far `point` is to the right of, above and in front of the eye.
    glm::vec3 from_eye(const glm::vec3& point) const {
        const glm::vec3 seen = (point - eye) * axes;
        return {seen.x, seen.y, -seen.z};
    }

    /// For `orrery::cull`.
    orrery::CullView cull_view(std::optional<float> fraction = {}) const;

    /// False only if all of the sphere is off screen. For a single thing, such as a label.
    bool sees(const glm::vec3& centre, float radius) const {
        const glm::vec3 seen = from_eye(centre);
        const glm::vec2 slope = size * (0.5F / focal_length);
        return seen.z > -radius && std::abs(seen.x) < seen.z * slope.x + radius * (1 + slope.x) &&
               std::abs(seen.y) < seen.z * slope.y + radius * (1 + slope.y);
    }

    /// How many pixels `length` covers at `point`, for choosing a level of detail.
    float pixels(const glm::vec3& point, float length) const {
        return length * focal_length / std::fmax(glm::distance(point, eye), near_depth);
    }

    /// The unit direction through a pixel, counted from the top left.
    glm::vec3 ray(const glm::vec2& pixel) const;

    /// The pixel at which a point appears. Empty if it is not in front of the eye.
    std::optional<glm::vec2> pixel_of(const glm::vec3& point) const;

    /// Takes `position - eye` to clip space.
    glm::mat4 eye_projection() const;
};

}  // namespace demo
