#pragma once

#include "animation/assets/clip_data.hpp"
#include "memory/host_array.hpp"

#include <orrery/animation/layer.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace orrery::detail {

/// The most layers and blends that an instance plays at once, those that are fading out included.
inline constexpr std::size_t layer_capacity = 2 * max_layers, max_blends = 4;

/// Whatever a plan samples has an id, which it keeps while it plays: a layer has one below
/// `layer_capacity`, and the rest pose has one for each blend. The last is for what lies under all.
inline constexpr std::uint8_t base_id = layer_capacity + max_blends;

/// Bit i is id i.
using IdSet = std::uint32_t;

constexpr IdSet id_bit(std::size_t id) { return IdSet{1} << id; }

struct Fade {
    double elapsed = 0;
    double seconds = 0;

    double left() const { return seconds - elapsed; }
    bool ended() const { return elapsed >= seconds; }
    void advance(double by) { elapsed = std::min(elapsed + by, seconds); }

    /// From 0 to 1, `later` seconds from now.
    float cover(double later) const {
        return elapsed + later >= seconds ? 1.0F : static_cast<float>((elapsed + later) / seconds);
    }
};

/// A clock for any time in a range of `length`.
double wrap_clock(double time, double length, Wrap wrap);

/// A `Layer` that is playing. What a steady clock needs comes first.
struct PlayingLayer {
    /// The place in its clip when its clock is at `at`.
    double time_at(double at) const { return start + (at <= length ? at : 2 * length - at); }
    double time() const { return time_at(clock); }

    /// The clock for a time in its clip.
    double clock_at(double time) const;

    /// Whether its range starts late only because its clip's keys do.
    bool skips_lead_in() const {
        return wrap == Wrap::loop && start > 0 && start == clip.get()->loop_start;
    }

    bool is_additive() const { return clip.get() != nullptr && clip.get()->additive; }
    bool is_overlay() const { return joint_weights.get() != nullptr || is_additive(); }

    /// From the start of its range. Wrapped, but for ping-pong not yet folded back.
    double clock = 0;
    double speed = 1;
    double start = 0, length = 0;  ///< Its range.
    float weight = 1;
    Wrap wrap = Wrap::loop;     ///< A follower has its leader's.
    std::uint8_t position = 0;  ///< By which the caller knows it.
    std::uint8_t id = 0;
    bool follows : 1 = false;   ///< Its clock goes by that of its leader, the layer at position 0.
    bool reversed : 1 = false;  ///< It follows backwards.
    bool paced : 1 = false;
    bool late : 1 =
        false;  ///< An overlay that came during its blend's fade, and has no part in it.
    bool replaced : 1 = false;  ///< It is giving way to the next layer.
    bool stopping : 1 = false;
    SharedPointer<ClipData> clip{};
    SharedPointer<WeightsData> joint_weights{};

    float phase = 0;          ///< Of a follower, from -1 to 1.
    float target = 0;         ///< The weight that it is moving to.
    double ramp_seconds = 0;  ///< Until it has that; 0 if its weight is not changing.
    Fade entry{};             ///< Over the layers that it replaces, if any.
};

/// The way of a layer's clock during some time.
struct Stride {
    double from, to;
    double travel;  ///< Signed, and not wrapped.

    /// How often it passes an end of the layer's range: a whole number, and not negative.
    double turns(const PlayingLayer& layer) const {
        return from + travel == to && layer.wrap != Wrap::ping_pong ? 0 : count_turns(layer);
    }

    double count_turns(const PlayingLayer& layer) const;
};

using Strides = std::array<Stride, layer_capacity>;

/// What one instance is playing: the latest blend, and under it those that it is fading in over.
///
///     blends:  [ latest    | older | oldest ]     each covers those to its right as it fades in
///     layers:  [ 0   1   2 | 0     | 0   1  ]     by position, each after those that it replaces
///
/// A `layer` is an index among all the layers. Arguments are valid, and `layers` has room.
struct Playback {
    /// Where the layers of one blend lie.
    struct Blend {
        std::size_t number, first, end;
    };

    /// What `advance` has done.
    struct Progress {
        bool clocks_moved = false, weights_moved = false;
        bool dropped = false;  ///< Layers, or a held pose, have faded out.
        IdSet lapped = 0;      ///< Their loops have started again,
        IdSet oddly = 0;       ///< and these an odd number of times.
    };

    static constexpr std::size_t no_layer = layer_capacity;

    explicit Playback(Allocator* allocator) : layers(HostAllocator<PlayingLayer>(allocator)) {}

    // In playback.cpp: time.

    /// To return the progress, a processor would load it whole, and wait for every earlier store.
    void advance(double seconds, Progress& progress);

    /// Does what `advance` would, several times as fast, if that is only to move clocks on within
    /// their ranges, as it nearly always is.
    bool try_to_run_on(double seconds) {
        if (changing || paced || layers.empty()) {
            return false;
        }
        for (const PlayingLayer& layer : layers) {
            const double to = layer.clock + layer.speed * seconds;
            if (layer.follows || !(to >= 0 && to < layer.length) || to == layer.clock)
                [[unlikely]] {
                return false;
            }
        }
        for (PlayingLayer& layer : layers) {
            layer.clock += layer.speed * seconds;
        }
        cued = interrupted = 0;
        return true;
    }

    /// Whether `advance` would change nothing, since all its layers have finished.
    bool has_stopped() const {
        bool stopped = !changing && (cued | interrupted) == 0;
        for (std::size_t i = 0; stopped && i < layers.size(); ++i) {
            stopped = layers[i].follows || ends_at(i, layers[i].clock);
        }
        return stopped;
    }

    /// Strides that have come to where the clocks are.
    void begin(Strides& strides) const {
        for (std::size_t i = 0; i < layers.size(); ++i) {
            strides[i].to = layers[i].clock;
        }
    }

    /// Takes strides on, from `from` to `to` seconds from now.
    void stride(Strides& strides, double from, double to) const;

    /// Calls `visit(from, to)` for parts of the next `seconds`. What depends on the weights is
    /// worked out in short slices up to `fine_until`, so that a long step ends where short ones do.
    template <class Visit>
    static void for_each_slice(double seconds, double fine_until, const Visit& visit) {
        constexpr double per_second = 60, most = 1024;
        const double fine = std::min(fine_until, seconds);
        const double slices = fine > 0 ? std::clamp(std::floor(fine * per_second), 1.0, most) : 0;
        for (int slice = 0; slice < slices; ++slice) {
            visit(fine * (slice / slices), fine * ((slice + 1) / slices));
        }
        if (fine < seconds || slices == 0) {
            visit(fine, seconds);
        }
    }

    bool oldest_fades() const { return blend_count != 0 && !fades[blend_count - 1].ended(); }

    /// The seconds until the newest blend and every layer have faded in.
    double fading_left() const;

    /// The seconds until no weight or cover changes any more.
    double unrest() const;

    bool may_spin_in_fade() const {
        const auto spins = [](const PlayingLayer& layer) {
            return layer.clip.get() != nullptr && layer.clip.get()->spin.rate > 0;
        };
        return changing && std::any_of(layers.begin(), layers.end(), spins);
    }

    /// A joint would jump if it came a whole turn from what it is blended with, and it starts half
    /// a turn from that at most. This tells whether a fade has to start anew to prevent that,
    /// before a step of `seconds`.
    bool outspins_its_fade(double seconds) const;

    /// The same as `unrest` for the rates of the clocks.
    double unsteady_pace() const {
        const auto is_paced = [](const PlayingLayer& layer) -> bool { return layer.paced; };
        return paced && changing && std::any_of(layers.begin(), layers.end(), is_paced) ? unrest()
                                                                                        : 0;
    }

    /// A layer's weight in `later` seconds, with its own fades but not its blend's.
    float weight_at(std::size_t layer, double later) const {
        return changing ? changing_weight(layer, later) : layers[layer].weight;
    }

    /// The seconds until it has faded out and is dropped; infinite if it is staying.
    double lifetime(std::size_t layer) const;

    /// The layer whose clock this one goes by.
    std::size_t leader_of(std::size_t layer) const;

    /// Whether a leader would have stopped at an end of its range with this clock.
    bool ends_at(std::size_t leader, double clock) const {
        const PlayingLayer& layer = layers[leader];
        return layer.wrap == Wrap::clamp && clock == (layer.speed < 0 ? 0 : layer.length);
    }

    bool finished(std::size_t layer) const {
        return ends_at(leader_of(layer), layers[leader_of(layer)].clock);
    }

    /// Whether it is still what its position names.
    bool is_current(std::size_t layer) const {
        return layer < blend_sizes[0] && !layers[layer].replaced && !layers[layer].stopping;
    }

    /// Gives every follower its leader's wrap, and the clock that goes with its leader's.
    void align_followers();

    /// Calls `visit(blend)` for each, from the oldest to the latest.
    template <class Visit>
    void for_each_blend(const Visit& visit) const {
        std::size_t end = layers.size();
        for (std::size_t number = blend_count; number-- > 0; end -= blend_sizes[number]) {
            visit(Blend{number, end - blend_sizes[number], end});
        }
    }

    std::uint8_t rest_id(std::size_t blend) const {
        return static_cast<std::uint8_t>(layer_capacity +
                                         (serial + max_blends - blend) % max_blends);
    }

    // In playback_layers.cpp: edits.

    /// Starts a blend of 1 to `max_layers` layers. With a fade, there is room for it.
    void start(std::span<const Layer> given, double fade_seconds);

    /// How many of the latest blends can stay beside `more_layers` in `more_blends`.
    std::size_t blends_that_fit(std::size_t more_layers, std::size_t more_blends) const;

    /// Puts a held pose, or none, in place of all but the latest `count` blends.
    void hold_under(std::size_t count, std::uint32_t pose);

    /// The overlays at the top that take no part in any fade.
    IdSet steady_overlays() const;

    /// Drops all that is fading out, and fades the latest blend in from a held pose for at least
    /// `fade_seconds`. The `spared` overlays are not in that pose, and play on over the fade.
    void restart_from(std::uint32_t pose, double fade_seconds, IdSet spared = 0);

    /// In the latest blend; `no_layer` if there is none.
    std::size_t find(std::size_t position) const;

    /// Whether some layer of the latest blend goes by the clock of position 0.
    bool has_followers() const;

    void start_layer(std::size_t position, const Layer& given, double fade_seconds);
    void fade_layer(std::size_t layer, float weight, double seconds);
    void stop_layer(std::size_t position, double fade_seconds);
    void set_weights(std::span<const float> weights);
    void set_time(std::size_t layer, double time);

    /// Notes that the current layers `at` some positions, a bit for each, are about to be replaced.
    void interrupt(std::uint32_t at);

    HostArray<PlayingLayer> layers;
    std::uint8_t blend_count = 0;
    std::array<std::uint8_t, max_blends> blend_sizes{};
    bool changing = false;    ///< A fade may be under way, of a blend or of a layer.
    bool paced = false;       ///< A layer may be.
    std::uint8_t serial = 0;  ///< Of the latest blend.
    /// The positions that the latest blend had when it started, and that it has had since.
    std::uint8_t given_positions = 0, positions = 0;
    /// A bit for each position whose clamped layer was cut short since time last passed.
    std::uint16_t interrupted = 0;
    IdSet cued = 0;     ///< Those whose time was set since time last passed.
    IdSet settled = 0;  ///< Those that have signs in the plan which is shown.
    /// The pose that lies under the oldest blend, in `HeldPoses`; or none, for the rest pose.
    std::uint32_t held = no_index;
    std::array<Fade, max_blends> fades{};

private:
    /// Calls `visit(layer, stride)`, for strides that start at `clock_of(layer)`.
    template <class ClockOf, class Visit>
    void for_each_stride(double from, double to, const ClockOf& clock_of, const Visit& visit) const;

    float changing_weight(std::size_t layer, double later) const;
    float ramped_weight(std::size_t layer, double later) const;
    double paced_rate(std::size_t leader, double later) const;
    Blend blend_of(std::size_t layer) const;
    void advance_fades(double seconds, Progress& progress);
    void add_blend(double fade_seconds);
    /// Whether a layer that has reported its place is where `given` starts.
    bool carries_on(const Layer& given) const;
    void insert(std::size_t layer, std::size_t position, const Layer& given, bool is_cued);
    void erase(std::size_t layer);
    bool erase_finished();
};

}  // namespace orrery::detail
