#pragma once

#include "rendering/gl_objects.hpp"
#include "scenes/model_drawing/detail_levels.hpp"
#include "scenes/model_drawing/gpu_primitive.hpp"
#include "scenes/model_drawing/model_parts.hpp"

#include <glm/mat3x4.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace demo {

/// How a scene lights a model, or draws its shadow, in GLSL that has what `Program` gives. Texture
/// unit 0 is the scene's own. Positions and normals are in world space, and colours are sRGB.
struct ModelShading {
    /// Defines `void place_model(vec3 position, vec3 normal)`, which sets `gl_Position` and any
    /// outputs of its own. The normal has a length of 1, or of 0 if the mesh has none.
    std::string vertex{};

    /// Defines `vec4 shade_model(vec3 position, vec3 normal, vec3 colour)`, which gives the final
    /// colour, haze included. The normal has a length of 1. It declares no output.
    std::string fragment{};

    /// Only the model's outline matters, as for a shadow: `shade_model` is given no true normal or
    /// colour, and both sides of every triangle are drawn.
    bool silhouette = false;

    /// Sets the uniforms of that GLSL. It is called once for each program that is made from it.
    std::function<void(const Program&)> prepare{};
};

/// Draws the posed copies of a model, morphing and skinning them on the GPU with one call for each
/// part and level of detail. It needs a current context.
class ModelPainter {
public:
    /// `model` must outlive this. Its switches are read in every `draw`.
    explicit ModelPainter(const ModelParts& model);

    /// Takes the arrays of a `ModelPoses`, for any number of calls of `draw`.
    void upload(std::span<const glm::mat3x4> palettes, std::span<const float> curves);

    /// Draws the copies from `first` on: so many at the finest level of detail, then at the next,
    /// and so on. Translucent parts write no depth, so draw what lies behind the copies earlier.
    /// `shading` is known by its address, and must not change. Expects blending and culling to be
    /// off, except for a silhouette, and leaves them so.
    void draw(const ModelShading& shading, const LevelCounts& copies, std::size_t first = 0);

    /// Shows each joint's skin weights in a colour of its own.
    bool colour_by_joint = false;

private:
    /// The alphas that one go over the parts draws.
    struct AlphaRange {
        float least = 0;
        float too_much = 2;
    };

    const Program& program(const ModelShading& shading, std::uint32_t features);
    std::uint32_t features_of(const ModelShading& shading, const Part& part, bool textured) const;
    void bind_image(const orrery::gltf::Material& material);
    void draw_part(const ModelShading& shading, std::size_t index, AlphaRange alphas,
                   const LevelCounts& copies, std::size_t first);

    const ModelParts& model_;
    std::map<const orrery::gltf::Primitive*, GpuPrimitive> primitives_;
    std::map<const TextureImage*, Texture> images_;
    std::map<std::pair<const ModelShading*, std::uint32_t>, Program> programs_;
    DataTexture palettes_;
    DataTexture curves_;
    std::vector<float> padded_curves_;
    std::size_t uploaded_ = 0;  ///< The copies that the shaders can reach.

    /// For each part, the winding of its front faces, or 0 if the copies differ in that.
    std::vector<GLenum> windings_;
};

}  // namespace demo
