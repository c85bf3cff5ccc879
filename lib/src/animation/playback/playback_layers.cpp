// The part of `Playback` that adds, changes and removes blends and layers.

#include "animation/playback/playback.hpp"

#include <algorithm>

namespace orrery::detail {

namespace {

/// A layer's clock as a share of its range, for a clock of `wrap` to take over.
double phase_for(const PlayingLayer& layer, Wrap wrap) {
    const double phase = layer.length > 0 ? layer.clock / layer.length : 0;
    if (wrap == Wrap::ping_pong) {
        return phase;
    }
    // A loop would take the very end for its start.
    return std::min(phase <= 1 ? phase : 2 - phase, wrap == Wrap::loop ? 1 - 1e-15 : 1);
}

}  // namespace

void Playback::start(std::span<const Layer> given, double fade_seconds) {
    std::uint32_t carried_on = 0;
    for (std::size_t position = 0; position < given.size(); ++position) {
        carried_on |= carries_on(given[position]) ? 1U << position : 0;
    }
    interrupt(~0U);
    if (fade_seconds == 0) {
        hold_under(0, no_index);
        paced = false;
    }
    assert(blends_that_fit(given.size(), 1) == blend_count);
    add_blend(fade_seconds);
    for (std::size_t position = 0; position < given.size(); ++position) {
        insert(position, position, given[position], (carried_on >> position & 1) == 0);
    }
    given_positions = positions = static_cast<std::uint8_t>(given.size());
    align_followers();
}

void Playback::add_blend(double fade_seconds) {
    for (std::size_t blend = blend_count++; blend > 0; --blend) {
        blend_sizes[blend] = blend_sizes[blend - 1];
        fades[blend] = fades[blend - 1];
    }
    blend_sizes[0] = 0;
    fades[0] = {.seconds = fade_seconds};
    changing = changing || fade_seconds != 0;
    serial = static_cast<std::uint8_t>((serial + 1) % max_blends);
    settled &= ~id_bit(rest_id(0));
}

std::size_t Playback::blends_that_fit(std::size_t more_layers, std::size_t more_blends) const {
    std::size_t count = 0;
    for (; count < blend_count && count + more_blends < max_blends; ++count) {
        more_layers += blend_sizes[count];
        if (more_layers > layer_capacity) {
            break;
        }
    }
    return count;
}

void Playback::hold_under(std::size_t count, std::uint32_t pose) {
    while (blend_count > count) {
        layers.resize(layers.size() - std::exchange(blend_sizes[--blend_count], 0));
    }
    held = pose;
}

IdSet Playback::steady_overlays() const {
    IdSet steady = 0;
    for (std::size_t i = blend_sizes[0]; i-- > 0;) {
        if (const PlayingLayer& layer = layers[i]; layer.is_overlay()) {
            if (layer.replaced || !layer.entry.ended() || !(layer.late || fades[0].ended())) {
                break;
            }
            steady |= id_bit(layer.id);
        }
    }
    return steady;
}

void Playback::restart_from(std::uint32_t pose, double fade_seconds, IdSet spared) {
    hold_under(1, pose);
    fade_seconds = std::max(fade_seconds, fading_left());
    for (PlayingLayer& layer : layers) {
        layer.entry = {};
        layer.late = (spared & id_bit(layer.id)) != 0;
    }
    erase_finished();
    fades[0] = {.seconds = fade_seconds};
    changing = true;
    settled &= spared;
}

std::size_t Playback::find(std::size_t position) const {
    for (std::size_t i = blend_sizes[0]; i-- > 0;) {
        if (layers[i].position == position) {
            return i;
        }
    }
    return no_layer;
}

bool Playback::has_followers() const {
    return std::any_of(layers.begin(), layers.begin() + blend_sizes[0],
                       [](const PlayingLayer& layer) { return layer.follows; });
}

void Playback::start_layer(std::size_t position, const Layer& given, double fade_seconds) {
    if (blend_count == 0) {
        add_blend(0);
    }
    // The layers that follow position 0 must not jump, so a new one there starts as far on.
    const bool leads = position == 0 && has_followers();
    const double progress = leads ? phase_for(layers[find(0)], given.wrap) : 0;
    // A follower's phase may put it past an end, where each wrap has it somewhere else. So it gets
    // the phase that leaves it where it is under the new wrap.
    for (PlayingLayer& other : std::span(layers).first(leads ? blend_sizes[0] : 0)) {
        if (other.phase != 0 && other.wrap != given.wrap) {
            // Not at the very ends, which a float's rounding might take it past.
            const double own = std::clamp(phase_for(other, given.wrap), 2e-7, 1 - 2e-7);
            other.phase = static_cast<float>(own - (other.reversed ? 1 - progress : progress));
        }
    }
    const bool is_cued = !leads && !carries_on(given);
    interrupt(1U << position);
    while (fade_seconds == 0 && find(position) != no_layer) {
        erase(find(position));
    }
    const bool fading = !fades[0].ended();
    std::size_t place = 0;
    bool late = fading;
    for (PlayingLayer& other : std::span(layers).first(blend_sizes[0])) {
        place += other.position <= position ? 1 : 0;
        other.replaced = other.replaced || other.position == position;
        other.late = other.late && fading;
        // Overlays keep their order, so none is late that comes before one that is not.
        late = late && (other.position < position || !other.is_overlay() || other.late);
    }
    insert(place, position, given, is_cued);
    positions = std::max(positions, static_cast<std::uint8_t>(position + 1));
    PlayingLayer& added = layers[place];
    added.late = late && added.is_overlay();
    added.entry = {.seconds = fade_seconds};
    added.clock =
        leads ? wrap_clock(progress * added.length, added.length, added.wrap) : added.clock;
    changing = changing || fade_seconds != 0;
    align_followers();
    erase_finished();
}

void Playback::fade_layer(std::size_t layer, float weight, double seconds) {
    PlayingLayer& own = layers[layer];
    own.ramp_seconds = seconds;
    own.target = weight;
    own.stopping = false;
    own.weight = seconds == 0 ? weight : own.weight;
    changing = changing || seconds != 0;
}

void Playback::stop_layer(std::size_t position, double fade_seconds) {
    interrupt(1U << position);
    for (std::size_t i = 0; i < blend_sizes[0]; ++i) {
        if (layers[i].position == position) {
            fade_layer(i, 0, fade_seconds);
            layers[i].stopping = true;
        }
    }
    erase_finished();
}

void Playback::set_weights(std::span<const float> weights) {
    for (std::size_t i = 0; i < blend_sizes[0]; ++i) {
        if (layers[i].position < weights.size() && is_current(i)) {
            fade_layer(i, weights[layers[i].position], 0);
        }
    }
}

void Playback::set_time(std::size_t layer, double time) {
    PlayingLayer& own = layers[layer];
    cued |= time != own.time() ? id_bit(own.id) : 0;
    own.clock = own.clock_at(time);
    align_followers();
}

void Playback::interrupt(std::uint32_t at) {
    for (std::size_t i = 0; i < blend_sizes[0]; ++i) {
        const PlayingLayer& layer = layers[i];
        const bool end_is_due = !finished(i) || (cued & id_bit(layer.id)) != 0;
        if (layer.wrap == Wrap::clamp && is_current(i) && end_is_due) {
            interrupted |= static_cast<std::uint16_t>(at & 1U << layer.position);
        }
    }
}

bool Playback::carries_on(const Layer& given) const {
    for (std::size_t i = 0; i < blend_sizes[0]; ++i) {
        const PlayingLayer& layer = layers[i];
        if (layer.clip.get() == data_of(given.clip) && layer.time() == given.time &&
            (cued & id_bit(layer.id)) == 0) {
            return true;
        }
    }
    return false;
}

void Playback::insert(std::size_t layer, std::size_t position, const Layer& given, bool is_cued) {
    assert(layers.size() < std::min(layer_capacity, layers.capacity()));
    IdSet taken = 0;
    for (const PlayingLayer& other : layers) {
        taken |= id_bit(other.id);
    }
    PlayingLayer& added = *layers.emplace(layers.begin() + static_cast<std::ptrdiff_t>(layer));
    ++blend_sizes[0];
    added.id = static_cast<std::uint8_t>(std::countr_one(taken));
    added.position = static_cast<std::uint8_t>(position);
    added.clip = SharedPointer(data_of(given.clip));
    added.joint_weights = SharedPointer(Assets::data(given.joint_weights));
    added.speed = given.speed;
    added.weight = given.weight;
    added.paced = given.paced;
    added.follows = position != 0 && (given.synchronized || given.paced);
    const PlayingLayer& leader = layers[leader_of(layer)];
    added.wrap = added.follows ? leader.wrap : given.wrap;
    added.reversed = added.follows && given.speed < 0 && leader.speed >= 0;
    added.phase = added.follows ? static_cast<float>(wrap_clock(given.phase, 1, Wrap::loop)) : 0;
    const ClipContent& clip = content_of(given.clip);
    const bool whole_loop =
        added.wrap == Wrap::loop && given.range.start == 0 && given.range.end > clip.loop_start;
    added.start = whole_loop ? clip.loop_start : given.range.start;
    added.length = std::min(given.range.end, clip.duration) - added.start;
    added.clock = added.clock_at(given.time);
    paced = paced || given.paced;
    settled &= ~id_bit(added.id);
    cued = is_cued ? cued | id_bit(added.id) : cued & ~id_bit(added.id);
}

void Playback::erase(std::size_t layer) {
    --blend_sizes[blend_of(layer).number];
    layers.erase(layers.begin() + static_cast<std::ptrdiff_t>(layer));
}

/// Removes the layers that have stopped or been replaced in full, and says whether there were any.
bool Playback::erase_finished() {
    const std::size_t before = layers.size();
    // Backwards, so that followers go before the layer whose clock they need.
    bool covered = false;
    for (std::size_t i = layers.size(); i-- > 0;) {
        const PlayingLayer& layer = layers[i];
        covered = covered && layer.replaced;
        bool stopped = layer.stopping && layer.ramp_seconds == 0;
        for (std::size_t other = i + 1; stopped && other < layers.size(); ++other) {
            stopped = leader_of(other) != i;
        }
        const bool gone = covered || stopped;
        covered = covered || stopped || layer.entry.ended();
        if (gone) {
            erase(i);
        }
    }
    return layers.size() != before;
}

}  // namespace orrery::detail
