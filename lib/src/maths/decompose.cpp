#include "maths/decompose.hpp"

#include <limits>

namespace orrery::detail {
namespace {

constexpr double shear_tolerance = 4e-6;

/// Below this volume, unit axes count as lying in a plane.
constexpr double least_volume = 1e-6;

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

/// -1 for the axis to mirror when the hint's signs give the wrong handedness: one that the hint
/// mirrors if there is any, and of those the one that points most against the hint's rotation.
Double3 axis_to_flip(const Basis unit, const Double3 signs, const Basis& hint) {
    const double sign[] = {signs.x, signs.y, signs.z};
    const auto cost = [&](int i) { return 4 * sign[i] + dot(unit.axes[i], hint.axes[i]); };
    int best = 0;
    for (int i = 1; i < 3; ++i) {
        best = cost(i) < cost(best) ? i : best;
    }
    return {best == 0 ? -1.0 : 1.0, best == 1 ? -1.0 : 1.0, best == 2 ? -1.0 : 1.0};
}

}  // namespace

Factors factorize(const Basis& basis, const Trs& hint, bool precise) {
    const auto hinted_axes = [&] { return to_basis(normalized(widen(hint.rotation))); };
    Double3 sign = signs(hint.scale);
    const double sizes[] = {length(basis.axes[0]), length(basis.axes[1]), length(basis.axes[2])};
    const auto over = [](double x) { return x == 0 ? 0 : 1 / x; };
    Basis unit = scaled(basis, times({over(sizes[0]), over(sizes[1]), over(sizes[2])}, sign));
    const bool has_remainder = unit_axes_sheared(unit);
    const double volume = determinant(unit);
    if (volume < -least_volume) {
        const Double3 flip = axis_to_flip(unit, sign, hinted_axes());
        sign = times(sign, flip);
        unit = scaled(unit, flip);
    }

    Factors factors;
    if (!(std::abs(volume) > least_volume)) {
        unit = completed_rotation(Basis(unit), hinted_axes());
    } else if (has_remainder) {
        unit = nearest_rotation(unit);
    }
    factors.rotation = without_noise(to_quaternion(unit), precise ? 0 : rotation_noise);
    const double turn_over[] = {1, -1};
    // With no branch on the sign, and so that no part is -0.
    factors.rotation =
        factors.rotation * turn_over[opposed(narrow(factors.rotation), hint.rotation) ? 1 : 0] +
        DoubleQuat{0, 0, 0, 0};

    const auto scale_of = [&](int axis) {
        // A remainder passes the other axes through this scale, and a denormal has too few digits.
        constexpr double least = std::numeric_limits<float>::min();
        const double size = sizes[axis];
        return (has_remainder && size != 0 ? std::max(size, least) : size);
    };
    factors.scale = times(sign, {scale_of(0), scale_of(1), scale_of(2)});
    if (has_remainder) {
        const Double3 unscale{over(factors.scale.x), over(factors.scale.y), over(factors.scale.z)};
        factors.remainder = transposed(scaled(to_basis(factors.rotation), unscale)) * basis;
    }
    return factors;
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
