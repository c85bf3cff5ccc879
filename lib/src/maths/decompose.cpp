#include "maths/decompose.hpp"

#include <limits>

namespace orrery::detail {
namespace {

constexpr double shear_tolerance = 4e-6;

/// Below this volume, unit axes count as lying in a plane.
constexpr double least_volume = 1e-6;

Basis unit_axes(const Basis& basis) {
    return {{normalized(basis.axes[0]), normalized(basis.axes[1]), normalized(basis.axes[2])}};
}

bool unit_axes_sheared(const Basis& unit) {
    const auto& [x, y, z] = unit.axes;
    return largest({dot(x, y), dot(y, z), dot(z, x)}) > shear_tolerance;
}

/// The rotation of the polar decomposition, by averaging with the inverse transpose.
Basis nearest_rotation(Basis basis) {
    for (int step = 0; step < 64; ++step) {
        const Basis dual = cofactors(basis);
        const double scale = 1 / determinant(basis);
        double moved = 0;
        for (int i = 0; i < 3; ++i) {
            const Double3 mean = (basis.axes[i] + dual.axes[i] * scale) * 0.5;
            moved = std::max(moved, largest(mean - basis.axes[i]));
            basis.axes[i] = mean;
        }
        // The error squares with each step.
        if (moved < 1e-8) {
            break;
        }
    }
    return basis;
}

/// A rotation for axes that are missing or lie in a plane. It follows as many of them as it can.
Basis completed_rotation(const Basis& unit, const Basis& hint) {
    int first = 0;
    while (first < 3 && length(unit.axes[first]) == 0) {
        ++first;
    }
    if (first == 3) {
        return hint;
    }
    const int second = (first + 1) % 3, third = (first + 2) % 3;
    const Double3& lead = unit.axes[first];
    Basis rotation;
    rotation.axes[first] = lead;
    rotation.axes[second] = perpendicular(lead, {unit.axes[second], cross(unit.axes[third], lead),
                                                 hint.axes[second], cross(hint.axes[third], lead)});
    rotation.axes[third] = cross(lead, rotation.axes[second]);
    return rotation;
}

/// The axis to mirror when the hint's signs give the wrong handedness: one that the hint mirrors if
/// there is any, and of those the one that points most against the hint's rotation.
int axis_to_flip(const Basis& unit, const std::array<double, 3>& sign, const Basis& hint) {
    const auto cost = [&](int i) { return 4 * sign[i] + dot(unit.axes[i], hint.axes[i]); };
    int best = 0;
    for (int i = 1; i < 3; ++i) {
        best = cost(i) < cost(best) ? i : best;
    }
    return best;
}

}  // namespace

bool sheared(const Basis& basis) { return unit_axes_sheared(unit_axes(basis)); }

Factors factorize(const Basis& basis, const Trs& hint) {
    const DoubleQuat hinted = normalized(widen(hint.rotation));
    const Basis hinted_axes = to_basis(hinted);
    const Double3 hinted_signs = signs(hint.scale);
    std::array<double, 3> sign{hinted_signs.x, hinted_signs.y, hinted_signs.z};

    Basis unit = scaled(unit_axes(basis), hinted_signs);
    const bool has_remainder = unit_axes_sheared(unit);
    const double volume = determinant(unit);
    if (volume < -least_volume) {
        const int axis = axis_to_flip(unit, sign, hinted_axes);
        sign[axis] = -sign[axis];
        unit.axes[axis] = unit.axes[axis] * -1;
    }

    Factors factors;
    factors.rotation =
        to_quaternion(std::abs(volume) > least_volume ? nearest_rotation(unit)
                                                      : completed_rotation(unit, hinted_axes));
    if (dot(factors.rotation, hinted) < 0) {
        factors.rotation = DoubleQuat{0, 0, 0, 0} - factors.rotation;
    }
    const auto scale_of = [&](int axis) {
        // A remainder passes the other axes through this scale, and a denormal has too few digits.
        constexpr double least = std::numeric_limits<float>::min();
        const double size = length(basis.axes[axis]);
        return sign[axis] * (has_remainder && size != 0 ? std::max(size, least) : size);
    };
    factors.scale = {scale_of(0), scale_of(1), scale_of(2)};
    if (has_remainder) {
        const auto over = [](double x) { return x == 0 ? 0 : 1 / x; };
        const Double3 unscale{over(factors.scale.x), over(factors.scale.y), over(factors.scale.z)};
        factors.remainder = transposed(scaled(to_basis(factors.rotation), unscale)) * basis;
    }
    return factors;
}

DoubleQuat to_quaternion(const Basis& rotation) {
    // Four multiples of the answer. The longest is well conditioned for any angle.
    const auto& [x, y, z] = rotation.axes;
    const DoubleQuat by_w{y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z};
    const DoubleQuat by_x{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y};
    const DoubleQuat by_y{x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z};
    const DoubleQuat by_z{z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x};
    return normalized(
        std::max({by_w, by_x, by_y, by_z},
                 [](const DoubleQuat& a, const DoubleQuat& b) { return dot(a, a) < dot(b, b); }));
}

Double3 perpendicular(const Double3& axis, std::initializer_list<Double3> candidates) {
    for (const Double3& candidate : candidates) {
        const Double3 across = candidate - axis * dot(axis, candidate);
        if (length(across) > least_volume) {
            return normalized(across);
        }
    }
    return {};
}

}  // namespace orrery::detail
