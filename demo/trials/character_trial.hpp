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

/// The most joints in a trial, counting all of its figures: enough for the usual crowd.
inline constexpr std::size_t most_trial_joints = 32'768;

/// With more joints to a character, the textbook's recursion could overflow the stack.
inline constexpr std::size_t most_trial_skeleton = 2048;

/// As good as no bound, and still finite when it is scaled.
inline constexpr double widest_trial_bound = 1e18;

struct TrialCharacter {
    orrery::Skeleton skeleton;
    std::vector<orrery::Skin> skins{};  ///< A figure in view gets a palette for each.
    orrery::BoundingSphere bound;       ///< In the space of its anchor.
    bool compact = false;               ///< The kind of instance that the scene uses.
};

struct TrialFigure {
    orrery::Transform anchor;  ///< Its scale is uniform.

    /// With the times, speeds and weights that they have now. They loop forwards, and are neither
    /// `paced` nor additive.
    std::vector<orrery::Layer> layers;
};

/// Some figures of a scene, as they are at one moment.
struct TrialSnapshot {
    std::string summary{};  ///< As `Trial::Work::summary`.
    std::vector<TrialFigure> figures{};

    /// With ticks, each one moves every anchor and sets the paces, as steering does. With 0, the
    /// figures stand still and each frame moves time on.
    int ticks_per_second = 0;
    bool interpolating = false;
};

/// It is told to take one figure in every `stride`.
using TakeSnapshot = std::function<TrialSnapshot(std::size_t stride)>;

/// For a scene with room for `figures`. A frame is its ticks, `update`, `interpolate`, `cull` and
/// `Poser::write`. The baselines are timed with nlerp, which is cheaper than Orrery's slerp; with
/// slerp they are a close reference. Null if there is no palette, or the character is too large.
std::unique_ptr<Trial> make_character_trial(const TrialCharacter& character, std::size_t figures,
                                            TakeSnapshot take,
                                            bench::Turn turn = bench::Turn::nlerp);

}  // namespace demo
