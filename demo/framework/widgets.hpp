// The few widgets that the panels and the scenes share.
#pragma once

#include "framework/colour.hpp"

#include <imgui.h>

#include <glm/mat4x4.hpp>

#include <cstdint>
#include <span>
#include <string>

namespace demo {

inline constexpr Colour accent_colour = rgb(0xFFC46B);
inline constexpr Colour refusal_colour = rgb(0xFF8A80);

inline ImVec4 to_imgui(Colour colour) {
    return ImColor(colour.red, colour.green, colour.blue, colour.alpha);
}

/// Lengths are in heights of the font, so that they follow the screen's scale.
inline float ems(float count) { return count * ImGui::GetFontSize(); }

/// The gap round each panel.
inline float panel_margin() { return ems(0.8F); }

/// Starts a panel in a corner of the window: (0, 0) is top left and (1, 1) bottom right, above a
/// strip of height `footer`. It fits its contents up to `most_height`, and then scrolls. Call
/// `ImGui::End` after it.
void begin_panel(const char* name, const ImVec2& corner, float width, float most_height,
                 float footer = 0);

enum class Steps : std::uint8_t { linear, logarithmic };

/// Use these in place of ImGui's sliders, whose handle lies across the number: here a bar runs
/// under it. The value stays in its range, which for logarithmic steps must be positive. Each
/// returns whether the value has changed.
bool slider(const char* name, int& value, int least, int most, const char* format = "%d",
            Steps steps = Steps::linear);
bool slider(const char* name, float& value, float least, float most, const char* format,
            Steps steps = Steps::linear);

/// Several side by side.
bool slider(const char* name, std::span<float> values, float least, float most, const char* format,
            Steps steps = Steps::linear);

/// Wraps the text, and never reads it as a format string.
void show_text(const std::string& text, Colour colour);

/// A name, and its value at the right-hand edge.
void show_value(const char* name, const std::string& value);

/// The three rows of an affine matrix.
void show_matrix(const char* title, const glm::mat4& matrix);

/// Such as "1.25 ms".
std::string with_unit(double value, int decimals, const char* unit);

/// Such as "1,000,000".
std::string with_commas(std::size_t number);

}  // namespace demo
