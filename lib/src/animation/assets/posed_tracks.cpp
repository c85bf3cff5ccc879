#include "animation/assets/posed_tracks.hpp"

#include <algorithm>
#include <cmath>

namespace orrery::detail {

bool really_moves(const Track& track) {
    const bool rotation = track.property == Property::rotation;
    const DoubleQuat first = unit_key_value(track, 0);
    for (std::size_t key = 1; key < track.times.size(); ++key) {
        const DoubleQuat now = unit_key_value(track, key);
        const double sign = rotation && dot(now, first) < 0 ? -1 : 1;
        double stray = length(now * sign - first);
        if (is_cubic(track)) {
            stray += (length(wide_value(track, 3 * key - 1)) + length(wide_value(track, 3 * key))) *
                     (double{track.times[key]} - track.times[key - 1]) / 4;
        }
        if (stray > 1e-4 * (1 + length(first))) {
            return true;
        }
    }
    return false;
}

DoubleQuat rest_value(const SkeletonData& skeleton, std::uint32_t joint, Property property) {
    const std::uint32_t place = skeleton.places[joint];
    return widen(skeleton.runs[place / run_joints].rest.value(static_cast<std::size_t>(property),
                                                              place % run_joints));
}

Track resampled(std::uint32_t joint, Property property, std::span<const Track* const> sources,
                const std::function<DoubleQuat(float)>& value) {
    std::vector<float> times;
    bool any_spline = false, may_jump = false;
    for (const Track* source : sources) {
        times.insert(times.end(), source->times.begin(), source->times.end());
        any_spline = any_spline || is_cubic(*source);
        may_jump = may_jump || source->interpolation == Interpolation::step ||
                   std::ranges::adjacent_find(source->times) != source->times.end();
    }
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());

    Track track{joint, property};
    const auto add = [&](float time, float sampled_at) {
        track.times.push_back(time);
        track.values.resize(track.times.size() * floats_per_value(track));
        set_value(track, track.times.size() - 1, value(sampled_at));
    };
    for (std::size_t key = 0; key < times.size(); ++key) {
        const float end = times[key], start = times[key == 0 ? 0 : key - 1],
                    nearly = std::nextafter(end, at_first_keys);
        double chords = 0;
        for (const Track* source : sources) {
            chords += source->property == Property::rotation
                          ? length(value_at(*source, nearly) - value_at(*source, start))
                          : 0;
        }
        // About three degrees to a piece.
        const int pieces = key == 0 ? 1
                                    : std::max(any_spline ? 4 : 1,
                                               1 + static_cast<int>(std::min(40 * chords, 63.0)));
        for (int piece = 1; piece < pieces; ++piece) {
            const auto time = static_cast<float>(start + (double{end} - start) * piece / pieces);
            add(std::min(time, end), std::min(time, nearly));
        }
        if (may_jump) {
            add(end, nearly);
        }
        add(end, end);
    }
    return track;
}

const Track* PosedTracks::track(std::uint32_t joint, Property property) const {
    const auto found = std::partition_point(tracks_.begin(), tracks_.end(), [&](const Track& own) {
        return std::pair(own.joint, own.property) < std::pair(joint, property);
    });
    return found != tracks_.end() && found->joint == joint && found->property == property ? &*found
                                                                                          : nullptr;
}

std::vector<const Track*> PosedTracks::moving(std::span<const std::uint32_t> joints,
                                              std::initializer_list<Property> properties) const {
    std::vector<const Track*> found;
    for (const std::uint32_t joint : joints) {
        for (const Property property : properties) {
            if (const Track* const own = track(joint, property);
                own != nullptr && really_moves(*own)) {
                found.push_back(own);
            }
        }
    }
    return found;
}

DoubleQuat PosedTracks::value(std::uint32_t joint, Property property, float time) const {
    const Track* const own = track(joint, property);
    return own != nullptr ? value_at(*own, time) : rest_value(skeleton_, joint, property);
}

Affine PosedTracks::product(std::span<const std::uint32_t> path, float time) const {
    Affine product;
    for (const std::uint32_t joint : path) {
        const Basis basis = scaled(to_basis(value(joint, Property::rotation, time)),
                                   vector_of(value(joint, Property::scale, time)));
        const Basis* const remainder = skeleton_.remainder_of(joint);
        product = Affine{remainder != nullptr ? basis * *remainder : basis,
                         vector_of(value(joint, Property::translation, time))} *
                  product;
    }
    return product;
}

}  // namespace orrery::detail
