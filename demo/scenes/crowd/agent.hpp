#pragma once

#include "framework/random.hpp"

#include <glm/vec2.hpp>

#include <cstdint>

namespace demo {

/// What an agent is doing. A visit runs through these in order, with many walks and rests.
enum class Activity : std::uint8_t {
    entering,       ///< In a gate's passage, on the way in.
    walking,        ///< To a goal in the square.
    resting,        ///< At that goal.
    going_to_gate,  ///< To the mouth of a gate.
    leaving,        ///< In its passage.
    away,           ///< Gone, until a newcomer takes its place in the array.
};

/// One person, as the steering sees them: a disc that moves only the way it faces.
struct Agent {
    glm::vec2 position{0};
    glm::vec2 facing{0, -1};
    float speed = 0;
    float turn_rate = 0;  ///< Radians a second, to the right.

    float stature = 1;  ///< Its height, where 1 is an average adult.
    float pace = 1;     ///< Its preferred speed.
    bool runs = false;

    Activity activity = Activity::away;
    glm::vec2 goal{0};
    glm::vec2 look_at{0};  ///< What it turns to look at while it rests.
    float patience = 0;    ///< Seconds until it ends a rest, or gives up a walk.
    float held_up = 0;     ///< Seconds that it has lately spent blocked by others.
    std::uint32_t gate = 0;
    std::uint32_t goals_reached = 0;

    std::uint64_t identity = 0;  ///< Differs from visitor to visitor; 0 while away.
    Random random;

    float radius() const { return 0.33F * stature; }
    glm::vec2 velocity() const { return facing * speed; }
};

}  // namespace demo
