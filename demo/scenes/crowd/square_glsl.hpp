// The shaders of the square. As much as possible is computed for each vertex and not for each
// pixel, which is much faster on a software renderer.
#pragma once

namespace demo::square_glsl {

/// Goes before each of the others.
inline constexpr const char* shared = R"(
uniform mat4 to_shadow_map;
uniform sampler2DShadow shadow_map;
uniform float half_size;
uniform float shadow_bias;

vec3 in_shadow_map(vec3 position) { return (to_shadow_map * vec4(position, 1.0)).xyz; }
float sunshine(vec3 place) { return textureLod(shadow_map, place, 0.0); }

// The paving throws warm light back on whatever does not face the sky.
vec3 daylight(vec3 normal, float sun) {
    vec3 ambient = mix(frame.sunlight * vec3(0.4, 0.35, 0.3), frame.skylight, 0.6 + 0.4 * normal.y);
    return sqrt(ambient + frame.sunlight * (sun * max(dot(normal, frame.to_sun), 0.0)));
}

float past_walls(vec2 place) { return max(abs(place.x), abs(place.y)) - half_size; }
float passage_light(float depth) { return 1.0 - 0.85 * clamp(depth / 7.0, 0.0, 1.0); }
)";

inline constexpr const char* depth_vertex = R"(
layout(location = 0) in vec3 position;
void main() { gl_Position = vec4(in_shadow_map(position) * 2.0 - 1.0, 1.0); }
)";

inline constexpr const char* depth_fragment = "void main() {}";

inline constexpr const char* town_vertex = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 colour;
out vec3 shaded, sunlit, shadow_place;

void main() {
    gl_Position = project(position);
    shadow_place = in_shadow_map(position + normal * shadow_bias);
    float mist = haze(position);
    shaded = mix(colour * daylight(normal, 0.0), frame.horizon, mist);
    sunlit = mix(colour * daylight(normal, 1.0), frame.horizon, mist);
})";

inline constexpr const char* town_fragment = R"(
in vec3 shaded, sunlit, shadow_place;
out vec4 result;
void main() { result = vec4(mix(shaded, sunlit, sunshine(shadow_place)), 1.0); }
)";

/// At most three faces of a block show. So its mesh is seven corners, flipped to face the viewer.
/// One corner of each face has its normal, and gives the whole face its colour.
inline constexpr const char* block_corner = R"(
layout(location = 0) in vec3 corner;
layout(location = 1) in mat3x4 rows;
layout(location = 4) in vec3 centre;
layout(location = 5) in vec3 size;
layout(location = 6) in vec3 colour;

vec3 side_facing(vec3 direction) { return step(0.0, mat3(rows) * direction) * 2.0 - 1.0; }
vec3 corner_on(vec3 side) { return vec4(centre + 0.5 * size * corner * side, 1.0) * rows; }
)";

inline constexpr const char* block_vertex = R"(
flat out vec3 lit;

void main() {
    vec3 middle = vec4(centre, 1.0) * rows;
    vec3 side = side_facing(frame.eye - middle);
    gl_Position = project(corner_on(side));
    vec3 normal = normalize((max(corner, 0.0) * side) * mat3(rows) + 1e-12);
    vec3 light = daylight(normal, sunshine(in_shadow_map(middle)));
    lit = mix(colour * light * passage_light(past_walls(middle.xz)), frame.horizon, haze(middle));
})";

inline constexpr const char* block_fragment = R"(
flat in vec3 lit;
out vec4 result;
void main() { result = vec4(lit, 1.0); }
)";

/// The outputs that the vertex shaders of the ground and of shadows pass to `paving`.
inline constexpr const char* ground_corner = R"(
out vec2 ground;
out vec3 shadow_place;
flat out vec3 shaded, sunlit;

void emit(vec2 place, float height) {
    ground = place;
    gl_Position = project(vec3(place.x, height, place.y));
    shadow_place = in_shadow_map(vec3(place.x, shadow_bias, place.y));
    shaded = daylight(vec3(0.0, 1.0, 0.0), 0.0);
    sunlit = daylight(vec3(0.0, 1.0, 0.0), 1.0);
}

void emit_shadow(vec3 position) {
    emit(position.xz - frame.to_sun.xz * (max(position.y, 0.0) / frame.to_sun.y), 0.0);
})";

/// A block's shadow is paving without the sun, so shadows that overlap are no darker.
inline constexpr const char* block_shadow_vertex = R"(
void main() { emit_shadow(corner_on(side_facing(frame.to_sun))); }
)";

inline constexpr const char* ground_vertex = R"(
void main() {
    emit(20.0 * (half_size + 50.0) * (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0), -0.01);
})";

/// Rings of setts round the fountain, and flagstones beyond them, crossed by two avenues.
inline constexpr const char* paving = R"(
uniform float ring_radius;
uniform float house_depth;
in vec2 ground;
in vec3 shadow_place;
flat in vec3 shaded, sunlit;

const vec3 flagstone = vec3(0.84, 0.775, 0.66);
const vec3 limestone = vec3(0.9, 0.855, 0.75);
const vec3 brick = vec3(0.82, 0.58, 0.44);
const vec3 meadow = vec3(0.5, 0.66, 0.36);

// `blur` is the ground that a pixel covers: joints and tints fade before they can shimmer.
vec3 stone(float blur) {
    float radius = length(ground);
    float avenue = min(abs(ground.x), abs(ground.y));
    bool ringed = radius < ring_radius;
    float course = (ringed ? radius : ground.y) / 0.75;
    float row = floor(course);
    float along = ringed ? row * avenue / radius : ground.x * 0.85 + 0.5 * row;
    vec2 cell = vec2(floor(along), row);

    bool banded = ringed ? fract(row * 0.2 + 0.1) < 0.4 : abs(avenue - 3.375) < 0.375;
    vec3 colour = banded ? brick : ringed || avenue < 3.0 ? limestone : flagstone;
    vec2 seed = fract(cell * vec2(0.3183, 0.3679) + 0.1);
    float tint = fract(71.0 * seed.x * seed.y * (seed.x + seed.y)) - 0.5;
    vec2 from_middle = abs(vec2(along, course) - cell - 0.5);
    float sharpness = 1.0 / (0.03 + blur);
    float joint = max(1.0 - (0.5 - max(from_middle.x, from_middle.y)) * sharpness, 0.0);
    return colour * (1.0 + 0.007 * (tint * min(sharpness * 4.0, 13.0) - joint * sharpness));
}

vec4 paving(vec3 light) {
    vec3 position = vec3(ground.x, 0.0, ground.y);
    vec3 away = position - frame.eye;
    float blur = dot(away, away) / (frame.focal_length * (abs(away.y) + 0.1));
    float depth = past_walls(ground);
    vec3 colour = depth < house_depth ? stone(blur) * passage_light(depth) : meadow;
    return vec4(mix(colour * light, frame.horizon, haze(position)), 1.0);
})";

inline constexpr const char* ground_fragment = R"(
out vec4 result;
void main() { result = paving(mix(shaded, sunlit, sunshine(shadow_place))); }
)";

inline constexpr const char* block_shadow_fragment = R"(
out vec4 result;
void main() { result = paving(shaded); }
)";

// The rest are the parts of a `ModelShading`, for a character and for its shadow.

inline constexpr const char* character_vertex = R"(
out float sun;

void place_model(vec3 position, vec3 normal) {
    gl_Position = project(position);
    sun = sunshine(in_shadow_map(position));
})";

inline constexpr const char* character_fragment = R"(
in float sun;

vec4 shade_model(vec3 position, vec3 normal, vec3 colour) {
    vec3 light = daylight(normal, sun) * passage_light(past_walls(position.xz));
    return vec4(mix(colour * light, frame.horizon, haze(position)), 1.0);
})";

inline constexpr const char* character_shadow_vertex = R"(
void place_model(vec3 position, vec3 normal) { emit_shadow(position); }
)";

inline constexpr const char* character_shadow_fragment = R"(
vec4 shade_model(vec3 position, vec3 normal, vec3 colour) { return paving(shaded); }
)";

}  // namespace demo::square_glsl
