// Reading the numbers of a `Track`.
#pragma once

#include <orrery/animation/clip.hpp>

#include <cstddef>
#include <span>

namespace orrery::detail {

inline std::size_t floats_per_value(const Track& track) {
    return track.property == Property::rotation ? 4 : 3;
}

inline std::size_t values_per_key(Interpolation interpolation) {
    return interpolation == Interpolation::cubic_spline ? 3 : 1;
}

inline std::size_t floats_per_key(const Track& track) {
    return floats_per_value(track) * values_per_key(track.interpolation);
}

/// A key's value, without its tangents.
inline std::span<const float> value_at_key(const Track& track, std::size_t key) {
    const std::size_t width = floats_per_value(track);
    const std::size_t tangent = track.interpolation == Interpolation::cubic_spline ? width : 0;
    return std::span(track.values).subspan(key * floats_per_key(track) + tangent, width);
}

}  // namespace orrery::detail
