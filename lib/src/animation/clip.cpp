// Checks tracks, and makes a clip of them.
#include <orrery/animation/clip.hpp>

#include <orrery/node.hpp>

#include "animation/assets.hpp"
#include "animation/clip_data.hpp"
#include "animation/track_values.hpp"

#include <algorithm>
#include <map>
#include <string>

namespace orrery {
namespace detail {
namespace {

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

}  // namespace
}  // namespace detail

Result<Clip> Clip::create(std::span<const Track> tracks) noexcept { return create(tracks, {}); }

Result<Clip> Clip::create(std::span<const Track> tracks, const ClipOptions& options) noexcept {
    return detail::build_asset<Clip>([&]() -> Result<Clip> {
        if (!detail::finite(options.tolerance) || options.tolerance < 0) {
            return Result<Clip>::failure("the tolerance is negative or not finite");
        }
        if (std::string fault = detail::tracks_fault(tracks); !fault.empty()) {
            return Result<Clip>::failure(std::move(fault));
        }
        Clip clip = detail::Assets::own<Clip>(detail::pack_tracks(tracks, options.tolerance));
        for (const Track& track : tracks) {
            clip.duration_ = std::max(clip.duration_, track.times.back());
            clip.joint_count_ = std::max(clip.joint_count_, track.joint + 1);
        }
        return clip;
    });
}

}  // namespace orrery
