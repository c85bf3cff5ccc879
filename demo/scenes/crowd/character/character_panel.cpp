// A name from a file is never a widget's label, in which ImGui would hide all that follows "##".
#include "scenes/crowd/character/character_panel.hpp"

#include "framework/widgets.hpp"
#include "scenes/model_drawing/mesh_switches.hpp"

namespace demo {
namespace {

/// Returns whether `clip` has been set.
bool pick_clip(const char* role, std::span<const std::string> names,
               std::optional<std::size_t>& clip) {
    ImGui::PushID(role);
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(role);
    ImGui::SameLine(ems(3.4F));
    ImGui::SetNextItemWidth(-ems(4.6F));
    std::string shown = clip ? names[*clip] : "none";
    shown = shown.substr(0, shown.find("##"));
    bool picked = false;
    if (ImGui::BeginCombo("##clip", shown.c_str(), ImGuiComboFlags_HeightLarge)) {
        for (std::size_t row = 0; row <= names.size(); ++row) {
            const auto offered = row == 0 ? std::nullopt : std::optional(row - 1);
            ImGui::PushID(static_cast<int>(row));
            if (ImGui::Selectable("##row", clip == offered)) {
                clip = offered;
                picked = true;
            }
            if (clip == offered) {
                ImGui::SetItemDefaultFocus();
            }
            ImGui::SameLine();
            ImGui::TextUnformatted(row == 0 ? "none" : names[row - 1].c_str());
            ImGui::PopID();
        }
        ImGui::EndCombo();
    }
    ImGui::PopID();
    return picked;
}

}  // namespace

void show_character_panel(CharacterCast& character,
                          const std::function<void(Role, std::optional<std::size_t>)>& choose) {
    if (!ImGui::BeginTabBar("character")) {
        return;
    }
    if (ImGui::BeginTabItem("Clips")) {
        for (const Role role : {Role::idle, Role::walk, Role::run}) {
            std::optional<std::size_t> clip = character.chosen(role);
            if (pick_clip(role_names[static_cast<std::size_t>(role)], character.clip_names(),
                          clip)) {
                choose(role, clip);
            }
            if (character.speed(role) > 0) {
                ImGui::SameLine();
                ImGui::TextDisabled("%.2f m/s", character.speed(role));
            }
        }
        ImGui::EndTabItem();
    }
    if (ImGui::BeginTabItem("Meshes")) {
        if (character.has_handheld()) {
            ImGui::Checkbox("One thing in each hand", &character.one_thing_a_hand);
        }
        show_mesh_switches(character.parts.meshes());
        ImGui::EndTabItem();
    }
    ImGui::EndTabBar();
}

}  // namespace demo
