#include "scenes/model_drawing/mesh_switches.hpp"

#include <imgui.h>

#include <algorithm>

namespace demo {

bool begin_list(std::size_t rows, float row_height) {
    const float shown = std::min(static_cast<float>(rows), most_list_rows + 0.5F);
    return ImGui::BeginListBox("##list", {-1, (shown + 0.3F) * row_height});
}

void show_mesh_switches(std::span<MeshSwitch> meshes) {
    if (!begin_list(meshes.size(), ImGui::GetFrameHeightWithSpacing())) {
        return;
    }
    ImGuiListClipper rows;
    for (rows.Begin(static_cast<int>(meshes.size())); rows.Step();) {
        for (int row = rows.DisplayStart; row < rows.DisplayEnd; ++row) {
            ImGui::PushID(row);
            ImGui::Checkbox("##shown", &meshes[row].shown);
            ImGui::SameLine();
            ImGui::TextUnformatted(meshes[row].name.c_str());
            meshes[row].shown = meshes[row].shown != ImGui::IsItemClicked();
            ImGui::PopID();
        }
    }
    ImGui::EndListBox();
}

}  // namespace demo
