#include "scenes/viewer/model_pass.hpp"

#include "rendering/gl_objects.hpp"

#include <meshoptimizer.h>
#include <glm/exponential.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

namespace demo {
namespace {

constexpr const char* model_vertex_glsl = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in uvec4 joints;
layout(location = 3) in vec4 weights;
uniform samplerBuffer palette;
uniform int first_entry, palette_size;
uniform bool skinned, by_joint;
uniform vec3 base_colour;
out vec3 place, facing, colour;

mat3x4 entry(uint joint) {
    int texel = 3 * (first_entry + gl_InstanceID * palette_size + int(joint));
    return mat3x4(texelFetch(palette, texel), texelFetch(palette, texel + 1),
                  texelFetch(palette, texel + 2));
}

// Golden-angle steps of hue keep neighbouring joints apart.
vec3 tint(uint joint) { return vec3(0.72, 0.68, 0.7) + 0.24 * cos(2.4 * float(joint) + vec3(0, 2, 4)); }

void main() {
    mat3x4 rows = entry(skinned ? joints.x : 0u);
    colour = base_colour;
    if (skinned) {
        rows *= weights.x;
        for (int i = 1; i < 4; ++i) {
            if (weights[i] != 0.0) rows += weights[i] * entry(joints[i]);
        }
        if (by_joint) colour = mat4x3(tint(joints.x), tint(joints.y), tint(joints.z), tint(joints.w)) * weights;
    }
    place = vec4(position, 1.0) * rows;
    gl_Position = project(place);

    // Cofactors transform a normal correctly under any scale or shear, apart from its sign.
    mat3 axes = transpose(mat3(rows));
    facing = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])) * normal;
    facing *= inversesqrt(max(dot(facing, facing), 1e-36));
})";

// Both sides of a triangle are lit. It is shaded flat where it has no normal, or where its normal
// lies in its plane, as happens when simplifying joins the corners of a sharp edge.
constexpr const char* model_fragment_glsl = R"(
in vec3 place, facing, colour;
out vec4 result;

void main() {
    vec3 plane = cross(dFdx(place), dFdy(place));
    float agreement = dot(facing, normalize(plane));
    vec3 normal = abs(agreement) > 0.4 ? facing * sign(agreement) : plane;
    result = shade(place, normal, colour);
})";

/// Some exporters leave normals in another frame than the positions. Such a mesh looks better with
/// flat faces.
bool normals_fit_faces(const orrery::gltf::Primitive& primitive) {
    if (primitive.normals.empty()) {
        return false;
    }
    const auto at = [&](std::span<const std::array<float, 3>> values, std::size_t corner) {
        const auto& [x, y, z] = values[primitive.indices[corner]];
        return glm::dvec3(x, y, z);
    };
    double agreement = 0;
    double perfect = 0;
    for (std::size_t corner = 0; corner < primitive.indices.size(); corner += 3) {
        const glm::dvec3 first = at(primitive.positions, corner);
        const glm::dvec3 face = glm::cross(at(primitive.positions, corner + 1) - first,
                                           at(primitive.positions, corner + 2) - first);
        const glm::dvec3 normal = at(primitive.normals, corner);
        agreement += std::abs(glm::dot(face, normal));
        perfect += glm::length(face) * glm::length(normal);
    }
    return agreement > 0.55 * perfect;
}

}  // namespace

/// A primitive on the GPU. Its levels of detail share the vertices, and are made when first drawn.
class GpuPrimitive {
public:
    explicit GpuPrimitive(const orrery::gltf::Primitive& primitive) : primitive_(primitive) {
        attach(primitive.positions, {0, 3, GL_FLOAT});
        if (normals_fit_faces(primitive)) {
            attach(primitive.normals, {1, 3, GL_FLOAT});
        }
        attach(primitive.joints, {2, 4, GL_UNSIGNED_SHORT});
        attach(primitive.weights, {3, 4, GL_FLOAT});
    }

    void draw(std::size_t level, std::size_t copies) {
        if (index_counts_[level] == 0) {
            const std::vector<std::uint32_t> indices = simplified(level);
            indices_[level].upload(indices, GL_STATIC_DRAW);
            index_counts_[level] = static_cast<GLsizei>(indices.size());
        }
        array_.attach_indices(indices_[level]);
        glDrawElementsInstanced(GL_TRIANGLES, index_counts_[level], GL_UNSIGNED_INT, nullptr,
                                static_cast<GLsizei>(copies));
    }

private:
    template <class Values>
    void attach(const Values& values, const Attribute& attribute) {
        if (!values.empty()) {
            attributes_[attribute.location].upload(values, GL_STATIC_DRAW);
            array_.attach(attributes_[attribute.location], attribute);
        }
    }

    std::vector<std::uint32_t> simplified(std::size_t level) const {
        const std::span<const std::uint32_t> all = primitive_.indices;
        std::vector<std::uint32_t> kept(all.size());
        // With a target of no triangles, the error alone decides how many stay.
        kept.resize(level == 0
                        ? 0
                        : meshopt_simplifySloppy(kept.data(), all.data(), all.size(),
                                                 primitive_.positions.front().data(),
                                                 primitive_.positions.size(), 3 * sizeof(float), 0,
                                                 mesh_errors[level], nullptr));
        const bool worthwhile = !kept.empty() && 4 * kept.size() < 3 * all.size();
        return worthwhile ? kept : std::vector(all.begin(), all.end());
    }

    const orrery::gltf::Primitive& primitive_;
    std::array<Buffer, 4> attributes_;
    std::array<Buffer, mesh_errors.size()> indices_;
    std::array<GLsizei, mesh_errors.size()> index_counts_{};
    VertexArray array_;
};

class ModelPass::Painter {
public:
    explicit Painter(const ModelParts& model) : palettes_(model.palettes().size()) {}

    void draw(const ModelPass& pass, bool shadow) {
        const ModelParts& model = pass.model_;
        for (std::size_t i = 0; i < palettes_.size(); ++i) {
            palettes_[i].upload(model.palettes()[i].matrices);
        }
        program_.use();
        program_.set("by_joint", pass.colour_by_joint ? 1 : 0);
        for (const Part& part : model.parts()) {
            const Palette& palette = model.palettes()[part.palette];
            const auto& [red, green, blue, alpha] = part.primitive->base_color;
            // Pure white would burn out in the sun.
            program_.set("base_colour",
                         0.9F * glm::pow(glm::vec3(red, green, blue), glm::vec3(0.45F)));
            program_.set("skinned", palette.rigid ? 0 : 1);
            program_.set("palette_size", static_cast<int>(palette.skin.joint_count()));
            palettes_[part.palette].bind(0);
            GpuPrimitive& primitive =
                primitives_.try_emplace(part.primitive, *part.primitive).first->second;

            const std::size_t reachable = capacity_ / 3 / palette.skin.joint_count();
            std::size_t first = 0;
            for (std::size_t level = 0; level < mesh_errors.size(); ++level) {
                const std::size_t count = std::min(pass.copies[level], reachable - first);
                if (count > 0) {
                    const bool rougher = shadow && level > 0 && level + 1 < mesh_errors.size();
                    program_.set("first_entry",
                                 static_cast<int>(first * palette.skin.joint_count() + part.entry));
                    primitive.draw(rougher ? level + 1 : level, count);
                }
                first += count;
            }
        }
    }

private:
    Program program_{model_vertex_glsl, model_fragment_glsl};
    std::vector<BufferTexture> palettes_;
    std::map<const orrery::gltf::Primitive*, GpuPrimitive> primitives_;
    std::size_t capacity_ = BufferTexture::capacity();
};

ModelPass::ModelPass(const ModelParts& model) : model_(model) {}

ModelPass::~ModelPass() = default;

void ModelPass::draw(bool shadow) {
    if (!painter_) {
        painter_ = std::make_unique<Painter>(model_);
    }
    painter_->draw(*this, shadow);
}

}  // namespace demo
