#pragma once

#include "framework/canvas.hpp"
#include "rendering/gl_objects.hpp"

#include <array>

namespace demo {

/// Draws the canvas's solids, with one instanced call for each shape.
class SolidPainter {
public:
    SolidPainter();

    void upload(const Canvas& canvas);
    void draw() const;

private:
    struct Mesh {
        Buffer vertices;
        Buffer indices;
        GLsizei index_count = 0;
        Buffer instances;
        GLsizei instance_count = 0;
        VertexArray array;
    };

    Program box_program_;
    Program round_program_;
    std::array<Mesh, shape_count> meshes_;
};

}  // namespace demo
