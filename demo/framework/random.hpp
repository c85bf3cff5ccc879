#pragma once

#include "framework/angles.hpp"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>

namespace demo {

/// Random numbers that depend on the seed alone; the distributions of `<random>` differ between
/// standard libraries. The state is eight bytes (SplitMix64), so each member of a crowd can have
/// its own.
class Random {
public:
    explicit Random(std::uint64_t seed = 0) : state_(seed) {}

    std::uint64_t bits() {
        state_ += 0x9E3779B97F4A7C15;
        std::uint64_t mixed = (state_ ^ (state_ >> 30)) * 0xBF58476D1CE4E5B9;
        mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB;
        return mixed ^ (mixed >> 31);
    }

    /// From 0 up to, but not including, 1.
    float unit() { return static_cast<float>(bits() >> 40) * 0x1p-24F; }

    float between(float low, float high) { return low + (high - low) * unit(); }
    float angle() { return full_turn * unit(); }
    std::size_t below(std::size_t limit) { return static_cast<std::size_t>(bits() % limit); }
    bool chance(float probability) { return unit() < probability; }

    template <class Choices>
    auto pick(const Choices& choices) {
        return choices[below(std::size(choices))];
    }

    /// With a mean of 0 and a deviation of 1.
    float normal() {
        const float length = std::sqrt(-2 * std::log(1 - unit()));
        return length * std::cos(angle());
    }

private:
    std::uint64_t state_;
};

}  // namespace demo
