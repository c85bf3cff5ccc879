// Reading the values that callers give, and the tests that the libraries all put them to.
#pragma once

#include "maths/algebra.hpp"

#include <orrery/detail/plain.hpp>

namespace orrery::detail {

inline const std::byte* address(const Values& values, std::size_t position) {
    return static_cast<const std::byte*>(values.data) + position * values.stride;
}

inline Values slice(Values values, std::size_t first, std::size_t count) {
    values.data = address(values, first);
    values.count = count;
    return values;
}

template <class T>
T read(const std::byte* bytes) {
    T value;
    std::memcpy(static_cast<void*>(&value), bytes, sizeof value);
    return value;
}

template <class Real>
Quaternion<Real> read_rotation(const std::byte* bytes, bool w_first) {
    const auto q = read<Quaternion<Real>>(bytes);
    return w_first ? Quaternion<Real>{q.y, q.z, q.w, q.x} : q;
}

inline Trs read_transform(const Values& values, const std::byte* bytes) {
    return {read<Float3>(bytes),
            read_rotation<float>(bytes + values.rotation_offset, values.w_first),
            read<Float3>(bytes + values.scale_offset)};
}

inline Trs read_transform(const Values& values, std::size_t position) {
    return read_transform(values, address(values, position));
}

inline bool finite(const Matrix4& matrix) {
    return std::all_of(std::begin(matrix.columns), std::end(matrix.columns),
                       [](const auto& column) {
                           return finite(Quat{column[0], column[1], column[2], column[3]});
                       });
}

/// How far the last row of a local or a world may be off, as a product with an inverse leaves it.
inline constexpr float affine_tolerance = 1e-5F;

/// The same for a matrix from an exporter, which may have inverted all 4x4 of it in float.
inline constexpr float exported_affine_tolerance = 1e-3F;

/// Whether the last row of a finite matrix is within `tolerance` of (0, 0, 0, 1).
inline bool nearly_affine(const Matrix4& matrix, float tolerance) {
    const auto& c = matrix.columns;
    return std::max({std::abs(c[0][3]), std::abs(c[1][3]), std::abs(c[2][3]),
                     std::abs(c[3][3] - 1)}) <= tolerance;
}

/// Whether a rotation is within 5e-7 of unit length, and so keeps its bits.
inline bool nearly_unit(const Quat& rotation) {
    const DoubleQuat wide = widen(rotation);
    // By the bits, which order as sizes do: to compare a NaN would trap in a host that asks for it.
    return std::bit_cast<std::uint64_t>(std::abs(dot(wide, wide) - 1)) <=
           std::bit_cast<std::uint64_t>(1e-6);
}

}  // namespace orrery::detail
