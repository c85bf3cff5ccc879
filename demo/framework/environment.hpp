#pragma once

#include "framework/colour.hpp"

#include <glm/mat4x4.hpp>

#include <optional>

namespace demo {

/// The plane y = 0 of `frame`, on which shadows fall.
struct Ground {
    Colour colour = rgb(0xA9B58B);
    float tile = 4;       ///< The side of the squares that are marked on it. 0 marks none.
    float mottle = 0.2F;  ///< How patchy it is, from 0 to 1.
    glm::mat4 frame{1};   ///< Without scale.
    float radius = 0;     ///< Where it has faded away. 0 reaches the horizon.
};

/// The light and the backdrop. The default is a clear afternoon.
struct Environment {
    glm::vec3 to_sun{0.55F, 0.65F, 0.5F};  ///< Of any length.
    Colour sunlight = rgb(0xFFEED5);
    Colour skylight = rgb(0x8FA3C4);  ///< What lights a face in shadow.
    Colour zenith = rgb(0x4F86C9);
    Colour horizon = rgb(0xE4E6E0);
    float haze_distance = 300;  ///< Where haze is half of a thing's colour. 0 is no haze.
    bool stars = false;
    std::optional<Ground> ground = Ground{};
};

/// Stars on black, and no ground.
inline Environment outer_space() {
    return {.sunlight = rgb(0xFFFAF0),
            .skylight = rgb(0x383C4C),
            .zenith = rgb(0x04050C),
            .horizon = rgb(0x04050C),
            .haze_distance = 0,
            .stars = true,
            .ground = {}};
}

/// A dark floor with a grid, for looking at one thing about `size` units tall.
inline Environment studio(float size) {
    return {.skylight = rgb(0x8490B0),
            .zenith = rgb(0x0D111C),
            .horizon = rgb(0x283044),
            .haze_distance = 7 * size,
            .ground = Ground{.colour = rgb(0x566078), .tile = size / 4, .mottle = 0}};
}

}  // namespace demo
