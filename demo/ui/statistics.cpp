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
    Series{"update", accent_colour, [](const FrameCost& cost) { return cost.parts.update; }},
    Series{"drawing", rgb(0x6FAEFF), [](const FrameCost& cost) { return cost.parts.drawing; }},
    Series{"textbook update", refusal_colour, [](const FrameCost& cost) { return cost.textbook; }}};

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
void show_graph(const SceneRunner& runner, std::span<const Series> shown) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size(ImGui::GetContentRegionAvail().x, ems(5.5F));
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
    for (const Series& series : shown) {
        float x = corner.x + size.x - stride * static_cast<float>(runner.history().size());
        for (const FrameCost& cost : runner.history()) {
            list.PathLineTo({x, height_of(series.read(cost))});
            x += stride;
        }
        list.PathStroke(ImGui::GetColorU32(to_imgui(series.colour)), 0, ems(0.09F));
    }
    ImGui::Dummy(size);
}

}  // namespace

void show_statistics(SceneRunner& runner) {
    const Scene& scene = runner.scene();
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ems(0.5F), ems(0.2F)});
    show_value("nodes", with_commas(scene.hierarchy.size()));
    show_value("levels", with_commas(scene.hierarchy.level_count()));
    show_value("nodes updated", with_commas(scene.nodes_updated));
    show_value("instruction set", orrery::describe(scene.hierarchy.instruction_set()));
    const double whole = lately(runner, [](const FrameCost& cost) { return cost.whole; });
    show_value("frames a second", with_unit(whole > 0 ? 1000 / whole : 0, 0, ""));

    const auto shown = std::span(frame_series).first(runner.time_textbook ? 5 : 4);
    show_graph(runner, shown);
    for (const Series& series : shown) {
        ImGui::PushStyleColor(ImGuiCol_TextDisabled, to_imgui(series.colour));
        show_value(series.name, with_unit(lately(runner, series.read), 3, " ms"));
        ImGui::PopStyleColor();
    }
    ImGui::PopStyleVar();
    ImGui::Spacing();
    ImGui::Checkbox("Time a textbook update", &runner.time_textbook);
    if (ImGui::IsItemHovered()) {
        ImGui::SetTooltip(
            "A recursive walk over a copy of this scene,\none heap object to a node.");
    }
}

}  // namespace demo
