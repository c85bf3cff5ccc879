#pragma once

#include "scenes/crowd/steering/agent.hpp"

#include <array>
#include <cstddef>

namespace demo {

/// Chooses one agent's course.
///
/// The candidates ("ways") are a fan of directions about the line to its aim. Each disc given to
/// `avoid` shortens the free distance of the ways in which the agent would hit it, allowing for the
/// disc's own motion. The agent then turns towards the best way, and the free distance straight
/// ahead limits its speed.
class Avoidance {
public:
    /// How far ahead an agent looks.
    static constexpr float horizon = 3;

    Avoidance(const Agent& agent, glm::vec2 aim);

    /// `share` is how much of any overlap this agent has to undo.
    void avoid(glm::vec2 centre, float radius, glm::vec2 velocity, float share);

    /// One that `queues` waits for room ahead, and does not look for a way round.
    Course course(const Agent& agent, bool queues) const;

private:
    static constexpr std::size_t way_count = 16;
    static constexpr std::size_t facing_way = way_count - 1;

    glm::vec2 best_way(glm::vec2 facing, std::size_t ways) const;

    glm::vec2 position_;
    float radius_;
    float pace_;
    bool resting_;
    std::array<glm::vec2, way_count> ways_{};
    std::array<float, way_count> free_{};
    glm::vec2 push_{0};
};

/// Turns, speeds up or slows down, and moves `agent` along its course.
void walk(Agent& agent, float seconds);

}  // namespace demo
