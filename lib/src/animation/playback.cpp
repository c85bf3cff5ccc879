#include "animation/playback.hpp"

#include <algorithm>
#include <cmath>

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

/// The layer whose clock `blend[layer]` goes by.
const Layer& timekeeper(std::span<const Layer> blend, std::size_t layer) {
    return blend[blend[layer].synchronized ? 0 : layer];
}

}  // namespace

void set_clock(Layer& layer, double time) {
    const double duration = layer.clip.duration();
    layer.time = layer.wrap == Wrap::clamp
                     ? std::clamp(time, 0.0, duration)
                     : wrap_into(time, layer.wrap == Wrap::loop ? duration : 2 * duration);
}

double clip_time(std::span<const Layer> blend, std::size_t layer) {
    const Layer& keeper = timekeeper(blend, layer);
    const double duration = keeper.clip.duration();
    const double time = keeper.time <= duration ? keeper.time : 2 * duration - keeper.time;
    if (&keeper == &blend[layer]) {
        return time;
    }
    return duration > 0 ? time / duration * blend[layer].clip.duration() : 0;
}

bool reached_end(std::span<const Layer> blend, std::size_t layer) {
    const Layer& keeper = timekeeper(blend, layer);
    return keeper.wrap == Wrap::clamp &&
           keeper.time == (keeper.speed < 0 ? 0 : keeper.clip.duration());
}

void Playback::start(std::span<const Layer> layers, double fade_seconds) {
    while (blend_count_ > 0 && (fade_seconds == 0 || blend_count_ == max_blends ||
                                layer_count_ + layers.size() > layer_capacity)) {
        drop_oldest();
        if (blend_count_ > 0) {
            fades_[blend_count_ - 1] = {};
        }
    }
    const auto size = static_cast<std::uint8_t>(layers.size());
    const auto old_end = layers_.begin() + layer_count_;
    std::move_backward(layers_.begin(), old_end, old_end + size);
    for (std::size_t blend = blend_count_; blend > 0; --blend) {
        blend_sizes_[blend] = blend_sizes_[blend - 1];
        fades_[blend] = fades_[blend - 1];
    }
    ++blend_count_;
    layer_count_ += size;
    blend_sizes_[0] = size;
    fades_[0] = {.seconds = fade_seconds};
    for (std::size_t i = 0; i < size; ++i) {
        layers_[i] = layers[i];
        set_clock(layers_[i], layers[i].time);
    }
}

bool Playback::advance(double seconds) {
    for (Layer& layer : std::span(layers_).first(layer_count_)) {
        set_clock(layer, layer.time + layer.speed * seconds);
    }
    std::size_t visible = 0;
    while (visible < blend_count_) {
        Fade& fade = fades_[visible++];
        fade.elapsed += seconds;
        if (fade.ended()) {
            break;
        }
    }
    const bool covered = visible < blend_count_;
    while (visible < blend_count_) {
        drop_oldest();
    }
    return covered;
}

void Playback::drop_oldest() {
    const std::uint8_t size = blend_sizes_[--blend_count_];
    layer_count_ -= size;
    std::fill_n(layers_.begin() + layer_count_, size, Layer{});
}

}  // namespace orrery::detail
