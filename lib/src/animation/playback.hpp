#pragma once

#include <orrery/animation/layer.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace orrery::detail {

/// What one instance is playing: the latest blend, and under it those that it is fading in over.
///
///     blends:  [ latest    | older | oldest ]     each covers those to its right by its `cover`
///     layers:  [ 0   1   2 | 0     | 0   1  ]
///
/// A stored layer's `time` is its clock: wrapped, but for ping-pong not yet folded back.
class Playback {
public:
    static constexpr std::size_t max_blends = 4;
    static constexpr std::size_t layer_capacity = 2 * max_layers;

    /// Takes 1 to `max_layers` valid layers. Without room, the oldest fades end at once.
    void start(std::span<const Layer> layers, double fade_seconds);

    /// Moves the clocks and the fades on. Returns whether a fade ended, taking layers with it.
    bool advance(double seconds);

    /// Those of the latest blend, or none before the first `start`.
    std::span<Layer> latest() { return std::span(layers_).first(blend_sizes_[0]); }
    std::span<const Layer> latest() const { return std::span(layers_).first(blend_sizes_[0]); }

    /// Those of all the blends.
    std::span<const Layer> layers() const { return std::span(layers_).first(layer_count_); }

    std::size_t blend_count() const { return blend_count_; }
    std::size_t blend_size(std::size_t blend) const { return blend_sizes_[blend]; }

    /// How far a blend has faded in, from 0 to 1. Under the oldest lies the rest pose.
    float cover(std::size_t blend) const {
        const Fade& fade = fades_[blend];
        return fade.ended() ? 1.0F : static_cast<float>(fade.elapsed / fade.seconds);
    }

private:
    struct Fade {
        double elapsed = 0;
        double seconds = 0;

        bool ended() const { return elapsed >= seconds; }
    };

    void drop_oldest();

    std::uint8_t blend_count_ = 0;
    std::uint8_t layer_count_ = 0;
    std::array<std::uint8_t, max_blends> blend_sizes_{};
    std::array<Fade, max_blends> fades_{};
    std::array<Layer, layer_capacity> layers_{};
};

/// Sets a stored layer's clock to any time, wrapping it.
void set_clock(Layer& layer, double time);

/// The place in its clip of one of a blend's stored layers.
double clip_time(std::span<const Layer> blend, std::size_t layer);

/// Whether one of a blend's stored layers has stopped at an end of its clip.
bool reached_end(std::span<const Layer> blend, std::size_t layer);

}  // namespace orrery::detail
