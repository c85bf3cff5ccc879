// A plan is a flat list of steps that says how an instance's clips make its pose. The rules of
// blending are those by which it is made: poses, curves, events and root motion only follow it.
//
//     a run that fades in over a walk, under a wave that began during the fade:
//
//     start walk | start run | cover 0.4 | blend wave 1, by its joint weights

#pragma once

#include "animation/playback/playback.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace orrery::detail {

/// It owns nothing.
struct Step {
    static constexpr std::uint8_t no_layer = Playback::no_layer;

    const ClipData* clip;  ///< Null for the rest pose, or with `base_id` for the held one.
    const WeightsData* joint_weights;
    double time;
    float weight;  ///< Of a `start` or a `term`, its share of their mean.
    Operation operation;
    std::uint8_t following;  ///< As in `ProgramStep`.
    std::uint8_t layer;      ///< In the playback, until that is edited.
    std::uint8_t id;
};

/// The most steps that a plan of so many layers and blends has. Each blend may need the rest pose
/// and a cover; but the oldest covers nothing, unless it is fading in.
constexpr std::size_t steps_for(std::size_t layers, std::size_t blends, bool oldest_fades) {
    return layers + 2 * std::max<std::size_t>(blends, 1) - 1 + (oldest_fades ? 2 : 0);
}

inline constexpr std::size_t max_steps = steps_for(layer_capacity, max_blends, true);

/// A plan that lies elsewhere. With no steps it gives the rest pose.
struct PlanView {
    std::span<const Step> steps{};
    std::uint32_t held = no_index;  ///< The pose that the first step takes, if it has `base_id`.
};

/// What a plan leaves out.
struct Hidden {
    std::size_t blends = 0;  ///< So many of the latest.
    IdSet overlays = 0;
};

class Plan {
public:
    /// Of what a playback will show in `later` seconds, but for its clocks.
    explicit Plan(const Playback& playback, double later = 0, Hidden hidden = {});

    PlanView view() const { return {{steps_, count_}, held_}; }

private:
    Step& add(Operation operation, std::size_t layer, double weight);
    void add_unlayered(Operation operation, std::uint8_t id, double weight);
    void add_average(const Playback::Blend& blend, double later);
    void add_overlays(const Playback::Blend& blend, bool late, double later);

    const Playback& playback_;
    IdSet hidden_overlays_;
    Step steps_[max_steps];
    std::size_t count_ = 0;
    std::uint32_t held_ = no_index;
};

/// How far a step that is no part of a mean moves a value, from 0 to 1, if each step's weight
/// counts there by `reach(step)`. An overlay that is giving way to others moves it so much further
/// that each of them ends up with its own weight.
template <class Reach>
float weight_by(std::span<const Step> steps, std::size_t step, const Reach& reach) {
    const auto own_weight = [&](const Step& own) {
        return std::min(own.weight * reach(own), 1.0F);
    };
    float left = 1;
    for (const Step& later : steps.subspan(step + 1, steps[step].following)) {
        left -= later.operation == Operation::blend ? own_weight(later) : 0;
    }
    return left > 0 ? std::min(own_weight(steps[step]) / left, 1.0F) : 0;
}

/// The same at a joint, or with `no_index` whatever the joint weights.
float weight_at(std::span<const Step> steps, std::size_t step, std::uint32_t joint);

using StepShares = std::array<double, max_steps>;

/// How much each step shows at a joint, from 0 to 1. At `no_index`, an overlay has its own weight
/// and takes nothing from what lies under it.
void find_shares(std::span<const Step> steps, std::uint32_t joint, StepShares& shares);

}  // namespace orrery::detail
