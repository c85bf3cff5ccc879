#pragma once

#include "scenes/model_drawing/model_parts.hpp"

#include <orrery/animation/rig.hpp>

#include <glm/mat3x4.hpp>

#include <optional>
#include <span>
#include <vector>

namespace demo {

/// What moves the parts, for one copy after another.
struct ModelPoses {
    /// Poses `copies`, which may be ordinary or compact, in that order.
    void write(const ModelParts& model, const orrery::Hierarchy& scene, const orrery::Rig& rig,
               std::span<const orrery::Instance> copies, const orrery::PaletteView& view = {});

    /// Where the GPU will put a vertex of the first copy.
    glm::vec3 vertex(const Part& part, std::size_t index) const;

    /// Holds a part of the first copy, going by about `samples` of its vertices. Empty if none of
    /// those is finite.
    std::optional<orrery::BoundingBox> box(const Part& part, std::size_t samples) const;

    /// Of `ModelParts::skin`, as `MatrixFormat::rows_3x4`: a point goes on the left.
    std::vector<glm::mat3x4> palettes;
    std::vector<float> curves;  ///< `ModelParts::curve_count` for each copy.
};

/// The matrix that moves a vertex of `part`, from the palette of its copy.
glm::mat3x4 vertex_matrix(const Part& part, std::size_t vertex,
                          std::span<const glm::mat3x4> palette);

/// Widens `box`, which may be empty, to hold `other`.
void include(std::optional<orrery::BoundingBox>& box,
             const std::optional<orrery::BoundingBox>& other);

}  // namespace demo
