#include "scenes/viewer/bones.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

namespace demo {
namespace {

constexpr Colour bone_ivory = rgb(0xF3E9D2);
constexpr Colour joint_amber = rgb(0xFFB03A);

/// A model that covers fewer pixels than this has its bones drawn as lines.
constexpr float solid_bone_pixels = 170;

/// The box from one joint to the other along its y axis. Empty if they coincide.
std::optional<glm::mat4> bone_frame(const glm::vec3& from, const glm::vec3& to, float widest) {
    const glm::vec3 along = to - from;
    const float length = glm::length(along);
    if (!std::isnormal(length) || length < 0.01F * widest) {
        return std::nullopt;
    }
    const float width = std::min(0.3F * length, widest);
    const glm::vec3 other =
        std::abs(along.x) < 0.7F * length ? glm::vec3(1, 0, 0) : glm::vec3(0, 1, 0);
    const glm::vec3 z = glm::normalize(glm::cross(other, along)) * width;
    const glm::vec3 x = glm::cross(along, z) / length;
    return glm::mat4(glm::vec4(x, 0), glm::vec4(along, 0), glm::vec4(z, 0),
                     glm::vec4(from + along / 2.0F, 1));
}

}  // namespace

void draw_bones_as_lines(Canvas& canvas, const orrery::Hierarchy& scene,
                         std::span<const Bone> bones, std::span<const orrery::Node> joints,
                         float size) {
    constexpr std::array<std::array<float, 2>, 4> waist{
        {{0.5F, 0}, {0, 0.5F}, {-0.5F, 0}, {0, -0.5F}}};
    for (const Bone& bone : bones) {
        const glm::vec3 from = scene.world_position(joints[bone.parent]);
        const glm::vec3 to = scene.world_position(joints[bone.joint]);
        canvas.add_target(joints[bone.joint], to, 0.015F * size);
        const std::optional<glm::mat4> frame = bone_frame(from, to, 0.022F * size);
        // A link this long is seldom a limb: it ties a control or a pelvis to the root.
        const bool tether = glm::distance(from, to) > 0.25F * size;
        if (!frame || tether || canvas.view.pixels(to, size) < solid_bone_pixels) {
            canvas.add_overlay_line(from, to, rgb(0xFFFFFF, tether ? 110 : 220));
            continue;
        }
        const auto corner = [&](std::size_t index) {
            const auto& [x, z] = waist[index % waist.size()];
            return glm::vec3(*frame * glm::vec4(x, -0.32F, z, 1));
        };
        for (std::size_t index = 0; index < waist.size(); ++index) {
            canvas.add_overlay_line(from, corner(index), joint_amber);
            canvas.add_overlay_line(corner(index), corner(index + 1), joint_amber);
            canvas.add_overlay_line(corner(index), to, rgb(0xFFFFFF, 190));
        }
    }
}

void draw_bones_as_solids(Canvas& canvas, const orrery::Hierarchy& scene,
                          std::span<const Bone> bones, std::span<const orrery::Node> joints,
                          float size) {
    for (const Bone& bone : bones) {
        const glm::vec3 from = scene.world_position(joints[bone.parent]);
        const glm::vec3 to = scene.world_position(joints[bone.joint]);
        const bool shapely = bones.size() < 500 && canvas.view.pixels(to, size) > solid_bone_pixels;
        if (const std::optional<glm::mat4> frame = bone_frame(from, to, 0.035F * size)) {
            canvas.add_solid(*frame, bone_ivory, shapely ? Shape::cone : Shape::box,
                             joints[bone.parent]);
        }
        if (shapely || bone.parent == bone.joint) {
            const glm::mat4 ball =
                glm::scale(glm::translate(glm::mat4(1), to), glm::vec3(0.032F * size));
            canvas.add_solid(ball, joint_amber, shapely ? Shape::ball : Shape::box,
                             joints[bone.joint]);
        }
    }
}

}  // namespace demo
