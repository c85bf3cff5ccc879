#pragma once

#include "support/random.hpp"

#include <orrery/transform.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

namespace orrery::test {

/// The decisions and the arguments of a `RandomCallTester`. While `script` lasts its bytes make the
/// decisions, so that a fuzzer can steer; all else comes from the seed.
class InputGenerator {
public:
    Random random;

    /// `hostile` mixes in NaN, infinities, zeros and the extremes of the range.
    InputGenerator(std::uint64_t seed, std::span<const std::uint8_t> script, bool hostile)
        : random(seed), script_(script), hostile_(hostile) {}

    bool scripted() const { return !script_.empty(); }

    /// For the many entries of a batch, which would use up the script.
    InputGenerator unscripted() { return {random.next(), {}, hostile_ && one_in(4)}; }

    std::size_t below(std::size_t bound) {
        if (!scripted()) {
            return random.below(bound);
        }
        std::size_t value = 0;
        for (std::size_t range = 1; range < bound && scripted(); range *= 256) {
            value = value * 256 + script_.front();
            script_ = script_.subspan(1);
        }
        return value % bound;
    }

    bool one_in(std::size_t count) { return below(count) == count - 1; }
    bool spoils() { return hostile_ && one_in(8); }

    float number(float low, float high) { return spoils() ? extreme() : random.between(low, high); }

    glm::vec3 vector() { return spoil(random.vector(-4, 4)); }

    glm::vec3 scale() {
        switch (below(16)) {
            case 0: return random.vector(0.6F, 1.5F);
            case 1: return random.vector(0.8F, 1.2F) * glm::sign(random.vector(-1, 1));
            default: return spoil(glm::vec3(random.between(0.8F, 1.2F)));
        }
    }

    glm::quat rotation() { return random.rotation() * (one_in(4) ? number(0.5F, 2) : 1); }

    Transform transform() { return {vector(), rotation(), scale()}; }

    glm::mat4 matrix() {
        glm::mat4 result = one_in(2) ? random_shear(random) : to_matrix(random.transform());
        while (spoils()) {
            const auto column = static_cast<int>(below(4));
            result[column] = one_in(2) ? glm::vec4(spoil(result[column]), result[column].w)
                                       : result[static_cast<int>(below(4))] * extreme();
        }
        return result;
    }

    glm::dvec3 precise_vector() {
        constexpr std::array reaches{1.0, 10.0, 1e4, 1e9};
        constexpr std::array spoilers{0.0,
                                      1e-310,
                                      1e39,
                                      1e300,
                                      std::numeric_limits<double>::infinity(),
                                      std::numeric_limits<double>::quiet_NaN()};
        const double reach = spoils() ? spoilers[below(spoilers.size())] : reaches[below(4)];
        return random_precise_vector(random, reach);
    }

    glm::dquat precise_rotation() {
        return random_precise_rotation(random) * (spoils() ? double{extreme()} : 1);
    }

private:
    using Limits = std::numeric_limits<float>;
    static constexpr float infinity = Limits::infinity();
    static constexpr float nan = Limits::quiet_NaN();

    float extreme() {
        constexpr std::array values{0.0F,   -0.0F, 1.0F,  -1.0F,         1e-6F,    1e-20F,
                                    1e-42F, 1e6F,  1e20F, Limits::max(), infinity, nan};
        return values[below(values.size())];
    }

    glm::vec3 spoil(glm::vec3 vector) {
        if (spoils()) {
            const auto axis = static_cast<int>(below(4));
            if (axis == 3) {
                return glm::vec3(extreme());
            }
            vector[axis] = extreme();
        }
        return vector;
    }

    std::span<const std::uint8_t> script_;
    bool hostile_;
};

}  // namespace orrery::test
