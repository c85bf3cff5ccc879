#include "framework/view.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace demo {

orrery::CullView View::cull_view(std::optional<float> fraction) const {
    glm::mat4 matrix = glm::translate(eye_projection(), -eye);
    // Reversed depth has no far plane at all, where rounding far from zero could bring one near.
    for (int column = 0; column < 4; ++column) {
        matrix[column].z = column == 3 ? near_depth : 0;
    }
    return {matrix, orrery::DepthRange::zero_to_one, fraction};
}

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
