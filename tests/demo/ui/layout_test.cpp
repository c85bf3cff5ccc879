#include "app/application.hpp"
#include "support/catch.hpp"
#include "support/display.hpp"

#include <imgui_internal.h>

namespace demo {
namespace {

std::vector<const ImGuiWindow*> panels_on_screen() {
    std::vector<const ImGuiWindow*> panels;
    for (const ImGuiWindow* window : ImGui::GetCurrentContext()->Windows) {
        if (window->Active && (window->Flags & ImGuiWindowFlags_ChildWindow) == 0) {
            panels.push_back(window);
        }
    }
    return panels;
}

TEST_CASE("panels stay apart and on screen, and no number of warnings hides the timings") {
    orrery::test::hide_display();
    const auto [width, height, scene, panel_count] =
        GENERATE(std::tuple(1280, 720, "arm", 5), std::tuple(900, 600, "figure", 4),
                 std::tuple(1280, 300, "tank", 1), std::tuple(480, 640, "arm", 1),
                 std::tuple(200, 150, "arm", 1));
    INFO(scene << " at " << width << 'x' << height);
    Application application({.scene = &find_scene(scene), .size = {width, height}, .samples = 1});
    application.runner().scene().warnings.assign(60, std::string(200, 'w'));
    for (int frame = 0; frame < 4; ++frame) {
        application.draw_frame(0);
    }

    const std::vector<const ImGuiWindow*> panels = panels_on_screen();
    CHECK(std::ssize(panels) == panel_count);
    const ImRect screen({0, 0}, ImGui::GetIO().DisplaySize);
    for (const ImGuiWindow* panel : panels) {
        const std::string name = panel->Name;
        INFO(name);
        CHECK(screen.Contains(panel->Rect()));
        CHECK((panel->ScrollMax.y == 0 || (name != "Timings" && name != "Speed")));
        for (const ImGuiWindow* other : panels) {
            CHECK((other == panel || !other->Rect().Overlaps(panel->Rect())));
        }
    }
}

}  // namespace
}  // namespace demo
