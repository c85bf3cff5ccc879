#include "animation/playback/stride.hpp"

#include <algorithm>
#include <cmath>

namespace orrery::detail {

Stride::Stride(const Playback& playback, std::size_t layer, double clock, double travel)
    : start(playback.range(layer).start),
      end(start + playback.range(layer).length),
      from(playback.time_at(layer, clock)),
      forwards(travel >= 0) {
    const std::size_t keeper = playback.timekeeper(layer);
    const double length = playback.range(keeper).length;
    wrap = playback.layers()[keeper].wrap;
    // The very steps of `Playback::advance`, so that each stride begins where the last one ended.
    const double moved = clock + travel;
    next_clock = wrap_clock(moved, length, wrap);
    to = playback.time_at(layer, next_clock);
    if (wrap == Wrap::clamp || length == 0) {
        return;
    }
    constexpr double most = 0x1p52;
    const double period = wrap == Wrap::loop ? length : 2 * length;
    const double periods =
        moved == next_clock
            ? 0
            : std::floor(std::clamp((moved - next_clock) / period, -most, most) + 0.5);
    if (wrap == Wrap::loop) {
        turns = std::abs(periods);
    } else {
        turns = std::abs(2 * periods + (next_clock >= length ? 1 : 0) - (clock >= length ? 1 : 0));
        forwards = forwards == (clock < length);
    }
}

std::array<double, Mix::layer_capacity> layer_shares(const Mix& mix) {
    std::array<double, Mix::layer_capacity> shares{};
    mix.for_each_blend([&](const Mix::Blend& blend) {
        const double cover = mix.covers[blend.number];
        double total = 0;
        for (std::size_t i = blend.first; i < blend.end; ++i) {
            total += mix.is_averaged(i) ? mix.weights[i] : 0;
        }
        for (std::size_t i = blend.first; i < blend.end; ++i) {
            const double weight = mix.weights[i];
            const double own = mix.roles[i].overlay  ? std::min(weight, 1.0)
                               : total < full_weight ? weight
                                                     : weight / total;
            shares[i] = mix.roles[i].late ? own : own * cover;
        }
        for (std::size_t older = blend.end; older < mix.layer_count; ++older) {
            shares[older] *= 1 - cover;
        }
    });
    return shares;
}

}  // namespace orrery::detail
