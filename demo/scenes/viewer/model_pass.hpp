#pragma once

#include "framework/canvas.hpp"
#include "scenes/model_drawing/detail_levels.hpp"
#include "scenes/model_drawing/model_poses.hpp"

#include <memory>

namespace demo {

class ModelPainter;

/// Draws the posed copies of a model in the canvas's light, and their shadows on its ground.
class ModelPass final : public Pass {
public:
    explicit ModelPass(const ModelParts& model);
    ~ModelPass() override;

    /// Adds this pass to the canvas. `poses` has to last until it is drawn, and has the copies of
    /// the finest level first.
    void show(const ModelPoses& poses, const LevelCounts& copies, Canvas& canvas);

    void draw(bool shadow) override;

    /// As in `ModelPainter`.
    bool colour_by_joint = false;

private:
    const ModelParts& model_;
    const ModelPoses* new_poses_ = nullptr;  ///< Null once they are on the GPU.
    LevelCounts copies_{};
    std::unique_ptr<ModelPainter> painter_;
};

}  // namespace demo
