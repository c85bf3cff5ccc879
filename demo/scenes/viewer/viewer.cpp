#include "scenes/viewer/viewer.hpp"

#include "framework/random.hpp"
#include "scenes/viewer/bones.hpp"

#include <orrery/gltf/load.hpp>

#include <imgui.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <string_view>

namespace demo {
namespace {

constexpr std::size_t most_copied_nodes = 4'000'000;
constexpr std::size_t most_bones_drawn = 30'000;

/// The pixels by which a simplified mesh may be wrong.
constexpr float tolerated_pixels = 2.5F;

orrery::gltf::Model load_model(const std::filesystem::path& file) {
    const orrery::Result<orrery::gltf::Model> model = orrery::gltf::load(file);
    if (!model) {
        throw std::runtime_error(model.message());
    }
    return *model;
}

/// A walk shows a character best; failing that, anything that moves.
std::optional<std::size_t> opening_clip(std::span<const orrery::gltf::AnimationInfo> animations) {
    const auto same_letter = [](unsigned char one, char lower) {
        return std::tolower(one) == lower;
    };
    for (const std::string_view word : {"walk", "run", "idle", ""}) {
        for (std::size_t index = 0; index < animations.size(); ++index) {
            const std::string& name = animations[index].name;
            const bool named = word.empty() || std::search(name.begin(), name.end(), word.begin(),
                                                           word.end(), same_letter) != name.end();
            if (named && animations[index].clip.duration() > 0) {
                return index;
            }
        }
    }
    return animations.empty() ? std::nullopt : std::optional<std::size_t>(0);
}

/// Whether the model is mostly white. A model whose colours are in its textures is, since textures
/// are not read.
bool colourless(std::span<const Part> parts) {
    std::size_t white = 0;
    std::size_t coloured = 0;
    for (const Part& part : parts) {
        const auto& [red, green, blue, alpha] = part.primitive->base_color;
        (std::min({red, green, blue}) > 0.7F ? white : coloured) += part.primitive->indices.size();
    }
    return white > 3 * coloured;
}

}  // namespace

Viewer::Viewer(const Settings& settings)
    : Scene(settings),
      model_(load_model(settings.file)),
      parts_(model_),
      pass_(parts_),
      rig_(model_.skeleton()),
      seed_(settings.seed) {
    const std::size_t count = std::max<std::size_t>(settings.count, 1);
    const std::size_t nodes = model_.nodes().size() + 1;
    if (const std::size_t most = std::max<std::size_t>(most_copied_nodes / nodes, 1);
        count > most) {
        throw std::runtime_error("a model of " + std::to_string(nodes - 1) +
                                 " nodes allows at most " + std::to_string(most) + " copies");
    }
    warnings.assign(model_.warnings().begin(), model_.warnings().end());
    if (parts_.parts().empty()) {
        warnings.emplace_back(parts_.bones().empty()
                                  ? "the model's scene has no nodes to show"
                                  : "there is no mesh to draw: showing the skeleton");
    }
    show_skeleton_ = parts_.parts().empty() || parts_.lacks_mesh() ||
                     (count == 1 && parts_.palettes().size() > 1);
    pass_.colour_by_joint = colourless(parts_.parts());

    hierarchy.reserve(count * nodes);
    clip_ = opening_clip(model_.animations());
    arrange(count);
    bounds_.assign(count, count == 1 ? ModelParts::everywhere : parts_.bound(model_));
    choose_clip(clip_, 0);
}

void Viewer::add_copy() {
    const orrery::Node stand = hierarchy.create();
    const orrery::Instance instance = rig_.spawn(hierarchy, stand);
    if (!instance) {
        throw std::runtime_error("there is no room in the hierarchy for the model");
    }
    // Nodes are numbered copy by copy, each with its stand first.
    std::uint64_t number = copies_.size() * (model_.nodes().size() + 1);
    hierarchy.set_user_value(stand, number);
    for (const orrery::Node joint : rig_.joints(instance)) {
        hierarchy.set_user_value(joint, ++number);
    }
    copies_.push_back({stand, instance});
    stands_.push_back(stand);
}

/// Finds the middle and the sides of a box round the first copy, over the whole of its clip.
glm::vec3 Viewer::measure() {
    const orrery::Instance instance = copies_.front().instance;
    const orrery::Clip clip = clip_ ? model_.animations()[*clip_].clip : orrery::Clip();
    glm::vec3 low(std::numeric_limits<float>::max());
    glm::vec3 high = -low;
    const auto include = [&](const glm::vec3& point) {
        if (std::isfinite(glm::dot(point, point))) {
            low = glm::min(low, point);
            high = glm::max(high, point);
        }
    };
    const int poses = clip.duration() > 0 ? 8 : 1;
    for (int pose = 0; pose < poses; ++pose) {
        rig_.play(hierarchy, instance, {.clip = clip, .time = clip.duration() * pose / poses});
        rig_.advance(hierarchy, 0);
        hierarchy.update();
        parts_.pose(hierarchy, rig_, {&instance, 1});
        for (const Part& part : parts_.parts()) {
            const std::size_t vertices = part.primitive->positions.size();
            const std::size_t step = 1 + vertices * parts_.parts().size() / 200'000;
            for (std::size_t vertex = 0; vertex < vertices; vertex += step) {
                include(parts_.posed_vertex(part, vertex));
            }
        }
        if (parts_.parts().empty() || parts_.lacks_mesh()) {
            for (const Bone& bone : parts_.bones()) {
                include(hierarchy.world_position(rig_.joint(instance, bone.joint)));
            }
        }
    }
    const bool found = low.x <= high.x;
    middle_ = found ? (low + high) / 2.0F : glm::vec3(0);
    return found ? high - low : glm::vec3(0);
}

/// Places the copies in staggered rows, and aims the camera at the nearest.
void Viewer::arrange(std::size_t count) {
    add_copy();
    const glm::vec3 sides = measure();
    const float longest = std::max({sides.x, sides.y, sides.z});
    const float scale = longest > 1e-12F ? size / longest : 1;
    const glm::vec3 extent = sides * scale;
    // Just clear of the ground, for a model that is flat.
    const glm::vec3 centred = glm::vec3(0, extent.y / 2 + 0.01F, 0) - middle_ * scale;
    const glm::vec3 spacing(extent.x + 0.7F, 0, -extent.z - 0.9F);

    const auto columns = static_cast<std::size_t>(std::ceil(std::sqrt(count)));
    for (std::size_t index = 0; index < count; ++index) {
        if (index > 0) {
            add_copy();
        }
        const std::size_t row = index / columns;
        const float across =
            static_cast<float>(index % columns) - static_cast<float>(columns - 1) / 2;
        const glm::vec3 place(across + (row % 2 == 0 ? 0 : 0.5F), 0, row);
        hierarchy.set_local(copies_[index].stand,
                            {.translation = centred + place * spacing, .scale = glm::vec3(scale)});
    }
    const float rows_in_front = std::min(static_cast<float>(columns - 1) / 2, 2.5F);
    camera.target = {0, extent.y / 2, rows_in_front * spacing.z};
    camera.distance = 1.2 * std::max(glm::length(extent), size) +
                      2.2 * rows_in_front * std::max(spacing.x, -spacing.z);
    camera.yaw = count == 1 ? 0.7F : 0.35F;
    camera.pitch = count == 1 ? 0.2F : 0.36F;
    camera.drift = count == 1 ? 0.12F : -0.02F;
    camera.lowest_pitch = 0.02F;
    camera.nearest = 0.2;
}

void Viewer::choose_clip(std::optional<std::size_t> clip, double fade_seconds) {
    clip_ = clip;
    orrery::Layer layer{.clip = clip ? model_.animations()[*clip].clip : orrery::Clip()};
    Random random(seed_);
    for (const Copy& copy : copies_) {
        rig_.set_paused(hierarchy, copy.instance, false);
        rig_.play(hierarchy, copy.instance, layer, fade_seconds);
        layer.time = random.unit() * layer.clip.duration();
        layer.speed = random.between(0.9F, 1.1F);
    }
}

void Viewer::play(double seconds, const Input& /*input*/) {
    const Stopwatch watch(timings.animation);
    rig_.advance(hierarchy, seconds);
}

void Viewer::find_visible(const View& view) {
    visible_copies_.clear();
    visible_places_.resize(stands_.size());
    const orrery::Visible visible =
        orrery::cull(hierarchy, stands_, bounds_, view.cull_view(), {.positions = visible_places_});
    for (const std::uint32_t place : visible.positions) {
        const Copy& copy = copies_[place];
        const glm::vec3 middle = hierarchy.point_to_world(copy.stand, middle_);
        // Another clip may carry a copy far from its middle, so a single one is never simplified.
        visible_copies_.push_back(
            {copies_.size() == 1 ? std::numeric_limits<float>::max() : view.pixels(middle, size),
             &copy});
    }
    std::sort(
        visible_copies_.begin(), visible_copies_.end(),
        [](const VisibleCopy& one, const VisibleCopy& other) { return one.pixels > other.pixels; });
}

void Viewer::draw(Canvas& canvas) {
    canvas.environment = studio(size);
    canvas.environment.haze_distance += 2 * static_cast<float>(camera.distance);
    find_visible(canvas.view);

    visible_.clear();
    pass_.copies = {};
    std::size_t level = 0;
    const bool meshed = show_mesh_ && !parts_.parts().empty();
    for (const auto& [pixels, copy] : visible_copies_) {
        while (level + 1 < mesh_errors.size() &&
               mesh_errors[level + 1] * pixels < tolerated_pixels) {
            ++level;
        }
        ++pass_.copies[level];
        if (show_skeleton_ && visible_.size() * parts_.bones().size() < most_bones_drawn) {
            (meshed ? draw_bones_as_lines : draw_bones_as_solids)(
                canvas, hierarchy, parts_.bones(), rig_.joints(copy->instance), size);
        } else {
            canvas.add_target(copy->stand, hierarchy.point_to_world(copy->stand, middle_),
                              size / 3);
        }
        visible_.push_back(copy->instance);
    }
    if (meshed) {
        parts_.pose(hierarchy, rig_, visible_);
        canvas.passes.push_back(&pass_);
    }
}

void Viewer::controls() {
    ImGui::Checkbox("Mesh", &show_mesh_);
    ImGui::SameLine();
    ImGui::Checkbox("Skeleton", &show_skeleton_);
    if (parts_.palettes().size() > 1) {
        ImGui::Checkbox("Colour by joint", &pass_.colour_by_joint);
    }
    if (model_.animations().empty()) {
        ImGui::TextDisabled("The file has no clips.");
    } else {
        clip_list();
    }
}

void Viewer::clip_list() {
    const std::size_t clips = model_.animations().size();
    const float rows = std::min(static_cast<float>(clips + 1), 8.5F);
    if (!ImGui::BeginListBox("##clips",
                             {-1, (rows + 0.3F) * ImGui::GetTextLineHeightWithSpacing()})) {
        return;
    }
    if (ImGui::Selectable("Rest pose", !clip_)) {
        choose_clip(std::nullopt);
    }
    for (std::size_t index = 0; index < clips; ++index) {
        const orrery::gltf::AnimationInfo& animation = model_.animations()[index];
        // The name is drawn separately, since ImGui hides all that follows "##" in a label.
        if (ImGui::Selectable(std::to_string(index).c_str(), clip_ == index)) {
            choose_clip(index);
        }
        ImGui::SameLine(2 * ImGui::GetFontSize());
        ImGui::Text("%s  %.1f s", animation.name.c_str(), animation.clip.duration());
    }
    ImGui::EndListBox();
}

std::string Viewer::name_of(orrery::Node node) const {
    const std::size_t nodes = model_.nodes().size() + 1;
    const std::uint64_t number = hierarchy.user_value(node);
    if (number % nodes == 0) {
        return "copy " + std::to_string(number / nodes + 1);
    }
    const std::size_t index = number % nodes - 1;
    const std::string& name = model_.nodes()[index].name;
    return name.empty() ? "node " + std::to_string(index) : name;
}

void Viewer::release(orrery::Node node) {
    const std::size_t place = hierarchy.user_value(node) / (model_.nodes().size() + 1);
    const Copy& copy = copies_[place];
    if (node != copy.stand) {
        rig_.set_paused(hierarchy, copy.instance, true);
        bounds_[place] = ModelParts::everywhere;
    }
}

}  // namespace demo
