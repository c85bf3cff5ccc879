// Drawing many posed copies of a glTF model takes three things:
//
//     ModelParts parts(load_drawable(file));           // once; needs no OpenGL
//     poses.write(parts, hierarchy, rig, instances);   // a `ModelPoses`, in each frame
//     painter.upload(poses.palettes, poses.curves);    // a `ModelPainter`, in a `Pass`
//     painter.draw(shading, copies);
#pragma once

#include "scenes/model_drawing/texture_images.hpp"

#include <orrery/bounds.hpp>
#include <orrery/gltf/model.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <span>
#include <string>
#include <vector>

namespace demo {

/// Reads a file with all that can be drawn, or for an empty path the demo's own figure. Throws
/// `std::runtime_error` with the reader's message.
orrery::gltf::Model load_drawable(const std::filesystem::path& file);

/// A node's mesh, which the user may switch off.
struct MeshSwitch {
    std::string name{};  ///< From the file, so never a format or a label.
    std::uint32_t node = 0;
    bool shown = true;  ///< At first, unless the file hides the node or one above it.
};

/// A primitive of a node's mesh.
struct Part {
    const orrery::gltf::Primitive* primitive = nullptr;
    std::size_t mesh = 0;  ///< An index into `ModelParts::meshes`.

    /// Where in a palette the part's skin starts, or else the one matrix that it follows.
    std::size_t entry = 0;
    bool skinned = false;

    std::size_t first_curve = 0;  ///< The weight of its first morph target.

    /// Its longest side as a share of the whole model's, in the rest pose.
    float share = 1;
};

struct Bone {
    std::uint32_t joint = 0;
    std::uint32_t parent = 0;  ///< Equal to `joint` at the start of a chain.
};

/// What there is to draw in a model's default scene.
class ModelParts {
public:
    /// A bound that is never culled.
    static inline const orrery::BoundingBox everywhere{
        glm::vec3(std::numeric_limits<float>::lowest()),
        glm::vec3(std::numeric_limits<float>::max())};

    explicit ModelParts(orrery::gltf::Model model);

    const orrery::gltf::Model& model() const { return model_; }

    /// The model's skins and the nodes of its rigid meshes, joined so that a copy is posed once.
    const orrery::Skin& skin() const { return skin_; }

    /// The skeleton's curves, or 0 if no part has morph targets.
    std::size_t curve_count() const { return curve_count_; }

    std::span<const Part> parts() const { return parts_; }
    std::span<MeshSwitch> meshes() { return meshes_; }
    std::span<const MeshSwitch> meshes() const { return meshes_; }
    bool shown(const Part& part) const { return meshes_[part.mesh].shown; }
    const TextureImages& images() const { return images_; }

    /// The joints of the skins, or every node if there is no skin; but none that the file hides.
    std::span<const Bone> bones() const { return bones_; }

    /// Whether a node has a mesh of which nothing could be decoded.
    bool lacks_mesh() const { return lacks_mesh_; }

    /// The reader's, and those of the images.
    std::vector<std::string> warnings() const;

    /// Holds the bones and all the parts, shown or not, in any blend of `clips` and with any one
    /// morph target in full. It has room for a shadow.
    orrery::BoundingBox bound(std::span<const orrery::Clip> clips) const;

private:
    /// A node of the default scene.
    struct SceneNode {
        std::uint32_t index;
        bool hidden;
    };

    void find_parts(std::span<const SceneNode> nodes);
    void find_bones(std::span<const SceneNode> nodes);
    void measure_shares();

    orrery::gltf::Model model_;
    TextureImages images_;
    orrery::Skin skin_;
    std::size_t curve_count_ = 0;
    std::vector<Part> parts_;
    std::vector<MeshSwitch> meshes_;
    std::vector<Bone> bones_;
    bool lacks_mesh_ = false;
};

}  // namespace demo
