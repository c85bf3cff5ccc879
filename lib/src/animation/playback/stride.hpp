// What a playback is about to go through in its next step. All this is worked out before the step,
// and changes nothing, so a step that asks for no report pays nothing for it.
#pragma once

#include <orrery/animation/report.hpp>

#include "animation/assets/root_path.hpp"
#include "animation/playback/playback.hpp"

#include <array>

namespace orrery::detail {

/// The way of one layer through its clip: from `from`, past the ends of its range `turns` times, to
/// `to`.
struct Stride {
    /// For a timekeeper whose clock goes from `clock` by `travel`.
    Stride(const Playback& playback, std::size_t layer, double clock, double travel);

    double start, end;  ///< Its range.
    double from, to;
    double turns = 0;  ///< A whole number, and not negative.
    bool forwards;     ///< In the clip, as it sets out.
    Wrap wrap;
    double next_clock;  ///< The timekeeper's.
};

/// How much each layer counts in a mix, from 0 to 1, leaving aside joint weights.
std::array<double, Mix::layer_capacity> layer_shares(const Mix& mix);

/// Returns the number of events in the next `seconds`. Writes them unless `out` is null.
std::size_t step_events(const Playback& playback, double seconds, Instance instance,
                        PlaybackEvent* out);

RootStep step_motion(const Playback& playback, double seconds);

}  // namespace orrery::detail
