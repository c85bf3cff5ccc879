#pragma once

#include "scenes/model_drawing/model_parts.hpp"

#include <cstddef>
#include <span>

namespace demo {

/// A list of more rows than this scrolls.
inline constexpr std::size_t most_list_rows = 7;

/// Starts a Dear ImGui list box. If it returns true, call `ImGui::EndListBox` after the rows.
bool begin_list(std::size_t rows, float row_height);

/// A list with a tick box for each mesh.
void show_mesh_switches(std::span<MeshSwitch> meshes);

}  // namespace demo
