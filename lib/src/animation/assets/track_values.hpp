// Reading and writing the numbers of a `Track`.
#pragma once

#include <orrery/animation/keys.hpp>

#include "maths/algebra.hpp"

#include <algorithm>
#include <cstddef>

namespace orrery::detail {

inline std::size_t floats_per_value(const Track& track) {
    return track.property == Property::rotation ? 4 : 3;
}

inline std::size_t values_per_key(Interpolation interpolation) {
    return interpolation == Interpolation::cubic_spline ? 3 : 1;
}

inline bool is_cubic(const Track& track) {
    return track.interpolation == Interpolation::cubic_spline;
}

// A position counts a track's values and tangents together.

inline std::size_t value_count(const Track& track) {
    return track.times.size() * values_per_key(track.interpolation);
}

inline std::size_t position_of_key(const Track& track, std::size_t key) {
    return is_cubic(track) ? 3 * key + 1 : key;
}

inline bool is_tangent(const Track& track, std::size_t position) {
    return is_cubic(track) && position % 3 != 1;
}

/// A vector has 0 as its w.
inline DoubleQuat wide_value(const Track& track, std::size_t position) {
    const float* v = &track.values[position * floats_per_value(track)];
    return {v[0], v[1], v[2], track.property == Property::rotation ? v[3] : 0};
}

inline Double3 wide_vector(const Track& track, std::size_t position) {
    const DoubleQuat value = wide_value(track, position);
    return {value.x, value.y, value.z};
}

inline void set_value(Track& track, std::size_t position, const DoubleQuat& value) {
    const Quat q = narrow(value);
    const float numbers[] = {q.x, q.y, q.z, q.w};
    std::copy_n(numbers, floats_per_value(track),
                &track.values[position * floats_per_value(track)]);
}

inline void set_vector(Track& track, std::size_t position, const Double3& value) {
    set_value(track, position, {value.x, value.y, value.z, 0});
}

}  // namespace orrery::detail
