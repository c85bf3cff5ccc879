#pragma once

#include "framework/canvas.hpp"
#include "rendering/gl_objects.hpp"

#include <span>

namespace demo {

/// Draws lines as strips with soft edges: OpenGL's own are jagged, and one pixel wide on any
/// screen.
class LinePainter {
public:
    LinePainter();

    void draw(std::span<const LineEnd> ends);

private:
    Program program_;
    Buffer buffer_;
    VertexArray array_;
};

}  // namespace demo
