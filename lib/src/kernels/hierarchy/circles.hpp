// Points that go round circles, as the kernel reads them. A steady spin is a circle among the
// quaternions, and an orbit is one in space.
#pragma once

#include "kernels/blocks.hpp"

#include <algorithm>
#include <array>
#include <numbers>

namespace orrery::detail {

/// The point first * cos(angle) + second * sin(angle), where angle = phase + rate * time. A
/// translation leaves the fourth components zero.
struct Circle {
    double rate = 0, phase = 0;
    std::array<double, 4> first{}, second{};
};

/// Up to 16 circles, each with the index of its node.
struct alignas(64) CirclePack {
    static constexpr std::uint32_t unused = 0xFFFFFFFF;

    CirclePack() { std::fill_n(nodes, block_size, unused); }

    void set(std::size_t lane, std::uint32_t node, const Circle& circle) {
        constexpr double turn = 2 * std::numbers::pi;
        const std::size_t place = to_place(lane);
        nodes[lane] = node;
        rates[place] = circle.rate / turn;
        phases[place] = circle.phase / turn;
        for (std::size_t i = 0; i < 4; ++i) {
            numbers[i][0][place] = static_cast<float>(circle.first[i]);
            numbers[i][1][place] = static_cast<float>(circle.second[i]);
        }
    }

    std::uint32_t nodes[block_size];                         ///< By lane. The others go by place.
    double rates[block_size] = {}, phases[block_size] = {};  ///< In turns.
    float numbers[4][2][block_size] = {};                    ///< By component: first, and second.
};

/// What the kernel did with a pack.
struct PackOutcome {
    bool finite;
    Lanes changed;
};

}  // namespace orrery::detail
