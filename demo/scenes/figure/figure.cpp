#include "scenes/figure/figure.hpp"

#include "framework/angles.hpp"
#include "framework/canvas.hpp"
#include "framework/widgets.hpp"
#include "scenes/figure/terrain.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace demo {
namespace {

constexpr float figure_top_speed = gaits.back().speed;
constexpr float seconds_between_flinches = 8.3F;
constexpr double longest_slice = 0.02;

/// Walks, runs, walks and stands, for some seconds each.
float speed_on_show(double time) {
    constexpr std::array speeds{1.2F, 1.2F, 2.1F, 3.3F, 3.3F, 1.2F, 0.55F, 0.0F, 0.0F};
    return speeds[static_cast<std::size_t>(time / 2.5) % speeds.size()];
}

}  // namespace

Figure::Figure(const Settings& settings) : Scene(settings), speed_(speed_on_show(0)) {
    dress(settings.seed, Prop::balloon);
    camera.distance = 4.6;
    camera.yaw = -2.4F;
    camera.pitch = 0.24F;
    camera.lowest_pitch = 0.14F;
    camera.farthest = 40;
    camera.target = position_of(nodes().root);
    camera.follow(nodes().root);
}

void Figure::dress(std::uint64_t seed, Prop prop) {
    const bool followed = nodes().root && camera.followed() == nodes().root;
    seed_ = seed;
    outfit_ = make_outfit(seed, prop);
    actor_.spawn(hierarchy, outfit_);
    stance_ = {};
    pinned_ = {};
    root_released_ = false;
    move_round_ring(0);
    if (followed) {
        camera.follow(nodes().root);
    }
}

void Figure::startle() {
    flinches_by_itself = false;
    actor_.flinch(hierarchy);
}

void Figure::play(double seconds, const Input& input) {
    const Stopwatch watch(timings.animation);
    if (!std::exchange(flinch_key_down_, input.second_action) && input.second_action) {
        startle();
    }
    // The camera goes with the figure, and so does the point that is under the pointer.
    std::optional<glm::vec3> lure;
    if (input.pointer) {
        lure = point_under(*input.pointer) - hierarchy.world_position(nodes().root);
    }

    // A foot is held from the moment when it is seen to land, so a long frame is played in slices.
    const int slices = std::max(static_cast<int>(std::ceil(seconds / longest_slice)), 1);
    const auto slice = static_cast<float>(seconds / slices);
    for (int left = slices; left > 0; --left) {
        steer(slice, input);
        move_round_ring(slice);
        butterfly_.fly(orrery::decompose(hierarchy.world(nodes().root)), lure, slice);
        pose(slice);
    }
    turn_joints();
}

/// A little nearer than the figure, so that it looks out of the picture, and above the ground.
glm::vec3 Figure::point_under(const Pointer& pointer) const {
    const View view = camera.view(hierarchy.origin(), pointer.size);
    const float to_head =
        glm::distance(view.eye, hierarchy.world_position(nodes().parts[body::head]));
    glm::vec3 reach = view.ray(pointer.place) * std::max(to_head - 1.5F, to_head / 2);
    const auto buried = [](const glm::vec3& point) {
        return point.y < ground_height(place_of(point)) + 0.15F;
    };
    for (int tries = 0; tries < 100 && buried(view.eye + reach); ++tries) {
        reach *= 0.98F;
    }
    return view.eye + reach;
}

void Figure::steer(float seconds, const Input& input) {
    if (input.move.y != 0) {
        const float wanted = chosen_speed.value_or(speed_) + 1.5F * input.move.y * seconds;
        chosen_speed = std::clamp(wanted, 0.0F, figure_top_speed);
    }
    // Gently near a standstill, where a little speed makes a large difference to the pose.
    const float change = std::min(1.5F, 0.1F + 3 * std::sqrt(speed_)) * seconds;
    speed_ =
        std::clamp(chosen_speed.value_or(speed_on_show(time())), speed_ - change, speed_ + change);
    const bool waves = input.action || (!chosen_speed && speed_ == 0);
    wave_ = std::clamp(wave_ + (waves ? 3.0F : -3.0F) * seconds, 0.0F, 1.0F);
    actor_.set_motion(hierarchy, speed_, outfit_.prop == Prop::nothing ? wave_ : 1);

    until_flinch_ -= flinches_by_itself ? seconds : 0;
    if (until_flinch_ < 0) {
        until_flinch_ += seconds_between_flinches;
        actor_.flinch(hierarchy);
    }
}

void Figure::move_round_ring(float seconds) {
    if (root_released_) {
        return;
    }
    const float turned = speed_ * seconds / path_radius;
    bearing_ = std::fmod(bearing_ + turned, full_turn);
    const glm::quat rotation = about_y(bearing_);
    const glm::vec2 place = place_of(rotation * glm::vec3(path_radius, 0, 0));
    hierarchy.set_local(nodes().root, {ground_point(place), rotation});
    if (camera.followed() == nodes().root) {
        camera.yaw += turned;
    }
}

void Figure::pose(float seconds) {
    actor_.advance(hierarchy, seconds);

    // A figure that the user has placed need not be anywhere near the ground.
    if (plants_feet && !root_released_) {
        planter_.add(hierarchy, {nodes().root, nodes().parts, actor_.swings(), true}, stance_,
                     seconds);
        planter_.plant(hierarchy);
    } else {
        stance_ = {};
    }
    if (looks) {
        const float calm = std::clamp(1 - actor_.fright(), 0.0F, 1.0F);
        gaze_.add(hierarchy, nodes().root, nodes().parts, butterfly_.position(), calm);
        gaze_.look(hierarchy);
    }

    footprints_.age(seconds);
    for (const body::Joint foot : actor_.footsteps()) {
        if (leaves_footprints && !root_released_) {
            footprints_.add(foot, hierarchy.world(nodes().parts[foot]));
        }
    }
}

void Figure::turn_joints() {
    for (std::size_t joint = 0; joint < body::joint_count; ++joint) {
        const orrery::Node node = nodes().parts[joint];
        if (const std::optional<orrery::Transform>& pin = pinned_[joint]) {
            hierarchy.set_rotation(node, pin->rotation);
            hierarchy.set_translation(node, pin->translation);
        } else {
            hierarchy.rotate(node, from_euler(glm::radians(turns[joint]), orrery::EulerOrder::zxy));
        }
    }
}

void Figure::draw(Canvas& canvas) {
    park_.show(canvas, glm::vec3(position_of(nodes().root)));
    footprints_.draw(canvas);
    if (looks) {
        butterfly_.draw(canvas);
    }
    draw_fright(canvas);
    for (const Block& block : outfit_.blocks(Detail::finest)) {
        const orrery::Node node = nodes().parts[block.part];
        const glm::mat4 world = glm::translate(hierarchy.world(node), block.centre);
        canvas.add_solid(glm::scale(world, block.size), block.colour, Shape::box, node);
    }
    for (const orrery::Node node : nodes().parts) {
        if (show_skeleton_ && node && hierarchy.parent(node) != nodes().root) {
            canvas.add_overlay_line(hierarchy.world_position(hierarchy.parent(node)),
                                    hierarchy.world_position(node), rgb(0xFFFFFF));
        }
    }
}

/// A fan of strokes over the head, as in a comic.
void Figure::draw_fright(Canvas& canvas) const {
    const float fright = actor_.fright();
    const glm::vec3 head = hierarchy.point_to_world(nodes().parts[body::head], {0, 0.2F, 0});
    for (int stroke = -2; fright > 0.2F && stroke <= 2; ++stroke) {
        const glm::quat turn = about_y(camera.yaw) * about_z(0.42F * static_cast<float>(stroke));
        const glm::vec3 size = glm::vec3(0.03F, 0.17F, 0.03F) * (fright - 0.2F);
        canvas.add_solid(orrery::to_matrix({head + turn * glm::vec3(0, 0.48F, 0), turn, size}),
                         rgb(0xFFE14D));
    }
}

void Figure::controls() {
    float speed = chosen_speed.value_or(speed_);
    if (slider("pace", speed, 0, figure_top_speed, "%.2f m/s")) {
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
    ImGui::Separator();
    feature_switches();
    if (ImGui::CollapsingHeader("Joints")) {
        joint_sliders();
    }
}

void Figure::feature_switches() {
    ImGui::Checkbox("Plant the feet", &plants_feet);
    if (plants_feet) {
        ImGui::SameLine();
        ImGui::TextDisabled("pelvis -%.0f cm", 100 * stance_.drop);
    }
    ImGui::Checkbox("Look at the pointer", &looks);
    if (ImGui::Checkbox("Leave footprints", &leaves_footprints)) {
        footprints_ = {};
    }
    ImGui::Checkbox("Flinch at times", &flinches_by_itself);
    ImGui::SameLine();
    if (ImGui::Button("Flinch now")) {
        startle();
    }
}

void Figure::joint_sliders() {
    ImGui::TextUnformatted("Pitch, yaw and roll");
    ImGui::SameLine();
    if (ImGui::SmallButton("Reset")) {
        turns = {};
        pinned_ = {};
    }
    ImGui::PushItemWidth(-ems(8.5F));
    for (std::size_t joint = 0; joint < body::joint_count; ++joint) {
        const body::JointPlan& plan = body::plan_of(joint);
        if (slider(plan.name.c_str(), std::span(&turns[joint].x, plan.hinge ? 1 : 3), -180, 180,
                   "%.0f")) {
            pinned_[joint].reset();
        }
    }
    ImGui::PopItemWidth();
}

std::span<const KeyHelp> Figure::keys() const {
    static constexpr std::array help{KeyHelp{"W S", "faster, slower"},
                                     KeyHelp{"Space", "wave, if the hand is free"},
                                     KeyHelp{"F", "flinch"}};
    return help;
}

std::string Figure::name_of(orrery::Node node) const {
    const std::size_t part = nodes().part_of(node);
    return part < nodes().parts.size() ? part_name(outfit_, part) : "figure";
}

void Figure::release(orrery::Node node) {
    root_released_ = root_released_ || node == nodes().root;
    if (const std::size_t joint = nodes().part_of(node); joint < body::joint_count) {
        pinned_[joint] = hierarchy.local(node);
    }
}

glm::dvec3 Figure::position_of(orrery::Node node) const {
    return hierarchy.point_to_world(node, {0, node == nodes().root ? 1.1F : 0, 0});
}

}  // namespace demo
