#pragma once

#include <orrery/animation/layer.hpp>

#include "animation/mix.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace orrery::detail {

/// A `Layer` that is playing.
struct PlayingLayer {
    double duration() const { return clip.get() != nullptr ? clip.get()->duration : 0; }

    /// Takes any time, and wraps it.
    void set_clock(double time);

    SharedPointer<ClipData> clip{};
    SharedPointer<WeightsData> joint_weights{};
    double clock = 0;  ///< Wrapped, but for ping-pong not yet folded back.
    double speed = 1;
    float weight = 1;
    Wrap wrap = Wrap::loop;
    bool synchronized = false;
};

/// What one instance is playing: the latest blend, and under it those that it is fading in over, in
/// the order that `Mix` shows. What a single clip needs comes first, to lie in few cache lines.
class Playback {
public:
    /// What `advance` has done.
    struct Progress {
        bool clock_moved = false;
        bool fade_moved = false;
        bool fade_ended = false;  ///< It has taken layers with it.
    };

    /// Takes 1 to `max_layers` valid layers. Without room, the oldest fades end at once.
    void start(std::span<const Layer> layers, double fade_seconds);

    Progress advance(double seconds);

    /// Those of the latest blend, or none before the first `start`.
    std::span<PlayingLayer> latest() { return std::span(layers_).first(blend_sizes_[0]); }
    std::span<const PlayingLayer> latest() const {
        return std::span(layers_).first(blend_sizes_[0]);
    }

    bool started() const { return blend_count_ != 0; }

    /// Valid while this keeps its layers.
    void describe(Mix& mix) const;

private:
    struct Fade {
        double elapsed = 0;
        double seconds = 0;

        bool ended() const { return elapsed >= seconds; }
    };

    void drop_oldest();

    std::uint8_t blend_count_ = 0;
    std::uint8_t layer_count_ = 0;
    bool fading_ = false;  ///< If not, there is one blend at most, and it covers everything.
    std::array<std::uint8_t, Mix::max_blends> blend_sizes_{};
    std::array<PlayingLayer, Mix::layer_capacity> layers_{};
    std::array<Fade, Mix::max_blends> fades_{};
};

/// The place in its clip of one of a blend's layers.
double clip_time(std::span<const PlayingLayer> blend, std::size_t layer);

/// Whether one of a blend's layers has stopped at an end of its clip.
bool reached_end(std::span<const PlayingLayer> blend, std::size_t layer);

}  // namespace orrery::detail
