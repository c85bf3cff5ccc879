#include "scenes/viewer/model_parts.hpp"

#include <orrery/animation/skin_bound.hpp>

#include <algorithm>
#include <optional>

namespace demo {
namespace {

std::vector<std::uint32_t> nodes_of_default_scene(const orrery::gltf::Model& model) {
    std::vector<std::uint32_t> nodes = model.scenes()[model.default_scene()].roots;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const std::vector<std::uint32_t>& children = model.nodes()[nodes[i]].children;
        nodes.insert(nodes.end(), children.begin(), children.end());
    }
    return nodes;
}

}  // namespace

ModelParts::ModelParts(const orrery::gltf::Model& model) {
    const std::vector<std::uint32_t> shown = nodes_of_default_scene(model);
    std::vector<std::size_t> palette_of_skin(model.skins().size());
    std::vector<std::uint32_t> rigid_joints;
    for (const std::uint32_t index : shown) {
        const orrery::gltf::NodeInfo& node = model.nodes()[index];
        if (!node.mesh) {
            continue;
        }
        const std::vector<orrery::gltf::Primitive>& primitives =
            model.meshes()[*node.mesh].primitives;
        lacks_mesh_ = lacks_mesh_ || primitives.empty();
        for (const orrery::gltf::Primitive& primitive : primitives) {
            if (node.skin && !primitive.joints.empty()) {
                std::size_t& palette = palette_of_skin[*node.skin];
                if (palette == 0) {
                    palette = palettes_.size();
                    palettes_.push_back({.skin = model.skins()[*node.skin].skin});
                }
                parts_.push_back({.primitive = &primitive, .palette = palette});
                continue;
            }
            if (rigid_joints.empty() || rigid_joints.back() != index) {
                rigid_joints.push_back(index);
            }
            parts_.push_back({.primitive = &primitive, .entry = rigid_joints.size() - 1});
        }
    }
    palettes_.front() = {.skin = *orrery::Skin::create(rigid_joints), .rigid = true};
    find_bones(model, shown);
}

void ModelParts::find_bones(const orrery::gltf::Model& model,
                            std::span<const std::uint32_t> shown) {
    std::vector<bool> is_joint(model.nodes().size(), model.skins().empty());
    for (const orrery::gltf::SkinInfo& skin : model.skins()) {
        for (const std::uint32_t joint : skin.skin.joints()) {
            is_joint[joint] = true;
        }
    }
    const orrery::Skeleton skeleton = model.skeleton();
    for (const std::uint32_t joint : shown) {
        const std::uint32_t parent = skeleton.parents()[joint];
        if (is_joint[joint]) {
            bones_.push_back(
                {joint, parent != orrery::no_parent && is_joint[parent] ? parent : joint});
        }
    }
}

void ModelParts::pose(const orrery::Hierarchy& scene, const orrery::Rig& rig,
                      std::span<const orrery::Instance> copies) {
    for (Palette& palette : palettes_) {
        palette.matrices.resize(palette.skin.joint_count() * copies.size());
        rig.write_palettes(scene, palette.skin, copies, orrery::matrix_buffer(palette.matrices));
    }
}

orrery::BoundingBox ModelParts::bound(const orrery::gltf::Model& model) const {
    std::vector<orrery::Clip> clips;
    for (const orrery::gltf::AnimationInfo& animation : model.animations()) {
        clips.push_back(animation.clip);
    }
    std::optional<orrery::BoundingBox> all;
    const auto include = [&](const orrery::Skin& skin,
                             const std::vector<orrery::SkinnedVertices>& mesh) {
        if (!mesh.empty()) {
            const auto found = orrery::skin_bound(model.skeleton(), skin, mesh, clips);
            const orrery::BoundingBox box = found ? *found : everywhere;
            all = {glm::min(box.min, all.value_or(box).min),
                   glm::max(box.max, all.value_or(box).max)};
        }
    };

    std::vector<std::vector<orrery::SkinnedVertices>> meshes(palettes_.size());
    for (const auto& [primitive, palette, entry] : parts_) {
        meshes[palette].push_back(
            palettes_[palette].rigid
                ? orrery::SkinnedVertices{.positions = primitive->positions,
                                          .rigid_entry = static_cast<std::uint32_t>(entry)}
                : orrery::SkinnedVertices{primitive->positions, primitive->joints,
                                          primitive->weights});
    }
    for (std::size_t palette = 0; palette < palettes_.size(); ++palette) {
        include(palettes_[palette].skin, meshes[palette]);
    }

    const std::array<float, 3> pivot{};
    std::vector<std::uint32_t> joints;
    std::vector<orrery::SkinnedVertices> pivots;
    for (const Bone& bone : bones_) {
        pivots.push_back(
            {.positions = {&pivot, 1}, .rigid_entry = static_cast<std::uint32_t>(joints.size())});
        joints.push_back(bone.joint);
    }
    include(*orrery::Skin::create(joints), pivots);
    if (!all) {
        return everywhere;
    }
    const float shadow = std::min(all->max.y - all->min.y, everywhere.max.y);
    const glm::vec3 margin(shadow, 0, shadow);
    return {glm::max(all->min - margin, everywhere.min),
            glm::min(all->max + margin, everywhere.max)};
}

glm::vec3 ModelParts::posed_vertex(const Part& part, std::size_t vertex) const {
    const orrery::gltf::Primitive& primitive = *part.primitive;
    const Palette& palette = palettes_[part.palette];
    const auto& [x, y, z] = primitive.positions[vertex];
    const glm::vec4 point(x, y, z, 1);
    if (palette.rigid) {
        return point * palette.matrices[part.entry];
    }
    glm::vec3 sum(0);
    for (std::size_t i = 0; i < 4; ++i) {
        sum +=
            primitive.weights[vertex][i] * (point * palette.matrices[primitive.joints[vertex][i]]);
    }
    return sum;
}

}  // namespace demo
