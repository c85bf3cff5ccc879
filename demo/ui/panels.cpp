#include "ui/panels.hpp"

#include "framework/widgets.hpp"
#include "rendering/gl.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <thread>
#include <vector>

namespace demo {
namespace {

constexpr std::array common_keys{
    KeyHelp{"Drag", "orbit"},   KeyHelp{"Right drag", "pan"}, KeyHelp{"Wheel", "zoom"},
    KeyHelp{"Click", "follow"}, KeyHelp{"P", "pause"},        KeyHelp{"N", "step"},
    KeyHelp{"- +", "speed"},    KeyHelp{"1-8", "scene"},      KeyHelp{"R", "restart"},
    KeyHelp{"H", "hide"},       KeyHelp{"Q", "quit"}};

/// A few lines are in sight and the rest scroll, however much a file has to complain of.
void show_warnings(std::span<const std::string> warnings) {
    if (warnings.empty()) {
        return;
    }
    if (warnings.size() > 1) {
        show_text(with_commas(warnings.size()) + " warnings:", accent_colour);
    }
    const ImGuiStyle& style = ImGui::GetStyle();
    const float width = ImGui::GetContentRegionAvail().x;
    const float most_height = ems(4.5F);
    float height = -style.ItemSpacing.y;
    for (std::size_t i = 0; i < warnings.size() && height < most_height; ++i) {
        height +=
            ImGui::CalcTextSize(warnings[i].c_str(), nullptr, false, width).y + style.ItemSpacing.y;
    }
    ImGui::BeginChild("warnings", {0, std::min(height, most_height)});
    for (const std::string& warning : warnings) {
        show_text(warning, accent_colour);
    }
    ImGui::EndChild();
}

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
    show_warnings(runner.scene().warnings);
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
    slider("##speed", runner.speed, SceneRunner::slowest, SceneRunner::fastest, "speed %.2f",
           Steps::logarithmic);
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
    if (slider(range.noun, count, 1, static_cast<int>(range.most), "%d", Steps::logarithmic)) {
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
    const int cores =
        static_cast<int>(shared_executor != nullptr ? shared_executor->concurrency()
                                                    : std::thread::hardware_concurrency());
    if (slider("threads", threads, 1, std::max(cores, threads))) {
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

void show_scene_controls(SceneRunner& runner) {
    ImGui::PushItemWidth(-ems(5));
    show_menu(runner);
    show_clock(runner);
    show_count(runner);
    show_threads(runner);
    ImGui::Separator();
    ImGui::PushID(runner.entry().name);
    runner.scene().controls();
    ImGui::PopID();
    ImGui::PopItemWidth();
}

float show_key_help(const Scene& scene) {
    const float line_height = ems(2);
    const float bottom = ImGui::GetIO().DisplaySize.y - ems(0.7F);
    // A scene may have its own use for a key, and a page cannot quit.
    std::vector<KeyHelp> keys(common_keys.begin(), common_keys.end() - (in_browser ? 1 : 0));
    for (const KeyHelp& own : scene.keys()) {
        std::erase_if(keys,
                      [&](const KeyHelp& key) { return std::string_view(key.keys) == own.keys; });
    }
    show_key_line(keys, bottom);
    show_key_line(scene.keys(), bottom - line_height);
    return scene.keys().empty() ? line_height : 2 * line_height;
}

void show_labels(const Canvas& canvas) {
    const float points_per_pixel = ImGui::GetIO().DisplaySize.y / canvas.view.size.y;
    for (const Label& label : canvas.labels) {
        if (canvas.view.sees(label.position, 0)) {
            const glm::vec2 point =
                canvas.view.pixel_of(label.position).value_or(glm::vec2(0)) * points_per_pixel;
            const ImVec2 pen(point.x + ems(0.6F), point.y - ems(1.2F)),
                size = ImGui::CalcTextSize(label.text);
            ImDrawList& list = *ImGui::GetBackgroundDrawList();
            list.AddRectFilled({pen.x - ems(0.4F), pen.y - ems(0.15F)},
                               {pen.x + size.x + ems(0.4F), pen.y + size.y + ems(0.2F)},
                               IM_COL32(4, 5, 12, 170), ems(0.4F));
            list.AddText(pen, IM_COL32(220, 228, 245, 230), label.text);
        }
    }
}

}  // namespace demo
