#pragma once

#include "scenes/figure/body.hpp"

#include <orrery/ik.hpp>

#include <array>
#include <span>
#include <vector>

namespace demo {

/// Where a figure's feet are, from one frame to the next.
struct Stance {
    /// A place on the ground and a heading, or a difference of two such.
    struct Footing {
        glm::vec2 place{0};
        float heading = 0;
    };
    struct Foot {
        Footing footing;
        Footing offset;     ///< Of `footing`, from where the clips have the foot.
        float shuffle = 0;  ///< The share that is left of a step which no clip makes.
        bool held = false;
    };

    std::array<Foot, 2> feet{};
    float drop = 0;  ///< The metres by which the pelvis is lower than in the clips.
};

/// Fits the legs of block figures, whose clips walk straight on the level, to turns and slopes:
///
/// 1. A foot that bears weight is held where it landed, and takes a step of its own if the body
///    turns or is pushed too far from it. One that swings keeps its clip's height over the ground.
/// 2. The pelvis sinks until both legs can reach.
/// 3. Two-bone IK takes the ankles there, for all the figures at once.
/// 4. The soles are laid on the ground.
class FootPlanter {
public:
    /// A figure that its clips have just posed. Its root stands upright, with an even scale.
    struct Walker {
        orrery::Node root;
        std::span<const orrery::Node> joints;
        std::array<float, 2> swings;  ///< As `Actor::swings`.
        bool on_terrain = false;      ///< In the figure's park, and not level with its root.
    };

    void add(orrery::Hierarchy& scene, const Walker& walker, Stance& stance, float seconds);
    /// Moves the legs of those that were added since the last call.
    void plant(orrery::Hierarchy& scene);

private:
    orrery::IkSolver solver_;
    std::vector<orrery::TwoBoneGoal> legs_;
    std::vector<glm::quat> soles_;
};

}  // namespace demo
