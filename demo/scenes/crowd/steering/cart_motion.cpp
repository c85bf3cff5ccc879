#include "scenes/crowd/steering/cart_motion.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

namespace demo {
namespace {

constexpr float strolling_speed = 0.8F, top_speed = 4, cart_acceleration = 5, cart_turn_rate = 2.5F;

float round_radius(const SquarePlan& square) { return square.fountain().radius + 7.4F; }

}  // namespace

void keep_off_obstacles(glm::vec2& position, float radius, const SquarePlan& square) {
    square.visit_obstacles(position, radius, [&](const Obstacle& obstacle) {
        keep_off(position, obstacle.centre, obstacle.radius + radius);
    });
}

CartMotion::CartMotion(const SquarePlan& square)
    : position(-2, std::max(round_radius(square), 0.4F * square.half_size)), facing(0, -1) {}

void CartMotion::advance(const SquarePlan& square, std::optional<glm::vec2> dragged_to,
                         float seconds) {
    const glm::vec2 outward = direction_or(position, {1, 0});
    const glm::vec2 goal = dragged_to.value_or(round_radius(square) *
                                               glm::normalize(outward - 0.25F * right_of(outward)));
    const float distance = std::max(glm::distance(goal, position) - 0.7F, 0.0F);
    const glm::vec2 way = distance > 0 ? direction_or(goal - position, facing) : facing;
    const float angle = std::atan2(glm::dot(way, right_of(facing)), glm::dot(way, facing));
    facing = glm::normalize(facing + std::clamp(4 * angle, -cart_turn_rate, cart_turn_rate) *
                                         seconds * right_of(facing));

    const float wanted = std::min(dragged_to ? top_speed : strolling_speed, 2 * distance) *
                         std::max(std::cos(angle), 0.1F);
    speed += std::clamp(wanted - speed, -cart_acceleration * seconds, cart_acceleration * seconds);
    travelled += speed * seconds;
    position += facing * speed * seconds;
    keep_off_obstacles(position, radius, square);
    position = glm::clamp(position, radius + 1 - square.half_size, square.half_size - radius - 1);
}

}  // namespace demo
