#pragma once

#include "scenes/figure/figure_rig.hpp"

#include <orrery/ik.hpp>

namespace demo {

/// Turns a figure's chest a little, and its head the rest of the way, to look at a point.
class Gaze {
public:
    /// Above the head's joint.
    static constexpr float eye_height = 0.18F;

    /// The most that each turns away from the pose of its clips, in radians.
    static constexpr float chest_limit = 0.4F;
    static constexpr float head_limit = 1.1F;

    /// Call it after the clips have posed the figure. `weight` is from 0 to 1. The figure gives up
    /// on a target that is behind its back.
    void look(orrery::Hierarchy& scene, const FigureNodes& nodes, const glm::vec3& target,
              float weight);

private:
    orrery::IkSolver solver_;
};

}  // namespace demo
