#include "scenes/model_drawing/gpu_primitive.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace demo {
namespace {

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

GpuPrimitive::GpuPrimitive(const orrery::gltf::Primitive& primitive, const TextureImage* image,
                           float share)
    : primitive_(primitive), image_(image), share_(share) {
    const auto attach = [&](Buffer& buffer, const auto& values, const Attribute& attribute) {
        if (!values.empty()) {
            buffer.upload(values, GL_STATIC_DRAW);
            array_.attach(buffer, attribute);
        }
    };
    attach(positions_, primitive.positions, {0, 3, GL_FLOAT});
    const bool with_normals = normals_fit_faces(primitive);
    if (with_normals) {
        attach(normals_, primitive.normals, {1, 3, GL_FLOAT});
    }
    attach(joints_, primitive.joints, {2, 4, GL_UNSIGNED_SHORT});
    attach(weights_, primitive.weights, {3, 4, GL_FLOAT});
    if (image != nullptr) {
        attach(coordinates_, primitive.texture_coordinates, {5, 2, GL_FLOAT});
    }
    tints_.upload(vertex_tints(primitive, nullptr), GL_STATIC_DRAW);
    upload_targets(with_normals);
}

void GpuPrimitive::upload_targets(bool with_normals) {
    const std::size_t vertices = primitive_.positions.size();
    target_count_ = std::min(primitive_.targets.size(), DataTexture::capacity() / 2 / vertices);
    std::vector<glm::vec4> offsets(2 * target_count_ * vertices, glm::vec4(0));
    const auto fill = [&](std::span<const std::array<float, 3>> values, std::size_t first) {
        for (std::size_t vertex = 0; vertex < values.size(); ++vertex) {
            offsets[first + 2 * target_count_ * vertex] = {glm::make_vec3(values[vertex].data()),
                                                           0};
        }
    };
    for (std::size_t target = 0; target < target_count_; ++target) {
        fill(primitive_.targets[target].positions, 2 * target);
        if (with_normals) {
            fill(primitive_.targets[target].normals, 2 * target + 1);
        }
    }
    if (!offsets.empty()) {
        targets_.upload(offsets);
    }
}

bool GpuPrimitive::textured(std::size_t level) const {
    // An image that cuts out the surface's shape is needed at any size.
    return image_ != nullptr && (level < first_baked_level ||
                                 primitive_.material.alpha_mode == orrery::gltf::AlphaMode::mask);
}

void GpuPrimitive::draw(std::size_t level, std::size_t copies) {
    std::optional<GLsizei>& index_count = index_counts_[level];
    if (!index_count) {
        const std::vector<std::uint32_t> indices =
            simplified(primitive_, mesh_errors[level] / share_, textured(level));
        array_.set_indices(indices_[level], indices);
        index_count = static_cast<GLsizei>(indices.size());
    }
    const Buffer* tints = &tints_;
    if (image_ != nullptr && !textured(level)) {
        if (!baked_tints_) {
            baked_tints_.emplace().upload(vertex_tints(primitive_, image_), GL_STATIC_DRAW);
        }
        tints = &*baked_tints_;
    }
    array_.attach(*tints, {4, 4, GL_UNSIGNED_BYTE});
    array_.attach_indices(indices_[level]);
    glDrawElementsInstanced(GL_TRIANGLES, *index_count, GL_UNSIGNED_INT, nullptr,
                            static_cast<GLsizei>(copies));
}

}  // namespace demo
