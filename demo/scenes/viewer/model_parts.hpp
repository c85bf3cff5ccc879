#pragma once

#include <orrery/animation/rig.hpp>
#include <orrery/bounds.hpp>
#include <orrery/gltf/model.hpp>

#include <glm/mat3x4.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace demo {

/// The matrices that move some parts of a model: a skin's palette, or the worlds of the nodes that
/// have rigid meshes. They are written for one copy after another.
struct Palette {
    orrery::Skin skin{};
    bool rigid = false;  ///< Each part follows one matrix, and `skin` has no inverse binds.
    std::vector<glm::mat3x4>
        matrices{};  ///< As `MatrixFormat::rows_3x4`: a point goes on the left.
};

/// A primitive of a node's mesh.
struct Part {
    const orrery::gltf::Primitive* primitive = nullptr;
    std::size_t palette = 0;
    std::size_t entry = 0;  ///< For a rigid part, the index of its matrix in the palette.
};

struct Bone {
    std::uint32_t joint = 0;
    std::uint32_t parent = 0;  ///< Equal to `joint` at the start of a chain.
};

/// What there is to draw in a model's default scene. It points into the model.
class ModelParts {
public:
    /// A bound that is never culled.
    static inline const orrery::BoundingBox everywhere{
        glm::vec3(std::numeric_limits<float>::lowest()),
        glm::vec3(std::numeric_limits<float>::max())};

    explicit ModelParts(const orrery::gltf::Model& model);

    /// Fills the palettes for `copies`, in that order.
    void pose(const orrery::Hierarchy& scene, const orrery::Rig& rig,
              std::span<const orrery::Instance> copies);

    /// Where the GPU will put a vertex of the first posed copy.
    glm::vec3 posed_vertex(const Part& part, std::size_t vertex) const;

    /// Holds the parts and the bones in any blend of the model's clips, and room for a shadow.
    orrery::BoundingBox bound(const orrery::gltf::Model& model) const;

    std::span<const Part> parts() const { return parts_; }
    std::span<const Palette> palettes() const { return palettes_; }

    /// The joints of the skins, or every node if there is no skin.
    std::span<const Bone> bones() const { return bones_; }

    /// Whether a node has a mesh of which nothing could be decoded.
    bool lacks_mesh() const { return lacks_mesh_; }

private:
    void find_bones(const orrery::gltf::Model& model, std::span<const std::uint32_t> shown);

    std::vector<Part> parts_;
    std::vector<Palette> palettes_{1};  ///< The first is for the rigid parts.
    std::vector<Bone> bones_;

    bool lacks_mesh_ = false;
};

}  // namespace demo
