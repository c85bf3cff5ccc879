#include "framework/view.hpp"

namespace demo {

glm::vec3 View::ray(const glm::vec2& pixel) const {
    const glm::vec2 from_centre = pixel - size * 0.5F;
    return glm::normalize(axes * glm::vec3(from_centre.x, -from_centre.y, -focal_length));
}

std::optional<glm::vec2> View::pixel_of(const glm::vec3& point) const {
    const glm::vec3 seen = from_eye(point);
    if (seen.z > 0) {
        return size * 0.5F + glm::vec2(seen.x, -seen.y) * (focal_length / seen.z);
    }
    return std::nullopt;
}

glm::mat4 View::eye_projection() const {
    // Infinity lands just short of the far plane, so that rounding cannot clip what is distant.
    constexpr float margin = 2e-6F;
    glm::mat4 projection(0);
    projection[0][0] = 2 * focal_length / size.x;
    projection[1][1] = 2 * focal_length / size.y;
    projection[2][2] = margin - 1;
    projection[2][3] = -1;
    projection[3][2] = (margin - 2) * near_depth;
    return projection * glm::mat4(glm::transpose(axes));
}

}  // namespace demo
