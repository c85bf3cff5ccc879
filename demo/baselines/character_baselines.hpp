// A crowd of animated characters, without Orrery.
#pragma once

#include "baselines/contender.hpp"
#include "peers/crowd.hpp"

#include <array>
#include <memory>

namespace demo {

/// A place in a loop.
struct BaselineClock {
    double time = 0;   ///< At tick 0.
    double speed = 1;  ///< Not negative.
    double length = 0;
};

/// A clip that loops, and how much it counts.
struct BaselineLayer {
    std::size_t clip = 0;
    std::size_t clock = 0;
    double start = 0;  ///< Of the loop, in the clip.
    float weight = 1;  ///< Positive.
};

/// As a layer with `orrery::Layer::joint_weights`.
struct BaselineOverlay {
    struct Joint {
        std::uint32_t joint;
        float weight;  ///< Positive.
    };

    BaselineLayer layer;
    std::vector<Joint> joints;
};

struct BaselineFigure {
    std::vector<BaselineLayer> averaged;  ///< At least one, averaged by weight.
    std::vector<BaselineOverlay> overlays;
};

/// Counts the ticks that fall in each frame, alike for every contender.
struct TickClock {
    int ticks_per_second = 0;  ///< With 0 there are no ticks: each frame moves time on once.
    std::size_t tick = 1;      ///< The last that has ended.
    double fraction = 0.25;    ///< Of a tick, since then.

    double tick_seconds() const { return 1.0 / (ticks_per_second == 0 ? 60 : ticks_per_second); }

    /// Calls `run_tick(number)` for each.
    template <class RunTick>
    void pass_frame(const RunTick& run_tick) {
        fraction += ticks_per_second == 0 ? 1 : ticks_per_second / 60.0;
        while (fraction >= 1) {
            fraction -= 1;
            run_tick(++tick);
        }
    }
};

struct CharacterInput {
    std::vector<std::uint32_t> parents;  ///< As in `bench::CharacterData`.
    std::vector<bench::Local> rest;
    std::vector<std::uint32_t> skin_joints;
    std::vector<bench::Matrix> inverse_binds;  ///< None if all are identity.
    float bound = 0;  ///< The radius of a sphere round an anchor, whose scale is uniform.

    /// The rest may change between rounds, but this list only grows.
    std::vector<std::vector<bench::KeyedTrack>> clips;
    std::vector<BaselineFigure> figures;
    std::vector<BaselineClock> layer_clocks;
    std::array<std::vector<bench::Local>, 2> anchors;  ///< For even ticks, and for odd ones.
    TickClock clock;                                   ///< At the start of a round.
    bool interpolating = false;
    bench::Matrix view_projection{};
};

/// Each tick moves the clocks on. Each frame culls the anchors, and poses
/// only the figures in view. A figure's clips are sampled once for a
/// tick, and the pose is kept until two ticks have passed. `input` has to outlive the result.
std::unique_ptr<Contender> make_character_baseline(bench::Turn turn, const CharacterInput& input);

}  // namespace demo
