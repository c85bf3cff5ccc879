// What people want, and by which way they go there.

#pragma once

#include "scenes/crowd/steering/agent.hpp"
#include "scenes/crowd/town/square_plan.hpp"

namespace demo {

/// Something that happens in the square, and that those nearby come to see or run from.
struct Stir {
    enum class Kind : std::uint8_t { gather, scatter };

    float reach() const { return kind == Kind::gather ? 24.0F : 13.0F; }
    float seconds() const { return kind == Kind::gather ? 22.0F : 7.0F; }

    Kind kind = Kind::gather;
    glm::vec2 place{0};
};

/// The seconds after which the alarm sounds, in an evacuation.
inline constexpr double alarm_time = 3;
/// Behind the dark end of a gate, where people come and go.
inline constexpr float out_of_sight = Gate::depth + 1;
/// The nearest that the middle of an agent comes to a wall.
inline constexpr float wall_margin = 0.6F;

/// Gives an agent the next thing to do.
void start_errand(Agent& agent, const SquarePlan& square);

/// One thought of an agent that is on foot, at a time of the day. `leader` is null if it leads its
/// own party. Returns the point to head for.
glm::vec2 think(Agent& agent, const Agent* leader, const SquarePlan& square, double time);

/// For an agent within the stir's reach.
void react(Agent& agent, const Stir& stir, const SquarePlan& square);

/// Has an agent run in a direction, and then turn to see what it ran from.
void flee(Agent& agent, glm::vec2 from, glm::vec2 way, const SquarePlan& square);

}  // namespace demo
