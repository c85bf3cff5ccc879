#pragma once

#include "framework/canvas.hpp"
#include "rendering/gl_objects.hpp"
#include "rendering/glow_painter.hpp"

#include <memory>
#include <vector>

namespace demo {

/// Draws what lies behind everything: the dome of the sky, the fixed stars and the backdrop.
class SkyPainter {
public:
    SkyPainter();

    void draw_dome(const Environment& environment) const;
    void draw_stars(const View& view, GlowPainter& painter);
    void draw_backdrop(const Backdrop& backdrop);

private:
    Program dome_program_;
    Program backdrop_program_;
    VertexArray no_vertices_;
    Texture texture_{GL_TEXTURE_2D};
    std::shared_ptr<const Image> image_;  ///< What `texture_` holds.
    std::vector<Glow> stars_;             ///< At a distance of 1.
    std::vector<Glow> placed_stars_;
};

}  // namespace demo
