// The part of `Playback` that moves its clocks and fades.

#include "animation/playback/playback.hpp"

#include <algorithm>
#include <limits>

namespace orrery::detail {

namespace {

/// From 0 up to, but not including, `period`; or 0.
double wrap_into(double time, double period) {
    if (time >= 0 && time < period) {
        return time;
    }
    const double wrapped = period > 0 ? time - std::floor(time / period) * period : 0;
    // Rounding takes a time just below 0 to the period itself, and a huge one anywhere, NaN
    // included.
    return wrapped >= 0 && wrapped < period ? wrapped : 0;
}

double wrap_quickly(double time, const PlayingLayer& layer) {
    return time >= 0 && time < layer.length ? time : wrap_clock(time, layer.length, layer.wrap);
}

double following_clock(const PlayingLayer& follower, const PlayingLayer& leader, double clock) {
    const double phase = leader.length > 0 ? clock / leader.length : 0;
    // A loop would take the very end for its start.
    const double own = follower.reversed ? std::min(1 - phase, 1 - 1e-15) : phase;
    return wrap_quickly((own + follower.phase) * follower.length, follower);
}

/// Whether the layer has any weight at a joint that may spin.
bool reaches(const PlayingLayer& layer, const Spin& spin) {
    const bool counts = layer.weight > 0 || layer.ramp_seconds > 0;
    if (!counts || layer.joint_weights.get() == nullptr || spin.last_joint == UINT16_MAX) {
        return counts;
    }
    const std::span<const float> weights = layer.joint_weights.get()->values;
    return std::any_of(&weights[spin.first_joint], &weights[spin.last_joint] + 1,
                       [](float weight) { return weight > 0; });
}

/// In radians, while the layer's clock goes between two offsets from where it is.
double most_spun(const PlayingLayer& layer, double from, double to) {
    const Spin& spin = layer.clip.get()->spin;
    const double first = std::max(spin.from - layer.start, 0.0),
                 last = std::min(spin.to - layer.start, layer.length);
    const auto spinning_before = [&](double offset) {
        const double clock = layer.clock + offset,
                     laps = layer.wrap == Wrap::loop ? std::floor(clock / layer.length) : 0;
        return laps * (last - first) + std::clamp(clock - laps * layer.length, first, last);
    };
    // These two kinds of clock are taken to spin throughout.
    const bool throughout = layer.follows || layer.wrap == Wrap::ping_pong;
    return first < last
               ? spin.rate *
                     std::abs(throughout ? to - from : spinning_before(to) - spinning_before(from))
               : 0;
}

}  // namespace

double wrap_clock(double time, double length, Wrap wrap) {
    return wrap == Wrap::clamp ? std::clamp(time, 0.0, length)
                               : wrap_into(time, wrap == Wrap::loop ? length : 2 * length);
}

double PlayingLayer::clock_at(double time) const {
    const bool stops_at_start = start > 0 && !(time < 0 && skips_lead_in());
    return wrap_clock(stops_at_start ? std::max(time - start, 0.0) : time, length, wrap);
}

double Stride::count_turns(const PlayingLayer& layer) const {
    if (layer.wrap == Wrap::clamp || layer.length == 0) {
        return 0;
    }
    constexpr double most = 0x1p52;
    const double period = layer.wrap == Wrap::loop ? layer.length : 2 * layer.length;
    const double periods = std::floor(std::clamp((from + travel - to) / period, -most, most) + 0.5);
    const auto returning = [&](double clock) { return clock >= layer.length ? 1 : 0; };
    const double count = std::abs(
        layer.wrap == Wrap::loop ? periods : 2 * periods + returning(to) - returning(from));
    return count > 0 ? count : 0;  // Not NaN.
}

template <class ClockOf, class Visit>
inline void Playback::for_each_stride(double from, double to, const ClockOf& clock_of,
                                      const Visit& visit) const {
    const PlayingLayer* leader = layers.data();
    double leader_travel = 0, leader_clock = 0;
    std::size_t i = 0;
    for (const PlayingLayer& layer : layers) {
        Stride way{clock_of(i), 0, 0};
        if (layer.follows) {
            way.travel = leader->length > 0 ? leader_travel / leader->length *
                                                  (layer.reversed ? -layer.length : layer.length)
                                            : 0;
            way.to = following_clock(layer, *leader, leader_clock);
        } else {
            way.travel =
                (paced && layer.position == 0 ? paced_rate(i, (from + to) / 2) : layer.speed) *
                (to - from);
            way.to = wrap_quickly(way.from + way.travel, layer);
            if (layer.position == 0) {
                leader = &layer;
                leader_travel = way.travel;
                leader_clock = way.to;
            }
        }
        visit(i++, way);
    }
}

void Playback::advance(double seconds, Progress& progress) {
    const auto clock_of = [&](std::size_t i) { return layers[i].clock; };
    const auto move = [&](std::size_t i, const Stride& way) {
        PlayingLayer& layer = layers[i];
        progress.clocks_moved |= way.to != way.from;
        layer.clock = way.to;
        // A follower's travel adds up only to rounding.
        if (std::abs(way.from + way.travel - way.to) * 2 > layer.length && layer.wrap == Wrap::loop)
            [[unlikely]] {
            const auto laps = static_cast<std::uint64_t>(way.turns(layer));
            progress.lapped |= laps != 0 ? id_bit(layer.id) : 0;
            progress.oddly ^= laps % 2 != 0 ? id_bit(layer.id) : 0;
        }
    };
    if (const double unsteady = unsteady_pace(); unsteady > 0) [[unlikely]] {
        for_each_slice(seconds, unsteady,
                       [&](double from, double to) { for_each_stride(from, to, clock_of, move); });
    } else {
        for_each_stride(0, seconds, clock_of, move);
    }
    if (changing) {
        advance_fades(seconds, progress);
    }
    if (seconds > 0) {
        cued = interrupted = 0;
    }
}

void Playback::stride(Strides& strides, double from, double to) const {
    for_each_stride(
        from, to, [&](std::size_t i) { return strides[i].to; },
        [&](std::size_t i, const Stride& way) { strides[i] = way; });
}

double Playback::paced_rate(std::size_t leader, double later) const {
    bool sets_pace = false;
    double total = 0, lengths = 0;
    for (std::size_t i = leader, end = blend_of(leader).end; i < end; ++i) {
        if (i == leader || layers[i].follows) {
            const double weight = layers[i].is_overlay() ? 0 : weight_at(i, later);
            sets_pace =
                sets_pace || (layers[i].paced && (!changing || i == leader || later < lifetime(i)));
            total += weight;
            lengths += weight * layers[i].length;
        }
    }
    // A cycle takes the mean of the lengths.
    const double speed = layers[leader].speed;
    return sets_pace && lengths > 0 ? speed * (layers[leader].length * total / lengths) : speed;
}

void Playback::advance_fades(double seconds, Progress& progress) {
    for (std::size_t i = 0; i < layers.size(); ++i) {
        PlayingLayer& layer = layers[i];
        layer.weight = ramped_weight(i, seconds);
        layer.ramp_seconds = std::max(layer.ramp_seconds - seconds, 0.0);
        layer.entry.advance(seconds);
    }
    progress.weights_moved = true;
    progress.dropped = erase_finished();
    for (std::size_t blend = 0; blend < blend_count; ++blend) {
        fades[blend].advance(seconds);
        if (fades[blend].ended()) {
            progress.dropped = progress.dropped || blend + 1 < blend_count || held != no_index;
            hold_under(blend + 1, no_index);
        }
    }
    changing = unrest() > 0;
}

float Playback::ramped_weight(std::size_t layer, double later) const {
    const PlayingLayer& own = layers[layer];
    if (own.ramp_seconds == 0) {
        return own.weight;
    }
    return later >= own.ramp_seconds
               ? own.target
               : static_cast<float>(own.weight +
                                    (double{own.target} - own.weight) * (later / own.ramp_seconds));
}

float Playback::changing_weight(std::size_t layer, double later) const {
    float cover = layers[layer].entry.cover(later);
    for (std::size_t i = layer; layers[i++].replaced;) {
        cover *= 1 - layers[i].entry.cover(later);
    }
    return ramped_weight(layer, later) * cover;
}

double Playback::fading_left() const {
    double seconds = fades[0].left();
    for (const PlayingLayer& layer : layers) {
        seconds = std::max(seconds, layer.entry.left());
    }
    return seconds;
}

double Playback::unrest() const {
    double seconds = fading_left();
    for (const PlayingLayer& layer : layers) {
        seconds = std::max(seconds, layer.ramp_seconds);
    }
    return seconds;
}

bool Playback::outspins_its_fade(double seconds) const {
    constexpr double third_of_a_turn = 2, nearly_half = 2.8;
    double so_far = 0, in_all = 0, blends_elapsed = 0;
    for (const Fade& fade : std::span(fades).first(blend_count)) {
        blends_elapsed = std::max(blends_elapsed, fade.ended() ? 0 : fade.elapsed);
    }
    const IdSet spared = steady_overlays();
    for (std::size_t i = 0; i < layers.size(); ++i) {
        const ClipData* const clip = layers[i].clip.get();
        if (clip == nullptr || clip->spin.rate == 0 || finished(i) ||
            (spared & id_bit(layers[i].id)) != 0 || !reaches(layers[i], clip->spin)) {
            continue;
        }
        double elapsed = blends_elapsed;
        // A layer's entry counts if the layer reaches the spin, or replaces one that does.
        bool counts = false;
        for (const PlayingLayer& layer : layers) {
            counts = counts || reaches(layer, clip->spin);
            elapsed = std::max(elapsed, counts && !layer.entry.ended() ? layer.entry.elapsed : 0);
            counts = counts && layer.replaced;
        }
        if (const double speed = layers[leader_of(i)].speed; elapsed > 0) {
            so_far += most_spun(layers[i], -elapsed * speed, 0);
            in_all += most_spun(layers[i], -elapsed * speed, unrest() * speed);
        }
    }
    return so_far > third_of_a_turn && in_all > nearly_half && fading_left() > seconds;
}

double Playback::lifetime(std::size_t layer) const {
    double seconds = std::numeric_limits<double>::infinity();
    for (std::size_t newer = blend_of(layer).number; newer-- > 0;) {
        seconds = std::min(seconds, fades[newer].left());
    }
    for (std::size_t i = layer; layers[i++].replaced;) {
        seconds = std::min(seconds, layers[i].entry.left());
    }
    return layers[layer].stopping ? std::min(seconds, layers[layer].ramp_seconds) : seconds;
}

Playback::Blend Playback::blend_of(std::size_t layer) const {
    Blend blend{0, 0, blend_sizes[0]};
    while (blend.end <= layer) {
        blend = {blend.number + 1, blend.end, blend.end + blend_sizes[blend.number + 1]};
    }
    return blend;
}

std::size_t Playback::leader_of(std::size_t layer) const {
    for (const bool follows = layers[layer].follows; follows && layers[layer].position != 0;) {
        --layer;
    }
    return layer;
}

void Playback::align_followers() {
    for (std::size_t i = 0; i < layers.size(); ++i) {
        if (PlayingLayer& layer = layers[i]; layer.follows) {
            const PlayingLayer& leader = layers[leader_of(i)];
            layer.wrap = leader.wrap;
            layer.clock = following_clock(layer, leader, leader.clock);
        }
    }
}

}  // namespace orrery::detail
