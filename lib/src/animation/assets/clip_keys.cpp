// Prepares the keys of tracks for rows. All of this keeps their curves, to rounding.

#include "animation/assets/clip_data.hpp"
#include "animation/assets/track_values.hpp"
#include "maths/trigonometry.hpp"

#include <algorithm>
#include <map>

namespace orrery::detail {

namespace {

double largest_number(const DoubleQuat& value) {
    return std::max(largest({value.x, value.y, value.z}), std::abs(value.w));
}

bool is_constant(const Track& track, double tolerance) {
    // To be exactly constant a rotation has to repeat its numbers. Otherwise only its meaning
    // counts.
    const bool by_meaning = track.property == Property::rotation && tolerance > 0;
    const DoubleQuat first = by_meaning ? normalized(key_value(track, 0)) : key_value(track, 0);
    for (std::size_t key = 0; key < track.times.size(); ++key) {
        const DoubleQuat value = key_value(track, key);
        const double unit = by_meaning ? 1 / length(value) : 1;
        if (largest_number(value * unit - first) + tangent_reach(track, key) * unit > tolerance) {
            return false;
        }
    }
    return true;
}

/// For each time, whether some track jumps there.
using Times = std::map<float, bool>;

/// What a spline has at a key. The other kinds have only the value.
struct Key {
    DoubleQuat arriving{0, 0, 0, 0}, value, leaving{0, 0, 0, 0};
};

/// Between key `before` and the next.
Key key_between(const Track& track, std::size_t before, float time) {
    const double seconds = double{track.times[before + 1]} - track.times[before];
    const double t = (double{time} - track.times[before]) / seconds, u = 1 - t;
    const DoubleQuat from = key_value(track, before), to = key_value(track, before + 1);
    if (is_cubic(track)) {
        const DoubleQuat out = wide_value(track, 3 * before + 2),
                         in = wide_value(track, 3 * before + 3);
        const DoubleQuat slope =
            (to - from) * (6 * t * u / seconds) + out * (u * (1 - 3 * t)) + in * (t * (3 * t - 2));
        return {slope,
                from + (to - from) * (t * t * (3 - 2 * t)) + (out * u - in * t) * (seconds * t * u),
                slope};
    }
    if (track.interpolation == Interpolation::step || same_bits(from, to)) {
        return {.value = from};
    }
    return {.value = track.property == Property::rotation
                         ? slerp(normalized(from), normalized(to), t)
                         : from + (to - from) * t};
}

Key own_key(const Track& track, std::size_t key) {
    Key found{.value = key_value(track, key)};
    // Outside its keys a track stands still, whatever its outer tangents are.
    if (is_cubic(track)) {
        found.arriving = key != 0 ? wide_value(track, 3 * key) : found.arriving;
        found.leaving =
            key + 1 != track.times.size() ? wide_value(track, 3 * key + 2) : found.leaving;
    }
    return found;
}

/// `times` has all of the track's own.
void resample(Track& track, const Times& times) {
    Track result{track.joint, track.property, track.interpolation};
    const auto append = [&](float time, const Key& key) {
        result.times.push_back(time);
        result.values.resize(value_count(result) * floats_per_value(result));
        const std::size_t position = position_of_key(result, result.times.size() - 1);
        set_value(result, position, key.value);
        if (is_cubic(result)) {
            set_value(result, position - 1, key.arriving);
            set_value(result, position + 1, key.leaving);
        }
    };
    const std::size_t count = track.times.size();
    std::size_t end = 0;
    for (const auto& [time, jumps] : times) {
        const std::size_t first = end;
        while (end < count && track.times[end] == time) {
            ++end;
        }
        const Key left = first != end ? own_key(track, first)
                         : end == 0 || end == count
                             ? Key{.value = key_value(track, end == 0 ? 0 : count - 1)}
                             : key_between(track, end - 1, time);
        append(time, left);
        if (jumps) {
            append(time, first != end ? own_key(track, end - 1) : left);
        }
    }
    track = std::move(result);
}

/// A spline may pass through values that no key can hold: too large, or a rotation of no length.
bool takes_more_keys(const Track& track) {
    const bool spline_of_rotations = is_cubic(track) && track.property == Property::rotation;
    for (std::size_t key = 0; spline_of_rotations && key < track.times.size(); ++key) {
        const DoubleQuat value = key_value(track, key);
        if (dot(value, key_value(track, key == 0 ? 0 : key - 1)) <= 0 || length(value) < 1e-15 ||
            length(value) + tangent_reach(track, key) > 1e15) {
            return false;
        }
    }
    return !may_overflow(track);
}

/// Tracks of one interpolation that are to share their times.
class Merger {
public:
    /// Takes tracks that have the same times, unless that would make too many keys.
    bool try_add(std::span<Track* const> tracks) {
        const std::vector<float>& own = tracks.front()->times;
        std::size_t keys = keys_;
        for (std::size_t i = 0; i < own.size(); ++i) {
            const auto known = times_.find(own[i]);
            keys +=
                known == times_.end() || (i != 0 && own[i] == own[i - 1] && !known->second) ? 1 : 0;
        }
        // A few tracks gain more from sharing a search than many do.
        const std::size_t allowed =
            allowed_ + (own.size() * (tracks.size() < 8 ? 6 : 2) + 12) * tracks.size();
        if (!tracks_.empty() && keys * (tracks_.size() + tracks.size()) > allowed) {
            return false;
        }
        for (std::size_t i = 0; i < own.size(); ++i) {
            times_[own[i]] |= i != 0 && own[i] == own[i - 1];
        }
        differ_ = !tracks_.empty();
        tracks_.insert(tracks_.end(), tracks.begin(), tracks.end());
        keys_ = keys;
        allowed_ = allowed;
        return true;
    }

    void finish() {
        resample_if(differ_);
        resample_if(!tracks_.empty() && tracks_[0]->interpolation == Interpolation::linear &&
                    cut_wide_steps());
        *this = {};
    }

private:
    void resample_if(bool needed) {
        for (std::size_t i = 0; needed && i < tracks_.size(); ++i) {
            resample(*tracks_[i], times_);
        }
    }

    /// Halves steps until their rotations are close, which are twice as fast to interpolate.
    bool cut_wide_steps() {
        const std::size_t before = times_.size();
        const std::vector<float>& times = tracks_[0]->times;
        for (std::size_t key = 1; key < times.size(); ++key) {
            double square = 0;
            for (const Track* track : tracks_) {
                const DoubleQuat gap = key_value(*track, key) - key_value(*track, key - 1);
                square = track->property == Property::rotation ? std::max(square, dot(gap, gap))
                                                               : square;
            }
            // From the chord to a little more than the arc.
            const double arc_square = square * (1 + square / 8);
            int pieces = 1;
            while (square > 0.99 * close_square &&
                   arc_square > 0.98 * close_square * pieces * pieces) {
                pieces *= 2;
            }
            for (int piece = 1; piece < pieces && (keys_ + 1) * tracks_.size() <= allowed_ * 7 / 8;
                 ++piece, ++keys_) {
                times_[static_cast<float>(times[key - 1] +
                                          (double{times[key]} - times[key - 1]) * piece / pieces)];
            }
        }
        return times_.size() != before;
    }

    Times times_;
    std::vector<Track*> tracks_;
    std::size_t keys_ = 0, allowed_ = 0;
    bool differ_ = false;
};

}  // namespace

double tangent_reach(const Track& track, std::size_t key) {
    if (!is_cubic(track)) {
        return 0;
    }
    const std::vector<float>& times = track.times;
    const double before = double{times[key]} - times[key == 0 ? 0 : key - 1];
    const double after = double{times[std::min(key + 1, times.size() - 1)]} - times[key];
    return std::max(before * largest_number(wide_value(track, 3 * key)),
                    after * largest_number(wide_value(track, 3 * key + 2)));
}

DoubleQuat value_at(const Track& track, float time) {
    const auto after =
        static_cast<std::size_t>(std::ranges::upper_bound(track.times, time) - track.times.begin());
    const DoubleQuat value = after == 0 || after == track.times.size()
                                 ? key_value(track, after == 0 ? 0 : after - 1)
                                 : key_between(track, after - 1, time).value;
    return track.property == Property::rotation ? normalized(value) : value;
}

float rounding_of(const Track& track) {
    // No more for a large value, beside which a small number of the same track may well move.
    return 1e-6F * static_cast<float>(std::min(largest_number(key_value(track, 0)), 1.0));
}

void prepare_keys(Track& track, float tolerance, bool from_clip) {
    const bool rotations = track.property == Property::rotation;
    for (std::size_t key = 1; rotations && !is_cubic(track) && key < track.times.size(); ++key) {
        if (dot(wide_value(track, key - 1), wide_value(track, key)) < 0) {
            set_value(track, key, wide_value(track, key) * -1);
        }
    }
    if (is_constant(track, tolerance)) {
        track =
            constant_track(track.joint, track.property, track.times.back(), key_value(track, 0));
    }
    // A spline's values stay in proportion to its tangents. Slerp passes on any error in length, so
    // its keys are made as near to unit length as can be.
    for (std::size_t key = 0; rotations && !is_cubic(track) && key < track.times.size(); ++key) {
        const DoubleQuat value = wide_value(track, key);
        set_value(track, key,
                  without_noise(track.interpolation == Interpolation::linear && !from_clip
                                    ? normalized(value)
                                    : widen(to_unit_length(narrow(value)))));
    }
}

bool may_overflow(const Track& track) {
    for (std::size_t key = 0; track.property != Property::rotation && key < track.times.size();
         ++key) {
        if (largest_number(key_value(track, key)) + tangent_reach(track, key) > safe_magnitude) {
            return true;
        }
    }
    return false;
}

void add_spins(const Track& track, Spin& spin) {
    constexpr double most_of_a_turn = 4.7, same_axis = 0.98;
    double angle = 0, fastest = 0;
    float since = 0;
    const auto joint = static_cast<std::uint16_t>(std::min<std::uint32_t>(track.joint, UINT16_MAX));
    Double3 axis{};
    for (std::size_t key = 1; track.property == Property::rotation && key < track.times.size();
         ++key) {
        const DoubleQuat step =
            normalized(inverse(normalized(key_value(track, key - 1))) * key_value(track, key));
        const Double3 along{step.x, step.y, step.z};
        if (dot(normalized(along), axis) < same_axis) {
            axis = normalized(along);
            angle = fastest = 0;
            since = track.times[key - 1];
        }
        const double turn = 4 * arctangent(std::min(length(along) / (1 + std::abs(step.w)), 1.0));
        const double seconds = double{track.times[key]} - track.times[key - 1];
        angle += turn;
        fastest = seconds > 0 ? std::max(fastest, turn / seconds) : fastest;
        if (angle > most_of_a_turn) {
            spin = {std::max(spin.rate, static_cast<float>(std::min(fastest, 1e30))),
                    std::min(spin.from, since), std::max(spin.to, track.times[key]),
                    std::min(spin.first_joint, joint), std::max(spin.last_joint, joint)};
        }
    }
}

void merge_times(std::span<Track> tracks, const SkeletonData* order) {
    using Alike = std::vector<Track*>;
    const auto strip_of = [&](const Track* track) {
        return std::pair(
            (order != nullptr ? order->places[track->joint] : track->joint) / run_joints,
            track->property);
    };
    for (const Interpolation kind :
         {Interpolation::step, Interpolation::linear, Interpolation::cubic_spline}) {
        std::map<std::vector<float>, Alike> by_times;
        for (Track& track : tracks) {
            if (track.interpolation == kind && track.times.size() > 1 && takes_more_keys(track)) {
                by_times[track.times].push_back(&track);
            }
        }
        std::vector<Alike> sets, others;
        sets.reserve(by_times.size());
        for (auto& [times, alike] : by_times) {
            sets.push_back(std::move(alike));
        }
        // One table for as many as will fit, and then one for a few neighbours each.
        std::stable_sort(sets.begin(), sets.end(), [](const Alike& a, const Alike& b) {
            return a.size() * a[0]->times.size() > b.size() * b[0]->times.size();
        });
        Merger merger;
        std::copy_if(sets.begin(), sets.end(), std::back_inserter(others),
                     [&](const Alike& set) { return !merger.try_add(set); });
        merger.finish();
        std::stable_sort(others.begin(), others.end(), [&](const Alike& a, const Alike& b) {
            return strip_of(a[0]) < strip_of(b[0]);
        });
        for (const Alike& set : others) {
            if (!merger.try_add(set)) {
                merger.finish();
                merger.try_add(set);
            }
        }
        merger.finish();
    }
}

}  // namespace orrery::detail
