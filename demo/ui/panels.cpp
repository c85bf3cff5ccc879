#include "ui/panels.hpp"

#include "framework/widgets.hpp"

#include <algorithm>
#include <array>
#include <thread>

namespace demo {
namespace {

constexpr std::array common_keys{
    KeyHelp{"Drag", "orbit"},   KeyHelp{"Right drag", "pan"}, KeyHelp{"Wheel", "zoom"},
    KeyHelp{"Click", "follow"}, KeyHelp{"P", "pause"},        KeyHelp{"N", "step"},
    KeyHelp{"- +", "speed"},    KeyHelp{"1-8", "scene"},      KeyHelp{"R", "restart"},
    KeyHelp{"H", "hide"},       KeyHelp{"Q", "quit"}};

void show_menu(SceneRunner& runner) {
    ImGui::AlignTextToFramePadding();
    ImGui::TextColored(to_imgui(accent_colour), "O R R E R Y");
    ImGui::SameLine(ems(8));
    ImGui::SetNextItemWidth(-1);
    if (ImGui::BeginCombo("##scene", runner.entry().name, ImGuiComboFlags_HeightLarge)) {
        for (const SceneEntry& entry : scene_list()) {
            if (ImGui::Selectable(entry.name, &entry == &runner.entry())) {
                runner.request(entry);
            }
        }
        ImGui::EndCombo();
    }
    show_text(runner.entry().summary, rgb(0x929BB3));
    if (!runner.error.empty()) {
        show_text(runner.error, refusal_colour);
    }
    for (const std::string& warning : runner.scene().warnings) {
        show_text(warning, accent_colour);
    }
}

void show_clock(SceneRunner& runner) {
    if (ImGui::Button(runner.paused ? "Play###pause" : "Pause###pause", {ems(4), 0})) {
        runner.paused = !runner.paused;
    }
    ImGui::SameLine();
    if (ImGui::Button("Step")) {
        runner.step();
    }
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    ImGui::SliderFloat("##speed", &runner.speed, SceneRunner::slowest, SceneRunner::fastest,
                       "speed %.2f", ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
}

/// The scene is built again when the slider is let go, not at every step of the drag.
void show_count(SceneRunner& runner) {
    const CountRange& range = runner.entry().count;
    if (range.noun == nullptr) {
        return;
    }
    ImGuiStorage& storage = *ImGui::GetStateStorage();
    const ImGuiID dragged = ImGui::GetID("dragged count");
    int count = static_cast<int>(runner.settings().count);
    if (ImGui::SliderInt(range.noun, &count, 1, static_cast<int>(range.most), "%d",
                         ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp)) {
        storage.SetInt(dragged, count);
    }
    if (ImGui::IsItemDeactivatedAfterEdit()) {
        Settings settings = runner.settings();
        settings.count = static_cast<std::size_t>(storage.GetInt(dragged));
        runner.request(runner.entry(), settings);
    }
}

void show_threads(SceneRunner& runner) {
    int threads = static_cast<int>(runner.scene().hierarchy.threads());
    const int cores = std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
    if (ImGui::SliderInt("threads", &threads, 1, cores, "%d", ImGuiSliderFlags_AlwaysClamp)) {
        runner.set_threads(static_cast<std::size_t>(threads));
    }
}

/// One centred line, on a plate that keeps it readable over any scene.
void show_key_line(std::span<const KeyHelp> keys, float bottom) {
    const float gap = ems(0.35F);
    const float spacing = ems(1.1F);
    const float screen_width = ImGui::GetIO().DisplaySize.x;
    float width = spacing;
    std::size_t fitting = 0;
    for (const KeyHelp& key : keys) {
        const float more =
            ImGui::CalcTextSize(key.keys).x + gap + ImGui::CalcTextSize(key.meaning).x + spacing;
        if (width + more > screen_width) {
            break;
        }
        width += more;
        ++fitting;
    }
    if (fitting == 0) {
        return;
    }

    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    ImVec2 pen((screen_width - width) / 2, bottom - ems(1.7F));
    list.AddRectFilled(pen, {pen.x + width, bottom}, ImGui::GetColorU32(ImGuiCol_WindowBg),
                       ems(0.85F));
    pen = {pen.x + spacing, pen.y + ems(0.35F)};
    for (const KeyHelp& key : keys.first(fitting)) {
        list.AddText(pen, ImGui::GetColorU32(ImGuiCol_Text), key.keys);
        pen.x += ImGui::CalcTextSize(key.keys).x + gap;
        list.AddText(pen, ImGui::GetColorU32(ImGuiCol_TextDisabled), key.meaning);
        pen.x += ImGui::CalcTextSize(key.meaning).x + spacing;
    }
}

}  // namespace

void show_scene_panel(SceneRunner& runner) {
    begin_panel("scene", {0, 0}, ems(18.5F), ImGui::GetIO().DisplaySize.y - ems(3.6F));
    ImGui::PushItemWidth(-ems(5));
    show_menu(runner);
    show_clock(runner);
    show_count(runner);
    show_threads(runner);
    ImGui::Separator();
    ImGui::PushID(runner.entry().name);
    runner.scene().controls();
    ImGui::PopID();
    if (ImGui::CollapsingHeader("Statistics", ImGuiTreeNodeFlags_DefaultOpen)) {
        show_statistics(runner);
    }
    ImGui::PopItemWidth();
    ImGui::End();
}

void show_key_help(const Scene& scene) {
    const float bottom = ImGui::GetIO().DisplaySize.y - ems(0.7F);
    show_key_line(common_keys, bottom);
    show_key_line(scene.keys(), bottom - ems(2));
}

void show_labels(const Canvas& canvas) {
    const float points_per_pixel = ImGui::GetIO().DisplaySize.y / canvas.view.size.y;
    for (const Label& label : canvas.labels) {
        if (canvas.view.sees(label.position, 0)) {
            const glm::vec2 point =
                canvas.view.pixel_of(label.position).value_or(glm::vec2(0)) * points_per_pixel;
            ImGui::GetBackgroundDrawList()->AddText({point.x + ems(0.6F), point.y - ems(1.2F)},
                                                    IM_COL32(220, 228, 245, 200), label.text);
        }
    }
}

}  // namespace demo
