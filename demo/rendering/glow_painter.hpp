#pragma once

#include "framework/canvas.hpp"
#include "rendering/gl_objects.hpp"

#include <span>
#include <vector>

namespace demo {

/// Draws glows: the small as points, which are cheapest, and the large as instanced squares, since
/// points have a greatest size and vanish when their centre leaves the screen.
class GlowPainter {
public:
    GlowPainter();

    void draw(std::span<const Glow> glows, const View& view);

private:
    struct Kind {
        explicit Kind(bool as_points);

        Program program;
        Buffer buffer;
        VertexArray array;
        std::vector<Glow> glows;
    };

    Kind points_{true};
    Kind squares_{false};
};

}  // namespace demo
