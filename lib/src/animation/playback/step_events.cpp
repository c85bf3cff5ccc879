// The events of one step. A stride is a run of legs, each from one time of the clip to another. A
// leg has the markers at its end but not those at its start, which the leg before it had; unless it
// starts with a jump, as when a layer starts or a loop starts again.
#include "animation/playback/stride.hpp"

#include <algorithm>
#include <cmath>

namespace orrery::detail {
namespace {

class EventFinder {
public:
    EventFinder(const Playback& playback, double seconds, PlaybackEvent* out)
        : playback_(playback), seconds_(seconds), out_(out) {}

    std::size_t count() const { return count_; }

    void add_layer(std::size_t layer) {
        const std::size_t keeper = playback_.timekeeper(layer);
        const PlayingLayer& timing = playback_.layers()[keeper];
        const ClipData* const clip = playback_.layers()[layer].clip.get();
        markers_ = clip != nullptr ? clip->markers : std::span<const Marker>();
        const double rate = playback_.rate(keeper, seconds_);
        const double keeper_length = playback_.range(keeper).length;
        const double moved = timing.clock + rate * seconds_;
        if (markers_.empty() && timing.wrap != Wrap::ping_pong && moved > 0 &&
            moved < keeper_length) {
            return;
        }
        const Stride stride(playback_, layer, timing.clock, rate * seconds_);
        layer_ = layer;
        lifetime_ = playback_.lifetime(layer);
        pace_ =
            keeper_length > 0 ? std::abs(rate) * ((stride.end - stride.start) / keeper_length) : 0;
        travelled_ = offset_ = 0;

        // A follower jumps when its timekeeper does.
        const bool cued = (playback_.cued & (member_bit(playback_.layers()[layer].role.member) |
                                             member_bit(timing.role.member))) != 0;
        add_legs(stride, cued);
        const double goal = timing.speed < 0 ? 0 : keeper_length;
        if (stride.wrap == Wrap::clamp && stride.next_clock == goal &&
            (cued || timing.clock != goal)) {
            add(PlaybackEvent::Kind::end, stride.to, 0);
        }
    }

private:
    void add_legs(const Stride& stride, bool jumped) {
        // An even number is left out, so that a ping-pong ends on the right leg.
        constexpr double most = max_reported_laps;
        const double excess = 2 * std::ceil(std::max(stride.turns - most, 0.0) / 2);
        const auto turns = static_cast<std::size_t>(
            std::min(stride.wrap == Wrap::loop ? stride.turns : stride.turns - excess, most));
        double from = stride.from;
        bool forwards = stride.forwards;
        for (std::size_t turn = 0; turn < turns; ++turn) {
            const double edge = forwards ? stride.end : stride.start;
            add_leg(from, edge, jumped);
            add(PlaybackEvent::Kind::loop, edge, 0);
            jumped = stride.wrap == Wrap::loop;
            from = !jumped ? edge : forwards ? stride.start : stride.end;
            forwards = forwards == jumped;
        }
        add_leg(from, stride.to, jumped);
    }

    void add_leg(double from, double to, bool jumped) {
        // Compared as they are stored, so that a time of 0.1 has reached a marker at 0.1F.
        const auto first_at = [&](double time) {
            return std::partition_point(
                markers_.begin(), markers_.end(),
                [&](const Marker& marker) { return marker.time < static_cast<float>(time); });
        };
        const auto first_after = [&](double time) {
            return std::partition_point(
                markers_.begin(), markers_.end(),
                [&](const Marker& marker) { return marker.time <= static_cast<float>(time); });
        };
        const auto add_marker = [&](const Marker& marker) {
            const double ahead = std::min(std::abs(marker.time - from), std::abs(to - from));
            add(PlaybackEvent::Kind::marker, marker.time, ahead, marker.id);
        };
        if (from <= to) {
            std::for_each(jumped ? first_at(from) : first_after(from), first_after(to), add_marker);
        } else {
            std::for_each(std::reverse_iterator(jumped ? first_after(from) : first_at(from)),
                          std::reverse_iterator(first_at(to)), add_marker);
        }
        travelled_ += std::abs(to - from);
    }

    /// `ahead` is in seconds of the clip, from the end of the legs so far.
    void add(PlaybackEvent::Kind kind, double time, double ahead, std::uint32_t marker = 0) {
        offset_ = std::clamp(pace_ > 0 ? (travelled_ + ahead) / pace_ : 0, offset_, seconds_);
        if (offset_ > lifetime_) {
            return;
        }
        if (out_ != nullptr) {
            Mix mix;
            playback_.describe(mix);
            playback_.forecast(mix, offset_);
            // Until they are sorted, the handle holds the order in which they were found.
            out_[count_] = {.instance = Instance::from_bits(count_),
                            .kind = kind,
                            .fading_out = !playback_.is_current(layer_),
                            .layer = playback_.layers()[layer_].position,
                            .marker = marker,
                            .weight = static_cast<float>(layer_shares(mix)[layer_]),
                            .time = time,
                            .offset = offset_};
        }
        ++count_;
    }

    const Playback& playback_;
    double seconds_;
    PlaybackEvent* out_;
    std::size_t count_ = 0;

    std::size_t layer_ = 0;
    std::span<const Marker> markers_;
    double lifetime_ = 0;
    double pace_ = 0;  ///< Seconds of its clip for each second of the step.
    double travelled_ = 0, offset_ = 0;
};

}  // namespace

std::size_t step_events(const Playback& playback, double seconds, Instance instance,
                        PlaybackEvent* out) {
    EventFinder finder(playback, seconds, out);
    for (std::size_t layer = 0; layer < playback.layers().size(); ++layer) {
        finder.add_layer(layer);
    }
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
