// The root motion of one step.
#include "animation/playback/stride.hpp"

#include <algorithm>
#include <cmath>

namespace orrery::detail {
namespace {

/// Layers that turn, or whose weights change, are blended in slices of about this many seconds, so
/// that a long step ends where many short ones would. A very long one has longer slices.
constexpr double motion_slice = 1.0 / 60, most_motion_slices = 1024;

RootStep repeated(RootStep step, std::uint64_t times) {
    RootStep all;
    for (; times != 0; times /= 2) {
        all = times % 2 != 0 ? followed_by(all, step) : all;
        step = followed_by(step, step);
    }
    return all;
}

RootStep along(const RootPath& path, const Stride& stride) {
    // A ping-pong retraces its steps.
    if (stride.turns == 0 || stride.wrap != Wrap::loop) {
        return path.between(stride.from, stride.to);
    }
    const double entry = stride.forwards ? stride.start : stride.end;
    const double exit = stride.forwards ? stride.end : stride.start;
    const RootStep laps =
        repeated(path.between(entry, exit), static_cast<std::uint64_t>(stride.turns) - 1);
    return followed_by(followed_by(path.between(stride.from, exit), laps),
                       path.between(entry, stride.to));
}

class MotionBlender {
public:
    MotionBlender(const Playback& playback, double seconds) : playback_(playback) {
        const std::span<const PlayingLayer> layers = playback.layers();
        for (std::size_t layer = 0; layer < layers.size(); ++layer) {
            const ClipData* const clip = layers[layer].clip.get();
            if (clip != nullptr && clip->root_motion && !layers[layer].role.overlay) {
                const std::size_t keeper = playback.timekeeper(layer);
                movers_[count_++] = {layer, &*clip->root_motion, layers[keeper].clock,
                                     playback.rate(keeper, seconds)};
            }
        }
    }

    bool moves() const { return count_ != 0; }
    const RootStep& total() const { return total_; }

    /// Adds the motion between two moments of the step.
    void add(double from, double to, bool sliced) {
        if (from == to) {
            return;
        }
        const double slices =
            sliced ? std::clamp(std::floor((to - from) / motion_slice), 1.0, most_motion_slices)
                   : 1;
        const double slice = (to - from) / slices;
        Mix mix;
        playback_.describe(mix);
        for (int number = 0; number < slices; ++number) {
            playback_.forecast(mix, from + (number + 0.5) * slice);
            const auto shares = layer_shares(mix);
            RootStep blended;
            for (Mover& mover : std::span(movers_, count_)) {
                const Stride stride(playback_, mover.layer, mover.clock, mover.rate * slice);
                mover.clock = stride.next_clock;
                if (const double share = shares[mover.layer]; share > 0) {
                    const RootStep step = along(*mover.path, stride);
                    blended = {blended.translation + step.translation * share,
                               blended.yaw + step.yaw * share};
                }
            }
            total_ = followed_by(total_, blended);
        }
    }

private:
    struct Mover {
        std::size_t layer;
        const RootPath* path;
        double clock, rate;
    };

    const Playback& playback_;
    Mover movers_[Mix::layer_capacity];
    std::size_t count_ = 0;
    RootStep total_;
};

}  // namespace

RootStep step_motion(const Playback& playback, double seconds) {
    MotionBlender blender(playback, seconds);
    if (blender.moves()) {
        const double steady_from = std::min(playback.unrest(), seconds);
        blender.add(0, steady_from, true);
        if (steady_from < seconds) {
            Mix mix;
            playback.describe(mix);
            playback.forecast(mix, seconds);
            const auto shares = layer_shares(mix);
            blender.add(steady_from, seconds,
                        std::any_of(shares.begin(), shares.begin() + mix.layer_count,
                                    [](double share) { return share > 0 && share < 1; }));
        }
    }
    return blender.total();
}

}  // namespace orrery::detail
