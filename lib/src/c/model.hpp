#pragma once

#include "c/objects.hpp"

#include <orrery/gltf/model.hpp>

#include <vector>

/// A model, with boxes of its assets to lend.
struct OrreryModel {
    explicit OrreryModel(orrery::gltf::Model model);

    orrery::gltf::Model value;
    OrrerySkeleton skeleton;
    std::vector<OrreryClip> clips;
    std::vector<OrrerySkin> skins;
};
