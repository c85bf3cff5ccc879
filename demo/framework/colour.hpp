#pragma once

#include <glm/common.hpp>
#include <glm/vec3.hpp>

#include <cstdint>

namespace demo {

/// In sRGB, as a colour picker gives it.
struct Colour {
    std::uint8_t red = 255;
    std::uint8_t green = 255;
    std::uint8_t blue = 255;
    std::uint8_t alpha = 255;
};

/// From 0xRRGGBB.
constexpr Colour rgb(std::uint32_t hex, std::uint8_t alpha = 255) {
    return {static_cast<std::uint8_t>(hex >> 16), static_cast<std::uint8_t>(hex >> 8),
            static_cast<std::uint8_t>(hex), alpha};
}

/// From channels that are clamped to between 0 and 1.
inline Colour to_colour(const glm::vec3& channels, float alpha = 1) {
    const auto byte = [](float value) {
        return static_cast<std::uint8_t>(value > 0 ? glm::min(value, 1.0F) * 255 : 0);
    };
    return {byte(channels.x), byte(channels.y), byte(channels.z), byte(alpha)};
}

inline glm::vec3 to_channels(Colour colour) {
    return glm::vec3(colour.red, colour.green, colour.blue) / 255.0F;
}

}  // namespace demo
