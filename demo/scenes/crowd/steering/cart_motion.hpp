#pragma once

#include "scenes/crowd/town/square_plan.hpp"

#include <optional>

namespace demo {

/// The handcart, as the steering sees it: a disc that goes up an avenue and round the fountain, or
/// where it is dragged.
struct CartMotion {
    static constexpr float radius = 1.6F;

    explicit CartMotion(const SquarePlan& square);
    void advance(const SquarePlan& square, std::optional<glm::vec2> dragged_to, float seconds);

    glm::vec2 position;
    glm::vec2 facing;
    float speed = 0;
    float travelled = 0;
};

/// Moves a disc out of the square's obstacles.
void keep_off_obstacles(glm::vec2& position, float radius, const SquarePlan& square);

/// Moves a disc out of another, whose radius and its own add up to `touching`.
inline void keep_off(glm::vec2& position, glm::vec2 centre, float touching) {
    if (const glm::vec2 offset = position - centre;
        glm::dot(offset, offset) < touching * touching) {
        position = centre + direction_or(offset, {1, 0}) * touching;
    }
}

}  // namespace demo
