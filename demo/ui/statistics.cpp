#include "framework/widgets.hpp"
#include "ui/panels.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace demo {
namespace {

struct Series {
    const char* name;
    Colour colour;
    double (*read)(const FrameCost&);
};

constexpr std::array frame_series{
    Series{"simulation", rgb(0x7FDC9A),
           [](const FrameCost& cost) { return cost.parts.simulation; }},
    Series{"animation", rgb(0xC99CFF), [](const FrameCost& cost) { return cost.parts.animation; }},
    Series{"IK", rgb(0x6FE0D8), [](const FrameCost& cost) { return cost.parts.ik; }},
    Series{"update", accent_colour, [](const FrameCost& cost) { return cost.parts.update; }},
    Series{"output", rgb(0xFF9AC1), [](const FrameCost& cost) { return cost.parts.output; }},
    Series{"drawing", rgb(0x6FAEFF), [](const FrameCost& cost) { return cost.parts.drawing; }}};

/// The mean of the last few frames, to hold the digits still. It is not trimmed, since a slow tick
/// rate puts all of the simulation into a few of them.
double lately(const SceneRunner& runner, double (*read)(const FrameCost&)) {
    const std::span history = runner.history();
    const std::span recent = history.last(std::min<std::size_t>(history.size(), 20));
    double mean = 0;
    for (const FrameCost& cost : recent) {
        mean += read(cost) / static_cast<double>(recent.size());
    }
    return mean;
}

/// The scale is logarithmic, since drawing may take a thousand times as long as the update.
void show_graph(const SceneRunner& runner) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size(ImGui::GetContentRegionAvail().x, ems(4));
    const auto height_of = [&](double milliseconds) {
        const double share = (std::log10(std::clamp(milliseconds, 0.001, 500.0)) + 3.1) / 5.9;
        return corner.y + size.y * static_cast<float>(1 - share);
    };
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y},
                       ImGui::GetColorU32(ImGuiCol_ChildBg), ems(0.3F));
    const float left = corner.x + ems(3.6F);
    for (const double mark : {0.01, 1.0, 100.0}) {
        const float y = height_of(mark);
        list.AddLine({left, y}, {corner.x + size.x, y}, ImGui::GetColorU32(ImGuiCol_Border));
        list.AddText(ImGui::GetFont(), ems(0.8F), {corner.x + ems(0.25F), y - ems(0.45F)},
                     ImGui::GetColorU32(ImGuiCol_TextDisabled),
                     with_unit(mark, mark < 1 ? 2 : 0, " ms").c_str());
    }

    const float stride = (corner.x + size.x - left) / SceneRunner::history_length;
    for (const Series& series : frame_series) {
        const ImU32 colour = ImGui::GetColorU32(to_imgui(series.colour));
        const std::span history = runner.history();
        float x = corner.x + size.x - stride * static_cast<float>(history.size());
        for (std::size_t frame = 1; frame < history.size(); ++frame, x += stride) {
            list.AddLine({x, height_of(series.read(history[frame - 1]))},
                         {x + stride, height_of(series.read(history[frame]))}, colour, ems(0.09F));
        }
    }
    ImGui::Dummy(size);
}

}  // namespace

void show_statistics(const SceneRunner& runner) {
    const orrery::Hierarchy& hierarchy = runner.scene().hierarchy;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ems(0.5F), ems(0.15F)});
    show_value("nodes", with_commas(hierarchy.size()) + " in " +
                            with_commas(hierarchy.level_count()) +
                            (hierarchy.level_count() == 1 ? " level" : " levels"));
    show_value("updated", with_commas(runner.scene().nodes_updated) + " with " +
                              orrery::describe(hierarchy.instruction_set()));
    show_graph(runner);
    for (const Series& series : frame_series) {
        ImGui::PushStyleColor(ImGuiCol_TextDisabled, to_imgui(series.colour));
        show_value(series.name, with_unit(lately(runner, series.read), 3, " ms"));
        ImGui::PopStyleColor();
    }
    const double own = lately(runner, [](const FrameCost& cost) { return cost.parts.orrery(); });
    const double whole = lately(runner, [](const FrameCost& cost) { return cost.whole; });
    ImGui::Separator();
    show_value("Orrery in all", with_unit(own, 3, " ms"));
    show_value("frames a second", with_unit(whole > 0 ? 1000 / whole : 0, 0, ""));
    ImGui::PopStyleVar();
}

}  // namespace demo
