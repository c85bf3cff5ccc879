#pragma once

#include "animation/skeleton_data.hpp"
#include "binding/edits.hpp"

#include <orrery/gltf/model.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace orrery::detail {

struct ModelData {
    std::vector<gltf::NodeInfo> nodes;
    std::vector<Trs> locals;           ///< Identity for a node that has a matrix.
    std::vector<RestMatrix> matrices;  ///< In the order of their nodes.
    Skeleton skeleton;

    std::vector<gltf::SceneInfo> scenes;
    std::size_t default_scene = 0;

    std::vector<gltf::AnimationInfo> animations;
    std::vector<gltf::SkinInfo> skins;

    std::vector<gltf::Mesh> meshes;
    std::vector<std::shared_ptr<const void>> mesh_arrays;  ///< What the primitives point into.

    std::vector<std::string> warnings;
};

}  // namespace orrery::detail
