#pragma once

#include "scenes/figure/body.hpp"

#include <orrery/ik.hpp>

#include <span>
#include <vector>

namespace demo {

/// Turns the chests of block figures a little, and their heads the rest of the way, to look at
/// points.
class Gaze {
public:
    /// Above the head's joint.
    static constexpr float eye_height = 0.18F;

    /// The most that each turns away from the pose of its clips, in radians.
    static constexpr float chest_limit = 0.4F;
    static constexpr float head_limit = 1.1F;

    /// Call it after the clips have posed the figure. `weight` is from 0 to 1. The figure gives up
    /// on a target that is behind its back.
    void add(const orrery::Hierarchy& scene, orrery::Node root,
             std::span<const orrery::Node> joints, const glm::vec3& target, float weight);
    /// Turns those that were added since the last call.
    void look(orrery::Hierarchy& scene);

private:
    orrery::IkSolver solver_;
    std::vector<orrery::AimGoal> goals_;
};

}  // namespace demo
