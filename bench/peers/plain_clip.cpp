#include "peers/plain_clip.hpp"

#include <map>
#include <set>
#include <utility>

namespace bench::tuned {
namespace {

bool turns(const KeyedTrack& track) { return track.property == KeyedTrack::Property::rotation; }

bool is_cubic(const KeyedTrack& track) {
    return track.interpolation == KeyedTrack::Interpolation::cubic_spline;
}

std::size_t floats_per_row(const KeyedTrack& track) { return turns(track) ? 4 : 3; }

std::uint32_t place_in_pose(const KeyedTrack& track) {
    return 3 * track.joint + static_cast<std::uint32_t>(track.property);
}

Vec4 row_of(const KeyedTrack& track, std::size_t row) {
    const float* value = &track.values[row * floats_per_row(track)];
    return {value[0], value[1], value[2], turns(track) ? value[3] : 0};
}

bool is_constant(const KeyedTrack& track) {
    const std::size_t width = floats_per_row(track);
    const float* first = &track.values[is_cubic(track) ? width : 0];
    for (std::size_t index = 0; index < track.values.size(); ++index) {
        const bool tangent = is_cubic(track) && index / width % 3 != 1;
        if (track.values[index] != (tangent ? 0 : first[index % width])) {
            return track.times.size() == 1;
        }
    }
    return true;
}

}  // namespace

PlainClip::PlainClip(const std::vector<KeyedTrack>& tracks, const std::vector<Local>& rest) {
    for (const auto& [t, r, s] : rest) {
        constants_.insert(constants_.end(),
                          {{t.x, t.y, t.z, 0}, {r.x, r.y, r.z, r.w}, {s.x, s.y, s.z, 0}});
    }
    std::map<std::pair<Interpolation, std::vector<float>>, std::vector<const KeyedTrack*>> moving;
    std::set<double> times;
    for (const KeyedTrack& track : tracks) {
        times.insert(track.times.begin(), track.times.end());
        duration_ = std::max<double>(duration_, track.times.back());
        if (is_constant(track)) {
            const Vec4 value = row_of(track, is_cubic(track) ? 1 : 0);
            constants_[place_in_pose(track)] = turns(track) ? unit(value) : value;
        } else {
            moving[{track.interpolation, track.times}].push_back(&track);
        }
    }
    if (times.size() > 1 && *times.begin() <= 1.01 * (*++times.begin() - *times.begin())) {
        loop_start_ = std::max(*times.begin(), 0.0);
    }
    for (const auto& timeline : moving) {
        add_timeline(timeline.second);
    }
}

void PlainClip::add_timeline(std::vector<const KeyedTrack*> tracks) {
    Timeline& timeline = timelines_.emplace_back();
    timeline.interpolation = tracks.front()->interpolation;
    timeline.times = tracks.front()->times;
    const auto vectors = std::stable_partition(
        tracks.begin(), tracks.end(), [](const KeyedTrack* track) { return turns(*track); });
    timeline.rotations = static_cast<std::size_t>(vectors - tracks.begin());
    for (const KeyedTrack* track : tracks) {
        timeline.places.push_back(place_in_pose(*track));
    }

    const bool cubic = is_cubic(*tracks.front());
    std::vector<Vec4>& rows = timeline.rows;
    for (std::size_t row = 0; row < timeline.times.size() * (cubic ? 3 : 1); ++row) {
        for (const KeyedTrack* track : tracks) {
            Vec4 value = row_of(*track, row);
            if (turns(*track) && !cubic) {
                // With the signs settled here, sampling need not look for the short way.
                const bool flip =
                    row != 0 && tuned_glm::dot(value, rows[rows.size() - tracks.size()]) < 0;
                value = unit(flip ? -value : value);
            }
            rows.push_back(value);
        }
    }
}

}  // namespace bench::tuned
