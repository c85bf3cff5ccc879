#include "ui/inspector.hpp"

#include "framework/widgets.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

namespace demo {
namespace {

constexpr const char* node_payload = "node";

/// Deeper rows are indented no further, or their names would leave the panel.
constexpr std::size_t deepest_indent = 9;

/// How many rows are in sight at once.
constexpr std::size_t fewest_rows = 6;
constexpr std::size_t most_rows = 13;

}  // namespace

Inspector::Inspector(const Scene& scene) {
    const orrery::Node root = *scene.hierarchy.roots().begin();
    outline_.set_open(root, true);
    if (scene.hierarchy.size() <= 2 * most_rows) {
        for (const orrery::Node node : scene.hierarchy.descendants(root)) {
            outline_.set_open(node, true);
        }
    }
}

void Inspector::select(orrery::Node node) {
    editor_.selected = node;
    editor_.refusal.clear();
    scroll_to_selection_ = true;
}

void Inspector::show(Scene& scene, float most_height) {
    // Room is kept for a selection even while there is none, or a click would move the rows.
    const float tree_height = most_height - ems(18);
    show_tree(scene, std::clamp(static_cast<std::size_t>(std::max(tree_height, 0.0F) / ems(1.3F)),
                                fewest_rows, most_rows));

    ImGui::AlignTextToFramePadding();
    ImGui::TextDisabled("Drag, keeping");
    for (const orrery::Keep keep : {orrery::Keep::local, orrery::Keep::world}) {
        ImGui::SameLine();
        if (ImGui::RadioButton(keep == orrery::Keep::local ? "local" : "world",
                               editor_.keep == keep)) {
            editor_.keep = keep;
        }
    }
    if (ImGui::GetDragDropPayload() != nullptr) {
        ImGui::Button("Drop here to make a root", {-1, 0});
        accept_drop(scene, {});
    }
    if (!editor_.refusal.empty()) {
        show_text(editor_.refusal, refusal_colour);
    }
    if (scene.hierarchy.alive(editor_.selected)) {
        show_selection(scene);
    }
}

void Inspector::show_tree(Scene& scene, std::size_t rows) {
    outline_.refresh(scene.hierarchy);
    std::optional<std::size_t> wanted_row;
    if (std::exchange(scroll_to_selection_, false)) {
        wanted_row = outline_.reveal(scene.hierarchy, editor_.selected);
    }

    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, std::round(ems(0.25F))});
    const float row_height = ImGui::GetTextLineHeightWithSpacing();
    const float height = row_height * static_cast<float>(std::min(scene.hierarchy.size(), rows));
    ImGui::BeginChild("tree", {0, height});
    if (wanted_row) {
        const float top = row_height * static_cast<float>(*wanted_row);
        if (top < ImGui::GetScrollY() || top + row_height > ImGui::GetScrollY() + height) {
            ImGui::SetScrollY(std::max(top - height / 3, 0.0F));
        }
    }
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(outline_.rows().size()), row_height);
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
            show_row(scene, outline_.rows()[row]);
        }
    }
    ImGui::EndChild();
    ImGui::PopStyleVar();
    ImGui::Spacing();
}

void Inspector::show_row(Scene& scene, orrery::Node node) {
    const orrery::Hierarchy& hierarchy = scene.hierarchy;
    if (!hierarchy.alive(node)) {
        ImGui::TextDisabled("(destroyed)");
        return;
    }
    const std::string name = scene.name_of(node);
    const std::size_t indent = std::min(hierarchy.depth(node), deepest_indent);
    ImGuiTreeNodeFlags flags = ImGuiTreeNodeFlags_OpenOnArrow | ImGuiTreeNodeFlags_SpanAvailWidth |
                               ImGuiTreeNodeFlags_NoTreePushOnOpen;
    flags |= hierarchy.children(node).empty() ? ImGuiTreeNodeFlags_Leaf : 0;
    flags |= node == editor_.selected ? ImGuiTreeNodeFlags_Selected : 0;

    ImGui::PushID(static_cast<int>(node.index()));
    ImGui::SetCursorPosX(ems(0.75F * static_cast<float>(indent)));
    ImGui::SetNextItemOpen(outline_.is_open(node));
    const bool open = ImGui::TreeNodeEx("row", flags, "%s", name.c_str());
    if (ImGui::IsItemToggledOpen()) {
        outline_.set_open(node, open);
    } else if (ImGui::IsItemClicked()) {
        select(node);
        if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
            scene.camera.give_to_user();
            scene.follow(node);
        }
    }
    if (ImGui::BeginDragDropSource()) {
        ImGui::SetDragDropPayload(node_payload, &node, sizeof(node));
        ImGui::TextUnformatted(name.c_str());
        ImGui::EndDragDropSource();
    }
    accept_drop(scene, node);
    ImGui::PopID();
}

void Inspector::accept_drop(Scene& scene, orrery::Node parent) {
    if (!ImGui::BeginDragDropTarget()) {
        return;
    }
    if (const ImGuiPayload* payload = ImGui::AcceptDragDropPayload(node_payload)) {
        orrery::Node node;
        std::memcpy(&node, payload->Data, sizeof(node));
        if (editor_.reparent(scene, node, parent)) {
            select(node);
        }
    }
    ImGui::EndDragDropTarget();
}

void Inspector::show_selection(Scene& scene) {
    const orrery::Hierarchy& hierarchy = scene.hierarchy;
    const orrery::Node node = editor_.selected;
    ImGui::Separator();
    const bool following = scene.camera.followed() == node;
    if (ImGui::Button(following ? "Let go###follow" : "Follow###follow")) {
        scene.camera.give_to_user();
        following ? scene.camera.follow({}) : scene.follow(node);
    }
    ImGui::SameLine();
    show_text(scene.name_of(node), accent_colour);

    orrery::Transform local = hierarchy.local(node);
    glm::dvec3 translation = hierarchy.precise_translation(node);
    if (!turning_) {
        angles_ = glm::degrees(orrery::to_euler(local.rotation, orrery::EulerOrder::zxy)) + 0.0F;
    }
    ImGui::PushItemWidth(-ems(2.9F));
    const auto move_speed = static_cast<float>(scene.camera.distance / 600);
    if (ImGui::DragScalarN("move", ImGuiDataType_Double, &translation.x, 3, move_speed, nullptr,
                           nullptr, "%.4g", ImGuiSliderFlags_NoRoundToFormat)) {
        editor_.set_translation(scene, translation);
    }
    if (ImGui::DragFloat3("turn", &angles_.x, 0.5F, 0, 0, "%.1f")) {
        editor_.set_rotation(scene,
                             orrery::from_euler(glm::radians(angles_), orrery::EulerOrder::zxy));
    }
    turning_ = ImGui::IsItemActive();
    const float scale_speed = 0.005F * std::max(std::abs(local.scale.x), 1.0F);
    if (ImGui::DragFloat3("scale", &local.scale.x, scale_speed, 0, 0, "%.3g",
                          ImGuiSliderFlags_NoRoundToFormat)) {
        editor_.set_scale(scene, local.scale);
    }
    ImGui::PopItemWidth();
    show_matrix("World", hierarchy.world(node));
}

}  // namespace demo
