#include "scenes/crowd/footwork.hpp"

#include <algorithm>
#include <cmath>

namespace demo {
namespace {

/// The slowest gait is slowed to this share of its speed. Below that its steps grow both shorter
/// and rarer: if only shorter, they would not clear the ground.
constexpr float slowest_playback = 0.7F;

/// Bounds the pace while a gait fades in from idle, when its steps are still too short.
constexpr float least_step = 0.25F;

}  // namespace

void Footwork::follow(std::span<const Stride> strides, float speed, float seconds) {
    const std::size_t idle = strides.size();
    if (strides.empty()) {
        weights[idle] = 1;
        return;
    }
    std::size_t nearest = 0;
    while (nearest + 1 < strides.size() &&
           speed * speed > strides[nearest].speed() * strides[nearest + 1].speed()) {
        ++nearest;
    }
    decltype(weights) wanted{};
    wanted[nearest] =
        std::sqrt(std::clamp(speed / (slowest_playback * strides[0].speed()), 0.0F, 1.0F));
    wanted[idle] = 1 - wanted[nearest];

    float gap = 0;
    for (std::size_t layer = 0; layer <= idle; ++layer) {
        gap = std::max(gap, std::abs(wanted[layer] - weights[layer]));
    }
    const float step = seconds / fade_seconds;
    float length = 0;
    for (std::size_t layer = 0; layer <= idle; ++layer) {
        weights[layer] =
            gap <= step ? wanted[layer] : std::lerp(weights[layer], wanted[layer], step / gap);
        length += layer < idle ? weights[layer] * strides[layer].length : 0;
    }
    cycles_per_second = speed / std::max(length, least_step * strides[nearest].length);
}

}  // namespace demo
