#include "animation/playback/playback.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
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

}  // namespace

double wrap_clock(double time, double length, Wrap wrap) {
    return wrap == Wrap::clamp ? std::clamp(time, 0.0, length)
                               : wrap_into(time, wrap == Wrap::loop ? length : 2 * length);
}

bool needs_details(const Layer& layer) {
    return layer.paced || layer.range.start != 0 || layer.range.end < layer.clip.duration();
}

void Playback::start(std::span<const Layer> layers, double fade_seconds) {
    if (fade_seconds == 0) {
        hold_under(0, no_index);
    }
    assert(blends_that_fit(layers.size(), 1) == blend_count_);
    add_blend(fade_seconds);
    for (std::size_t position = 0; position < layers.size(); ++position) {
        insert(position, position, layers[position]);
    }
    if (details_ != nullptr) {
        details_->given = details_->positions = layers.size();
    }
}

void Playback::add_blend(double fade_seconds) {
    for (std::size_t blend = blend_count_++; blend > 0; --blend) {
        blend_sizes_[blend] = blend_sizes_[blend - 1];
        fades_[blend] = fades_[blend - 1];
    }
    blend_sizes_[0] = 0;
    fades_[0] = {.seconds = fade_seconds};
    fading_ = fade_seconds != 0;
    serial_ = static_cast<std::uint8_t>((serial_ + 1) % Mix::max_blends);
    settled &= ~member_bit(Mix::layer_capacity + serial_);
}

std::size_t Playback::blends_that_fit(std::size_t layers, std::size_t blends) const {
    std::size_t count = 0;
    for (; count < blend_count_ && count + blends < Mix::max_blends; ++count) {
        layers += blend_sizes_[count];
        if (layers > Mix::layer_capacity) {
            break;
        }
    }
    return count;
}

void Playback::hold_under(std::size_t count, std::uint32_t held) {
    while (blend_count_ > count) {
        drop_oldest();
    }
    held_ = held;
}

void Playback::drop_oldest() {
    const std::uint8_t size = std::exchange(blend_sizes_[--blend_count_], 0);
    layer_count_ -= size;
    std::fill_n(layers_.begin() + layer_count_, size, PlayingLayer{});
}

Playback::Progress Playback::advance(double seconds) {
    Progress progress;
    if (details_ != nullptr) {
        advance_details(seconds, progress);
    } else {
        for (std::size_t i = 0; i < layer_count_; ++i) {
            move_clock(i, layers_[i].speed * seconds, layers_[i].duration(), progress);
        }
    }
    if (fading_) {
        advance_fades(seconds, progress);
    }
    cued = seconds > 0 ? 0 : cued;
    return progress;
}

inline void Playback::move_clock(std::size_t layer, double by, double length, Progress& progress) {
    PlayingLayer& playing = layers_[layer];
    const double moved = playing.clock + by;
    double clock = moved;
    if (!(moved >= 0 && moved < length)) {
        clock = wrap_clock(moved, length, playing.wrap);
        if (playing.wrap == Wrap::loop && length > 0) {
            const double pairs = (moved - clock) / (2 * length) + 0.25;
            progress.lapped |=
                pairs - std::floor(pairs) >= 0.5 ? member_bit(playing.role.member) : 0;
        }
    }
    progress.clock_moved = progress.clock_moved || clock != playing.clock;
    playing.clock = clock;
}

void Playback::advance_details(double seconds, Progress& progress) {
    for (std::size_t i = 0; i < layer_count_; ++i) {
        move_clock(i, rate(i, seconds) * seconds, detail(i).length, progress);
    }
    for (std::size_t i = 0; i < layer_count_; ++i) {
        LayerDetail& more = detail(i);
        progress.fade_moved = progress.fade_moved || more.ramp_seconds > 0 || !more.entry.ended();
        layers_[i].weight = weight_in(i, seconds);
        more.ramp_seconds = std::max(more.ramp_seconds - seconds, 0.0);
        more.entry.elapsed = std::min(more.entry.elapsed + seconds, more.entry.seconds);
    }
    progress.fade_ended = progress.fade_moved && erase_finished();
}

void Playback::advance_fades(double seconds, Progress& progress) {
    progress.fade_moved = true;
    for (std::size_t blend = 0; blend < blend_count_; ++blend) {
        fades_[blend].elapsed += seconds;
        if (fades_[blend].ended()) {
            progress.fade_ended =
                progress.fade_ended || blend + 1 < blend_count_ || held_ != no_index;
            hold_under(blend + 1, no_index);
        }
    }
    fading_ = !fades_[0].ended();
}

float Playback::weight_in(std::size_t layer, double later) const {
    const LayerDetail& more = detail(layer);
    const double weight = layers_[layer].weight;
    if (more.ramp_seconds == 0) {
        return layers_[layer].weight;
    }
    return later >= more.ramp_seconds
               ? more.target
               : static_cast<float>(weight + (more.target - weight) * (later / more.ramp_seconds));
}

void Playback::describe_all(Mix& mix) const {
    mix.blend_count = blend_count_;
    mix.layer_count = layer_count_;
    std::copy(blend_sizes_.begin(), blend_sizes_.end(), mix.blend_sizes);
    mix.serial = serial_;
    mix.held = held_;
    for (std::size_t i = 0; i < layer_count_; ++i) {
        const PlayingLayer& layer = layers_[i];
        const bool simple = details_ == nullptr && !layer.follows && layer.wrap != Wrap::ping_pong;
        mix.roles[i] = layer.role;
        mix.weights[i] = layer.weight;
        mix.layers[i] = {layer.clip.get(), layer.joint_weights.get(),
                         simple ? layer.clock : time(i)};
    }
    mix.covers[0] = 1;
    if (fading_ || details_ != nullptr) {
        forecast(mix, 0);
    }
}

void Playback::forecast(Mix& mix, double later) const {
    for (std::size_t blend = 0; blend < blend_count_; ++blend) {
        mix.covers[blend] = fades_[blend].cover(later);
    }
    float uncovered = 1;
    for (std::size_t i = details_ != nullptr ? layer_count_ : 0; i-- > 0;) {
        const float cover = detail(i).entry.cover(later);
        uncovered = layers_[i].role.replaced ? uncovered : 1;
        mix.weights[i] = weight_in(i, later) * (cover * uncovered);
        uncovered *= 1 - cover;
    }
}

Mix::Blend Playback::blend_of(std::size_t layer) const {
    Mix::Blend blend{0, 0, blend_sizes_[0]};
    while (blend.end <= layer) {
        blend = {blend.number + 1, blend.end, blend.end + blend_sizes_[blend.number + 1]};
    }
    return blend;
}

std::size_t Playback::timekeeper(std::size_t layer) const {
    if (!layers_[layer].follows) {
        return layer;
    }
    std::size_t first = blend_of(layer).first;
    while (layers_[first].role.replaced) {
        ++first;
    }
    assert(layers_[first].position == 0);
    return first;
}

double Playback::rate(std::size_t layer, double seconds) const {
    const double speed = layers_[layer].speed;
    if (details_ == nullptr || layers_[layer].position != 0) {
        return speed;
    }
    Mix mix;
    forecast(mix, seconds / 2);
    bool paced = false;
    double total = 0, lengths = 0;
    const Mix::Blend blend = blend_of(layer);
    for (std::size_t i = blend.first; i < blend.end; ++i) {
        if (i == layer || layers_[i].follows) {
            const double weight = layers_[i].role.overlay ? 0 : mix.weights[i];
            paced = paced || detail(i).paced;
            total += weight;
            lengths += weight * detail(i).length;
        }
    }
    // A cycle takes the mean of the lengths.
    return paced && lengths > 0 ? speed * (detail(layer).length * total / lengths) : speed;
}

double Playback::lifetime(std::size_t layer) const {
    double seconds = std::numeric_limits<double>::infinity();
    for (std::size_t newer = blend_of(layer).number; newer-- > 0;) {
        seconds = std::min(seconds, fades_[newer].left());
    }
    for (std::size_t i = layer; layers_[i++].role.replaced;) {
        seconds = std::min(seconds, detail(i).entry.left());
    }
    return details_ != nullptr && detail(layer).stopping
               ? std::min(seconds, detail(layer).ramp_seconds)
               : seconds;
}

double Playback::unrest() const {
    double seconds = fading_ ? fades_[0].left() : 0;
    for (std::size_t i = 0; i < layer_count_; ++i) {
        seconds = std::max(seconds, seconds_rising(i));
    }
    return seconds;
}

void Playback::set_time(std::size_t layer, double time) {
    PlayingLayer& playing = layers_[layer];
    const auto [start, length] = range(layer);
    const double clock = wrap_clock(time - start, length, playing.wrap);
    cued |= time != this->time(layer) ? member_bit(playing.role.member) : 0;
    playing.clock = clock;
}

double Playback::time_at(std::size_t layer, double clock) const {
    const std::size_t keeper = timekeeper(layer);
    const double length = range(keeper).length;
    const double folded = clock <= length ? clock : 2 * length - clock;
    const ClipSpan own = range(layer);
    return own.start + (keeper == layer ? folded : length > 0 ? folded / length * own.length : 0);
}

bool Playback::finished(std::size_t layer) const {
    const std::size_t keeper = timekeeper(layer);
    const PlayingLayer& playing = layers_[keeper];
    return playing.wrap == Wrap::clamp &&
           playing.clock == (playing.speed < 0 ? 0 : range(keeper).length);
}

}  // namespace orrery::detail
