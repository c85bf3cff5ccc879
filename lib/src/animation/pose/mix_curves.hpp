// The scalar curves of a mix, blended by the rules that `Mixer` has for translations.
#pragma once

#include <orrery/animation/skeleton.hpp>

#include "animation/playback/held_poses.hpp"
#include "animation/playback/mix.hpp"

#include <span>

namespace orrery::detail {

/// The curves from this number on are at rest.
std::size_t curve_count(const Mix& mix, const HeldPoses& held);

/// Sets `out` to the first curves. `known` are the skeleton's.
void mix_curves(const Mix& mix, std::span<const CurveInfo> known, const HeldPoses& held,
                std::span<float> out);

}  // namespace orrery::detail
