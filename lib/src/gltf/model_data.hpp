#pragma once

#include "animation/assets/skeleton_data.hpp"
#include "binding/edits.hpp"

#include <orrery/gltf/model.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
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
    std::vector<gltf::Image> images;
    std::vector<std::shared_ptr<const void>> arrays;  ///< What primitives and images point into.

    std::vector<std::string> warnings;

    /// Adds to `arrays`.
    template <class T>
    std::span<const T> keep(std::vector<T> array) {
        const auto kept = std::make_shared<const std::vector<T>>(std::move(array));
        arrays.push_back(kept);
        return *kept;
    }
};

}  // namespace orrery::detail
