#pragma once

#include "scenes/crowd/agent.hpp"

#include <array>
#include <cstddef>

namespace demo {

/// Chooses one agent's direction and speed, for one step.
///
/// The candidates ("ways") are a fan of directions about the line to the goal. Each disc given to
/// `avoid` shortens the free distance of the ways in which the agent would hit it, allowing for the
/// disc's own motion. The agent then turns towards the best way, and the free distance straight
/// ahead limits its speed.
class Avoidance {
public:
    /// How far ahead an agent looks.
    static constexpr float horizon = 3;

    explicit Avoidance(const Agent& agent);

    /// `share` is how much of any overlap this agent has to undo.
    void avoid(glm::vec2 centre, float radius, glm::vec2 velocity, float share);

    /// Turns, speeds up or slows down, and moves `agent`, which is a copy of the one given to the
    /// constructor.
    void move(Agent& agent, float seconds) const;

private:
    static constexpr std::size_t way_count = 16;
    static constexpr std::size_t facing_way = way_count - 1;

    glm::vec2 best_way(glm::vec2 facing) const;

    glm::vec2 position_;
    float radius_;
    float pace_;
    bool resting_;
    std::array<glm::vec2, way_count> ways_{};
    std::array<float, way_count> free_{};
    glm::vec2 push_{0};
};

}  // namespace demo
