#include "scenes/figure/shadow_mask.hpp"

#include "scenes/figure/terrain.hpp"

namespace demo {

ShadowMask::ShadowMask(int pixels, float metres) : pixels_(pixels), metres_(metres) {
    texture_.bind(0);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, pixels, pixels, 0, GL_DEPTH_COMPONENT,
                 GL_UNSIGNED_SHORT, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

void ShadowMask::draw(const Canvas& canvas, const glm::vec3& focus, SolidPainter& solids,
                      FrameBlock& frame) {
    // The square moves by whole pixels, or the shadows of things that stand still would shimmer.
    const glm::vec3 to_sun = canvas.environment.to_sun;
    const glm::vec2 fallen = place_of(focus - to_sun * ((focus.y - terrain_floor) / to_sun.y));
    const float pixel = metres_ / static_cast<float>(pixels_);
    centre_ = glm::round(fallen / pixel) * pixel;

    Environment flat = canvas.environment;
    flat.ground = Ground{.frame = orrery::to_matrix({{0, terrain_floor, 0}})};
    const View from_above{.eye = {centre_.x, terrain_floor + metres_, centre_.y},
                          .axes = glm::mat3(1, 0, 0, 0, 0, -1, 0, 1, 0),
                          .size = glm::vec2(static_cast<float>(pixels_)),
                          .focal_length = static_cast<float>(pixels_),
                          .near_depth = metres_ / 2};
    frame.set(from_above, flat, true);
    solids.upload(canvas);

    const DepthTarget target(texture_, pixels_);
    glClear(GL_DEPTH_BUFFER_BIT);
    solids.draw();
}

}  // namespace demo
