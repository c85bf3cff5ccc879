// The root motion of one step: each layer's, by the share with which it shows at its root-motion
// joint.

#include "animation/playback/step.hpp"

#include <algorithm>

namespace orrery::detail {

namespace {

RootStep repeated(RootStep step, std::uint64_t times) {
    RootStep all;
    for (; times != 0; times /= 2) {
        all = times % 2 != 0 ? followed_by(all, step) : all;
        step = followed_by(step, step);
    }
    return all;
}

RootStep along(const RootPath& path, const PlayingLayer& layer, const Stride& stride) {
    const double from = layer.time_at(stride.from), to = layer.time_at(stride.to);
    // A ping-pong retraces its steps.
    const double laps = layer.wrap == Wrap::loop ? stride.turns(layer) : 0;
    if (laps == 0) {
        return path.between(from, to);
    }
    const double start = layer.start, end = start + layer.length;
    const double entry = stride.travel >= 0 ? start : end, exit = stride.travel >= 0 ? end : start;
    const RootStep whole =
        repeated(path.between(entry, exit), static_cast<std::uint64_t>(laps) - 1);
    return followed_by(followed_by(path.between(from, exit), whole), path.between(entry, to));
}

const RootPath* path_of(const ClipData* clip) {
    return clip != nullptr && clip->root_motion ? &*clip->root_motion : nullptr;
}

RootStep slice_motion(const Playback& playback, const HeldPoses& held, const PlanView& plan,
                      const Strides& strides, double seconds) {
    RootStep sum;
    StepShares shares;
    std::uint32_t shares_joint = no_index;
    const auto share = [&](std::size_t step, std::uint32_t joint) {
        if (std::exchange(shares_joint, joint) != joint) {
            find_shares(plan.steps, joint, shares);
        }
        return shares[step];
    };
    if (plan.held != no_index) {
        const HeldMotion& motion = held.head(plan.held).motion;
        sum = add_scaled(sum, motion.per_second, share(0, motion.joint) * seconds);
    }
    for (std::size_t i = 0; i < plan.steps.size(); ++i) {
        const Step& step = plan.steps[i];
        if (const RootPath* path = path_of(step.clip);
            path != nullptr && share(i, path->joint) > 0) {
            sum = add_scaled(sum, along(*path, playback.layers[step.layer], strides[step.layer]),
                             shares[i]);
        }
    }
    return sum;
}

}  // namespace

std::uint32_t moving_joint(const Playback& playback, const HeldPoses& held) {
    for (const PlayingLayer& layer : playback.layers) {
        if (const RootPath* path = path_of(layer.clip.get())) {
            return path->joint;
        }
    }
    return playback.held != no_index ? held.head(playback.held).motion.joint : no_index;
}

RootStep step_motion(const Playback& playback, const HeldPoses& held, double seconds,
                     Hidden hidden) {
    RootStep total;
    Strides strides;
    playback.begin(strides);
    // Layers that turn have to be blended in slices even if their weights are steady.
    const Plan last(playback, seconds, hidden);
    const bool alone = last.view().steps.size() == 1 && last.view().steps[0].weight == 1;
    Playback::for_each_slice(
        seconds, alone ? playback.unrest() : seconds, [&](double from, double to) {
            playback.stride(strides, from, to);
            const PlanView steady = last.view();
            total = followed_by(
                total,
                playback.changing
                    ? slice_motion(playback, held, Plan(playback, (from + to) / 2, hidden).view(),
                                   strides, to - from)
                    : slice_motion(playback, held, steady, strides, to - from));
        });
    return total;
}

}  // namespace orrery::detail
