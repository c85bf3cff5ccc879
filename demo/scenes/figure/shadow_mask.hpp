#pragma once

#include "framework/canvas.hpp"
#include "rendering/frame_block.hpp"
#include "rendering/solid_painter.hpp"

namespace demo {

/// A picture from above of the shadows that solids cast on a square of the plane at
/// `terrain_floor`. It is a `sampler2DShadow`, whose depth is 0.5 in shadow and 1 in the sun.
class ShadowMask {
public:
    /// Both are the length of a side.
    ShadowMask(int pixels, float metres);

    /// Centres the square on the shadow of `focus`, and draws those of the canvas's solids. It
    /// leaves `frame` bound, and set for its own view.
    void draw(const Canvas& canvas, const glm::vec3& focus, SolidPainter& solids,
              FrameBlock& frame);

    void bind(int unit) const { texture_.bind(unit); }

    /// The x and z of its centre, and its side.
    glm::vec3 square() const { return {centre_, metres_}; }

private:
    int pixels_;
    float metres_;
    glm::vec2 centre_{0};
    Texture texture_{GL_TEXTURE_2D};
};

}  // namespace demo
