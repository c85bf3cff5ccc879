#include "scenes/model_drawing/model_parts.hpp"

#include "scenes/figure/figure_file.hpp"
#include "scenes/figure/figure_rig.hpp"

#include "scenes/model_drawing/model_poses.hpp"

#include <orrery/animation/skin_bound.hpp>
#include <orrery/gltf/load.hpp>

#include <algorithm>
#include <map>
#include <optional>
#include <stdexcept>
#include <utility>

namespace demo {
namespace {

/// A packer such as gltfpack hangs each mesh on a nameless child of the node that had it.
std::string mesh_name(const orrery::gltf::Model& model, std::uint32_t node, std::uint32_t mesh) {
    const std::uint32_t parent = model.skeleton().parents()[node];
    for (const std::string& name :
         {model.nodes()[node].name, model.meshes()[mesh].name,
          parent == orrery::no_parent ? std::string() : model.nodes()[parent].name}) {
        if (!name.empty()) {
            return name;
        }
    }
    return "node " + std::to_string(node);
}

float longest_side(const std::optional<orrery::BoundingBox>& box) {
    const glm::vec3 sides = box ? box->max - box->min : glm::vec3(0);
    return std::max({sides.x, sides.y, sides.z});
}

using Positions = std::vector<std::array<float, 3>>;

Positions morphed(Positions positions, std::span<const std::array<float, 3>> offsets) {
    for (std::size_t vertex = 0; vertex < offsets.size(); ++vertex) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            positions[vertex][axis] += offsets[vertex][axis];
        }
    }
    return positions;
}

}  // namespace

orrery::gltf::Model load_drawable(const std::filesystem::path& file) {
    const orrery::gltf::LoadOptions options{
        .morph_targets = true, .materials = true, .vertex_colors = true, .draco = true};
    const std::string own = file.empty() ? figure_file() : "";
    return built(file.empty() ? orrery::gltf::load_from_memory(std::as_bytes(std::span(own)),
                                                               "figure.glb", options)
                              : orrery::gltf::load(file, options));
}

ModelParts::ModelParts(orrery::gltf::Model model) : model_(std::move(model)), images_(model_) {
    std::vector<SceneNode> nodes;
    for (const std::uint32_t root : model_.scenes()[model_.default_scene()].roots) {
        nodes.push_back({root, model_.nodes()[root].hidden});
    }
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        for (const std::uint32_t child : model_.nodes()[nodes[i].index].children) {
            nodes.push_back({child, nodes[i].hidden || model_.nodes()[child].hidden});
        }
    }
    find_parts(nodes);
    find_bones(nodes);
    measure_shares();
}

void ModelParts::find_parts(std::span<const SceneNode> nodes) {
    std::vector<std::uint32_t> joints;
    std::vector<glm::mat4> inverse_binds;
    std::map<std::uint32_t, std::size_t> entry_of_skin;
    const auto add_skin = [&](std::uint32_t index) {
        const auto [found, is_new] = entry_of_skin.emplace(index, joints.size());
        const orrery::Skin& skin = model_.skins()[index].skin;
        for (std::size_t entry = 0; is_new && entry < skin.joint_count(); ++entry) {
            joints.push_back(skin.joints()[entry]);
            inverse_binds.push_back(skin.inverse_bind(entry));
        }
        return found->second;
    };
    const auto add_rigid = [&](std::uint32_t node) {
        if (joints.empty() || joints.back() != node || inverse_binds.back() != glm::mat4(1)) {
            joints.push_back(node);
            inverse_binds.emplace_back(1);
        }
        return joints.size() - 1;
    };

    for (const auto& [index, hidden] : nodes) {
        const orrery::gltf::NodeInfo& node = model_.nodes()[index];
        if (!node.mesh) {
            continue;
        }
        const orrery::gltf::Mesh& mesh = model_.meshes()[*node.mesh];
        if (mesh.primitives.empty()) {
            lacks_mesh_ = lacks_mesh_ || !hidden;
            continue;
        }
        for (const orrery::gltf::Primitive& primitive : mesh.primitives) {
            const bool skinned = node.skin && !primitive.joints.empty();
            parts_.push_back({.primitive = &primitive,
                              .mesh = meshes_.size(),
                              .entry = skinned ? add_skin(*node.skin) : add_rigid(index),
                              .skinned = skinned,
                              .first_curve = node.first_curve});
            if (!primitive.targets.empty()) {
                curve_count_ = model_.skeleton().curves().size();
            }
        }
        meshes_.push_back({mesh_name(model_, index, *node.mesh), index, !hidden});
    }
    const orrery::Result<orrery::Skin> skin = orrery::Skin::create(joints, inverse_binds);
    if (!skin) {
        throw std::runtime_error("the model's skins cannot be joined: " + skin.message());
    }
    skin_ = *skin;
}

void ModelParts::find_bones(std::span<const SceneNode> nodes) {
    std::vector<bool> is_joint(model_.nodes().size(), model_.skins().empty());
    for (const orrery::gltf::SkinInfo& skin : model_.skins()) {
        for (const std::uint32_t joint : skin.skin.joints()) {
            is_joint[joint] = true;
        }
    }
    const orrery::Skeleton skeleton = model_.skeleton();
    for (const auto& [joint, hidden] : nodes) {
        const std::uint32_t parent = skeleton.parents()[joint];
        if (is_joint[joint] && !hidden) {
            bones_.push_back(
                {joint, parent != orrery::no_parent && is_joint[parent] ? parent : joint});
        }
    }
}

void ModelParts::measure_shares() {
    if (parts_.size() < 2) {
        return;
    }
    orrery::Hierarchy scene;
    orrery::Rig rig(model_.skeleton());
    const orrery::Instance instance = rig.spawn(scene);
    scene.update();
    ModelPoses rest;
    rest.write(*this, scene, rig, {&instance, 1});
    std::optional<orrery::BoundingBox> whole;
    for (Part& part : parts_) {
        const std::optional<orrery::BoundingBox> box = rest.box(part, 500);
        part.share = longest_side(box);
        include(whole, box);
    }
    for (Part& part : parts_) {
        // One that has no size at rest may be scaled up by a clip.
        part.share = part.share > 0 ? part.share / longest_side(whole) : 1;
    }
}

std::vector<std::string> ModelParts::warnings() const {
    std::vector<std::string> lines(model_.warnings().begin(), model_.warnings().end());
    lines.insert(lines.end(), images_.warnings().begin(), images_.warnings().end());
    return lines;
}

orrery::BoundingBox ModelParts::bound(std::span<const orrery::Clip> clips) const {
    std::optional<orrery::BoundingBox> all;
    const auto add = [&](const orrery::Skin& skin, std::span<const orrery::SkinnedVertices> mesh) {
        if (!mesh.empty()) {
            const auto found = orrery::skin_bound(model_.skeleton(), skin, mesh, clips);
            include(all, found ? *found : everywhere);
        }
    };

    // A skinned part's joints count from the start of its own skin, not of the joined one.
    std::map<std::optional<std::uint32_t>, std::vector<orrery::SkinnedVertices>> by_skin;
    std::vector<Positions> shapes;
    for (const Part& part : parts_) {
        const orrery::gltf::Primitive& primitive = *part.primitive;
        auto& mesh =
            by_skin[part.skinned ? model_.nodes()[meshes_[part.mesh].node].skin : std::nullopt];
        orrery::SkinnedVertices vertices{primitive.positions, primitive.joints, primitive.weights};
        if (!part.skinned) {
            vertices = {.positions = primitive.positions,
                        .rigid_entry = static_cast<std::uint32_t>(part.entry)};
        }
        mesh.push_back(vertices);
        for (const orrery::gltf::MorphTarget& target : primitive.targets) {
            vertices.positions = shapes.emplace_back(morphed(
                {primitive.positions.begin(), primitive.positions.end()}, target.positions));
            mesh.push_back(vertices);
        }
    }
    for (const auto& [skin, mesh] : by_skin) {
        add(skin ? model_.skins()[*skin].skin : skin_, mesh);
    }

    const std::array<float, 3> pivot{};
    std::vector<std::uint32_t> joints;
    std::vector<orrery::SkinnedVertices> pivots;
    for (const Bone& bone : bones_) {
        pivots.push_back(
            {.positions = {&pivot, 1}, .rigid_entry = static_cast<std::uint32_t>(joints.size())});
        joints.push_back(bone.joint);
    }
    add(*orrery::Skin::create(joints), pivots);
    if (!all) {
        return everywhere;
    }
    const float shadow = std::min(all->max.y - all->min.y, everywhere.max.y);
    const glm::vec3 margin(shadow, 0, shadow);
    return {glm::max(all->min - margin, everywhere.min),
            glm::min(all->max + margin, everywhere.max)};
}

}  // namespace demo
