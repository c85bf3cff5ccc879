#pragma once

#include "framework/block.hpp"
#include "scenes/model_drawing/detail_levels.hpp"
#include "scenes/model_drawing/model_poses.hpp"

#include <glm/mat3x4.hpp>

#include <vector>

namespace demo {

/// A block and the world of its joint, by rows, as the GPU reads them.
struct PlacedBlock {
    glm::mat3x4 rows{1};
    Block block{};
};

/// What moves in the square, in one frame.
struct DrawList {
    std::vector<PlacedBlock> bodies;
    std::vector<PlacedBlock> shadows;

    /// If there is one, it is the same in every frame. Its copies that cast a shadow come first.
    const ModelParts* model = nullptr;
    ModelPoses poses;
    LevelCounts with_shadows{};
    LevelCounts without_shadows{};
};

}  // namespace demo
