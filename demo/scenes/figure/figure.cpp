#include "scenes/figure/figure.hpp"

#include "framework/canvas.hpp"
#include "framework/random.hpp"
#include "framework/widgets.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <cmath>

namespace demo {
namespace {

constexpr float figure_ring_radius = 7;
constexpr float figure_top_speed = gaits.back().speed;

/// Walks, runs, walks and stands, for some seconds each.
float speed_on_show(double time) {
    constexpr std::array speeds{1.2F, 1.2F, 2.1F, 3.3F, 3.3F, 1.2F, 0.55F, 0.0F, 0.0F};
    return speeds[static_cast<std::size_t>(time / 2.5) % speeds.size()];
}

/// A lawn, with pegs along the ring and trees beyond it, against which the feet can be judged.
void draw_park(Canvas& canvas) {
    canvas.environment = {.to_sun = {-0.55F, 0.8F, -0.2F},
                          .skylight = rgb(0xA5B0CE),
                          .zenith = rgb(0x3F8FE0),
                          .horizon = rgb(0xD9E6EE),
                          .haze_distance = 60,
                          .ground = Ground{.colour = rgb(0x86AD5E), .tile = 1, .mottle = 0.25F}};
    const auto add = [&](Shape shape, glm::vec3 foot, glm::vec3 size, Colour colour) {
        foot.y += size.y / 2;
        if (canvas.view.sees(foot, 2 * size.y)) {
            canvas.add_solid(glm::scale(glm::translate(glm::mat4(1), foot), size), colour, shape);
        }
    };
    constexpr int pegs = 40;
    Random random(3);
    for (int peg = 0; peg < pegs; ++peg) {
        const float angle = full_turn * static_cast<float>(peg) / pegs;
        const glm::vec3 outward(std::cos(angle), 0, std::sin(angle));
        add(Shape::cone, outward * (figure_ring_radius + 1), {0.2F, 0.3F, 0.2F},
            peg % 2 == 0 ? rgb(0xF2703D) : rgb(0xFAF4E6));
        const glm::vec3 tree = outward * random.between(19, 42);
        const float size = random.between(2, 3.2F);
        add(Shape::box, tree, {0.25F, 1, 0.25F}, rgb(0x7A563A));
        add(Shape::cone, tree + glm::vec3(0, 0.8F, 0), {size, 1.6F * size, size},
            to_colour(glm::vec3(0.3F, 0.56F, 0.33F) * random.between(0.85F, 1.2F)));
    }
}

}  // namespace

Figure::Figure(const Settings& settings) : Scene(settings), speed_(speed_on_show(0)) {
    dress(settings.seed, Prop::balloon);
    camera.distance = 4.3;
    camera.yaw = -2.35F;
    camera.pitch = 0.16F;
    camera.lowest_pitch = 0.02F;
    camera.farthest = 40;
    camera.target = position_of(nodes_.root);
    camera.follow(nodes_.root);
}

void Figure::dress(std::uint64_t seed, Prop prop) {
    const bool followed = nodes_.root && camera.followed() == nodes_.root;
    if (nodes_.root) {
        animator_.despawn(hierarchy, nodes_);
    }
    seed_ = seed;
    outfit_ = make_outfit(seed, prop);
    nodes_ = animator_.spawn(hierarchy, {}, outfit_, 0);
    pinned_ = {};
    root_released_ = false;
    move_round_ring(0);
    if (followed) {
        camera.follow(nodes_.root);
    }
}

void Figure::move_round_ring(float seconds) {
    if (root_released_) {
        return;
    }
    const float turned = speed_ * seconds / figure_ring_radius;
    bearing_ = std::fmod(bearing_ + turned, full_turn);
    const glm::quat rotation = glm::angleAxis(bearing_, glm::vec3(0, 1, 0));
    hierarchy.set_local(nodes_.root, {rotation * glm::vec3(figure_ring_radius, 0, 0), rotation});
    if (camera.followed() == nodes_.root) {
        camera.yaw += turned;
    }
}

void Figure::play(double seconds, const Input& input) {
    const auto step = static_cast<float>(seconds);
    if (input.move.y != 0) {
        const float wanted = chosen_speed.value_or(speed_) + 1.5F * input.move.y * step;
        chosen_speed = std::clamp(wanted, 0.0F, figure_top_speed);
    }
    speed_ += std::clamp(chosen_speed.value_or(speed_on_show(time())) - speed_, -1.5F * step,
                         1.5F * step);
    const bool waves = input.action || (!chosen_speed && speed_ == 0);
    wave_ = std::clamp(wave_ + (waves ? 3.0F : -3.0F) * step, 0.0F, 1.0F);
    move_round_ring(step);

    const Stopwatch watch(timings.animation);
    animator_.set_motion(hierarchy, nodes_, speed_, outfit_.prop == Prop::nothing ? wave_ : 1);
    animator_.rig.advance(hierarchy, seconds);
    for (std::size_t joint = 0; joint < body::joint_count; ++joint) {
        if (pinned_[joint]) {
            hierarchy.set_rotation(nodes_.parts[joint], pinned_[joint]->rotation);
            hierarchy.set_translation(nodes_.parts[joint], pinned_[joint]->translation);
        } else {
            hierarchy.rotate(nodes_.parts[joint],
                             from_euler(glm::radians(turns[joint]), orrery::EulerOrder::zxy));
        }
    }
}

void Figure::draw(Canvas& canvas) {
    draw_park(canvas);
    for (const Block& block : outfit_.blocks(Detail::fine)) {
        const orrery::Node node = nodes_.parts[block.part];
        const glm::mat4 world = glm::translate(hierarchy.world(node), block.centre);
        canvas.add_solid(glm::scale(world, block.size), block.colour, Shape::box, node);
    }
    for (const orrery::Node node : nodes_.parts) {
        if (show_skeleton_ && node && hierarchy.parent(node) != nodes_.root) {
            canvas.add_overlay_line(hierarchy.world_position(hierarchy.parent(node)),
                                    hierarchy.world_position(node), rgb(0xFFFFFF));
        }
    }
}

void Figure::controls() {
    float speed = chosen_speed.value_or(speed_);
    if (ImGui::SliderFloat("pace", &speed, 0, figure_top_speed, "%.2f m/s",
                           ImGuiSliderFlags_AlwaysClamp)) {
        chosen_speed = speed;
    }
    const GaitMix mix = mix_gaits(speed_);
    for (std::size_t gait = 0; gait <= gaits.size(); ++gait) {
        if (const float weight = gait == 0 ? mix.idle : mix.weights[gait - 1]; weight > 0.005F) {
            ImGui::Text("%s %.0f%%", gait == 0 ? "idle" : gaits[gait - 1].name, 100 * weight);
            ImGui::SameLine();
        }
    }
    ImGui::NewLine();

    int prop = static_cast<int>(outfit_.prop);
    if (ImGui::Combo("carries", &prop, prop_names.data(), static_cast<int>(prop_names.size()))) {
        dress(seed_, static_cast<Prop>(prop));
    }
    if (ImGui::Button("Someone else")) {
        dress(seed_ + 1, outfit_.prop);
    }
    ImGui::SameLine();
    ImGui::Checkbox("Skeleton", &show_skeleton_);
    joint_sliders();
}

void Figure::joint_sliders() {
    ImGui::Separator();
    ImGui::TextUnformatted("Pitch, yaw and roll");
    ImGui::SameLine();
    if (ImGui::SmallButton("Reset")) {
        turns = {};
        pinned_ = {};
    }
    ImGui::PushItemWidth(-ems(7));
    for (std::size_t joint = 0; joint < body::joint_count; ++joint) {
        const body::JointPlan& plan = body::joints[joint];
        float* angles = &turns[joint].x;
        constexpr ImGuiSliderFlags clamped = ImGuiSliderFlags_AlwaysClamp;
        if (plan.hinge ? ImGui::SliderFloat(plan.name, angles, -180, 180, "%.0f", clamped)
                       : ImGui::SliderFloat3(plan.name, angles, -180, 180, "%.0f", clamped)) {
            pinned_[joint].reset();
        }
    }
    ImGui::PopItemWidth();
}

std::span<const KeyHelp> Figure::keys() const {
    static constexpr std::array help{KeyHelp{"W S", "faster, slower"},
                                     KeyHelp{"Space", "wave, if the hand is free"}};
    return help;
}

std::string Figure::name_of(orrery::Node node) const {
    const std::size_t part = nodes_.part_of(node);
    return part < nodes_.parts.size() ? part_name(outfit_, part) : "figure";
}

void Figure::release(orrery::Node node) {
    root_released_ = root_released_ || node == nodes_.root;
    if (const std::size_t joint = nodes_.part_of(node); joint < body::joint_count) {
        pinned_[joint] = hierarchy.local(node);
    }
}

glm::dvec3 Figure::position_of(orrery::Node node) const {
    return hierarchy.point_to_world(node, {0, node == nodes_.root ? 1.3F : 0, 0});
}

}  // namespace demo
