#pragma once

#include "maths/algebra.hpp"

#include <optional>

namespace orrery::detail {

/// basis = rotation * scale * remainder.
struct Factors {
    DoubleQuat rotation{};
    Double3 scale{1, 1, 1};
    std::optional<Basis> remainder{};
};

/// Whether two axes are further from perpendicular than rounding explains.
bool sheared(const Basis& basis);

/// The scale is the axes' lengths, and the rotation the nearest to their directions. The signs of
/// the scale and of the quaternion, and the directions of missing axes, follow `hint`.
Factors factorize(const Basis& basis, const Trs& hint);

/// For a basis of perpendicular unit axes with a positive determinant.
DoubleQuat to_quaternion(const Basis& rotation);

/// The first of `candidates` that is not along `axis`, made perpendicular to it and of unit length.
Double3 perpendicular(const Double3& axis, std::initializer_list<Double3> candidates);

}  // namespace orrery::detail
