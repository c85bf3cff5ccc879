#include "rendering/renderer.hpp"

namespace demo {
namespace {

enum class Blend : std::uint8_t { replace, over, lighten, darken };
enum class Depth : std::uint8_t { ignore, test, test_and_write, write };

void set_mode(Blend blend, Depth depth) {
    (blend == Blend::replace ? glDisable : glEnable)(GL_BLEND);
    switch (blend) {
        case Blend::replace: break;
        case Blend::over: glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA); break;
        // Nears white gently, where a plain sum would clip.
        case Blend::lighten: glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_COLOR); break;
        case Blend::darken: glBlendFunc(GL_DST_COLOR, GL_ZERO); break;
    }
    (depth == Depth::ignore ? glDisable : glEnable)(GL_DEPTH_TEST);
    glDepthFunc(depth == Depth::write ? GL_ALWAYS : GL_LEQUAL);
    glDepthMask(depth == Depth::test ? GL_FALSE : GL_TRUE);
}

}  // namespace

void Renderer::draw(const Canvas& canvas) {
    const View& view = canvas.view;
    glViewport(0, 0, static_cast<GLsizei>(view.size.x), static_cast<GLsizei>(view.size.y));
    frame_.set(view, canvas.environment, false);
    solids_.upload(canvas);

    draw_sky(canvas);
    set_mode(Blend::over, Depth::test_and_write);
    globes_.draw(canvas.globes, view);
    if (canvas.environment.ground) {
        draw_ground(canvas, *canvas.environment.ground);
    }
    set_mode(Blend::replace, Depth::test_and_write);
    draw_things(canvas, false);

    set_mode(Blend::over, Depth::test);
    lines_.draw(canvas.lines);
    set_mode(Blend::lighten, Depth::test);
    glows_.draw(canvas.glows, view);
    set_mode(Blend::over, Depth::ignore);
    lines_.draw(canvas.overlay_lines);
}

void Renderer::draw_sky(const Canvas& canvas) {
    set_mode(Blend::replace, Depth::ignore);
    const glm::vec3 horizon = to_channels(canvas.environment.horizon);
    glClearColor(horizon.x, horizon.y, horizon.z, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    sky_.draw_dome(canvas.environment);

    set_mode(Blend::lighten, Depth::ignore);
    if (canvas.environment.stars) {
        sky_.draw_stars(canvas.view, glows_);
    }
    if (canvas.backdrop) {
        sky_.draw_backdrop(*canvas.backdrop);
    }
}

void Renderer::draw_ground(const Canvas& canvas, const Ground& ground) {
    const glm::vec3 up(ground.frame[1]);
    if (glm::dot(up, canvas.view.eye - glm::vec3(ground.frame[3])) <= 0) {
        return;
    }
    // Ground that fades out is blended over what is there, since it may be lying on a globe.
    set_mode(ground.radius > 0 ? Blend::over : Blend::replace, Depth::write);
    ground_.draw(ground, canvas.environment.haze_distance, canvas.view);

    const bool sun_is_up = glm::dot(up, glm::normalize(canvas.environment.to_sun)) > 0.03F;
    if (sun_is_up) {
        set_mode(Blend::darken, Depth::ignore);
        // The stencil lets each pixel be darkened once, however many shadows fall on it.
        glEnable(GL_STENCIL_TEST);
        glStencilFunc(GL_EQUAL, 0, 0xFF);
        glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
        frame_.set(canvas.view, canvas.environment, true);
        draw_things(canvas, true);
        frame_.set(canvas.view, canvas.environment, false);
        glDisable(GL_STENCIL_TEST);
    }
}

void Renderer::draw_things(const Canvas& canvas, bool shadow) {
    solids_.draw();
    for (Pass* pass : canvas.passes) {
        pass->draw(shadow);
    }
}

}  // namespace demo
