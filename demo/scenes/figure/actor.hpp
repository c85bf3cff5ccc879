#pragma once

#include "scenes/figure/figure_rig.hpp"

#include <orrery/animation/report.hpp>

#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace demo {

/// Plays the clips of one block figure, layer by layer:
///
///     0, 1  the two gaits nearest to its speed, in step
///     2     standing idle
///     3     a gesture, laid over its arms
///     4     a flinch, added to all that
///
/// Beside the pose, the clips tell of footsteps by markers, and of the feet's contact with the
/// ground and the strength of the flinch by curves.
class Actor {
public:
    Actor();

    /// Makes a figure that stands idle, in place of the last one.
    void spawn(orrery::Hierarchy& scene, const Outfit& outfit);
    const FigureNodes& nodes() const { return nodes_; }

    /// Sets the gait for a root that moves forwards at `speed`, and the weight of the gesture.
    void set_motion(const orrery::Hierarchy& scene, float speed, float gesture);

    /// Starts a flinch, even in the middle of another.
    void flinch(const orrery::Hierarchy& scene);

    /// Poses the joints. The three calls below tell of the latest step.
    void advance(orrery::Hierarchy& scene, double seconds);

    /// The feet that have been put down.
    std::span<const body::Joint> footsteps() const { return footsteps_; }

    /// Of the left and the right foot: 0 while it bears weight, and 1 while it swings.
    std::array<float, 2> swings() const;

    /// How far into a flinch the figure is, from 0 to 1.
    float fright() const;

private:
    orrery::Rig rig_{figure_skeleton()};
    orrery::AdvanceReport report_;
    std::array<FigureLayers, gesture_count> layers_ = figure_layers();
    orrery::Clip flinch_;

    FigureNodes nodes_;
    std::array<std::size_t, 2> playing_{};  ///< The gaits at positions 0 and 1.
    float stepping_ = 0;                    ///< The sum of their weights.
    std::array<float, 3> curves_{};
    std::vector<body::Joint> footsteps_;
};

}  // namespace demo
