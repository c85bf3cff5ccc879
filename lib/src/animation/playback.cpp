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
const PlayingLayer& timekeeper(std::span<const PlayingLayer> blend, std::size_t layer) {
    return blend[blend[layer].synchronized ? 0 : layer];
}

}  // namespace

void PlayingLayer::set_clock(double time) {
    const double length = duration();
    clock = wrap == Wrap::clamp ? std::clamp(time, 0.0, length)
                                : wrap_into(time, wrap == Wrap::loop ? length : 2 * length);
}

double clip_time(std::span<const PlayingLayer> blend, std::size_t layer) {
    const PlayingLayer& keeper = timekeeper(blend, layer);
    const double duration = keeper.duration();
    const double time = keeper.clock <= duration ? keeper.clock : 2 * duration - keeper.clock;
    if (&keeper == &blend[layer]) {
        return time;
    }
    return duration > 0 ? time / duration * blend[layer].duration() : 0;
}

bool reached_end(std::span<const PlayingLayer> blend, std::size_t layer) {
    const PlayingLayer& keeper = timekeeper(blend, layer);
    return keeper.wrap == Wrap::clamp && keeper.clock == (keeper.speed < 0 ? 0 : keeper.duration());
}

void Playback::start(std::span<const Layer> layers, double fade_seconds) {
    while (blend_count_ > 0 && (fade_seconds == 0 || blend_count_ == Mix::max_blends ||
                                layer_count_ + layers.size() > Mix::layer_capacity)) {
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
    fading_ = fade_seconds != 0;
    for (std::size_t i = 0; i < size; ++i) {
        const Layer& layer = layers[i];
        layers_[i] = {.clip = SharedPointer(data_of(layer.clip)),
                      .joint_weights = SharedPointer(Assets::data(layer.joint_weights)),
                      .speed = layer.speed,
                      .weight = layer.weight,
                      .wrap = layer.wrap,
                      .synchronized = layer.synchronized};
        layers_[i].set_clock(layer.time);
    }
}

Playback::Progress Playback::advance(double seconds) {
    Progress progress{.fade_moved = fading_};
    for (PlayingLayer& layer : std::span(layers_).first(layer_count_)) {
        const double before = layer.clock;
        layer.set_clock(before + layer.speed * seconds);
        progress.clock_moved = progress.clock_moved || layer.clock != before;
    }
    if (fading_) {
        std::size_t visible = 0;
        while (visible < blend_count_) {
            Fade& fade = fades_[visible++];
            fade.elapsed += seconds;
            if (fade.ended()) {
                break;
            }
        }
        progress.fade_ended = visible < blend_count_;
        while (visible < blend_count_) {
            drop_oldest();
        }
        fading_ = !fades_[0].ended();
    }
    return progress;
}

void Playback::describe(Mix& mix) const {
    mix.blend_count = blend_count_;
    mix.layer_count = layer_count_;
    std::size_t first = 0;
    for (std::size_t blend = 0; blend < blend_count_; ++blend) {
        const Fade& fade = fades_[blend];
        mix.blend_sizes[blend] = blend_sizes_[blend];
        mix.covers[blend] =
            !fading_ || fade.ended() ? 1.0F : static_cast<float>(fade.elapsed / fade.seconds);
        const auto layers = std::span(layers_).subspan(first, blend_sizes_[blend]);
        for (std::size_t i = 0; i < layers.size(); ++i, ++first) {
            mix.weights[first] = layers[i].weight;
            mix.layers[first] = {layers[i].clip.get(), layers[i].joint_weights.get(),
                                 clip_time(layers, i)};
        }
    }
}

void Playback::drop_oldest() {
    const std::uint8_t size = blend_sizes_[--blend_count_];
    layer_count_ -= size;
    std::fill_n(layers_.begin() + layer_count_, size, PlayingLayer{});
}

}  // namespace orrery::detail
