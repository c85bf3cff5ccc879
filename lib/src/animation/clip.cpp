// Checks tracks, and packs them as clip_data.hpp describes.
#include <orrery/animation/clip.hpp>

#include "animation/assets.hpp"
#include "animation/clip_data.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <tuple>

namespace orrery {
namespace detail {
namespace {

std::size_t floats_per_value(const Track& track) {
    return track.property == Property::rotation ? 4 : 3;
}

std::size_t values_per_key(Interpolation interpolation) {
    return interpolation == Interpolation::cubic_spline ? 3 : 1;
}

std::size_t floats_per_key(const Track& track) {
    return floats_per_value(track) * values_per_key(track.interpolation);
}

/// A key's value, without its tangents.
std::span<const float> value_at_key(const Track& track, std::size_t key) {
    const std::size_t width = floats_per_value(track);
    const std::size_t tangent = track.interpolation == Interpolation::cubic_spline ? width : 0;
    return std::span(track.values).subspan(key * floats_per_key(track) + tangent, width);
}

bool all_zero(std::span<const float> numbers) {
    return std::all_of(numbers.begin(), numbers.end(), [](float x) { return x == 0; });
}

/// What is wrong with a key, or null.
const char* key_fault(const Track& track, std::size_t key) {
    if (!finite(track.times[key])) {
        return "has a time that is not finite";
    }
    if (key > 0 && track.times[key] < track.times[key - 1]) {
        return "is earlier than the key before it";
    }
    const std::size_t floats = floats_per_key(track);
    if (!all_finite(std::span(track.values).subspan(key * floats, floats))) {
        return "has a value that is not finite";
    }
    if (track.property == Property::rotation && all_zero(value_at_key(track, key))) {
        return "is a zero quaternion";
    }
    return nullptr;
}

/// What is wrong with a track, or nothing.
std::string track_fault(const Track& track) {
    if (track.property > Property::scale || track.interpolation > Interpolation::cubic_spline) {
        return "unknown property or interpolation";
    }
    if (track.joint >= max_nodes) {
        return "no skeleton has so many joints";
    }
    const std::size_t keys = track.times.size();
    if (keys == 0 || keys > UINT32_MAX) {
        return keys == 0 ? "no keys" : "too many keys";
    }
    if (const std::size_t floats = keys * floats_per_key(track); track.values.size() != floats) {
        return std::to_string(keys) + " keys need " + std::to_string(floats) + " floats, not " +
               std::to_string(track.values.size());
    }
    for (std::size_t key = 0; key < keys; ++key) {
        if (const char* fault = key_fault(track, key)) {
            return "key " + std::to_string(key) + ' ' + fault;
        }
    }
    return {};
}

std::string name_track(std::span<const Track> tracks, std::size_t position) {
    const Track& track = tracks[position];
    const char* property = track.property == Property::translation ? "translation"
                           : track.property == Property::rotation  ? "rotation"
                           : track.property == Property::scale     ? "scale"
                                                                   : "a property";
    return "track " + std::to_string(position) + " (" + property + " of joint " +
           std::to_string(track.joint) + ")";
}

/// What is wrong with the first bad track, or nothing.
std::string tracks_fault(std::span<const Track> tracks) {
    std::map<std::pair<std::uint32_t, Property>, std::size_t> owners;
    for (std::size_t i = 0; i < tracks.size(); ++i) {
        if (const std::string fault = track_fault(tracks[i]); !fault.empty()) {
            return name_track(tracks, i) + ": " + fault;
        }
        const auto [owner, is_first] = owners.try_emplace({tracks[i].joint, tracks[i].property}, i);
        if (!is_first) {
            return name_track(tracks, i) + ": track " + std::to_string(owner->second) +
                   " sets the same property";
        }
    }
    return {};
}

bool never_changes(const Track& track) {
    const std::size_t width = floats_per_value(track);
    const bool cubic = track.interpolation == Interpolation::cubic_spline;
    const std::span<const float> first = value_at_key(track, 0);
    for (std::size_t key = 0; key < track.times.size(); ++key) {
        const float* value = value_at_key(track, key).data();
        if (!std::equal(first.begin(), first.end(), value) ||
            (cubic && !(all_zero({value - width, width}) && all_zero({value + width, width})))) {
            return false;
        }
    }
    return true;
}

/// A track as it is to be stored.
struct StoredTrack {
    std::uint32_t joint = 0;
    Property property = Property::rotation;
    Interpolation interpolation = Interpolation::linear;
    std::uint32_t timeline = 0;
    std::size_t keys = 0;
    const float* values = nullptr;

    auto bundle() const {
        return std::tuple(joint / page_joints, property, interpolation, timeline);
    }
};

/// Makes one timeline for each distinct list of times. Sorts the tracks by bundle, then by joint.
std::vector<StoredTrack> sort_into_bundles(std::span<const Track> tracks,
                                           std::vector<Timeline>& timelines) {
    using Times = std::span<const float>;
    const auto earlier = [](Times a, Times b) {
        return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end());
    };
    std::map<Times, std::uint32_t, decltype(earlier)> known(earlier);
    static constexpr float only_time[] = {0};

    std::vector<StoredTrack> strands;
    strands.reserve(tracks.size());
    for (const Track& track : tracks) {
        const bool constant = never_changes(track);
        const Times times = constant ? Times(only_time) : Times(track.times);
        const auto [timeline, is_new] =
            known.try_emplace(times, static_cast<std::uint32_t>(timelines.size()));
        if (is_new) {
            timelines.emplace_back(times);
        }
        strands.push_back({track.joint, track.property,
                           constant ? Interpolation::step : track.interpolation, timeline->second,
                           times.size(),
                           constant ? value_at_key(track, 0).data() : track.values.data()});
    }
    std::sort(strands.begin(), strands.end(), [](const StoredTrack& a, const StoredTrack& b) {
        return std::pair(a.bundle(), a.joint) < std::pair(b.bundle(), b.joint);
    });
    return strands;
}

Quat stored_key(const Quat& rotation, Interpolation interpolation) {
    switch (interpolation) {
        // A spline's values stay in proportion to its tangents.
        case Interpolation::cubic_spline: return rotation;
        // Slerp passes on any error in length, and one near the tolerance would slow every write.
        case Interpolation::linear: return narrow(normalized(widen(rotation)));
        default: return to_unit_length(rotation);
    }
}

void append_rows(ClipData& clip, std::span<const StoredTrack> strands) {
    const StoredTrack& first = strands.front();
    for (std::size_t row = 0; row < first.keys * values_per_key(first.interpolation); ++row) {
        for (const StoredTrack& strand : strands) {
            if (first.property == Property::rotation) {
                const float* v = strand.values + 4 * row;
                const Quat rotation{v[0], v[1], v[2], v[3]};
                clip.rotations.push_back(stored_key(rotation, first.interpolation));
            } else {
                const float* v = strand.values + 3 * row;
                clip.vectors.push_back({v[0], v[1], v[2]});
            }
        }
    }
}

void append_bundle(ClipData& clip, std::span<const StoredTrack> strands) {
    const StoredTrack& first = strands.front();
    Bundle bundle{.first_value = first.property == Property::rotation ? clip.rotations.size()
                                                                      : clip.vectors.size(),
                  .width = static_cast<std::uint32_t>(strands.size()),
                  .timeline = first.timeline,
                  .interpolation = first.interpolation};
    for (const StoredTrack& strand : strands) {
        bundle.joints |= JointSet{1} << (strand.joint % page_joints);
    }
    append_rows(clip, strands);

    const std::size_t page = first.joint / page_joints;
    if (clip.pages.empty() || clip.pages.back().index != page) {
        clip.pages.emplace_back().index = page;
    }
    Section& section = clip.pages.back().sections[static_cast<std::size_t>(first.property)];
    section.keyed |= bundle.joints;
    (first.interpolation == Interpolation::linear ? section.linear : section.others)
        .push_back(bundle);
}

ClipData pack_tracks(std::span<const Track> tracks) {
    ClipData clip;
    const std::vector<StoredTrack> strands = sort_into_bundles(tracks, clip.timelines);
    for (auto first = strands.begin(); first != strands.end();) {
        const auto last = std::find_if(first, strands.end(), [&](const StoredTrack& strand) {
            return strand.bundle() != first->bundle();
        });
        append_bundle(clip, {&*first, static_cast<std::size_t>(last - first)});
        first = last;
    }
    clip.rotations.resize(clip.rotations.size() + slerp_padding);
    clip.rotations.shrink_to_fit();
    clip.vectors.shrink_to_fit();
    return clip;
}

}  // namespace
}  // namespace detail

Result<Clip> Clip::create(std::span<const Track> tracks) noexcept {
    return detail::build_asset<Clip>([&]() -> Result<Clip> {
        if (std::string fault = detail::tracks_fault(tracks); !fault.empty()) {
            return Result<Clip>::failure(std::move(fault));
        }
        Clip clip = detail::Assets::share<Clip>(detail::pack_tracks(tracks));
        for (const Track& track : tracks) {
            clip.duration_ = std::max(clip.duration_, track.times.back());
            clip.joint_count_ = std::max(clip.joint_count_, track.joint + 1);
        }
        return clip;
    });
}

}  // namespace orrery
