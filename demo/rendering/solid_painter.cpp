#include "rendering/solid_painter.hpp"

#include "framework/angles.hpp"

#include <cmath>
#include <string>

namespace demo {
namespace {

// The cofactors transform normals correctly under any scale or shear, and need no inverse.
constexpr const char* solid_inputs_glsl = R"(
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 normal;
layout(location = 2) in mat3x4 rows;
layout(location = 5) in vec4 colour;
out vec4 lit;

void emit(vec3 flip, mat3 cofactors) {
    vec3 position = vec4(corner * flip, 1.0) * rows;
    gl_Position = project(position);
    lit = shade(position, cofactors * (normal * flip), colour.rgb);
}

void main() {
    mat4x3 world = transpose(rows);
    mat3 cofactors = mat3(cross(world[1], world[2]), cross(world[2], world[0]),
                          cross(world[0], world[1]));
    float handedness = dot(cofactors[0], world[0]) < 0.0 ? -1.0 : 1.0;
    cofactors *= handedness;
)";

// At most three faces of a box show, so the mesh has three, and they are flipped to face the eye.
constexpr const char* box_ending_glsl = R"(
    vec3 towards = frame.in_shadow != 0.0 ? frame.to_sun : frame.eye - world[3];
    emit(step(0.0, towards * cofactors) * 2.0 - 1.0, cofactors);
})";

// A mirrored world reverses the winding. The shape is symmetric, so mirroring it again restores
// that.
constexpr const char* round_ending_glsl = R"(
    emit(vec3(handedness, 1.0, 1.0), cofactors);
})";

constexpr const char* solid_fragment_glsl = R"(
in vec4 lit;
out vec4 result;
void main() { result = lit; }
)";

struct ShapeVertex {
    glm::vec3 corner;
    glm::vec3 normal;
};

struct Geometry {
    std::vector<ShapeVertex> vertices;
    std::vector<GLushort> indices;

    void add_triangle(std::size_t a, std::size_t b, std::size_t c) {
        if (vertices[a].corner != vertices[b].corner && vertices[b].corner != vertices[c].corner &&
            vertices[c].corner != vertices[a].corner) {
            for (const std::size_t index : {a, b, c}) {
                indices.push_back(static_cast<GLushort>(index));
            }
        }
    }

    void add_quad(std::size_t a, std::size_t b, std::size_t c, std::size_t d) {
        add_triangle(a, b, c);
        add_triangle(a, c, d);
    }
};

Geometry half_box() {
    Geometry geometry;
    const glm::mat3 unit(1);
    for (int axis = 0; axis < 3; ++axis) {
        const glm::vec3 u = unit[(axis + 1) % 3];
        const glm::vec3 v = unit[(axis + 2) % 3];
        const std::size_t first = geometry.vertices.size();
        for (const glm::vec3& across : {-u - v, u - v, u + v, v - u}) {
            geometry.vertices.push_back({(unit[axis] + across) * 0.5F, unit[axis]});
        }
        geometry.add_quad(first, first + 1, first + 2, first + 3);
    }
    return geometry;
}

/// A point of an outline, and its normal, as distance from the y axis and height.
struct ProfilePoint {
    glm::vec2 place;
    glm::vec2 normal;
};

/// Turns an outline, given from the bottom up, round the y axis.
Geometry lathe(const std::vector<ProfilePoint>& profile) {
    constexpr std::size_t sides = 18;
    Geometry geometry;
    for (const ProfilePoint& point : profile) {
        for (std::size_t side = 0; side < sides; ++side) {
            const float angle = full_turn * static_cast<float>(side) / sides;
            const auto turn = [&](glm::vec2 flat) {
                return glm::vec3(flat.x * std::cos(angle), flat.y, -flat.x * std::sin(angle));
            };
            geometry.vertices.push_back({turn(point.place), turn(point.normal)});
        }
    }
    for (std::size_t ring = 0; ring + sides < geometry.vertices.size(); ring += sides) {
        for (std::size_t side = 0; side < sides; ++side) {
            const std::size_t next = ring + (side + 1) % sides;
            geometry.add_quad(ring + side, next, next + sides, ring + side + sides);
        }
    }
    return geometry;
}

Geometry geometry_of(Shape shape) {
    if (shape == Shape::box) {
        return half_box();
    }
    std::vector<ProfilePoint> profile{{{0, -0.5F}, {0, -1}}};
    if (shape == Shape::ball) {
        constexpr int rings = 9;
        for (int ring = 1; ring < rings; ++ring) {
            const float angle = full_turn / 2 * static_cast<float>(ring) / rings;
            const glm::vec2 normal(std::sin(angle), -std::cos(angle));
            profile.push_back({normal * 0.5F, normal});
        }
    } else {
        const bool cone = shape == Shape::cone;
        const glm::vec2 wall(1, cone ? 0.5F : 0);
        const glm::vec2 top(cone ? 0 : 0.5F, 0.5F);
        profile.insert(
            profile.end(),
            {{{0.5F, -0.5F}, {0, -1}}, {{0.5F, -0.5F}, wall}, {top, wall}, {top, {0, 1}}});
    }
    profile.push_back({{0, 0.5F}, {0, 1}});
    return lathe(profile);
}

}  // namespace

SolidPainter::SolidPainter()
    : box_program_(std::string(solid_inputs_glsl) + box_ending_glsl, solid_fragment_glsl),
      round_program_(std::string(solid_inputs_glsl) + round_ending_glsl, solid_fragment_glsl) {
    for (std::size_t shape = 0; shape < shape_count; ++shape) {
        const Geometry geometry = geometry_of(static_cast<Shape>(shape));
        Mesh& mesh = meshes_[shape];
        mesh.vertices.upload(geometry.vertices, GL_STATIC_DRAW);
        mesh.index_count = static_cast<GLsizei>(geometry.indices.size());

        VertexArray& array = mesh.array;
        array.set_indices(mesh.indices, geometry.indices);
        array.attach(mesh.vertices, {0, 3, GL_FLOAT, sizeof(ShapeVertex), 0});
        array.attach(mesh.vertices, {1, 3, GL_FLOAT, sizeof(ShapeVertex), sizeof(glm::vec3)});
        for (GLuint row = 0; row < 3; ++row) {
            array.attach(mesh.instances,
                         {2 + row, 4, GL_FLOAT, sizeof(Solid), row * sizeof(glm::vec4), true});
        }
        array.attach(mesh.instances,
                     {5, 4, GL_UNSIGNED_BYTE, sizeof(Solid), offsetof(Solid, colour), true});
    }
}

void SolidPainter::upload(const Canvas& canvas) {
    for (std::size_t shape = 0; shape < shape_count; ++shape) {
        const std::vector<Solid>& solids = canvas.batch(static_cast<Shape>(shape)).solids;
        meshes_[shape].instance_count = static_cast<GLsizei>(solids.size());
        if (!solids.empty()) {
            meshes_[shape].instances.upload(solids);
        }
    }
}

void SolidPainter::draw() const {
    for (std::size_t shape = 0; shape < shape_count; ++shape) {
        const Mesh& mesh = meshes_[shape];
        if (mesh.instance_count == 0) {
            continue;
        }
        if (static_cast<Shape>(shape) == Shape::box) {
            box_program_.use();
        } else {
            round_program_.use();
            glEnable(GL_CULL_FACE);
        }
        mesh.array.bind();
        glDrawElementsInstanced(GL_TRIANGLES, mesh.index_count, GL_UNSIGNED_SHORT, nullptr,
                                mesh.instance_count);
        glDisable(GL_CULL_FACE);
    }
}

}  // namespace demo
