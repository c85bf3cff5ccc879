// What a playback is about to go through in its next step. All this is worked out before the step,
// and changes nothing, so a step that asks for no report pays nothing for it.

#pragma once

#include "animation/playback/held_poses.hpp"
#include "animation/playback/plan.hpp"

#include <orrery/animation/report.hpp>

namespace orrery::detail {

/// Returns the number of events in the next `seconds`. Writes them unless `out` is null.
std::size_t step_events(const Playback& playback, double seconds, Instance instance,
                        PlaybackEvent* out);

/// The joint whose motion some layer or the held pose has, or `no_index`.
std::uint32_t moving_joint(const Playback& playback, const HeldPoses& held);

RootStep step_motion(const Playback& playback, const HeldPoses& held, double seconds,
                     Hidden hidden = {});

}  // namespace orrery::detail
