#pragma once

#include <orrery/detail/plain.hpp>

#include <cmath>

namespace orrery::detail {

/// In double precision, where the square of no float overflows or vanishes.
template <class Real>
double length_of(const Quaternion<Real>& rotation) {
    const DoubleQuat q{rotation.x, rotation.y, rotation.z, rotation.w};
    return std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
}

/// Takes a rotation that is not zero. As in a hierarchy, one that is near enough keeps its bits.
template <class Real>
Quat to_unit_length(const Quaternion<Real>& q) {
    const double length = length_of(q);
    const double factor = std::abs(length - 1) <= 5e-7 ? 1 : 1 / length;
    return {static_cast<float>(q.x * factor), static_cast<float>(q.y * factor),
            static_cast<float>(q.z * factor), static_cast<float>(q.w * factor)};
}

}  // namespace orrery::detail
