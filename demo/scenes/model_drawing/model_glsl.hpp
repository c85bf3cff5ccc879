// The shaders of a model. Each is compiled once for each set of features that its parts have, since
// a software renderer pays for every branch. The scene's `ModelShading` goes before them.
#pragma once

namespace demo::model_glsl {

inline constexpr const char* vertex = R"(
layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in uvec4 vertex_joints;
layout(location = 3) in vec4 vertex_weights;
layout(location = 4) in vec4 vertex_tint;
layout(location = 5) in vec2 vertex_uv;
uniform sampler2D palettes, curves, morph_offsets;
uniform int first_copy, first_entry, palette_size;
uniform int first_curve, curve_count, target_count;
out vec3 model_place;
#if COLOURED
out vec3 model_facing;
#endif
#if COLOURED || MASKED
out vec4 model_tint;
#endif
#if TEXTURED
out vec2 model_uv;
#endif

// Of a `DataTexture`.
vec4 element(sampler2D array, int i) { return texelFetch(array, ivec2(i & 2047, i >> 11), 0); }

mat3x4 palette_entry(uint joint) {
    int texel = 3 * ((first_copy + gl_InstanceID) * palette_size + first_entry + int(joint));
    return mat3x4(element(palettes, texel), element(palettes, texel + 1),
                  element(palettes, texel + 2));
}

// Golden-angle steps of hue keep neighbouring joints apart.
vec3 joint_tint(uint joint) {
    return vec3(0.72, 0.68, 0.7) + 0.24 * cos(2.4 * float(joint) + vec3(0, 2, 4));
}

void main() {
    vec3 position = vertex_position;
    vec3 normal = vertex_normal;
#if MORPHED
    for (int target = 0; target < target_count; ++target) {
        int curve = (first_copy + gl_InstanceID) * curve_count + first_curve + target;
        float weight = element(curves, curve >> 2)[curve & 3];
        if (weight != 0.0) {
            int texel = 2 * (gl_VertexID * target_count + target);
            position += weight * element(morph_offsets, texel).xyz;
            normal += weight * element(morph_offsets, texel + 1).xyz;
        }
    }
#endif
#if SKINNED
    mat3x4 rows = vertex_weights.x * palette_entry(vertex_joints.x);
    for (int i = 1; i < 4; ++i) {
        if (vertex_weights[i] != 0.0) rows += vertex_weights[i] * palette_entry(vertex_joints[i]);
    }
#else
    mat3x4 rows = palette_entry(0u);
#endif
    position = vec4(position, 1.0) * rows;

    // Cofactors transform a normal correctly under any scale or shear, apart from its sign.
    mat3 axes = transpose(mat3(rows));
    mat3 cofactors = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    normal = cofactors * normal * sign(dot(axes[0], cofactors[0]));
    normal *= inversesqrt(max(dot(normal, normal), 1e-36));
    place_model(position, normal);

    model_place = position;
#if COLOURED
    model_facing = normal;
#endif
#if BY_JOINT
    model_tint = vec4(mat4x3(joint_tint(vertex_joints.x), joint_tint(vertex_joints.y),
                             joint_tint(vertex_joints.z), joint_tint(vertex_joints.w)) * vertex_weights, 1.0);
#elif COLOURED || MASKED
    model_tint = vertex_tint;
#endif
#if TEXTURED
    model_uv = vertex_uv;
#endif
})";

// Both sides of a triangle are lit. It is shaded flat where it has no normal, or where its normal
// lies in its plane, as happens when simplifying joins the corners of a sharp edge.
inline constexpr const char* fragment = R"(
uniform sampler2D base_image;
uniform float least_alpha, too_much_alpha, lit_share;
uniform vec3 emission;
out vec4 model_result;
in vec3 model_place;
#if COLOURED
in vec3 model_facing;
#endif
#if COLOURED || MASKED
in vec4 model_tint;
#endif
#if TEXTURED
in vec2 model_uv;
#endif

void main() {
#if COLOURED || MASKED
    vec4 colour = model_tint;
#endif
#if TEXTURED
    colour *= texture(base_image, model_uv);
#endif
#if COLOURED
    vec3 plane = cross(dFdx(model_place), dFdy(model_place));
    float agreement = dot(model_facing, normalize(plane));
    vec3 normal = abs(agreement) > 0.4 ? model_facing * sign(agreement) : plane;
    normal *= inversesqrt(max(dot(normal, normal), 1e-36));
    model_result = shade_model(model_place, normal, colour.rgb * lit_share);
#else
    model_result = shade_model(model_place, vec3(0.0, 1.0, 0.0), vec3(0.0));
#endif
#if GLOWING
    model_result.rgb += (emission + colour.rgb * (1.0 - lit_share)) * (1.0 - haze(model_place));
#endif
#if MASKED
    if (colour.a < least_alpha || colour.a >= too_much_alpha) discard;
    if (too_much_alpha <= 1.0) model_result.a = colour.a;
#endif
})";

}  // namespace demo::model_glsl
