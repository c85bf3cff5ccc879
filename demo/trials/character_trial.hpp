// The trial of any scene that is made of copies of one character.
#pragma once

#include "peers/crowd.hpp"
#include "trials/trial.hpp"

#include <orrery/animation/layer.hpp>
#include <orrery/animation/skeleton.hpp>
#include <orrery/animation/skin.hpp>

#include <functional>
#include <vector>

namespace demo {

/// As good as no bound, and still finite when it is scaled.
inline constexpr double widest_trial_bound = 1e18;

struct TrialCharacter {
    orrery::Skeleton skeleton;
    orrery::Skin skin;             ///< A figure in view gets its palette.
    orrery::BoundingSphere bound;  ///< In the space of its anchor.
};

struct TrialFigure {
    orrery::Transform anchor;  ///< Its scale is uniform.

    /// With the times, speeds and weights that they have now. They loop forwards, and are neither
    /// `paced` nor additive.
    std::vector<orrery::Layer> layers;
    bool compact = false;
    bool changes_pace = false;  ///< The speed of its first layer is set in each tick.
};

/// The figures of a scene, as they are at one moment.
struct TrialSnapshot {
    std::string summary{};  ///< As `Trial::Work::summary`.
    std::vector<TrialFigure> figures{};

    /// With 0, each frame is one tick, and none is ended in the hierarchy.
    int ticks_per_second = 0;
    bool steered = false;  ///< Each tick moves every anchor.
    bool interpolating = false;
};

/// A frame is its ticks, `update`, `interpolate`, `cull` and `Poser::write`. The plain loop is
/// timed with nlerp, which is cheaper than Orrery's slerp; with slerp it is a close reference. Null
/// if the skin is empty.
std::unique_ptr<Trial> make_character_trial(const TrialCharacter& character,
                                            std::function<TrialSnapshot()> take,
                                            bench::Turn turn = bench::Turn::nlerp);

}  // namespace demo
