// Angles without libm, whose last bits differ from one platform to the next.
#pragma once

#include "maths/algebra.hpp"

#include <numbers>

namespace orrery::detail {

struct SineCosine {
    double sine, cosine;
};

/// Adding this to fewer than `most_quarters` quarter turns rounds them to a whole number, and
/// leaves its lowest bits as the sum's.
inline constexpr double quarter_rounder = 0x1.8p52, most_quarters = 0x1p51;

// Taylor's series after their first terms. The next ones are below 1e-16 within an eighth of a
// turn.
inline constexpr double sine_terms[] = {
    -1.0 / 6,        1.0 / 120,        -1.0 / 5040,         1.0 / 362880,
    -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000};
inline constexpr double cosine_terms[] = {
    -1.0 / 2,       1.0 / 24,        -1.0 / 720,         1.0 / 40320,
    -1.0 / 3628800, 1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000};

/// Off by no more than the rounding of `angle` itself, however large that is.
inline SineCosine sine_cosine(double angle) {
    const double exact = angle * (2 / std::numbers::pi);
    const double quarters = std::abs(exact) < most_quarters ? exact : exact * 0;
    const double rounded = quarters + quarter_rounder;
    const double x = (quarters - (rounded - quarter_rounder)) * (std::numbers::pi / 2);

    const double x2 = x * x, x4 = x2 * x2, x8 = x4 * x4;
    const auto two = [x2](const double* terms) { return terms[0] + x2 * terms[1]; };
    const double sine = x + x * x2 *
                                ((two(sine_terms) + x4 * two(sine_terms + 2)) +
                                 x8 * (two(sine_terms + 4) + x4 * sine_terms[6]));
    const double cosine = 1 + x2 * ((two(cosine_terms) + x4 * two(cosine_terms + 2)) +
                                    x8 * (two(cosine_terms + 4) + x4 * two(cosine_terms + 6)));

    // A table and not branches: the quadrants of many bodies cannot be predicted.
    const double wave[4] = {sine, cosine, -sine, -cosine};
    const auto quadrant = std::bit_cast<std::uint64_t>(rounded);
    return {wave[quadrant % 4], wave[(quadrant + 1) % 4]};
}

/// For `x` from 0 to 1.
inline double arctangent(double x) {
    // Halve the angle three times, so that eight terms of the series are enough.
    for (int halving = 0; halving < 3; ++halving) {
        x /= 1 + std::sqrt(1 + x * x);
    }
    double sum = 0;
    for (int term = 15; term >= 1; term -= 2) {
        sum = 1.0 / term - x * x * sum;
    }
    return 8 * x * sum;
}

/// `axis` is of unit length.
inline DoubleQuat turn(double angle, const Double3& axis) {
    const auto [sine, cosine] = sine_cosine(angle / 2);
    return {axis.x * sine, axis.y * sine, axis.z * sine, cosine};
}

/// The short way between unit quaternions.
inline DoubleQuat slerp(const DoubleQuat& from, const DoubleQuat& to, double weight) {
    const DoubleQuat nearer = dot(from, to) < 0 ? to * -1 : to;
    const DoubleQuat sum = from + nearer, difference = nearer - from;
    if (length(difference) == 0) {
        return to;
    }
    const auto [sine, cosine] =
        sine_cosine((2 * weight - 1) * arctangent(length(difference) / length(sum)));
    return normalized(sum) * cosine + normalized(difference) * sine;
}

}  // namespace orrery::detail
