#include "pose/pose.hpp"

#include <orrery/animation.hpp>

#include <charconv>
#include <cmath>
#include <stdexcept>

namespace pose {
namespace {

void expect_success(const orrery::Status& status) {
    if (!status) {
        throw std::runtime_error(std::string("cannot be posed: ") + status.message());
    }
}

/// Finite locals can still multiply to more than a float holds.
void expect_finite(std::span<const glm::mat4> matrices, const std::string& array) {
    for (std::size_t index = 0; index < matrices.size(); ++index) {
        for (int entry = 0; entry < 16; ++entry) {
            if (!std::isfinite(matrices[index][entry / 4][entry % 4])) {
                throw std::runtime_error("the matrix of " + array + '[' + std::to_string(index) +
                                         "] is too large for floats");
            }
        }
    }
}

}  // namespace

orrery::Clip choose_clip(const orrery::gltf::Model& model, const std::string& choice) {
    const auto animations = model.animations();
    const char* end = choice.data() + choice.size();
    std::size_t index = 0;
    const auto [stop, error] = std::from_chars(choice.data(), end, index);
    if (error == std::errc() && stop == end && index < animations.size()) {
        return animations[index].clip;
    }
    if (const auto named = model.find_animation(choice); named && !choice.empty()) {
        return animations[*named].clip;
    }
    const std::string known =
        animations.empty() ? "it has none"
                           : "it has " + std::to_string(animations.size()) + ", which --list shows";
    throw std::runtime_error("has no animation \"" + choice + "\": " + known);
}

Pose compute_pose(const orrery::gltf::Model& model, const orrery::Clip& clip, double time) {
    if (model.nodes().empty()) {
        return {.worlds = {}, .palettes = decltype(Pose::palettes)(model.skins().size())};
    }
    orrery::Status refusal;
    orrery::Hierarchy scene(orrery::Options{
        .threads = 1, .handler = [&](const orrery::Refusal& told) { refusal = told.status; }});
    orrery::Rig rig(model.skeleton());
    const orrery::Instance instance = rig.spawn(scene);
    expect_success(refusal);
    expect_success(
        rig.play(scene, instance, {.clip = clip, .time = time, .wrap = orrery::Wrap::clamp}));
    expect_success(rig.advance(scene, 0));
    scene.update();

    Pose pose;
    pose.worlds.resize(model.nodes().size());
    expect_success(scene.write_worlds(rig.joints(instance), orrery::matrix_buffer(pose.worlds)));
    expect_finite(pose.worlds, "nodes");
    for (const orrery::gltf::SkinInfo& entry : model.skins()) {
        const std::string name = "skins[" + std::to_string(pose.palettes.size()) + "].joints";
        std::vector<glm::mat4>& palette = pose.palettes.emplace_back(entry.skin.joint_count());
        expect_success(
            rig.write_palettes(scene, entry.skin, {&instance, 1}, orrery::matrix_buffer(palette)));
        expect_finite(palette, name);
    }
    return pose;
}

}  // namespace pose
