#include "scenes/galaxy/spiral.hpp"

#include <stb_perlin.h>

#include <array>
#include <cmath>

namespace demo {
namespace {

// Radii here are shares of the galaxy's radius. Angles turn about y, so from x towards -z.

struct SpiralArm {
    float start;  ///< Its angle near the centre.
    float strength;
};

constexpr std::array spiral_arms{SpiralArm{0, 1}, SpiralArm{full_turn / 2, 1},
                                 SpiralArm{1.75F, 0.42F}, SpiralArm{4.75F, 0.42F}};

/// A logarithmic spiral, which straightens into a bar at the centre.
float winding(float radius) { return 3.3F * std::log(0.09F + radius); }

/// An arm's width: the standard deviation of its stars' angles.
float arm_spread(float radius) { return 0.2F + 0.035F / (radius + 0.03F); }

float bell(float x) { return std::exp(-0.5F * x * x); }

/// The density of the arms at a place. `lead` shifts them, and `width` scales their spread.
float arms_at(float radius, float angle, float lead, float width) {
    const float unwound = angle - winding(radius) - lead;
    const float spread = width * arm_spread(radius);
    float sum = 0;
    for (const SpiralArm& arm : spiral_arms) {
        const float turns = (unwound - arm.start) / full_turn;
        sum += arm.strength * bell((turns - std::round(turns)) * full_turn / spread);
    }
    return sum;
}

glm::vec3 haze_at(const glm::vec2& place, float layer) {
    const float radius = glm::length(place);
    if (radius >= 1) {
        return glm::vec3(0);
    }
    // Noise in a partly unwound space comes out as streaks that lean with the arms.
    const float angle = std::atan2(-place.y, place.x);
    const float leaning = angle - 0.4F * winding(radius);
    const glm::vec2 swept = radius * glm::vec2(std::cos(leaning), std::sin(leaning));
    const auto noise = [&](const glm::vec2& at, float frequency, int octaves) {
        return stb_perlin_fbm_noise3(at.x * frequency, at.y * frequency, layer + frequency, 2.1F,
                                     0.62F, octaves);
    };
    const float wander = noise(swept, 5.3F, 3);
    const float clumps = noise(place, 21.3F, 4);
    const float wisps = noise(swept, 13.7F, 5);

    const float bent = angle + 0.26F * wander;
    const float fade = 1 - glm::smoothstep(0.6F, 1.0F, radius);
    const float outside_core = glm::smoothstep(0.05F, 0.26F, radius);
    const float arm = arms_at(radius, bent, 0, 1.35F) * outside_core * fade;
    const float ridge = arms_at(radius, bent, 0.02F, 0.6F) * outside_core * fade;

    const glm::vec3 old_stars =
        glm::vec3(1, 0.66F, 0.36F) * 3.2F * std::exp(-radius / 0.105F) +
        glm::vec3(0.42F, 0.46F, 0.82F) * 0.62F * std::exp(-radius / 0.45F) * fade;
    const glm::vec3 young = glm::mix(glm::vec3(0.9F, 0.72F, 0.72F), glm::vec3(0.24F, 0.47F, 1),
                                     glm::smoothstep(0.12F, 0.5F, radius));
    const float knots = glm::smoothstep(0.34F, 0.75F, clumps + 0.25F * wisps);
    glm::vec3 light = old_stars + young * (1.9F * arm * std::exp(0.8F * clumps - radius / 0.8F)) +
                      glm::vec3(1, 0.22F, 0.48F) * (1.9F * ridge * knots);

    // Dust gathers on the inner edge of an arm, and dims blue light more than red.
    const float lane = arms_at(radius, bent + 0.16F * wisps, 0.3F, 0.45F);
    const float dust = (1.5F * lane * glm::smoothstep(-0.55F, 0.4F, wisps) +
                        0.75F * glm::smoothstep(0.05F, 0.65F, wisps)) *
                       glm::smoothstep(0.03F, 0.17F, radius);
    light *= glm::exp(-dust * glm::vec3(0.72F, 1, 1.25F));
    return 1.0F - glm::exp(-light);
}

}  // namespace

StarSite random_star(Random& random) {
    const float kind = random.unit();
    float radius = 0;
    float angle = random.angle();
    float thickness = 0.011F;
    double rate = arm_rate;
    glm::vec3 colour;
    if (kind < 0.1F) {
        radius = 0.015F + 0.1F * std::abs(random.normal());
        thickness = 0.03F;
        rate *= 0.75F / (radius + 0.15F);
        colour = glm::mix(glm::vec3(1, 0.68F, 0.36F), {1, 0.9F, 0.68F}, random.unit());
    } else if (kind < 0.33F) {
        radius = 0.12F + 0.92F * std::pow(random.unit(), 1.2F);
        thickness = 0.018F;
        rate *= 0.75F / (radius + 0.15F);
        colour = glm::mix(glm::vec3(1, 0.66F, 0.45F), {0.9F, 0.9F, 1}, random.unit());
    } else {
        const std::size_t side = random.below(2);
        const SpiralArm& arm = spiral_arms[side + (random.chance(0.26F) ? 2 : 0)];
        radius = 0.14F + 0.42F * random.unit();
        radius += 0.44F * random.unit();
        angle = arm.start + winding(radius) + 0.95F * arm_spread(radius) * random.normal();
        colour = glm::mix(glm::vec3(0.42F, 0.62F, 1), {0.88F, 0.92F, 1}, random.unit());
    }

    // The orbit is tilted about the line a quarter turn behind the star, so the star starts at its
    // greatest height.
    const glm::vec3 hinge(std::sin(angle), 0, std::cos(angle));
    const float tilt = std::atan(thickness * random.normal() / radius);
    return {{galaxy_radius * radius, rate, angle, glm::angleAxis(tilt, hinge)}, colour};
}

Image paint_galaxy(std::uint32_t seed, const orrery::Hierarchy& threads) {
    constexpr std::size_t side = 1024;
    const float layer = Random(seed).between(0, 200);
    Image image{side, std::vector<Colour>(side * side)};
    threads.parallel_for(side, 16, [&](std::size_t first, std::size_t count) {
        for (std::size_t y = first; y < first + count; ++y) {
            for (std::size_t x = 0; x < side; ++x) {
                const glm::vec2 place = (glm::vec2(x, y) + 0.5F) * (2.0F / side) - 1.0F;
                image.pixels[y * side + x] = to_colour(haze_at(place, layer));
            }
        }
    });
    return image;
}

}  // namespace demo
