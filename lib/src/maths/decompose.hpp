#pragma once

#include "maths/algebra.hpp"
#include "memory/inline.hpp"

#include <optional>

namespace orrery::detail {

/// basis = rotation * scale * remainder.
struct Factors {
    DoubleQuat rotation{};
    Double3 scale{1, 1, 1};
    std::optional<Basis> remainder{};
};

/// Whether `factorize` gives the opposite of this quaternion, for this hint.
inline bool opposed(const Quat& rotation, const Quat& hint) {
    return dot(widen(rotation), widen(hint)) < 0;
}

/// The scale is the axes' lengths, and the rotation the nearest to their directions. The signs of
/// the scale and of the quaternion, and the directions of missing axes, follow `hint`. Unless it
/// is for a `precise` local, the rotation has no parts that are mere noise.
Factors factorize(const Basis& basis, const Trs& hint, bool precise = false);

/// For a basis of perpendicular unit axes with a positive determinant.
ORRERY_INLINE DoubleQuat to_quaternion(const Basis& rotation) {
    // Four multiples of the answer. The one with the greatest part of its own is well conditioned
    // for any angle.
    const auto& [x, y, z] = rotation.axes;
    const DoubleQuat by_w{y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z};
    const DoubleQuat by_x{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y};
    const DoubleQuat by_y{x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z};
    const DoubleQuat by_z{z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x};
    const DoubleQuat all[] = {by_w, by_x, by_y, by_z};
    const double own[] = {by_w.w, by_x.x, by_y.y, by_z.z};
    // With no branch, which could not be predicted.
    const auto index = [](bool second) { return static_cast<std::size_t>(second); };
    const std::size_t best[] = {index(own[1] > own[0]), 2 + index(own[3] > own[2])};
    return normalized(all[best[index(std::max(own[2], own[3]) > std::max(own[0], own[1]))]]);
}

/// The first of `candidates` that is not along `axis`, made perpendicular to it and of unit length.
Double3 perpendicular(const Double3& axis, std::initializer_list<Double3> candidates);

}  // namespace orrery::detail
