#pragma once

#include "rendering/gl_objects.hpp"
#include "scenes/model_drawing/detail_levels.hpp"

#include <array>
#include <cstddef>
#include <optional>

namespace demo {

/// A primitive on the GPU. Its levels of detail share the vertices, and are made when first drawn.
class GpuPrimitive {
public:
    static constexpr int targets_unit = 3;

    /// `image` may be null. `share` is as in `Part`.
    GpuPrimitive(const orrery::gltf::Primitive& primitive, const TextureImage* image, float share);

    /// Whether the shader is to read the image at this level.
    bool textured(std::size_t level) const;

    /// How many morph targets `bind_targets` gives the shader: all that it can reach.
    std::size_t target_count() const { return target_count_; }

    /// For each vertex, for each target: an offset of the position and one of the normal.
    void bind_targets() const { targets_.bind(); }

    void draw(std::size_t level, std::size_t copies);

private:
    void upload_targets(bool with_normals);

    const orrery::gltf::Primitive& primitive_;
    const TextureImage* image_;
    float share_;
    Buffer positions_, normals_, joints_, weights_, coordinates_, tints_;
    std::optional<Buffer> baked_tints_;
    DataTexture targets_{targets_unit};
    std::size_t target_count_ = 0;
    std::array<Buffer, mesh_errors.size()> indices_;
    std::array<std::optional<GLsizei>, mesh_errors.size()> index_counts_{};
    VertexArray array_;
};

}  // namespace demo
