#pragma once

#include "rendering/gl_objects.hpp"
#include "stage/canvas.hpp"

#include <span>

namespace demo {

/// Draws the ground, and the soft round shadows on it.
class GroundPainter {
public:
    GroundPainter();

    void draw(const Ground& ground, float haze_distance, const View& view) const;
    void draw_blobs(const Ground& ground, std::span<const Blob> blobs);

private:
    Program program_;
    Program blob_program_;
    VertexArray no_vertices_;
    Texture mottle_{GL_TEXTURE_2D};
    Buffer blob_buffer_;
    VertexArray blob_array_;
};

}  // namespace demo
