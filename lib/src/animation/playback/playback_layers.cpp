// The part of `Playback` that adds, changes and removes single layers.
#include "animation/playback/playback.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

namespace orrery::detail {

std::size_t Playback::find(std::size_t position) const {
    for (std::size_t i = blend_sizes_[0]; i-- > 0;) {
        if (layers_[i].position == position) {
            return i;
        }
    }
    return no_layer;
}

void Playback::set_weights(std::span<const float> weights) {
    for (std::size_t i = 0; i < blend_sizes_[0]; ++i) {
        PlayingLayer& layer = layers_[i];
        if (details_ == nullptr) {
            layer.weight = weights[i];
        } else if (layer.position < weights.size() && is_current(i)) {
            fade_layer(i, weights[layer.position], 0);
        }
    }
}

bool Playback::has_followers() const {
    return std::any_of(layers_.begin(), layers_.begin() + blend_sizes_[0],
                       [](const PlayingLayer& layer) { return layer.follows; });
}

void Playback::restart_from(std::uint32_t held, double fade_seconds) {
    hold_under(1, held);
    fade_seconds = std::max(fade_seconds, fades_[0].left());
    for (std::size_t i = layer_count_; i-- > 0;) {
        fade_seconds = std::max(fade_seconds, std::exchange(detail(i).entry, {}).left());
        layers_[i].role.late = false;
    }
    erase_finished();
    fades_[0] = {.seconds = fade_seconds};
    fading_ = true;
    settled = 0;
}

void Playback::start_layer(std::size_t position, const Layer& layer, double fade_seconds) {
    if (blend_count_ == 0) {
        add_blend(0);
    }
    // The layers that follow position 0 must not jump, so a new one there takes over the phase.
    const std::size_t old = find(position);
    const std::optional<double> phase =
        position == 0 && has_followers() ? std::optional(phase_for(old, layer.wrap)) : std::nullopt;
    if (old != no_layer && fade_seconds == 0) {
        erase_replaced(old);
        erase(find(position));
    }
    std::size_t place = 0;
    bool late = fading_;
    for (std::size_t i = 0; i < blend_sizes_[0]; ++i) {
        PlayingLayer& other = layers_[i];
        place += other.position <= position ? 1 : 0;
        other.role.replaced = other.role.replaced || other.position == position;
        other.role.late = other.role.late && fading_;
        // Overlays keep their order, so none is late that comes before one that is not.
        late = late && (other.position < position || !other.role.overlay || other.role.late);
    }
    insert(place, position, layer);
    details_->positions = std::max(details_->positions, position + 1);
    PlayingLayer& added = layers_[place];
    added.role.late = late && added.role.overlay;
    detail(place).entry = {.seconds = fade_seconds};
    if (phase) {
        added.clock = wrap_clock(*phase * detail(place).length, detail(place).length, added.wrap);
        cued &= ~member_bit(added.role.member);
    }
    erase_finished();
}

double Playback::phase_for(std::size_t layer, Wrap wrap) const {
    const double length = range(layer).length;
    const double phase = length > 0 ? layers_[layer].clock / length : 0;
    if (wrap == Wrap::ping_pong) {
        return phase;
    }
    // A loop would take the very end for its start.
    return std::min(phase <= 1 ? phase : 2 - phase, wrap == Wrap::loop ? 1 - 1e-15 : 1);
}

void Playback::fade_layer(std::size_t layer, float weight, double seconds) {
    LayerDetail& more = detail(layer);
    more.ramp_seconds = seconds;
    more.target = weight;
    more.stopping = false;
    layers_[layer].weight = seconds == 0 ? weight : layers_[layer].weight;
}

void Playback::stop_layer(std::size_t position, double fade_seconds) {
    for (std::size_t i = 0; i < blend_sizes_[0]; ++i) {
        if (layers_[i].position == position) {
            fade_layer(i, 0, fade_seconds);
            detail(i).stopping = true;
        }
    }
    erase_finished();
}

void Playback::attach(PlaybackDetails& details) {
    details_ = &details;
    details.given = details.positions = blend_sizes_[0];
    for (std::size_t i = 0; i < layer_count_; ++i) {
        detail(i) = {.length = layers_[i].duration()};
    }
}

void Playback::insert(std::size_t layer, std::size_t position, const Layer& given) {
    assert(layer_count_ < Mix::layer_capacity && (details_ != nullptr || !needs_details(given)));
    Members taken = 0;
    for (const PlayingLayer& other : layers()) {
        taken |= member_bit(other.role.member);
    }
    const std::size_t member = std::countr_one(taken);
    settled &= ~member_bit(member);
    cued |= member_bit(member);

    const auto end = layers_.begin() + layer_count_++;
    std::move_backward(layers_.begin() + layer, end, end + 1);
    ++blend_sizes_[0];

    const double start = given.range.start;
    const double length = std::min(given.range.end, given.clip.duration()) - start;
    const double time = start > 0 ? std::max(given.time - start, 0.0) : given.time;
    const bool additive = given.clip.is_additive();
    const bool overlay = additive || !given.joint_weights.values().empty();
    layers_[layer] = {
        .clip = SharedPointer(data_of(given.clip)),
        .joint_weights = SharedPointer(Assets::data(given.joint_weights)),
        .clock = wrap_clock(time, length, given.wrap),
        .speed = given.speed,
        .weight = given.weight,
        .wrap = given.wrap,
        .follows = position != 0 && (given.synchronized || given.paced),
        .role = {static_cast<std::uint8_t>(member & 0xF), overlay, additive, false, false},
        .position = static_cast<std::uint8_t>(position)};
    if (details_ != nullptr) {
        detail(layer) = {.start = start, .length = length, .paced = given.paced};
    }
}

void Playback::erase(std::size_t layer) {
    --blend_sizes_[blend_of(layer).number];
    std::move(layers_.begin() + layer + 1, layers_.begin() + layer_count_, layers_.begin() + layer);
    layers_[--layer_count_] = {};
}

void Playback::erase_replaced(std::size_t layer) {
    while (layer > 0 && layers_[layer - 1].role.replaced) {
        erase(--layer);
    }
}

/// Removes the layers that have stopped or been replaced in full, and says whether there were any.
bool Playback::erase_finished() {
    const std::size_t before = layer_count_;
    // Backwards, so that followers go before the layer whose clock they need.
    bool covered = false;
    for (std::size_t i = layer_count_; i-- > 0;) {
        covered = covered && layers_[i].role.replaced;
        const LayerDetail& more = detail(i);
        bool stopped = more.stopping && more.ramp_seconds == 0;
        for (std::size_t other = i + 1; stopped && other < layer_count_; ++other) {
            stopped = timekeeper(other) != i;
        }
        const bool gone = covered || stopped;
        covered = covered || stopped || more.entry.ended();
        if (gone) {
            erase(i);
        }
    }
    return layer_count_ != before;
}

}  // namespace orrery::detail
