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

inline DoubleQuat key_value(const Track& track, std::size_t key) {
    return wide_value(track, position_of_key(track, key));
}

/// The same, but that a rotation is of unit length.
inline DoubleQuat unit_key_value(const Track& track, std::size_t key) {
    const DoubleQuat value = key_value(track, key);
    return track.property == Property::rotation ? normalized(value) : value;
}

inline Double3 vector_of(const DoubleQuat& value) { return {value.x, value.y, value.z}; }
inline DoubleQuat value_of(const Double3& vector) { return {vector.x, vector.y, vector.z, 0}; }

inline void set_value(Track& track, std::size_t position, const DoubleQuat& value) {
    const Quat q = narrow(value);
    const float numbers[] = {q.x, q.y, q.z, q.w};
    std::copy_n(numbers, floats_per_value(track),
                &track.values[position * floats_per_value(track)]);
}

inline Track constant_track(std::uint32_t joint, Property property, float time,
                            const DoubleQuat& value) {
    Track track{joint, property, Interpolation::step, {time}};
    track.values.resize(floats_per_value(track));
    set_value(track, 0, value);
    return track;
}

}  // namespace orrery::detail
