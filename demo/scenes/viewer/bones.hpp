// Two ways to show a skeleton. `joints` are the nodes of one copy, and `size` is that copy's
// longest side.
#pragma once

#include "framework/canvas.hpp"
#include "scenes/model_drawing/model_parts.hpp"

#include <span>

namespace demo {

/// In lines that show through the mesh.
void draw_bones_as_lines(Canvas& canvas, const orrery::Hierarchy& scene,
                         std::span<const Bone> bones, std::span<const orrery::Node> joints,
                         float size);

/// In solids that stand in for the mesh.
void draw_bones_as_solids(Canvas& canvas, const orrery::Hierarchy& scene,
                          std::span<const Bone> bones, std::span<const orrery::Node> joints,
                          float size);

}  // namespace demo
