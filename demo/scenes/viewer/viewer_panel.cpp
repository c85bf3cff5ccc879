// The viewer's widgets. A name from a file is never a widget's label, in which ImGui would hide all
// that follows "##".
#include "framework/widgets.hpp"
#include "scenes/model_drawing/mesh_switches.hpp"
#include "scenes/viewer/viewer.hpp"

#include <imgui.h>

namespace demo {

void Viewer::controls() {
    ImGui::Checkbox("Mesh", &show_mesh_);
    ImGui::SameLine();
    ImGui::Checkbox("Skeleton", &show_skeleton_);
    if (!parts_.model().skins().empty()) {
        ImGui::SameLine();
        ImGui::Checkbox("Weights", &pass_.colour_by_joint);
    }
    if (!ImGui::BeginTabBar("lists")) {
        return;
    }
    if (ImGui::BeginTabItem("Clips")) {
        clip_controls();
        ImGui::EndTabItem();
    }
    if (!parts_.meshes().empty() && ImGui::BeginTabItem("Meshes")) {
        show_mesh_switches(parts_.meshes());
        ImGui::EndTabItem();
    }
    ImGui::EndTabBar();
}

void Viewer::clip_controls() {
    const std::span<const ClipList::Entry> entries = clips_.entries();
    if (entries.size() > most_list_rows) {
        ImGui::SetNextItemWidth(-1);
        const std::string hint = "Filter " + with_commas(entries.size()) + " clips";
        ImGui::InputTextWithHint("##filter", hint.c_str(), clip_filter_.data(),
                                 clip_filter_.size());
    }
    if (entries.empty()) {
        ImGui::TextDisabled("The file has no clips.");
    } else if (begin_list(entries.size() + 1, ImGui::GetTextLineHeightWithSpacing())) {
        const bool appearing = ImGui::IsWindowAppearing();
        if (clip_filter_.front() == '\0' && ImGui::Selectable("Rest pose", !clip_)) {
            choose_clip(std::nullopt);
        }
        for (const std::size_t index : clips_.matching(clip_filter_.data())) {
            const auto& [name, file, clip] = entries[index];
            if (ImGui::Selectable(std::to_string(index).c_str(), clip_ == index)) {
                choose_clip(index);
            }
            if (appearing && clip_ == index) {
                ImGui::SetScrollHereY();
            }
            ImGui::SameLine(ems(entries.size() > 100 ? 2.6F : 2));
            ImGui::TextUnformatted(name.c_str());
            ImGui::SameLine();
            ImGui::TextDisabled("%.1f s  %s", clip.duration(), file.c_str());
        }
        ImGui::EndListBox();
    }
    ImGui::Checkbox("Add the next dropped file's clips", &wants_clips_);
}

}  // namespace demo
