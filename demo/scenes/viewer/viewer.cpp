#include "scenes/viewer/viewer.hpp"

#include "framework/random.hpp"
#include "scenes/viewer/bones.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace demo {
namespace {

constexpr std::size_t most_copied_nodes = 4'000'000;
constexpr std::size_t most_bones_drawn = 30'000;

}  // namespace

Viewer::Viewer(const Settings& settings)
    : Scene(settings),
      model_(load_drawable(settings.file)),
      parts_(model_),
      clips_(model_),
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
    warnings = parts_.warnings();
    if (parts_.parts().empty()) {
        warnings.emplace_back(parts_.bones().empty()
                                  ? "the model's scene has no nodes to show"
                                  : "there is no mesh to draw: showing the skeleton");
    }
    show_skeleton_ = parts_.parts().empty() || parts_.lacks_mesh();
    for (const std::filesystem::path& file : settings.clip_files) {
        clips_.borrow(file, warnings);
    }

    hierarchy.reserve(count * nodes);
    clip_ = clips_.opening_clip();
    arrange(count);
    std::vector<orrery::Clip> clips;
    for (const ClipList::Entry& entry : clips_.entries()) {
        clips.push_back(entry.clip);
    }
    bounds_.assign(count, count == 1 ? ModelParts::everywhere : parts_.bound(clips));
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
    const orrery::Clip clip = clips_.clip(clip_);
    std::optional<orrery::BoundingBox> box;
    const int poses = clip.duration() > 0 ? 8 : 1;
    for (int pose = 0; pose < poses; ++pose) {
        rig_.play(hierarchy, instance, {.clip = clip, .time = clip.duration() * pose / poses});
        rig_.advance(hierarchy, 0);
        hierarchy.update();
        poses_.write(parts_, hierarchy, rig_, {&instance, 1});
        for (const Part& part : parts_.parts()) {
            if (parts_.shown(part)) {
                include(box, poses_.box(part, 200'000 / parts_.parts().size()));
            }
        }
        for (const Bone& bone : show_skeleton_ ? parts_.bones() : std::span<const Bone>()) {
            const glm::vec3 point = hierarchy.world_position(rig_.joint(instance, bone.joint));
            if (std::isfinite(glm::dot(point, point))) {
                include(box, orrery::BoundingBox{point, point});
            }
        }
    }
    middle_ = box ? (box->min + box->max) / 2.0F : glm::vec3(0);
    return box ? box->max - box->min : glm::vec3(0);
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
    orrery::Layer layer{.clip = clips_.clip(clip)};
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
    const orrery::Visible visible = [&] {
        const Stopwatch watch(timings.output);
        return orrery::cull(hierarchy, stands_, bounds_, view.cull_view(),
                            {.positions = visible_places_});
    }();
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
    LevelCounts levels{};
    const bool meshed = show_mesh_ && !parts_.parts().empty();
    for (const auto& [pixels, copy] : visible_copies_) {
        ++levels[detail_level(pixels)];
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
        const Stopwatch watch(timings.output);
        poses_.write(parts_, hierarchy, rig_, visible_);
        pass_.show(poses_, levels, canvas);
    }
}

bool Viewer::takes_clips_of(const std::filesystem::path& file) const {
    return wants_clips_ || holds_only_clips_for(file, rig_.skeleton());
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
