// Reading and checking the values that callers give.
#pragma once

#include "maths/algebra.hpp"

#include <orrery/detail/plain.hpp>
#include <orrery/status.hpp>

namespace orrery::detail {

inline const std::byte* address(const Values& values, std::size_t position) {
    return static_cast<const std::byte*>(values.data) + position * values.stride;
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

// Each `admit` says why a value cannot be stored, or else makes it ready to be.

inline Error admit(const Float3& vector) {
    return finite(vector) ? Error::none : Error::not_finite;
}

/// A precise translation also has to fit its float copy.
Error admit(const Double3& translation);

Error normalize(Quat& rotation);

inline Error admit(Quat& rotation) {
    // The squared length may be off by twice what the length may.
    const DoubleQuat wide = widen(rotation);
    return std::abs(dot(wide, wide) - 1) <= 1e-6 ? Error::none : normalize(rotation);
}

Error admit(DoubleQuat& rotation);

inline Error admit(Trs& trs) {
    return finite(trs.translation) && finite(trs.scale) ? admit(trs.rotation) : Error::not_finite;
}

Error admit(const Matrix4& matrix);

}  // namespace orrery::detail
