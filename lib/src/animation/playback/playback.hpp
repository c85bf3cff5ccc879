#pragma once

#include <orrery/animation/layer.hpp>

#include "animation/playback/mix.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace orrery::detail {

/// A `Layer` that is playing.
struct PlayingLayer {
    double duration() const { return clip.get() != nullptr ? clip.get()->duration : 0; }

    SharedPointer<ClipData> clip{};
    SharedPointer<WeightsData> joint_weights{};

    /// From the start of its range. Wrapped, but for ping-pong not yet folded back.
    double clock = 0;
    double speed = 1;
    float weight = 1;
    Wrap wrap = Wrap::loop;
    bool follows = false;  ///< It goes by the clock of the layer at position 0.
    Role role{};
    std::uint8_t position = 0;  ///< By which the caller knows it.
};

struct Fade {
    double elapsed = 0;
    double seconds = 0;

    double left() const { return seconds - elapsed; }
    bool ended() const { return elapsed >= seconds; }

    /// From 0 to 1, `later` seconds from now.
    float cover(double later = 0) const {
        return elapsed + later >= seconds ? 1.0F : static_cast<float>((elapsed + later) / seconds);
    }
};

/// What few layers need.
struct LayerDetail {
    double start = 0, length = 0;  ///< Its range.
    Fade entry{};                  ///< Over the layers that it replaces, if any.
    double ramp_seconds = 0;       ///< Until its weight is `target`. 0 if that is not changing.
    float target = 0;
    bool stopping = false;
    bool paced = false;
};

struct PlaybackDetails {
    std::uint32_t owner = 0;  ///< The index of its instance.

    /// The positions that the latest blend had when it started, and that it has had since.
    std::size_t given = 0, positions = 0;

    std::array<LayerDetail, Mix::layer_capacity> by_member{};
};

/// The part of a clip that a layer plays.
struct ClipSpan {
    double start = 0, length = 0;
};

/// A clock for any time in a range of `length`.
double wrap_clock(double time, double length, Wrap wrap);

/// Whether a layer can only play on a playback that has details.
bool needs_details(const Layer& layer);

/// What one instance is playing: the latest blend, and under it those that it is fading in over, in
/// the order that `Mix` shows. In a blend the layers lie by position, each after those that it is
/// replacing. What a single clip needs comes first, to lie in few cache lines.
///
/// A `layer` is an index among all the layers. Arguments are valid.
class Playback {
public:
    /// What `advance` has done.
    struct Progress {
        bool clock_moved = false;
        bool fade_moved = false;
        bool fade_ended = false;  ///< It has taken layers, or a held pose, with it.
        Members lapped = 0;       ///< Their loops have started again an odd number of times.
    };

    static constexpr std::size_t no_layer = Mix::layer_capacity;

    // In playback.cpp: blends, and time.

    /// Takes 1 to `max_layers` layers. With a fade, there is room for them.
    void start(std::span<const Layer> layers, double fade_seconds);

    /// How many of the latest blends can stay beside `layers` more layers in `blends` more blends.
    std::size_t blends_that_fit(std::size_t layers, std::size_t blends) const;

    /// Puts a held pose in place of all but the latest `count` blends.
    void hold_under(std::size_t count, std::uint32_t held);

    Progress advance(double seconds);

    /// The mix as it is now. Valid while this keeps its layers.
    void describe(Mix& mix) const;

    /// Gives a described mix the weights and covers that it will have in `later` seconds.
    void forecast(Mix& mix, double later) const;

    void set_time(std::size_t layer, double time);
    void set_speed(std::size_t layer, double speed) { layers_[layer].speed = speed; }

    /// The place in its clip.
    double time(std::size_t layer) const {
        return time_at(layer, layers_[timekeeper(layer)].clock);
    }

    /// The same, when its timekeeper's clock is at `clock`.
    double time_at(std::size_t layer, double clock) const;

    /// Whether it has stopped at an end of its range.
    bool finished(std::size_t layer) const;

    /// The layer whose clock this one goes by.
    std::size_t timekeeper(std::size_t layer) const;

    /// How fast a timekeeper's clock runs during the next `seconds`.
    double rate(std::size_t layer, double seconds) const;

    /// The seconds until it has faded out and is dropped; infinite if it is staying.
    double lifetime(std::size_t layer) const;

    /// The seconds until its own fades have brought it to its weight.
    double seconds_rising(std::size_t layer) const {
        return details_ != nullptr
                   ? std::max(detail(layer).entry.left(), detail(layer).ramp_seconds)
                   : 0;
    }

    /// The seconds until no weight or cover changes any more.
    double unrest() const;

    /// Whether it is still what its position names.
    bool is_current(std::size_t layer) const {
        return layer < blend_sizes_[0] && !layers_[layer].role.replaced &&
               (details_ == nullptr || !detail(layer).stopping);
    }

    ClipSpan range(std::size_t layer) const {
        return details_ != nullptr ? ClipSpan{detail(layer).start, detail(layer).length}
                                   : ClipSpan{0, layers_[layer].duration()};
    }

    // In playback_layers.cpp: single layers of the latest blend. Those that fade need details.

    /// `no_layer` if there is none.
    std::size_t find(std::size_t position) const;

    bool takes_weights(std::size_t count) const {
        return details_ != nullptr ? count >= details_->given && count <= details_->positions
                                   : count == blend_sizes_[0];
    }
    void set_weights(std::span<const float> weights);

    /// Whether some layer of the latest blend goes by the clock of position 0.
    bool has_followers() const;

    /// Drops all that is fading out, and fades the latest blend in from `held` for at least
    /// `fade_seconds`.
    void restart_from(std::uint32_t held, double fade_seconds);

    void start_layer(std::size_t position, const Layer& layer, double fade_seconds);
    void fade_layer(std::size_t layer, float weight, double seconds);
    void stop_layer(std::size_t position, double fade_seconds);

    /// Gives it details, which lie elsewhere, in place of none.
    void attach(PlaybackDetails& details);

    /// For details that have moved or are gone.
    void relink(PlaybackDetails* details) { details_ = details; }
    const PlaybackDetails* details() const { return details_; }

    bool started() const { return blend_count_ != 0; }
    std::size_t blend_count() const { return blend_count_; }
    std::span<const PlayingLayer> layers() const { return std::span(layers_).first(layer_count_); }
    const Fade& fade(std::size_t blend) const { return fades_[blend]; }
    std::uint32_t held() const { return held_; }

    /// False only if its mix has no need of `Signs`.
    bool may_mix() const {
        return layer_count_ != 1 || fading_ || details_ != nullptr || layers_[0].role.overlay ||
               layers_[0].weight < full_weight;
    }

    /// The members that have signs.
    Members settled = 0;

    /// Those whose time was set since time last passed.
    Members cued = 0;

private:
    friend class RigLoader;
    friend class RigSaver;

    LayerDetail& detail(std::size_t layer) {
        return details_->by_member[layers_[layer].role.member];
    }
    const LayerDetail& detail(std::size_t layer) const {
        return details_->by_member[layers_[layer].role.member];
    }

    Mix::Blend blend_of(std::size_t layer) const;

    /// A timekeeper's clock as a share of its range, for one of `wrap` to take over.
    double phase_for(std::size_t layer, Wrap wrap) const;

    float weight_in(std::size_t layer, double later) const;
    void move_clock(std::size_t layer, double by, double length, Progress& progress);
    void advance_details(double seconds, Progress& progress);
    void advance_fades(double seconds, Progress& progress);
    void describe_all(Mix& mix) const;
    void add_blend(double fade_seconds);

    /// Adds a layer to the latest blend.
    void insert(std::size_t layer, std::size_t position, const Layer& given);
    void erase(std::size_t layer);
    void erase_replaced(std::size_t layer);
    bool erase_finished();
    void drop_oldest();

    std::uint32_t held_ = no_index;
    PlaybackDetails* details_ = nullptr;
    std::uint8_t blend_count_ = 0;
    std::uint8_t layer_count_ = 0;
    std::array<std::uint8_t, Mix::max_blends> blend_sizes_{};
    std::uint8_t serial_ = 0;
    bool fading_ = false;  ///< If not, there is one blend at most, and it covers everything.
    std::array<PlayingLayer, Mix::layer_capacity> layers_{};
    std::array<Fade, Mix::max_blends> fades_{};
};

inline void Playback::describe(Mix& mix) const {
    if (layer_count_ != 1 || fading_ || details_ != nullptr || layers_[0].wrap == Wrap::ping_pong) {
        describe_all(mix);
        return;
    }
    const PlayingLayer& layer = layers_[0];
    mix.blend_count = mix.layer_count = mix.blend_sizes[0] = 1;
    mix.serial = serial_;
    mix.held = no_index;
    mix.covers[0] = 1;
    mix.roles[0] = layer.role;
    mix.weights[0] = layer.weight;
    mix.layers[0] = {layer.clip.get(), layer.joint_weights.get(), layer.clock};
}

}  // namespace orrery::detail
