#pragma once

#include "framework/canvas.hpp"
#include "rendering/frame_block.hpp"
#include "rendering/globe_painter.hpp"
#include "rendering/glow_painter.hpp"
#include "rendering/ground_painter.hpp"
#include "rendering/line_painter.hpp"
#include "rendering/sky_painter.hpp"
#include "rendering/solid_painter.hpp"

namespace demo {

/// Turns a canvas into pixels, in one pass straight to the window. It is made to suit a software
/// renderer, which pays for every pixel that is touched: there is no shadow map and no blur.
class Renderer {
public:
    void draw(const Canvas& canvas);

private:
    void draw_sky(const Canvas& canvas);
    void draw_ground(const Canvas& canvas, const Ground& ground);
    void draw_things(const Canvas& canvas, bool shadow);

    FrameBlock frame_;
    SkyPainter sky_;
    GlobePainter globes_;
    GroundPainter ground_;
    SolidPainter solids_;
    LinePainter lines_;
    GlowPainter glows_;
};

}  // namespace demo
