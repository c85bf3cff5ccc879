#include "scenes/crowd/character/character_cast.hpp"

#include "framework/angles.hpp"
#include "framework/widgets.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace demo {
namespace {

/// The room that a character is given, in metres: across, up and from front to back.
constexpr std::array<float, 3> standing_room{0.8F, 1.72F, 1.15F};

/// By `Role`: the speed of a gait whose stride cannot be measured.
constexpr std::array<float, role_names.size()> usual_speeds{0, 1.2F, 3};

/// No gait is taken to be faster. A cartoon's feet may flick back at any speed.
constexpr float fastest_gait = 5.5F;

/// A walk within this angle of one of the model's axes is taken to be along it.
constexpr float straight_enough = 0.3F;

std::string role_name(Role role) { return role_names[static_cast<std::size_t>(role)]; }

/// The turn that takes `forward` to -z.
glm::quat turn_to_face(const glm::vec3& forward) {
    const float yaw = std::atan2(forward.x, -forward.z);
    const float along_axis = std::round(4 * yaw / full_turn) * full_turn / 4;
    return about_y(std::abs(yaw - along_axis) < straight_enough ? along_axis : yaw);
}

}  // namespace

CharacterCast::CharacterCast(orrery::gltf::Model model,
                             std::span<const std::filesystem::path> clip_files)
    : parts(std::move(model)) {
    skeleton = parts.model().skeleton();
    if (parts.parts().empty()) {
        throw std::runtime_error("the model has no mesh to fill the market with" +
                                 (file_warnings_.empty() ? "" : ": " + file_warnings_.front()));
    }
    if (skeleton.joint_count() > orrery::max_compact_joints) {
        throw std::runtime_error("the model has " + with_commas(skeleton.joint_count()) +
                                 " nodes, and a figure of the crowd may have " +
                                 with_commas(orrery::max_compact_joints));
    }
    skin = parts.skin();
    drawn.model = &parts;

    for (const std::filesystem::path& file : clip_files) {
        clips_.borrow(file, file_warnings_);
    }
    // A file of one clip often has the only telling name.
    for (const ClipList::Entry& entry : clips_.entries()) {
        clip_names_.push_back(
            (entry.name.empty() ? "clip " + std::to_string(clip_names_.size()) : entry.name) +
            (entry.file.empty() ? "" : " (" + entry.file + ")"));
    }
    for (std::size_t role = 0; role < chosen_.size(); ++role) {
        chosen_[role] = find_role(clip_names_, static_cast<Role>(role));
    }
    const bool guessed = clip_names_.size() == 1 && chosen_ == decltype(chosen_){};
    if (guessed) {
        chosen_[static_cast<std::size_t>(Role::walk)] = 0;
    }
    measure();
    if (guessed) {
        warnings_.emplace_back("no clip is named as a walk, so the only one is taken for it");
    }
}

void CharacterCast::choose(Role role, std::optional<std::size_t> clip) {
    chosen_[static_cast<std::size_t>(role)] = clip;
    measure();
}

void CharacterCast::measure() {
    warnings_ = file_warnings_;
    const Cycles cycles{cycle_of(Role::idle), cycle_of(Role::walk), cycle_of(Role::run)};
    const auto& [idle, walk, run] = cycles;
    stand(cycles);

    strides.clear();
    layers.clear();
    speeds_ = {};
    if (walk) {
        add_gait(Role::walk, *walk);
    }
    if (run) {
        add_gait(Role::run, *run);
    }
    if (strides.size() == 2 && strides[0].speed() > strides[1].speed()) {
        std::swap(strides[0], strides[1]);
        std::swap(layers[0], layers[1]);
    }
    // Without an idle clip a figure holds a gait where its feet pass, or else the rest pose.
    orrery::Layer standing = layers.empty() ? orrery::Layer{} : layers.front();
    standing.speed = 0;
    layers.push_back(idle ? orrery::Layer{.clip = idle->clip} : standing);
    find_bound();

    if (!walk) {
        warnings_.emplace_back(run ? "there is no walk clip, so everyone runs"
                                   : "there is no walk or run clip, so the figures glide");
    } else if (!run) {
        warnings_.emplace_back("there is no run clip, so everyone walks");
    }
    if (!idle) {
        warnings_.emplace_back("there is no idle clip, so a figure that rests holds still");
    }
}

std::optional<Cycle> CharacterCast::cycle_of(Role role) {
    const std::optional<std::size_t> index = chosen(role);
    if (!index) {
        return std::nullopt;
    }
    const orrery::Result<Cycle> cycle = measure_cycle(mannequin_, clips_.clip(index));
    if (cycle && (role == Role::idle || cycle->clip.duration() > 0)) {
        return *cycle;
    }
    warnings_.push_back("'" + clip_names_[*index] + "' cannot be the " + role_name(role) +
                        " clip: " + (cycle ? "it has no length" : cycle.message()));
    return std::nullopt;
}

void CharacterCast::stand(const Cycles& cycles) {
    const auto& [idle, walk, run] = cycles;
    const std::optional<Cycle>& upright = idle ? idle : walk ? walk : run;
    upright ? mannequin_.pose(upright->clip, upright->left_step) : mannequin_.pose({}, 0);

    // A glTF model is meant to face +z, but its feet know best.
    glm::vec3 forward(0, 0, 1);
    for (const std::optional<Cycle>& gait : {run, walk}) {
        forward = gait && gait->travel != glm::vec3(0) ? gait->travel : forward;
    }
    const glm::quat turn = turn_to_face(forward);
    const auto [footing, size] = measure_build(mannequin_, turn);
    const float excess =
        std::max({size.x / standing_room[0], size.y / standing_room[1], size.z / standing_room[2]});
    const float scale = std::isnormal(excess) ? 1 / excess : 1;
    stance = {-scale * footing, turn, glm::vec3(scale)};
    // Something flat still has to be clicked on, and given a level of detail.
    height = std::max(scale * size.y, 0.5F);
    extent_ = std::max(scale * size.z / height, 1.0F);
}

void CharacterCast::add_gait(Role role, const Cycle& cycle) {
    const auto index = static_cast<std::size_t>(role);
    const auto seconds = static_cast<float>(cycle.clip.duration());
    const float length = -(stance.rotation * (stance.scale * cycle.travel)).z;
    const bool measured = length > 0.5F * stance.scale.x * glm::length(cycle.travel);
    const float speed = measured ? std::min(length / seconds, fastest_gait) : usual_speeds[index];
    strides.push_back({speed * seconds, seconds});
    layers.push_back({.clip = cycle.clip, .time = cycle.left_step});
    speeds_[index] = measured ? speed : 0;
    if (!measured) {
        warnings_.push_back("the " + role_name(role) +
                            " clip takes no steps forwards, so its pace is a guess");
    }
}

void CharacterCast::find_bound() {
    std::vector<orrery::Clip> clips;
    for (const orrery::Layer& layer : layers) {
        clips.push_back(layer.clip);
    }
    const orrery::BoundingBox box = parts.bound(clips);
    // Halved first, since a box that is never culled is as large as floats allow.
    const glm::dvec3 half = glm::dvec3(box.max) / 2.0 - glm::dvec3(box.min) / 2.0;
    bound = {box.min / 2.0F + box.max / 2.0F,
             static_cast<float>(std::min<double>(glm::length(half), ModelParts::everywhere.max.x))};
}

void CharacterCast::pose(const PoseRequest& request, Timings& timings) {
    const auto group_of = [&](const Sighting& sighting) {
        return (sighting.casts_shadow ? 0 : mesh_errors.size()) +
               detail_level(extent_ * sighting.pixels);
    };
    std::array<std::size_t, 2 * mesh_errors.size()> places{};
    for (const Sighting& sighting : request.seen) {
        ++places[group_of(sighting)];
    }
    std::copy_n(places.begin(), mesh_errors.size(), drawn.with_shadows.begin());
    std::copy_n(places.begin() + mesh_errors.size(), mesh_errors.size(),
                drawn.without_shadows.begin());
    std::exclusive_scan(places.begin(), places.end(), places.begin(), std::size_t{0});
    costumes_.resize(request.seen.size());
    posed.resize(request.seen.size());
    for (const Sighting& sighting : request.seen) {
        const std::size_t place = places[group_of(sighting)]++;
        costumes_[place] = request.people[sighting.person].costume;
        posed[place] = request.people[sighting.person].instance;
    }
    {
        const Stopwatch watch(timings.output);
        drawn.poses.write(parts, request.scene, request.rig, posed, {.fraction = request.fraction});
    }
    const std::size_t joints = skin.joint_count();
    for (std::size_t i = 0; one_thing_a_hand && i < costumes_.size(); ++i) {
        handheld_.keep_one_each(costumes_[i],
                                std::span(drawn.poses.palettes).subspan(i * joints, joints));
    }
}

}  // namespace demo
