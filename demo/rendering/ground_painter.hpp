#pragma once

#include "framework/canvas.hpp"
#include "rendering/gl_objects.hpp"

namespace demo {

class GroundPainter {
public:
    GroundPainter();

    void draw(const Ground& ground, float haze_distance, const View& view) const;

private:
    Program program_;
    VertexArray no_vertices_;
    Texture mottle_{GL_TEXTURE_2D};
};

}  // namespace demo
