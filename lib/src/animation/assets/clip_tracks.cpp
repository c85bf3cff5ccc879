// `Clip::tracks`: the reverse of the packing.
#include <orrery/animation/clip.hpp>

#include "animation/assets/clip_data.hpp"
#include "animation/assets/track_values.hpp"

#include <algorithm>

namespace orrery {
namespace detail {
namespace {

Track empty_track(const ClipPage& page, std::size_t place, Interpolation interpolation) {
    return {static_cast<std::uint32_t>(page.index * page_joints + place % page_joints),
            static_cast<Property>(place / page_joints), interpolation};
}

void append_value(Track& track, const Float4& value) {
    const float numbers[] = {value.x, value.y, value.z, value.w};
    track.values.insert(track.values.end(), numbers, numbers + floats_per_value(track));
}

Track unpack(const ClipContent& clip, const ClipPage& page, const Bundle& bundle,
             std::size_t column) {
    Track track = empty_track(page, bundle.places[column], bundle.interpolation);
    const std::size_t per_key = values_per_key(bundle.interpolation);
    std::span<const float> times = clip.timelines[bundle.timeline].times();
    std::size_t first = per_key * bundle.width + column, step = bundle.width;
    if (const std::optional<KeyIndex>& index = bundle.ragged) {
        // The first row has where each track starts.
        const std::size_t start = index->rows[column] + 1;
        const std::size_t keys = index->times.size() - RaggedKeys::spare_times;
        const std::size_t end = (column + 1 < bundle.width ? index->rows[column + 1] : keys) - 1;
        times = std::span(index->times).subspan(start, end - start);
        first = start * per_key;
        step = 1;
    }
    track.times.assign(times.begin(), times.end());
    for (std::size_t value = 0; value < times.size() * per_key; ++value) {
        append_value(track, bundle.values[first + value * step]);
    }
    return track;
}

}  // namespace

std::vector<Track> unpack_tracks(const ClipContent& clip) {
    std::vector<Track> tracks;
    for (const ClipPage& page : clip.pages) {
        for (std::size_t i = 0; i < page.constants.size(); ++i) {
            Track& track = tracks.emplace_back(
                empty_track(page, page.constant_places[i], Interpolation::step));
            track.times = {page.constant_ends[i]};
            append_value(track, page.constants[i]);
        }
        for (const Bundle& bundle : page.bundles) {
            for (std::size_t column = 0; column < bundle.width; ++column) {
                tracks.push_back(unpack(clip, page, bundle, column));
            }
        }
    }
    std::sort(tracks.begin(), tracks.end(), [](const Track& a, const Track& b) {
        return std::pair(a.joint, a.property) < std::pair(b.joint, b.property);
    });
    return tracks;
}

}  // namespace detail

Result<std::vector<Track>> Clip::tracks() const noexcept {
    return detail::build_asset<std::vector<Track>>(
        [&] { return detail::unpack_tracks(detail::content_of(*this)); });
}

}  // namespace orrery
