#pragma once

#include <orrery/transform.hpp>

#include <cstddef>
#include <cstdint>

namespace orrery::shapes {

/// Seeded random values that, unlike the distributions of <random>, are the same on every standard
/// library.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    /// 64 random bits.
    std::uint64_t next();

    /// From 0 to `bound` - 1. `bound` must be from 1 to 2^32.
    std::uint32_t below(std::size_t bound);

    float between(float low, float high);

    /// Each component lies between `low` and `high`.
    glm::vec3 vector(float low, float high);

    /// Of unit length, and uniform over all rotations.
    glm::quat rotation();

    /// A translation within 1 on each axis, any rotation, and scales within 2% of 1.
    Transform transform();

private:
    std::uint64_t state_;
};

}  // namespace orrery::shapes
