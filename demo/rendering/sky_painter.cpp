#include "rendering/sky_painter.hpp"

#include "framework/random.hpp"

#include <cmath>

namespace demo {
namespace {

// A strip for each ring. Colouring vertices and not pixels keeps a software renderer quick.
constexpr int dome_rings = 10;
constexpr int dome_sides = 32;
constexpr const char* dome_vertex_glsl = R"(
uniform vec3 zenith;
uniform int rings, sides;
out vec3 colour;

void main() {
    float share = float(gl_InstanceID + (gl_VertexID & 1)) / float(rings);
    float rise = share * share * 1.5708;
    float bearing = float((gl_VertexID >> 1) % sides) * 6.28319 / float(sides);
    vec3 direction = vec3(cos(rise) * cos(bearing), sin(rise), cos(rise) * sin(bearing));
    colour = mix(zenith, frame.horizon, exp(-4.0 * rise));
    gl_Position = frame.eye_projection * vec4(direction, 0.0);
})";

constexpr const char* dome_fragment_glsl = R"(
in vec3 colour;
out vec4 result;
void main() { result = vec4(colour, 1.0); }
)";

// An octagon, since the corners of the image hold nothing.
constexpr const char* backdrop_vertex_glsl = R"(
uniform mat4 world;
out vec2 place;

void main() {
    float bearing = (float(gl_VertexID) + 0.5) * 0.785398;
    vec2 corner = 1.08 * vec2(cos(bearing), sin(bearing));
    place = corner * 0.5 + 0.5;
    gl_Position = project((world * vec4(corner.x, 0.0, corner.y, 1.0)).xyz);
})";

constexpr const char* backdrop_fragment_glsl = R"(
uniform sampler2D image;
uniform float strength;
in vec2 place;
out vec4 result;
void main() { result = texture(image, place) * strength; }
)";

}  // namespace

SkyPainter::SkyPainter()
    : dome_program_(dome_vertex_glsl, dome_fragment_glsl),
      backdrop_program_(backdrop_vertex_glsl, backdrop_fragment_glsl),
      stars_(5000) {
    Random random(11);
    for (Glow& star : stars_) {
        const glm::vec3 direction{random.normal(), random.normal(), random.normal()};
        const float brightness = std::pow(random.unit(), 6.0F);
        const glm::vec3 tint = glm::mix(glm::vec3(1, 0.85F, 0.7F), {0.7F, 0.82F, 1}, random.unit());
        star = {glm::normalize(direction), 0.0016F + 0.0012F * brightness,
                to_colour(tint, 0.16F + 0.7F * brightness)};
    }
}

void SkyPainter::draw_dome(const Environment& environment) const {
    if (to_channels(environment.zenith) == to_channels(environment.horizon)) {
        return;
    }
    dome_program_.use();
    dome_program_.set("zenith", to_channels(environment.zenith));
    dome_program_.set("rings", dome_rings);
    dome_program_.set("sides", dome_sides);
    no_vertices_.bind();
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * dome_sides + 2, dome_rings);
}

void SkyPainter::draw_stars(const View& view, GlowPainter& painter) {
    const float distance = 100 * (glm::length(view.eye) + view.near_depth);
    placed_stars_.clear();
    for (const Glow& star : stars_) {
        const glm::vec3 position = view.eye + star.position * distance;
        if (view.sees(position, 0)) {
            placed_stars_.push_back({position, star.radius * distance, star.colour});
        }
    }
    painter.draw(placed_stars_, view);
}

void SkyPainter::draw_backdrop(const Backdrop& backdrop) {
    texture_.bind(0);
    if (image_ != backdrop.image) {
        image_ = backdrop.image;
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image_->side, image_->side, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, image_->pixels.data());
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    }
    backdrop_program_.use();
    backdrop_program_.set("world", backdrop.world);
    backdrop_program_.set("strength", backdrop.strength);
    no_vertices_.bind();
    glDrawArrays(GL_TRIANGLE_FAN, 0, 8);
}

}  // namespace demo
