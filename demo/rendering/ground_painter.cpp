#include "rendering/ground_painter.hpp"

#include <stb_perlin.h>

#include <vector>

namespace demo {
namespace {

// Rings that widen outwards, so that light and haze can be worked out at their vertices.
constexpr int ground_rings = 28;
constexpr int ground_sides = 24;
constexpr const char* ground_vertex_glsl = R"(
uniform mat4 world;
uniform vec3 disc;  // Its centre, and its radius.
uniform vec3 colour;
uniform int rings, sides;
uniform float fades;
out vec2 place;
out vec3 lit;
out vec2 veil;

void main() {
    int ring = gl_InstanceID + (gl_VertexID & 1);
    float share = ring == 0 ? 0.0 : pow(0.8, float(rings - ring));
    float bearing = float((gl_VertexID >> 1) % sides) * 6.28319 / float(sides);
    place = disc.xy + disc.z * share * vec2(cos(bearing), sin(bearing));
    vec3 position = (world * vec4(place.x, 0.0, place.y, 1.0)).xyz;
    gl_Position = project(position);
    lit = colour * light(world[1].xyz);
    veil = vec2(haze(position), 1.0 - fades * smoothstep(0.1, 1.0, share));
})";

constexpr const char* ground_fragment_glsl = R"(
uniform sampler2D noise;
uniform float mottle, tile_rate;
in vec2 place;
in vec3 lit;
in vec2 veil;
out vec4 result;

void main() {
    vec2 tiles = place * tile_rate;
    vec2 blur = fwidth(tiles) + 1e-9;
    vec2 marks = max(1.0 - (0.5 - abs(fract(tiles) - 0.5)) / blur, 0.0) * max(1.0 - 6.0 * blur, 0.0);
    float tone = 1.0 + min(tile_rate * 1e6, 0.13) * max(marks.x, marks.y);
    tone += mottle * (texture(noise, place / 48.0).r - 0.5);
    result = vec4(mix(lit * tone, frame.horizon, veil.x), veil.y);
})";

}  // namespace

GroundPainter::GroundPainter() : program_(ground_vertex_glsl, ground_fragment_glsl) {
    constexpr int side = 256;
    std::vector<Colour> pixels;
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            float tone = 0.5F;
            for (int cells = 4; cells < side; cells *= 2) {
                const glm::vec2 at = glm::vec2(x, y) * (static_cast<float>(cells) / side);
                tone += 0.22F * stb_perlin_noise3(at.x, at.y, 0.5F, cells, cells, 0);
            }
            pixels.push_back(to_colour(glm::vec3(tone)));
        }
    }
    mottle_.bind(0);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 pixels.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    glGenerateMipmap(GL_TEXTURE_2D);
}

void GroundPainter::draw(const Ground& ground, float haze_distance, const View& view) const {
    glm::vec3 disc(0, 0, ground.radius);
    if (ground.radius == 0) {
        const glm::vec4 eye = glm::inverse(ground.frame) * glm::vec4(view.eye, 1);
        disc = {eye.x, eye.z, haze_distance > 0 ? 20 * haze_distance : 1e4F * view.near_depth};
    }
    mottle_.bind(0);
    program_.use();
    program_.set("world", ground.frame);
    program_.set("disc", disc);
    program_.set("colour", to_channels(ground.colour));
    program_.set("rings", ground_rings);
    program_.set("sides", ground_sides);
    program_.set("fades", ground.radius > 0 ? 1.0F : 0.0F);
    program_.set("mottle", ground.mottle);
    program_.set("tile_rate", ground.tile > 0 ? 1 / ground.tile : 0);
    no_vertices_.bind();
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * ground_sides + 2, ground_rings);
}

}  // namespace demo
