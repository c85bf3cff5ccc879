#include "rendering/frame_block.hpp"

#include <array>

namespace demo {

// Light is added in linear space. A square and a square root convert from and to sRGB well enough.
const char* const frame_glsl = R"(
#ifdef GL_ES
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DShadow;
#endif

layout(std140) uniform Frame {
    mat4 eye_projection;
    mat4 axes;
    vec3 eye;       float focal_length;
    vec3 to_sun;    float near_depth;
    vec3 sunlight;  float haze_rate;
    vec3 skylight;  float in_shadow;
    vec3 horizon;   float line_width;
    vec4 ground_plane;
    vec2 size;
} frame;

vec3 flattened(vec3 position) {
    if (frame.in_shadow == 0.0) return position;
    float height = max(dot(frame.ground_plane, vec4(position, 1.0)), 0.0);
    return position - frame.to_sun * (height / dot(frame.ground_plane.xyz, frame.to_sun));
}

vec4 project(vec3 position) {
    return frame.eye_projection * vec4(flattened(position) - frame.eye, 1.0);
}

float haze(vec3 position) {
    vec3 away = (position - frame.eye) * frame.haze_rate;
    return 1.0 - 1.0 / (1.0 + dot(away, away));
}

vec3 light(vec3 normal) {
    float sky = 0.75 + 0.25 * dot(normal, frame.ground_plane.xyz);
    return sqrt(frame.skylight * sky + frame.sunlight * max(dot(normal, frame.to_sun), 0.0));
}

vec4 shade(vec3 position, vec3 normal, vec3 colour) {
    if (frame.in_shadow != 0.0) {
        vec3 darkening = sqrt(frame.skylight) / light(frame.ground_plane.xyz);
        return vec4(mix(darkening, vec3(1.0), haze(flattened(position))), 1.0);
    }
    normal *= inversesqrt(max(dot(normal, normal), 1e-36));
    return vec4(mix(colour * light(normal), frame.horizon, haze(position)), 1.0);
}
#line 1
)";

void FrameBlock::set(const View& view, const Environment& environment, bool shadow) {
    const auto linear = [](Colour colour) { return to_channels(colour) * to_channels(colour); };
    const glm::mat4 ground = environment.ground ? environment.ground->frame : glm::mat4(1);
    const glm::vec3 up(ground[1]);
    const float haze_rate = environment.haze_distance > 0 ? 1 / environment.haze_distance : 0;
    const glm::mat4 projection = view.eye_projection();

    const std::array<glm::vec4, 15> block{
        projection[0],
        projection[1],
        projection[2],
        projection[3],
        glm::vec4(view.axes[0], 0),
        glm::vec4(view.axes[1], 0),
        glm::vec4(view.axes[2], 0),
        glm::vec4(0, 0, 0, 1),
        glm::vec4(view.eye, view.focal_length),
        glm::vec4(glm::normalize(environment.to_sun), view.near_depth),
        glm::vec4(linear(environment.sunlight), haze_rate),
        glm::vec4(linear(environment.skylight), shadow ? 1 : 0),
        glm::vec4(to_channels(environment.horizon), glm::max(1.4F, view.size.y / 520)),
        glm::vec4(up, -glm::dot(up, glm::vec3(ground[3]))),
        glm::vec4(view.size, 0, 0)};
    buffer_.upload(block);
    glBindBufferBase(GL_UNIFORM_BUFFER, frame_binding, buffer_.id());
}

}  // namespace demo
