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
    std::optional<std::uint32_t> mesh{};  ///< A position in `Model::meshes`.
    std::optional<std::uint32_t> skin{};  ///< A position in `Model::skins`.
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

/// The nodes that one call of `Model::instantiate` made: true on success.
struct Placement {
    Status status{};

    /// One for each entry of `Model::nodes`: null if it is not in the scene, and otherwise dead
    /// after a refusal. Empty if there was no memory for the array itself.
    std::vector<Node> nodes{};

    /// Destroying these takes all of it away.
    std::vector<Node> roots{};

    explicit operator bool() const { return static_cast<bool>(status); }

    /// Takes what `Model::find_node` gives. Where there is no such node the handle is dead, and not
    /// null, so that whatever was to be attached to it is refused.
    Node node(std::optional<std::uint32_t> position) const {
        const bool found = position && *position < nodes.size() && nodes[*position];
        return found ? nodes[*position] : detail::dead_node;
    }
};

/// What was read from a glTF file. It never changes. Copies are cheap and share their data, between
/// threads too.
///
///     const orrery::Result<orrery::gltf::Model> tank = orrery::gltf::load("tank.glb");
///     if (!tank) return report(tank.message());
///     const orrery::gltf::Placement prop = tank->instantiate(scene);
///     const orrery::Node muzzle = prop.node(tank->find_node("muzzle"));
///
/// Every array has the file's order, and every index in one has been checked. Names may be empty
/// and may repeat. They, like the warnings, are UTF-8 that is safe to print: a control character in
/// the file is spelt out, as `\u001B`.
class Model {
public:
    /// A model with nothing in it, not even a scene.
    Model() = default;

    /// Makes the nodes of one of `scenes`, by default `default_scene`, under `parent`, in time
    /// linear in the model's nodes. All or nothing. `Rig::adopt` can animate the result.
    ORRERY_GLTF_API Placement instantiate(Hierarchy& hierarchy, Node parent = {},
                                          std::optional<std::size_t> scene = {}) const noexcept;

    /// Joint i is node i, for every node of the file, whatever scene it is in. The clips and the
    /// skins are for this skeleton.
    ORRERY_GLTF_API Skeleton skeleton() const noexcept;

    ORRERY_GLTF_API std::span<const NodeInfo> nodes() const noexcept;
    ORRERY_GLTF_API std::span<const AnimationInfo> animations() const noexcept;
    ORRERY_GLTF_API std::span<const SkinInfo> skins() const noexcept;
    ORRERY_GLTF_API std::span<const Mesh> meshes() const noexcept;

    /// A file without scenes is given one that has all its roots.
    ORRERY_GLTF_API std::span<const SceneInfo> scenes() const noexcept;

    /// The one that the file asks to be shown, or else 0.
    ORRERY_GLTF_API std::size_t default_scene() const noexcept;

    /// The position of the first with this name, by a linear search.
    ORRERY_GLTF_API std::optional<std::uint32_t> find_node(std::string_view name) const noexcept;
    ORRERY_GLTF_API std::optional<std::uint32_t> find_animation(
        std::string_view name) const noexcept;

    /// What was left out or put right, one line for each kind, naming the file and the element.
    ORRERY_GLTF_API std::span<const std::string> warnings() const noexcept;

private:
    friend struct detail::Assets;

    std::shared_ptr<const detail::ModelData> data_;
};

}  // namespace orrery::gltf
