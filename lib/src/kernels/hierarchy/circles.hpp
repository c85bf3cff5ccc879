// Points that go round circles, as the kernel reads them. A steady spin is a circle among the
// quaternions, and an orbit is one in space.
#pragma once

#include "kernels/blocks.hpp"

#include <array>

namespace orrery::detail {

/// The point first * cos(angle) + second * sin(angle), where angle = phase + rate * time. A
/// translation leaves the fourth components zero.
struct Circle {
    double rate = 0, phase = 0;
    std::array<double, 4> first{}, second{};
};

/// The `second` of a spin about y. For such spins, which are the default, the kernel works it out
/// and so reads 48 bytes in place of 80.
inline std::array<double, 4> second_about_y(const std::array<double, 4>& first) {
    return {0 - first[2], first[3], first[0], 0 - first[1]};
}

/// One number for each of a block of circles.
using CircleRow = std::array<double, block_size>;

/// Circles in blocks of 16, each block a few rows of each array. Unused lanes are zero.
struct CircleBlocks {
    std::size_t blocks = 0;
    std::size_t components = 0;  ///< 3 for translations and 4 for rotations.

    const CircleRow* angles = nullptr;   ///< The rates, then the phases.
    const CircleRow* firsts = nullptr;   ///< A row for each component.
    const CircleRow* seconds = nullptr;  ///< The same.
    const Lanes* other_axes = nullptr;   ///< Those whose `second` is not `second_about_y`.

    Circle operator[](std::size_t position) const {
        const std::size_t block = position / block_size, lane = position % block_size;
        Circle circle{angles[2 * block][lane], angles[2 * block + 1][lane]};
        for (std::size_t component = 0; component < components; ++component) {
            circle.first[component] = firsts[block * components + component][lane];
            circle.second[component] = seconds[block * components + component][lane];
        }
        return circle;
    }
};

}  // namespace orrery::detail
