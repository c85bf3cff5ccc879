// Checks tracks, curves and markers, and makes a clip of them.
#include <orrery/animation/clip.hpp>

#include <orrery/node.hpp>

#include "animation/assets/assets.hpp"
#include "animation/assets/clip_data.hpp"
#include "animation/assets/fit.hpp"
#include "animation/assets/track_values.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string>

namespace orrery {
namespace detail {
namespace {

/// What is wrong with the times and values of a track or a curve, or nothing.
template <class Keys>
std::string keys_fault(const Keys& keys, std::size_t floats_per_value) {
    const std::size_t count = keys.times.size();
    if (count == 0 || count > UINT32_MAX) {
        return count == 0 ? "no keys" : "too many keys";
    }
    const std::size_t floats = floats_per_value * values_per_key(keys.interpolation);
    if (keys.values.size() != count * floats) {
        return std::to_string(count) + " keys need " + std::to_string(count * floats) +
               " floats, not " + std::to_string(keys.values.size());
    }
    for (std::size_t key = 0; key < count; ++key) {
        const auto fault = [&](const char* text) { return "key " + std::to_string(key) + text; };
        if (!finite(keys.times[key])) {
            return fault(" has a time that is not finite");
        }
        if (key > 0 && keys.times[key] < keys.times[key - 1]) {
            return fault(" is earlier than the key before it");
        }
        if (!all_finite(std::span(keys.values).subspan(key * floats, floats))) {
            return fault(" has a value that is not finite");
        }
    }
    return {};
}

/// What is wrong with a track, or nothing.
std::string track_fault(const Track& track) {
    if (track.property > Property::scale || track.interpolation > Interpolation::cubic_spline) {
        return "unknown property or interpolation";
    }
    if (track.joint >= max_nodes) {
        return "no skeleton has so many joints";
    }
    if (std::string fault = keys_fault(track, floats_per_value(track));
        !fault.empty() || track.property != Property::rotation) {
        return fault;
    }
    for (std::size_t key = 0; key < track.times.size(); ++key) {
        if (const DoubleQuat q = key_value(track, key); dot(q, q) == 0) {
            return "key " + std::to_string(key) + " is a zero quaternion";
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

/// `where` comes first in a message.
void check_tracks(std::span<const Track> tracks, const char* where) {
    std::map<std::pair<std::uint32_t, Property>, std::size_t> owners;
    for (std::size_t i = 0; i < tracks.size(); ++i) {
        if (const std::string fault = track_fault(tracks[i]); !fault.empty()) {
            fail_build(where + name_track(tracks, i) + ": " + fault);
        }
        const auto [owner, is_first] = owners.try_emplace({tracks[i].joint, tracks[i].property}, i);
        if (!is_first) {
            fail_build(where + name_track(tracks, i) + ": track " + std::to_string(owner->second) +
                       " sets the same property");
        }
    }
}

void check_curves(std::span<const Curve> curves) {
    std::set<std::uint32_t> numbers;
    for (const Curve& curve : curves) {
        const std::string fault =
            curve.interpolation > Interpolation::cubic_spline ? "unknown interpolation"
            : curve.number >= max_nodes                       ? "its number is too great"
            : !numbers.insert(curve.number).second            ? "its number is given twice"
                                                              : keys_fault(curve, 1);
        if (!fault.empty()) {
            fail_build("curve " + std::to_string(curve.number) + ": " + fault);
        }
    }
}

/// Makes the clip last as long as some valid tracks or curves, and gives their earliest time. They
/// choose where its loop starts, unless it has had tracks before.
template <class Keys>
std::optional<float> cover_times(ClipTraits& clip, std::span<const Keys> all) {
    std::optional<float> earliest;
    for (const Keys& keys : all) {
        earliest = std::min(earliest.value_or(keys.times.front()), keys.times.front());
        clip.duration = std::max<double>(clip.duration, keys.times.back());
    }
    // Many exporters number their frames from 1, and a loop from 0 would stand still for a frame.
    const double first = earliest.value_or(0);
    double second = clip.duration;
    for (const Keys& keys : all) {
        const auto later = std::upper_bound(keys.times.begin(), keys.times.end(), first);
        second = later != keys.times.end() ? std::min<double>(second, *later) : second;
    }
    if (!clip.first_track_time) {
        clip.loop_start = first > 0 && first <= 1.01 * (second - first) ? first : 0;
    }
    return earliest;
}

/// For a change to a clip's traits that its rows do not depend on.
Clip with_own_rows(ClipContent clip) {
    return clip.rows ? to_clip(std::move(clip)) : pack_clip({}, std::move(clip));
}

}  // namespace

const ClipContent& content_of(const Clip& clip) {
    static const ClipContent empty;
    const ClipData* const data = data_of(clip);
    return data != nullptr ? *data : empty;
}

Clip pack_clip(std::span<const Track> tracks, ClipTraits traits) {
    ClipContent clip;
    static_cast<ClipTraits&>(clip) = std::move(traits);
    clip.rows = pack_tracks(tracks, Assets::data(clip.skeleton), clip);
    std::set<std::uint32_t> joints;
    for (const Track& track : tracks) {
        joints.insert(track.joint);
        clip.may_overflow = clip.may_overflow || may_overflow(track);
        add_spins(track, clip.spin);
        Digest digest{track.joint};
        for (const float number : track.values) {
            digest.add(std::bit_cast<std::uint32_t>(std::abs(number)));
        }
        clip.digest += static_cast<std::uint32_t>(digest.value >> 32);
    }
    clip.keyed_joints.assign(joints.begin(), joints.end());
    return to_clip(std::move(clip));
}

void check_skeleton_of(const Clip& clip, const Skeleton& skeleton) {
    fail_unless(names_fit(clip, skeleton), describe(Error::wrong_skeleton));
    fail_unless(clip.joint_count() <= skeleton.joint_count(),
                "the clip has joints that are not in the skeleton");
}

Result<Clip> make_clip(std::span<const Track> tracks, const ClipOptions& options,
                       const Skeleton& skeleton) noexcept {
    return build_asset<Clip>({}, [&] {
        fail_unless(finite(options.tolerance) && options.tolerance >= 0,
                    "the tolerance is negative or not finite");
        check_tracks(tracks, "");
        ClipTraits traits;
        traits.skeleton = skeleton;
        traits.first_track_time = cover_times(traits, tracks);
        std::vector<Track> prepared(tracks.begin(), tracks.end());
        for (Track& track : prepared) {
            prepare_keys(track, options.tolerance, false);
            traits.room_for_keys +=
                track.times.size() > 1 ? 2 * sizeof(float) * track.values.size() : 0;
            prepare_keys(track, rounding_of(track), true);
        }
        merge_times(prepared, Assets::data(skeleton));
        // Merging keeps only the ends of a jump, which may lie on opposite sides.
        return repack_clip(std::move(prepared), std::move(traits));
    });
}

Clip repack_clip(std::vector<Track> tracks, ClipTraits traits, bool resampled) {
    for (;; merge_times(tracks, Assets::data(traits.skeleton))) {
        check_tracks(tracks, "in the new clip, ");
        for (Track& track : tracks) {
            prepare_keys(track, 0, true);
        }
        if (!std::exchange(resampled, false)) {
            break;
        }
    }
    traits.units = {};
    return pack_clip(tracks, std::move(traits));
}

}  // namespace detail

Result<Clip> Clip::create(std::span<const Track> tracks) noexcept { return create(tracks, {}); }

Result<Clip> Clip::create(std::span<const Track> tracks, const ClipOptions& options) noexcept {
    return detail::make_clip(tracks, options, {});
}

Result<std::vector<Track>> Clip::tracks() const noexcept {
    return detail::build_asset<std::vector<Track>>(
        {this}, [&] { return detail::unpack_tracks(detail::content_of(*this)); });
}

std::size_t Clip::byte_count() const noexcept {
    const detail::ClipContent& clip = detail::content_of(*this);
    const auto bytes_of = [](const auto&... arrays) {
        return ((arrays.capacity() * sizeof(arrays[0])) + ...);
    };
    std::size_t bytes = clip.rows ? sizeof(detail::ClipData) + bytes_of(clip.keyed_joints) : 0;
    for (const detail::ClipRows* rows = clip.rows.get(); rows != nullptr; rows = rows->reordered) {
        bytes += sizeof *rows + bytes_of(rows->runs, rows->tables, rows->other_strips,
                                         rows->constants, rows->whole_loop, rows->constant_ends);
        for (const detail::KeyTable& table : rows->tables) {
            bytes += table.timeline.bytes_held() + bytes_of(table.lines, table.far_runs);
        }
    }
    return bytes;
}

double Clip::duration() const noexcept { return detail::content_of(*this).duration; }

double Clip::first_key_time() const noexcept {
    const detail::ClipContent& clip = detail::content_of(*this);
    return clip.curves.earliest_time(clip.first_track_time).value_or(0);
}

std::span<const std::uint32_t> Clip::keyed_joints() const noexcept {
    return detail::content_of(*this).keyed_joints;
}

Result<Clip> Clip::with_markers(std::span<const Marker> markers) const noexcept {
    return detail::build_asset<Clip>({this}, [&] {
        for (std::size_t i = 0; i < markers.size(); ++i) {
            if (const float time = markers[i].time;
                !detail::finite(time) || time < 0 || time > duration()) {
                detail::fail_build("marker " + std::to_string(i) +
                                   ": its time is not from 0 to the clip's duration");
            }
        }
        detail::ClipContent clip = detail::content_of(*this);
        clip.markers.assign(markers.begin(), markers.end());
        std::stable_sort(clip.markers.begin(), clip.markers.end(),
                         [](const Marker& a, const Marker& b) { return a.time < b.time; });
        return detail::with_own_rows(std::move(clip));
    });
}

std::span<const Marker> Clip::markers() const noexcept { return detail::content_of(*this).markers; }

Result<Clip> Clip::with_curves(std::span<const Curve> curves) const noexcept {
    return detail::build_asset<Clip>({this}, [&] {
        detail::check_curves(curves);
        detail::ClipContent clip = detail::content_of(*this);
        detail::cover_times(clip, curves);
        clip.curves = detail::CurveSet(curves);
        return detail::with_own_rows(std::move(clip));
    });
}

Result<std::vector<Curve>> Clip::curves() const noexcept {
    return detail::build_asset<std::vector<Curve>>(
        {this}, [&] { return detail::content_of(*this).curves.unpack(); });
}

std::size_t Clip::curve_count() const noexcept { return detail::content_of(*this).curves.count(); }

}  // namespace orrery
