// The events of one step. A stride is a run of legs, each from one time of the clip to another. A
// leg has the markers at its end but not those at its start, which the leg before it had; unless it
// starts with a jump, as when a layer starts or a loop starts again.

#include "animation/playback/step.hpp"

#include <algorithm>
#include <iterator>

namespace orrery::detail {

namespace {

using Kind = PlaybackEvent::Kind;

class EventFinder {
public:
    EventFinder(const Playback& playback, PlaybackEvent* out) : playback_(playback), out_(out) {}

    std::size_t count() const { return count_; }

    void add_interruptions() {
        for_each_bit(playback_.interrupted, [&](std::size_t position) {
            add({.kind = Kind::interrupted,
                 .fading_out = true,
                 .layer = static_cast<std::uint8_t>(position)});
        });
    }

    /// For the slice of the step from `from` to `to`.
    void add_layer(std::size_t index, const Strides& strides, double from, double to) {
        const PlayingLayer& layer = playback_.layers[index];
        const Stride& stride = strides[index];
        markers_ =
            layer.clip.get() != nullptr ? layer.clip.get()->markers : std::span<const Marker>();
        if (layer.wrap == Wrap::loop && !may_meet_event(layer, stride)) [[likely]] {
            return;
        }
        layer_ = index;
        pace_ = std::abs(stride.travel) / (to - from);
        travelled_ = 0;
        offset_ = from_ = from;
        to_ = to;
        // A follower jumps when its leader does.
        const std::size_t leader = playback_.leader_of(index);
        const bool cued =
            from == 0 &&
            (playback_.cued & (id_bit(layer.id) | id_bit(playback_.layers[leader].id))) != 0;
        // A clamped follower with a phase waits at one end or the other while its leader moves.
        const Stride& lead = strides[leader];
        const double waited =
            layer.follows && layer.wrap == Wrap::clamp && lead.travel != 0
                ? std::abs(stride.travel * ((lead.to - lead.from) / lead.travel)) -
                      std::abs(stride.to - stride.from)
                : 0;
        waited_first_ = stride.from == (stride.travel < 0 ? layer.length : 0) ? waited : 0;
        add_legs(layer, stride, cued);
        // One that is no longer current has been reported as interrupted.
        if (playback_.ends_at(leader, lead.to) && playback_.is_current(index) &&
            (cued || !playback_.ends_at(leader, lead.from))) {
            add_at(Kind::end, layer.time_at(stride.to), waited);
        }
    }

private:
    /// For a loop. It is quick, and most steps have no event.
    bool may_meet_event(const PlayingLayer& layer, const Stride& stride) const {
        if (!(std::abs(stride.from + stride.travel - stride.to) < layer.length / 2)) {
            return true;
        }
        const auto [low, high] = std::minmax(stride.from, stride.to);
        const auto next = first_at(layer, layer.start + low);
        return next != markers_.end() && next->time <= static_cast<float>(layer.start + high);
    }

    /// Times are compared as they are stored, so that 0.1 has reached a marker at 0.1F. Those in a
    /// lead-in that the loop skips count as lying at its start.
    std::span<const Marker>::iterator first_at(const PlayingLayer& layer, double time) const {
        const auto sought =
            static_cast<float>(time == layer.start && layer.skips_lead_in() ? 0 : time);
        return std::partition_point(markers_.begin(), markers_.end(),
                                    [&](const Marker& marker) { return marker.time < sought; });
    }

    void add_legs(const PlayingLayer& layer, const Stride& stride, bool jumped) {
        // An even number is left out, so that a ping-pong ends on the right leg.
        constexpr double most = max_reported_laps;
        const double all = stride.turns(layer),
                     excess = 2 * std::ceil(std::max(all - most, 0.0) / 2);
        const auto turns =
            static_cast<std::size_t>(std::min(layer.wrap == Wrap::loop ? all : all - excess, most));
        const double start = layer.start, end = start + layer.length;
        double from = layer.time_at(stride.from);
        bool forwards =
            (stride.travel >= 0) == (layer.wrap != Wrap::ping_pong || stride.from < layer.length);
        for (std::size_t turn = 0; turn < turns; ++turn) {
            const double edge = forwards ? end : start;
            add_leg(from, edge, jumped);
            add_at(Kind::loop, edge, 0);
            jumped = layer.wrap == Wrap::loop;
            from = !jumped ? edge : forwards ? start : end;
            forwards = forwards == jumped;
        }
        add_leg(from, layer.time_at(stride.to), jumped);
    }

    void add_leg(double from, double to, bool jumped) {
        const PlayingLayer& layer = playback_.layers[layer_];
        const auto first_after = [&](double time) {
            return std::partition_point(
                markers_.begin(), markers_.end(),
                [&](const Marker& marker) { return marker.time <= static_cast<float>(time); });
        };
        const auto add_marker = [&](const Marker& marker) {
            const double time = std::max<double>(marker.time, layer.start);
            const double ahead = std::min(std::abs(time - from), std::abs(to - from));
            const bool at_start = jumped && marker.time == static_cast<float>(from);
            add_at(Kind::marker, marker.time, at_start ? ahead : ahead + waited_first_, marker.id);
        };
        if (from <= to) {
            std::for_each(jumped ? first_at(layer, from) : first_after(from), first_after(to),
                          add_marker);
        } else {
            std::for_each(std::reverse_iterator(jumped ? first_after(from) : first_at(layer, from)),
                          std::reverse_iterator(first_at(layer, to)), add_marker);
        }
        travelled_ += std::abs(to - from);
    }

    /// `ahead` is in seconds of the clip, from the end of the legs so far.
    void add_at(Kind kind, double time, double ahead, std::uint32_t marker = 0) {
        offset_ = std::clamp(from_ + (pace_ > 0 ? (travelled_ + ahead) / pace_ : 0), offset_, to_);
        if (offset_ <= playback_.lifetime(layer_)) {
            add({.kind = kind,
                 .fading_out = !playback_.is_current(layer_),
                 .layer = playback_.layers[layer_].position,
                 .marker = marker,
                 .weight = out_ != nullptr ? share() : 0,
                 .time = time,
                 .offset = offset_});
        }
    }

    void add(PlaybackEvent event) {
        if (out_ != nullptr) {
            // Until they are sorted, the handle holds the order in which they were found.
            event.instance = Instance::from_bits(count_);
            out_[count_] = event;
        }
        ++count_;
    }

    float share() const {
        const Plan plan(playback_, offset_);
        const std::span<const Step> steps = plan.view().steps;
        const auto own = std::find_if(steps.begin(), steps.end(),
                                      [&](const Step& step) { return step.layer == layer_; });
        StepShares shares;
        find_shares(steps, no_index, shares);
        return own != steps.end() ? static_cast<float>(shares[own - steps.begin()]) : 0;
    }

    const Playback& playback_;
    PlaybackEvent* out_;
    std::size_t count_ = 0;

    std::size_t layer_ = 0;
    std::span<const Marker> markers_;
    double pace_ = 0;  ///< Seconds of its clip for each second of the step.
    double from_ = 0, to_ = 0, travelled_ = 0, waited_first_ = 0, offset_ = 0;
};

}  // namespace

std::size_t step_events(const Playback& playback, double seconds, Instance instance,
                        PlaybackEvent* out) {
    EventFinder finder(playback, out);
    finder.add_interruptions();
    // The very strides of `Playback::advance`, so that each begins where the last one ended.
    Strides strides;
    playback.begin(strides);
    Playback::for_each_slice(seconds, playback.unsteady_pace(), [&](double from, double to) {
        playback.stride(strides, from, to);
        for (std::size_t layer = 0; layer < playback.layers.size(); ++layer) {
            finder.add_layer(layer, strides, from, to);
        }
    });
    if (out != nullptr) {
        const std::span events(out, finder.count());
        // Not a stable sort, which would allocate.
        std::sort(events.begin(), events.end(), [](const PlaybackEvent& a, const PlaybackEvent& b) {
            return a.offset != b.offset ? a.offset < b.offset
                                        : a.instance.bits() < b.instance.bits();
        });
        for (PlaybackEvent& event : events) {
            event.instance = instance;
        }
    }
    return finder.count();
}

}  // namespace orrery::detail
