#include "ui/layout.hpp"

#include "framework/widgets.hpp"
#include "ui/panels.hpp"

#include <algorithm>
#include <array>
#include <functional>

namespace demo {
namespace {

struct Panel {
    const char* name;
    std::function<void(float most_height)> show;
    bool folds = true;
};

/// What a column of panels may take.
struct Room {
    float width;
    float height;
    float footer;
};

/// Returns the height that it takes.
float show_in_corner(const Panel& panel, const ImVec2& corner, const Room& room,
                     float most_height) {
    begin_panel(panel.name, corner, room.width, most_height, room.footer);
    if (!panel.folds || ImGui::CollapsingHeader(panel.name, ImGuiTreeNodeFlags_DefaultOpen)) {
        panel.show(most_height);
    }
    const float height = ImGui::GetWindowHeight();
    ImGui::End();
    return height;
}

void show_column(const Panel& upper, const Panel& lower, float side, const Room& room) {
    const float taken = show_in_corner(lower, {side, 1}, room, room.height - ems(12));
    show_in_corner(upper, {side, 0}, room, room.height - taken - panel_margin() / 2);
}

void show_as_tabs(std::span<const Panel> panels, const Room& room) {
    begin_panel("Tabs", {0, 0}, room.width, room.height);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {ems(0.3F), ImGui::GetStyle().FramePadding.y});
    const bool shown = ImGui::BeginTabBar("panels");
    const Panel* chosen = nullptr;
    if (shown) {
        for (const Panel& panel : panels) {
            if (ImGui::BeginTabItem(panel.name)) {
                chosen = &panel;
                ImGui::EndTabItem();
            }
        }
        ImGui::EndTabBar();
    }
    ImGui::PopStyleVar();
    if (chosen != nullptr) {
        chosen->show(room.height);
    }
    ImGui::End();
}

}  // namespace

void lay_out_panels(SceneRunner& runner, Inspector& inspector) {
    const std::array panels{
        Panel{"Scene", [&](float) { show_scene_controls(runner); }, false},
        Panel{"Timings", [&](float) { show_statistics(runner); }},
        Panel{"Speed", [&](float) { show_speed(runner); }},
        Panel{"Inspector", [&](float height) { inspector.show(runner.scene(), height); }}};
    const auto& [controls, timings, speed, tree] = panels;

    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const float footer = show_key_help(runner.scene());
    const Room room{.width = std::min(ems(18.5F), screen.x - 2 * panel_margin()),
                    .height = screen.y - 2 * panel_margin() - footer,
                    .footer = footer};
    if (screen.x < ems(60) || screen.y < ems(42)) {
        show_as_tabs(panels, room);
    } else {
        show_column(controls, timings, 0, room);
        show_column(tree, speed, 1, room);
    }
}

}  // namespace demo
