#pragma once

#include "rendering/gl_objects.hpp"
#include "stage/canvas.hpp"

#include <array>

namespace demo {

/// Draws the canvas's solids, with one instanced call for each batch.
class SolidPainter {
public:
    SolidPainter();

    void upload(const Canvas& canvas);

    /// With `shadow`, only the solids that cast one.
    void draw(bool shadow) const;

private:
    struct Instances {
        Buffer buffer;
        VertexArray array;
        GLsizei count = 0;
    };

    struct Mesh {
        Buffer vertices;
        Buffer indices;
        GLsizei index_count = 0;
        Instances casting;
        Instances plain;
    };

    Program box_program_;
    Program round_program_;
    std::array<Mesh, shape_count> meshes_;
};

}  // namespace demo
