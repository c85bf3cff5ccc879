#include "framework/widgets.hpp"

#include <array>
#include <cmath>
#include <cstdio>

namespace demo {

void begin_panel(const char* name, const ImVec2& corner, float width, float most_height) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const float margin = ems(0.8F);
    ImGui::SetNextWindowPos(
        {margin + corner.x * (screen.x - 2 * margin), margin + corner.y * (screen.y - 2 * margin)},
        ImGuiCond_Always, corner);
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, std::fmax(most_height, ems(3))});
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing);
}

void show_text(const std::string& text, Colour colour) {
    ImGui::PushStyleColor(ImGuiCol_Text, to_imgui(colour));
    ImGui::TextWrapped("%s", text.c_str());
    ImGui::PopStyleColor();
}

void show_value(const char* name, const std::string& value) {
    ImGui::TextDisabled("%s", name);
    ImGui::SameLine();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x -
                         ImGui::CalcTextSize(value.c_str()).x);
    ImGui::TextUnformatted(value.c_str());
}

void show_matrix(const char* title, const glm::mat4& matrix) {
    constexpr std::array column_colours{rgb(0xFF9A9D), rgb(0xA4EBAA), rgb(0x9CC6FF), rgb(0xF2F4F8)};
    ImGui::TextDisabled("%s", title);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size(ImGui::GetContentRegionAvail().x, ems(3.5F));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y},
                       ImGui::GetColorU32(ImGuiCol_ChildBg), ems(0.3F));
    for (int column = 0; column < 4; ++column) {
        for (int row = 0; row < 3; ++row) {
            const float value = std::abs(matrix[column][row]) < 0.005F ? 0 : matrix[column][row];
            std::array<char, 32> text{};
            std::snprintf(text.data(), text.size(), std::abs(value) < 1e4F ? "%.2f" : "%.1e",
                          value);
            const float right = (size.x - ems(0.6F)) * static_cast<float>(column + 1) / 4;
            list.AddText({corner.x + right - ImGui::CalcTextSize(text.data()).x,
                          corner.y + ems(0.2F + 1.05F * static_cast<float>(row))},
                         ImGui::GetColorU32(to_imgui(column_colours[column])), text.data());
        }
    }
    ImGui::Dummy(size);
}

std::string with_commas(std::size_t number) {
    std::string text = std::to_string(number);
    for (std::size_t place = text.size(); place > 3; place -= 3) {
        text.insert(place - 3, 1, ',');
    }
    return text;
}

}  // namespace demo
