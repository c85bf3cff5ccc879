#pragma once

#include "framework/canvas.hpp"
#include "scenes/viewer/model_parts.hpp"

#include <array>
#include <cstddef>
#include <memory>

namespace demo {

/// How far each level of detail may stray from a mesh, as a share of its size.
inline constexpr std::array mesh_errors{0.0F, 0.008F, 0.02F, 0.05F};

/// Draws the posed copies of a model, skinning them on the GPU with one call for each part and
/// level of detail.
class ModelPass final : public Pass {
public:
    explicit ModelPass(const ModelParts& model);
    ~ModelPass() override;

    void draw(bool shadow) override;

    /// How many of the posed copies to draw at each level of detail. The finest come first.
    std::array<std::size_t, mesh_errors.size()> copies{};

    /// Shows each joint's skin weights in a colour of its own.
    bool colour_by_joint = false;

private:
    class Painter;

    const ModelParts& model_;
    std::unique_ptr<Painter> painter_;
};

}  // namespace demo
