#pragma once

#include "scenes/crowd/agent.hpp"

#include <array>
#include <cstddef>

namespace demo {

/// One agent's view of the ways ahead, for one step.
///
/// It weighs a fan of directions about the way to its goal. Each disc that it is shown shortens
/// the directions in which walking would bring the two together, allowing for the disc's own
/// motion. It then turns towards the best, and walks no faster than the way it faces allows.
class Avoidance {
public:
    /// How far ahead an agent looks.
    static constexpr float horizon = 3;

    explicit Avoidance(const Agent& agent);

    /// `share` is how much of any overlap this agent has to undo.
    void avoid(glm::vec2 centre, float radius, glm::vec2 velocity, float share);

    /// Turns, speeds up or slows down, and moves `agent`, which is a copy of the one that looked.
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
