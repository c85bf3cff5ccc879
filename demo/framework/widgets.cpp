#include "framework/widgets.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

namespace demo {
namespace {

template <class Number>
bool barred_slider(const char* name, ImGuiDataType type, std::span<Number> values, Number least,
                   Number most, const char* format, Steps steps) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
    const float stride = (ImGui::CalcItemWidth() + gap) / static_cast<float>(values.size());
    const bool logarithmic = steps == Steps::logarithmic;

    ImGui::PushStyleColor(ImGuiCol_SliderGrab, 0);
    ImGui::PushStyleColor(ImGuiCol_SliderGrabActive, 0);
    const bool changed = ImGui::SliderScalarN(
        name, type, values.data(), static_cast<int>(values.size()), &least, &most, format,
        ImGuiSliderFlags_AlwaysClamp | (logarithmic ? ImGuiSliderFlags_Logarithmic : 0));
    ImGui::PopStyleColor(2);

    const auto scaled = [&](double value) { return logarithmic ? std::log(value) : value; };
    const float inset = ems(0.2F);
    const float bottom = corner.y + ImGui::GetFrameHeight();
    float left = corner.x + inset;
    for (const Number value : values) {
        const double way = scaled(std::clamp(value, least, most)) - scaled(least);
        const auto share =
            static_cast<float>(least < most ? way / (scaled(most) - scaled(least)) : 1);
        const float length = std::lerp(inset, stride - gap - 2 * inset, share);
        ImGui::GetWindowDrawList()->AddRectFilled({left, bottom - std::round(ems(0.15F))},
                                                  {left + length, bottom},
                                                  ImGui::GetColorU32(ImGuiCol_CheckMark));
        left += stride;
    }
    return changed;
}

}  // namespace

bool slider(const char* name, int& value, int least, int most, const char* format, Steps steps) {
    return barred_slider<int>(name, ImGuiDataType_S32, {&value, 1}, least, most, format, steps);
}

bool slider(const char* name, float& value, float least, float most, const char* format,
            Steps steps) {
    return slider(name, {&value, 1}, least, most, format, steps);
}

bool slider(const char* name, std::span<float> values, float least, float most, const char* format,
            Steps steps) {
    return barred_slider(name, ImGuiDataType_Float, values, least, most, format, steps);
}

void begin_panel(const char* name, const ImVec2& corner, float width, float most_height,
                 float footer) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const float margin = panel_margin();
    ImGui::SetNextWindowPos({margin + corner.x * (screen.x - 2 * margin),
                             margin + corner.y * (screen.y - 2 * margin - footer)},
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

std::string with_unit(double value, int decimals, const char* unit) {
    std::array<char, 48> text{};
    std::snprintf(text.data(), text.size(), "%.*f%s", decimals, value, unit);
    return text.data();
}

std::string with_commas(std::size_t number) {
    std::string text = std::to_string(number);
    for (std::size_t place = text.size(); place > 3; place -= 3) {
        text.insert(place - 3, 1, ',');
    }
    return text;
}

}  // namespace demo
