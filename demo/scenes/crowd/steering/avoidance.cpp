#include "scenes/crowd/steering/avoidance.hpp"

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

}  // namespace

Avoidance::Avoidance(const Agent& agent, glm::vec2 aim)
    : position_(agent.position),
      radius_(agent.radius()),
      pace_(agent.pace * agent.hurry),
      resting_(agent.activity == Activity::resting) {
    static_assert(way_count == 2 * fan.size() + 2);
    const glm::vec2 straight = direction_or(aim - position_, agent.facing);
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

glm::vec2 Avoidance::best_way(glm::vec2 facing, std::size_t ways) const {
    std::size_t best = 0;
    float best_score = -1e9F;
    for (std::size_t way = 0; way < ways; ++way) {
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

Course Avoidance::course(const Agent& agent, bool queues) const {
    constexpr std::size_t forward_ways = 7;
    const glm::vec2 push = push_ / Agent::thought_seconds;
    if (resting_) {
        return {direction_or(agent.look_at - position_, agent.facing), 0, push};
    }
    const glm::vec2 way = best_way(agent.facing, queues ? forward_ways : facing_way);
    const float cornering = std::max(0.15F, 0.5F + 0.5F * glm::dot(way, agent.facing));
    const float arriving = 0.5F + glm::distance(agent.goal, position_);
    return {way, std::min({pace_ * cornering, free_[facing_way] / headway, arriving}), push};
}

void walk(Agent& agent, float seconds) {
    const Course& course = agent.course;
    // The sine of the angle to turn by, which behind the agent is as good as 1.
    const float aside = glm::dot(course.way, right_of(agent.facing));
    const float angle = glm::dot(course.way, agent.facing) > 0 ? aside : std::copysign(1.0F, aside);
    const float urgency = std::clamp(agent.hurry, 1.0F, 2.0F);
    const float turn = urgency * std::clamp(4 * angle, -fastest_turn, fastest_turn);
    agent.turn_rate += (turn - agent.turn_rate) * std::min(1.0F, 12 * seconds);
    agent.facing =
        glm::normalize(agent.facing + agent.turn_rate * seconds * right_of(agent.facing));
    agent.speed += std::clamp(course.speed - agent.speed, -braking * seconds,
                              acceleration * urgency * seconds);
    agent.position += (agent.velocity() + course.push) * seconds;
}

}  // namespace demo
