#include "scenes/crowd/avoidance.hpp"

#include "scenes/crowd/town/square_plan.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace demo {
namespace {

// Cosine and sine of 10, 22, 38, 58, 85, 115 and 155 degrees.
constexpr std::array<std::array<float, 2>, 7> fan{{{0.9848F, 0.1736F},
                                                   {0.9272F, 0.3746F},
                                                   {0.7880F, 0.6157F},
                                                   {0.5299F, 0.8480F},
                                                   {0.0872F, 0.9962F},
                                                   {-0.4226F, 0.9063F},
                                                   {-0.9063F, 0.4226F}}};

constexpr float elbow_room = 0.14F;
constexpr float one_step = 0.5F;
constexpr float headway = 0.55F;  // The gap kept to whatever is ahead, in seconds.
constexpr float acceleration = 1.6F;
constexpr float braking = 3.5F;
constexpr float fastest_turn = 2.4F;

glm::vec2 direction_or(glm::vec2 offset, glm::vec2 otherwise) {
    const float length = glm::length(offset);
    return length > 1e-4F ? offset / length : otherwise;
}

}  // namespace

Avoidance::Avoidance(const Agent& agent)
    : position_(agent.position),
      radius_(agent.radius()),
      pace_(agent.pace),
      resting_(agent.activity == Activity::resting) {
    static_assert(way_count == 2 * fan.size() + 2);
    const glm::vec2 straight = direction_or(agent.goal - position_, agent.facing);
    ways_[0] = straight;
    for (std::size_t i = 0; i < fan.size(); ++i) {
        ways_[2 * i + 1] = fan[i][0] * straight + fan[i][1] * right_of(straight);
        ways_[2 * i + 2] = fan[i][0] * straight - fan[i][1] * right_of(straight);
    }
    ways_[facing_way] = agent.facing;
    free_.fill(horizon);
}

void Avoidance::avoid(glm::vec2 centre, float radius, glm::vec2 velocity, float share) {
    const glm::vec2 offset = centre - position_;
    const float distance = glm::length(offset);
    const float touching = radius_ + radius;
    if (distance < touching) {
        push_ -= direction_or(offset, ways_[0]) * (touching - distance) * share;
    }
    if (resting_ || distance - touching > horizon) {
        return;
    }
    // The gap to keep shrinks as the disc gets close. A disc that already touches the agent blocks
    // only the ways that lead closer to it.
    const float kept =
        std::min(touching + std::min(elbow_room, (distance - touching) / 2), 0.99F * distance);
    const float gap = distance * distance - kept * kept;
    for (std::size_t way = 0; way < way_count; ++way) {
        // Without branches, so that the compiler can take several ways at once.
        const glm::vec2 closing = ways_[way] * pace_ - velocity;
        const float approach = glm::dot(closing, offset);
        const float discriminant = approach * std::abs(approach) - glm::dot(closing, closing) * gap;
        const float seconds =
            gap / (std::abs(approach) + std::sqrt(std::abs(discriminant)) + 1e-9F);
        const float missed = discriminant > 0 ? 0 : horizon;
        const float reach = seconds * pace_ + missed;
        free_[way] = reach < free_[way] ? reach : free_[way];
    }
}

glm::vec2 Avoidance::best_way(glm::vec2 facing) const {
    std::size_t best = 0;
    float best_score = -1e9F;
    for (std::size_t way = 0; way < facing_way; ++way) {
        // Room for the next step outweighs all else, or two who meet would stand face to face for
        // ever. A small preference for the right breaks their tie.
        const float room = 3 * std::min(free_[way] / one_step, 1.0F) + 1.5F * free_[way] / horizon;
        const float score = room + 1.2F * glm::dot(ways_[way], ways_[0]) +
                            0.7F * glm::dot(ways_[way], facing) +
                            0.04F * glm::dot(ways_[way], right_of(ways_[0]));
        if (score > best_score) {
            best = way;
            best_score = score;
        }
    }
    return ways_[best];
}

void Avoidance::move(Agent& agent, float seconds) const {
    const glm::vec2 way =
        resting_ ? direction_or(agent.look_at - position_, agent.facing) : best_way(agent.facing);
    const float ahead = glm::dot(way, agent.facing);
    const float angle = std::atan2(glm::dot(way, right_of(agent.facing)), ahead);

    const float turn = std::clamp(4 * angle, -fastest_turn, fastest_turn);
    agent.turn_rate += (turn - agent.turn_rate) * std::min(1.0F, 12 * seconds);
    const float turned = agent.turn_rate * seconds;
    agent.facing =
        glm::normalize(std::cos(turned) * agent.facing + std::sin(turned) * right_of(agent.facing));

    const float to_goal = glm::distance(agent.goal, position_);
    const float cornering = std::max(0.15F, 0.5F + 0.5F * ahead);
    const float wanted =
        resting_ ? 0 : std::min({pace_ * cornering, free_[facing_way] / headway, 0.5F + to_goal});
    agent.speed += std::clamp(wanted - agent.speed, -braking * seconds, acceleration * seconds);
    agent.position += agent.velocity() * seconds + push_;
}

}  // namespace demo
