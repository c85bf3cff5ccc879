#pragma once

#include "framework/random.hpp"

#include <array>
#include <cstdint>
#include <glm/vec2.hpp>

namespace demo {

enum class Activity : std::uint8_t {
    entering,       ///< In a gate's passage, on the way in.
    walking,        ///< To a goal in the square.
    resting,        ///< At that goal.
    going_to_gate,  ///< To the mouth of a gate.
    leaving,        ///< In its passage.
    streaming,      ///< Round and round the fountain.
    watching,       ///< From the stands.
    riding,         ///< Moved by its mount.
    away,           ///< Gone, until a newcomer takes its place in the array.
};

enum class Mount : std::uint8_t { none, shoulders, cart_handles, cart_bed };

/// Where an agent is to walk until its next thought.
struct Course {
    glm::vec2 way{0, -1};
    float speed = 0;
    glm::vec2 push{0};  ///< The velocity that takes it out of others.
};

/// One person, as the steering sees them: a disc that moves only the way it faces.
struct Agent {
    /// It decides what to do, and where to step, this often.
    static constexpr float thought_seconds = 0.05F;

    float radius() const { return 0.33F * stature; }
    glm::vec2 velocity() const { return facing * speed; }
    bool is_on_foot() const { return activity <= Activity::streaming; }
    bool is_bound_for_gate() const {
        return activity == Activity::going_to_gate || activity == Activity::leaving;
    }

    glm::vec2 position{0};
    glm::vec2 facing{0, -1};
    float speed = 0;
    float stature = 1;  ///< Its height, where 1 is an average adult.
    Activity activity = Activity::away;
    Mount mount = Mount::none;
    bool runs = false;
    bool cheering = false;
    float height = 0;     ///< Of its feet: in the stands, or in a jump.
    float turn_rate = 0;  ///< Radians a second, to the right.
    Course course;
    float since_thought = 0;

    float pace = 1;            ///< Its preferred speed,
    float hurry = 1;           ///< and the factor on that for now.
    std::uint32_t leader = 0;  ///< The index of the first of its party, which may be its own.
    /// The metres that it keeps to the right of its leader; or in a stream, 1 if it keeps the
    /// fountain on its right and otherwise -1.
    float side = 0;

    glm::vec2 goal{0};
    std::array<glm::vec2, 2> route{};  ///< The corners on the way there, from the last to the next.
    std::uint8_t corners = 0;
    glm::vec2 look_at{0};  ///< What it turns to look at while it rests.
    float patience = 0;    ///< Seconds until it ends a rest, or gives up a walk.
    float held_up = 0;     ///< Seconds that it has lately spent blocked by others.
    float stirred = 0;     ///< Seconds until it minds its own business again.
    std::uint32_t gate = 0;
    std::uint32_t goals_reached = 0;

    std::uint64_t identity = 0;  ///< Differs from visitor to visitor; 0 while away.
    Random random;
};

}  // namespace demo
