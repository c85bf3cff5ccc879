// The scalar curves of a plan, which follow its steps as translations do.

#pragma once

#include "animation/playback/held_poses.hpp"
#include "animation/playback/plan.hpp"

#include <span>

namespace orrery::detail {

/// Sets `out` to the first curves. `known` are the skeleton's.
void mix_curves(const PlanView& plan, const HeldPoses& held, std::span<const CurveInfo> known,
                std::span<float> out);

/// At least the number of curves that a plan keys.
std::size_t most_keyed_curves(const PlanView& plan, const HeldPoses& held);

/// Gives a held pose those curves.
void hold_curves(const PlanView& plan, HeldPoses& held, std::span<const CurveInfo> known,
                 std::uint32_t pose);

}  // namespace orrery::detail
