#pragma once

#include <orrery/animation/clip.hpp>
#include <orrery/animation/skeleton.hpp>
#include <orrery/animation/skin.hpp>
#include <orrery/detail/export.hpp>
#include <orrery/gltf/mesh.hpp>
#include <orrery/hierarchy.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::detail {
struct ModelData;
}

namespace orrery::gltf {

/// An entry of the file's `nodes`. Its parent and its local are in `Model::skeleton`.
struct NodeInfo {
    std::string name{};
    std::vector<std::uint32_t> children{};
    std::optional<std::uint32_t> mesh{};  ///< An index into `Model::meshes`.
    std::optional<std::uint32_t> skin{};  ///< An index into `Model::skins`.

    /// With `LoadOptions::morph_weights`, the weight of the mesh's target i is the curve numbered
    /// `first_curve + i`, for i below `curve_count`.
    std::uint32_t first_curve = 0;
    std::uint32_t curve_count = 0;

    /// `KHR_node_visibility` says not to draw this node's mesh, nor those of the nodes below it,
    /// whatever their own flags. The nodes are made and animated all the same.
    bool hidden = false;
};

/// An entry of the file's `scenes`.
struct SceneInfo {
    std::string name{};
    std::vector<std::uint32_t> roots{};
};

/// An entry of the file's `animations`.
struct AnimationInfo {
    std::string name{};
    Clip clip{};
};

/// An entry of the file's `skins`.
struct SkinInfo {
    std::string name{};
    Skin skin{};
};

/// The nodes that one call of `Model::instantiate` made. It converts to true on success.
struct Placement {
    Status status{};

    /// A handle for each entry of `Model::nodes`, null for a node outside the chosen scene.
    /// If the call was refused, the other handles are dead. The array is empty if the scene's index
    /// was out of range, or if there was no memory for the array itself.
    std::vector<Node> nodes{};

    /// The scene's roots. Destroying them destroys every node that the call made.
    std::vector<Node> roots{};

    explicit operator bool() const { return static_cast<bool>(status); }

    /// The handle for a result of `Model::find_node`. If there is no such node, the handle is dead
    /// rather than null, so that attaching a child to it is refused and does not make a root.
    Node node(std::optional<std::uint32_t> position) const {
        const bool found = position && *position < nodes.size() && nodes[*position];
        return found ? nodes[*position] : detail::dead_node;
    }
};

/// What was read from a glTF file. It never changes. Copies are cheap and share their data, and
/// several threads may use them at once.
///
///     const orrery::Result<orrery::gltf::Model> tank = orrery::gltf::load("tank.glb");
///     if (!tank) return report(tank.message());
///     const orrery::gltf::Placement prop = tank->instantiate(scene);
///     const orrery::Node muzzle = prop.node(tank->find_node("muzzle"));
///
/// Every array has the file's order, and every index that it holds is in range. Names may be empty
/// and may repeat. Names and warnings are UTF-8 that is safe to print: a control character in the
/// file is spelt out, as `\u001B`.
class Model {
public:
    /// A model with nothing in it, not even a scene.
    Model() = default;

    /// Creates the nodes of a scene under `parent`. `scene` is an index into `scenes()`, by default
    /// `default_scene()`. Takes time linear in the model's nodes. A refused call creates no node.
    /// To animate the nodes, pass them to `Rig::adopt`.
    ORRERY_GLTF_API Placement instantiate(Hierarchy& hierarchy, Node parent = {},
                                          std::optional<std::size_t> scene = {}) const noexcept;

    /// Joint i is node i, for every node of the file, whatever scene it is in, and has its name.
    /// The clips and the skins are named after this skeleton.
    ORRERY_GLTF_API Skeleton skeleton() const noexcept;

    ORRERY_GLTF_API std::span<const NodeInfo> nodes() const noexcept;
    ORRERY_GLTF_API std::span<const AnimationInfo> animations() const noexcept;
    ORRERY_GLTF_API std::span<const SkinInfo> skins() const noexcept;
    ORRERY_GLTF_API std::span<const Mesh> meshes() const noexcept;

    /// Empty unless meshes were read with `LoadOptions::materials`.
    ORRERY_GLTF_API std::span<const Image> images() const noexcept;

    /// A file without scenes is given one that has all its roots.
    ORRERY_GLTF_API std::span<const SceneInfo> scenes() const noexcept;

    /// The index of the scene that the file asks to be shown, or else 0.
    ORRERY_GLTF_API std::size_t default_scene() const noexcept;

    /// The index of the first node, or animation, with this name. The search is linear.
    ORRERY_GLTF_API std::optional<std::uint32_t> find_node(std::string_view name) const noexcept;
    ORRERY_GLTF_API std::optional<std::uint32_t> find_animation(
        std::string_view name) const noexcept;

    /// What was left out or corrected. Each kind of warning has one line, which names the file and
    /// the first element concerned.
    ORRERY_GLTF_API std::span<const std::string> warnings() const noexcept;

private:
    friend struct detail::Assets;

    std::shared_ptr<const detail::ModelData> data_;
};

}  // namespace orrery::gltf
