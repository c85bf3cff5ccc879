// The few widgets that the panels and the scenes share.
#pragma once

#include "framework/colour.hpp"

#include <imgui.h>

#include <glm/mat4x4.hpp>

#include <string>

namespace demo {

inline constexpr Colour accent_colour = rgb(0xFFC46B);
inline constexpr Colour refusal_colour = rgb(0xFF8A80);

inline ImVec4 to_imgui(Colour colour) {
    return ImColor(colour.red, colour.green, colour.blue, colour.alpha);
}

/// Lengths are in heights of the font, so that they follow the screen's scale.
inline float ems(float count) { return count * ImGui::GetFontSize(); }

/// Starts a panel in a corner of the window: (0, 0) is top left and (1, 1) bottom right. It fits
/// its contents, up to `most_height`. Call `ImGui::End` after it.
void begin_panel(const char* name, const ImVec2& corner, float width, float most_height);

/// Wraps the text, and never reads it as a format string.
void show_text(const std::string& text, Colour colour);

/// A name, and its value at the right-hand edge.
void show_value(const char* name, const std::string& value);

/// The three rows of an affine matrix.
void show_matrix(const char* title, const glm::mat4& matrix);

/// Such as "1,000,000".
std::string with_commas(std::size_t number);

}  // namespace demo
