#include "scenes/arm.hpp"

#include "framework/angles.hpp"
#include "framework/widgets.hpp"

#include <imgui.h>

#include <cmath>

namespace demo {

Arm::Arm(const Settings& settings) : BlockScene(settings) {
    const Colour dark = rgb(0x3A4152);
    const Colour pale = rgb(0xDDE2EA);
    const Colour orange = rgb(0xFF9A3C);
    const Colour blue = rgb(0x49BDF0);
    const glm::quat along_x = about_z(full_turn / 4);
    const glm::quat along_z = about_x(full_turn / 4);

    add_part(base, "foot", {Shape::cylinder, dark, {0, 0.1F, 0}, {2, 0.2F, 2}});
    for (const float side : {-0.4F, 0.4F}) {
        add_part(base, "post", {Shape::box, pale, {0, 0.6F, side}, {0.8F, 0.8F, 0.16F}});
        add_part(base, "bearing",
                 {Shape::cylinder, pale, {0, 1, side}, {0.8F, 0.16F, 0.8F}, along_z});
    }
    add_part(arm, "axle", {Shape::cylinder, dark, {}, {0.3F, 1.1F, 0.3F}, along_z});
    add_part(arm, "hub", {Shape::cylinder, orange, {}, {0.9F, 0.6F, 0.9F}, along_z});
    add_part(arm, "link", {Shape::box, orange, {1.4F, 0, 0}, {2.8F, 0.42F, 0.42F}});
    add_part(hand, "wrist",
             {Shape::cylinder, dark, {-0.05F, 0, 0}, {0.52F, 0.36F, 0.52F}, along_x});
    add_part(hand, "palm", {Shape::box, blue, {0.24F, 0, 0}, {0.24F, 1.3F, 0.44F}});
    for (const float side : {-0.55F, 0.55F}) {
        add_part(hand, "finger", {Shape::box, blue, {0.7F, side, 0}, {0.7F, 0.16F, 0.32F}});
    }
    fingertip_ =
        add_part(hand, "fingertip", {Shape::ball, pale, {1.1F, 0.55F, 0}, glm::vec3(0.22F)});

    camera.target = {0.3, 2.4, 0};
    camera.distance = 10.5;
    camera.yaw = 0.45F;
    camera.pitch = 0.2F;
    camera.lowest_pitch = 0.02F;
    camera.nearest = 2;
    camera.farthest = 60;
}

void Arm::set_angles(float arm_angle, float hand_angle) {
    automatic_ = false;
    arm_angle_ = arm_angle;
    hand_angle_ = hand_angle;
    pose();
}

void Arm::pose() {
    hierarchy.set_rotation(arm, about_z(arm_angle_));
    hierarchy.set_rotation(hand, about_x(hand_angle_));
}

void Arm::release(orrery::Node node) { automatic_ = automatic_ && node != arm && node != hand; }

void Arm::play(double /*seconds*/, const Input& /*input*/) {
    const Stopwatch watch(timings.simulation);
    if (automatic_) {
        arm_angle_ = static_cast<float>(1.45 + 1.05 * std::cos(0.5 * time() + 4.4));
        hand_angle_ = static_cast<float>(std::remainder(5 * time(), full_turn));
        pose();
    }
    trail_.record(hierarchy.world_position(fingertip_), time());
}

void Arm::draw(Canvas& canvas) {
    canvas.environment = studio(4);
    draw_parts(canvas);
    trail_.draw(canvas, rgb(0x9BE2FF));
    canvas.add_axes(hierarchy.world(arm), 1.2F);
    canvas.add_axes(hierarchy.world(hand), 1.2F);
}

void Arm::controls() {
    ImGui::Checkbox("Move by itself", &automatic_);
    float arm_degrees = glm::degrees(arm_angle_);
    float hand_degrees = glm::degrees(hand_angle_);
    const bool turned = slider("Arm", arm_degrees, 0, 180, "%.0f deg");
    const bool spun = slider("Hand", hand_degrees, -180, 180, "%.0f deg");
    if (turned || spun) {
        set_angles(glm::radians(arm_degrees), glm::radians(hand_degrees));
    }
    show_matrix("Arm's local", hierarchy.local_matrix(arm));
    // The product reads best from left to right, where there is room between the other panels.
    const bool across = ImGui::GetIO().DisplaySize.x > ems(86);
    if (across) {
        begin_panel("product", {0.5F, 0}, ems(46), ems(8));
    }
    if (ImGui::BeginTable("factors", across ? 3 : 1, ImGuiTableFlags_SizingStretchSame)) {
        ImGui::TableNextColumn();
        show_matrix("Arm's world", hierarchy.world(arm));
        ImGui::TableNextColumn();
        show_matrix("times hand's local", hierarchy.local_matrix(hand));
        ImGui::TableNextColumn();
        show_matrix("is hand's world", hierarchy.world(hand));
        ImGui::EndTable();
    }
    if (across) {
        ImGui::End();
    }
}

}  // namespace demo
