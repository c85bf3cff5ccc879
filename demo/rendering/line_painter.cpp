#include "rendering/line_painter.hpp"

namespace demo {
namespace {

constexpr const char* line_vertex_glsl = R"(
layout(location = 0) in vec3 from;
layout(location = 1) in vec4 from_colour;
layout(location = 2) in vec3 to;
layout(location = 3) in vec4 to_colour;
out vec4 colour;
out vec2 across_by_depth;  // Dividing by the second undoes the perspective.

// An end behind the eye has no place on the screen, so it slides along the line until it is in
// front.
vec4 in_front(vec4 end, vec4 other) {
    float limit = 1.01 * frame.near_depth;
    if (end.w >= limit || other.w <= limit) return end;
    return mix(end, other, (limit - end.w) / (other.w - end.w));
}

void main() {
    vec4 a = in_front(project(from), project(to));
    vec4 b = in_front(project(to), project(from));
    vec2 along = (b.xy / b.w - a.xy / a.w) * frame.size;
    vec2 sideways = vec2(-along.y, along.x) / max(length(along), 1e-6);

    float across = float(gl_VertexID & 1) * 2.0 - 1.0;
    colour = gl_VertexID < 2 ? from_colour : to_colour;
    gl_Position = gl_VertexID < 2 ? a : b;
    gl_Position.xy += sideways * (across * 2.0 * frame.line_width * gl_Position.w) / frame.size;
    across_by_depth = vec2(across, 1.0) * gl_Position.w;
})";

constexpr const char* line_fragment_glsl = R"(
in vec4 colour;
in vec2 across_by_depth;
out vec4 result;

void main() {
    float across = across_by_depth.x / across_by_depth.y;
    result = vec4(colour.rgb, colour.a * clamp((1.0 - abs(across)) * frame.line_width, 0.0, 1.0));
})";

}  // namespace

LinePainter::LinePainter() : program_(line_vertex_glsl, line_fragment_glsl) {
    constexpr std::size_t stride = 2 * sizeof(LineEnd);
    for (GLuint end = 0; end < 2; ++end) {
        const std::size_t start = end * sizeof(LineEnd);
        array_.attach(buffer_, {2 * end, 3, GL_FLOAT, stride, start, true});
        array_.attach(buffer_, {2 * end + 1, 4, GL_UNSIGNED_BYTE, stride,
                                start + offsetof(LineEnd, colour), true});
    }
}

void LinePainter::draw(std::span<const LineEnd> ends) {
    if (ends.empty()) {
        return;
    }
    buffer_.upload(ends);
    program_.use();
    array_.bind();
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(ends.size() / 2));
}

}  // namespace demo
