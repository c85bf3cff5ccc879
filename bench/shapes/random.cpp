#include "shapes/random.hpp"

#include <cmath>

namespace orrery::shapes {

// SplitMix64.
std::uint64_t Random::next() {
    state_ += 0x9E3779B97F4A7C15U;
    std::uint64_t bits = state_;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31U);
}

std::uint32_t Random::below(std::size_t bound) {
    return static_cast<std::uint32_t>(((next() >> 32U) * bound) >> 32U);
}

float Random::between(float low, float high) {
    return low + (high - low) * (static_cast<float>(next() >> 40U) * 0x1p-24F);
}

glm::vec3 Random::vector(float low, float high) {
    const float x = between(low, high);
    const float y = between(low, high);
    const float z = between(low, high);
    return {x, y, z};
}

// A point in the unit ball, pushed out to its surface: no sine or cosine, whose last bit varies.
glm::quat Random::rotation() {
    for (;;) {
        const glm::dvec3 v(vector(-1, 1));
        const double w = between(-1, 1);
        const double length = std::sqrt(v.x * v.x + v.y * v.y + v.z * v.z + w * w);
        if (length > 0.01 && length <= 1) {
            return {static_cast<float>(w / length), glm::vec3(v / length)};
        }
    }
}

Transform Random::transform() {
    return {.translation = vector(-1, 1), .rotation = rotation(), .scale = vector(0.98F, 1.02F)};
}

}  // namespace orrery::shapes
