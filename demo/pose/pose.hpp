// Posing a model, through the same rig that plays a crowd. Failures are `std::runtime_error`.
#pragma once

#include <orrery/gltf.hpp>

#include <string>
#include <vector>

namespace pose {

struct Pose {
    std::vector<glm::mat4> worlds;                 ///< One for each node of the file.
    std::vector<std::vector<glm::mat4>> palettes;  ///< One for each skin.
};

/// The clip at the index `choice`, or else the first with that name.
orrery::Clip choose_clip(const orrery::gltf::Model& model, const std::string& choice);

/// `time` is clamped to the clip. A clip with no tracks gives the rest pose. Fails rather than give
/// a number that is not finite.
Pose compute_pose(const orrery::gltf::Model& model, const orrery::Clip& clip, double time);

}  // namespace pose
