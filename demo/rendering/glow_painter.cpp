#include "rendering/glow_painter.hpp"

#include <string>

namespace demo {
namespace {

constexpr float largest_point_radius = 12;

// A glow under three pixels across would flicker as it moved, so it dims instead of shrinking.
constexpr const char* glow_vertex_glsl = R"(
layout(location = 0) in vec4 sphere;
layout(location = 1) in vec4 colour;
flat out vec4 tint;
#ifndef POINTS
out vec2 offset;
#endif

void main() {
    gl_Position = project(sphere.xyz);
    float wanted = sphere.w * frame.focal_length / gl_Position.w;
    // The Sun's w, in metres, overflows some rasterisers.
    gl_Position /= gl_Position.w;
    float radius = max(wanted, 1.5);
    float sharpness = min(radius - 1.5, 14.0);
    tint = vec4(colour.rgb * (colour.a * wanted / radius), sharpness);
#ifdef POINTS
    gl_PointSize = 2.0 * radius;
#else
    offset = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    gl_Position.xy += offset * (2.0 * radius) / frame.size;
#endif
})";

constexpr const char* glow_fragment_glsl = R"(
flat in vec4 tint;
#ifdef POINTS
#define offset (gl_PointCoord * 2.0 - 1.0)
#else
in vec2 offset;
#endif
out vec4 result;

void main() {
    float square = dot(offset, offset);
    float edge = max(1.0 - square, 0.0);
    result = vec4(tint.rgb * (edge * edge / (1.0 + tint.a * square)), 0.0);
})";

std::string glow_source(bool as_points, const char* body) {
    return std::string(as_points ? "#define POINTS\n" : "") + body;
}

}  // namespace

GlowPainter::Kind::Kind(bool as_points)
    : program(glow_source(as_points, glow_vertex_glsl),
              glow_source(as_points, glow_fragment_glsl)) {
    array.attach(buffer, {0, 4, GL_FLOAT, sizeof(Glow), 0, !as_points});
    array.attach(buffer,
                 {1, 4, GL_UNSIGNED_BYTE, sizeof(Glow), offsetof(Glow, colour), !as_points});
}

GlowPainter::GlowPainter() {
    if (!in_browser) {
        glEnable(GL_PROGRAM_POINT_SIZE);
    }
}

void GlowPainter::draw(std::span<const Glow> glows, const View& view) {
    points_.glows.clear();
    squares_.glows.clear();
    for (const Glow& glow : glows) {
        const float depth = view.from_eye(glow.position).z;
        if (depth > view.near_depth) {
            const bool small = glow.radius * view.focal_length < largest_point_radius * depth;
            (small ? points_ : squares_).glows.push_back(glow);
        }
    }

    for (Kind* kind : {&squares_, &points_}) {
        if (kind->glows.empty()) {
            continue;
        }
        kind->buffer.upload(kind->glows);
        kind->program.use();
        kind->array.bind();
        const auto count = static_cast<GLsizei>(kind->glows.size());
        if (kind == &points_) {
            glDrawArrays(GL_POINTS, 0, count);
        } else {
            glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count);
        }
    }
}

}  // namespace demo
