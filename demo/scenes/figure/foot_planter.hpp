#pragma once

#include "scenes/figure/figure_rig.hpp"

#include <orrery/ik.hpp>

#include <array>

namespace demo {

/// Fits the legs of a figure, whose clips walk on the level, to the terrain:
///
/// 1. A foot that bears weight is held where it landed. One that swings keeps its clip's height,
///    but over the ground that is under it.
/// 2. The pelvis sinks until both legs can reach.
/// 3. Two-bone IK takes the ankles there.
/// 4. The soles are laid on the slope.
///
/// The figure's root has to stand upright on the ground, without scale.
class FootPlanter {
public:
    /// Call it after the clips have posed the figure. `contacts` are as `Actor::contacts`.
    void plant(orrery::Hierarchy& scene, const FigureNodes& nodes,
               const std::array<float, 2>& contacts, float seconds);

    /// The metres by which the pelvis is lower than in the clips.
    float drop() const { return drop_; }

private:
    /// A place on the ground and a heading, or a difference of two such.
    struct Footing {
        glm::vec2 place{0};
        float heading = 0;
    };

    struct Foot {
        /// The world pose that the ankle is to have.
        orrery::Transform step(const orrery::Hierarchy& scene, orrery::Node root,
                               orrery::Node ankle, float contact, float seconds);

        Footing footing;
        Footing offset;  ///< Of `footing`, from where the clips have the foot.
        bool held = false;
    };

    orrery::IkSolver solver_;
    std::array<Foot, 2> feet_{};
    float drop_ = 0;
};

}  // namespace demo
