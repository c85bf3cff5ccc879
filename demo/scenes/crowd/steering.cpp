#include "scenes/crowd/steering.hpp"

#include "scenes/crowd/avoidance.hpp"

#include <orrery/hierarchy.hpp>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace demo {
namespace {

constexpr float longest_stable_step = 1.0F / 19;
constexpr float wall_margin = 0.6F;
constexpr float longest_hold_up = 2;  // Then an agent chooses another goal, which clears jams.
constexpr float out_of_sight = Gate::depth + 1;

glm::vec2 any_direction(Random& random) {
    const float angle = random.angle();
    return {std::cos(angle), std::sin(angle)};
}

float pace_ratio(const Agent& agent, const Paces& to, const Paces& from) {
    return agent.runs ? to.run / from.run : to.walk / from.walk;
}

}  // namespace

Steering::Steering(std::size_t count, std::uint64_t seed)
    : square_(plan_square(count, seed)),
      random_(~seed),
      agents_(count),
      next_(count),
      agent_grid_(square_.half_size + out_of_sight, 2),
      obstacle_grid_(square_.half_size, 6),
      // A walk and a rest take about twenty seconds, and a gate can let out one agent a second.
      leaving_chance_(std::min(
          0.25F, 16 * static_cast<float>(square_.gates.size()) / static_cast<float>(count + 1))) {
    obstacle_grid_.assign({square_.obstacles, &Obstacle::centre});
    scatter();
}

Agent Steering::new_visitor() {
    Agent agent;
    agent.identity = random_.bits() | 1;
    agent.random = Random(random_.bits());
    const bool child = random_.chance(0.13F);
    agent.stature = child ? random_.between(0.62F, 0.74F) : random_.between(0.92F, 1.08F);
    agent.runs = random_.chance(child ? 0.45F : 0.06F);
    const float usual = agent.runs ? random_.between(2.4F, 3.4F) : random_.between(0.85F, 1.4F);
    agent.pace = agent.stature * usual * pace_ratio(agent, paces_, {});
    return agent;
}

void Steering::set_paces(Paces paces) {
    paces = {std::clamp(paces.walk, 0.3F, 2.5F), std::clamp(paces.run, 0.3F, 4.0F)};
    for (Agent& agent : agents_) {
        const float ratio = pace_ratio(agent, paces, paces_);
        agent.pace *= ratio;
        agent.speed *= ratio;
    }
    paces_ = paces;
}

/// One agent to a cell of a lattice, so that none starts on top of another.
void Steering::scatter() {
    constexpr float cell = 1.25F;
    const int cells = static_cast<int>((square_.half_size - 1) / cell);
    std::vector<glm::vec2> places;
    for (int row = -cells; row <= cells; ++row) {
        for (int column = -cells; column <= cells; ++column) {
            const glm::vec2 jitter{random_.between(-0.25F, 0.25F), random_.between(-0.25F, 0.25F)};
            const glm::vec2 place = cell * glm::vec2(column, row) + jitter;
            if (clear_of_obstacles(place, 0.5F)) {
                places.push_back(place);
            }
        }
    }
    std::size_t wanted = agents_.size();
    for (std::size_t i = 0; wanted > 0 && i < places.size(); ++i) {
        if (random_.below(places.size() - i) >= wanted) {
            continue;
        }
        Agent& agent = agents_[--wanted];
        agent = new_visitor();
        agent.position = places[i];
        choose_goal(agent);
        agent.facing = any_direction(random_);
        if (random_.chance(0.2F)) {
            agent.activity = Activity::resting;
            agent.patience = random_.between(0, 10);
        } else if (agent.goal != agent.position) {
            agent.facing = glm::normalize(agent.goal - agent.position);
            agent.speed = 0.7F * agent.pace;
        }
    }
}

void Steering::advance(float seconds, const orrery::Hierarchy& jobs) {
    const int steps = static_cast<int>(std::ceil(seconds / longest_stable_step));
    for (int i = 0; i < steps; ++i) {
        step(seconds / static_cast<float>(steps), jobs);
    }
}

void Steering::step(float seconds, const orrery::Hierarchy& jobs) {
    agent_grid_.assign({agents_, &Agent::position});
    jobs.parallel_for(agents_.size(), 128, [&](std::size_t first, std::size_t count) {
        for (std::size_t i = first; i < first + count; ++i) {
            next_[i] = stepped(i, seconds);
        }
    });
    agents_.swap(next_);
    change_visitors();
}

Agent Steering::stepped(std::size_t index, float seconds) const {
    Agent agent = agents_[index];
    if (agent.activity == Activity::away) {
        return agent;
    }
    const bool resting = agent.activity == Activity::resting;
    const float look = resting ? 0 : Avoidance::horizon;
    Avoidance avoidance(agent);
    const glm::vec2 ahead = agent.position + agent.facing * look / 2.0F;
    agent_grid_.visit_near(ahead, look / 2 + 0.8F, [&](std::size_t neighbour) {
        const Agent& other = agents_[neighbour];
        if (neighbour != index && other.activity != Activity::away) {
            avoidance.avoid(other.position, other.radius(), other.velocity(), 0.5F);
        }
    });
    const float reach = look + agent.radius() + square_.obstacles.front().radius;
    obstacle_grid_.visit_near(agent.position, reach, [&](std::size_t near_by) {
        const Obstacle& obstacle = square_.obstacles[near_by];
        avoidance.avoid(obstacle.centre, obstacle.radius, {0, 0}, 0);
    });
    avoidance.move(agent, seconds);
    keep_inside(agent);
    advance_activity(agent, seconds);
    return agent;
}

/// Moves an agent out of the obstacles and the walls. It runs last, so that no push can undo it.
void Steering::keep_inside(Agent& agent) const {
    const float reach = agent.radius() + square_.obstacles.front().radius;
    obstacle_grid_.visit_near(agent.position, reach, [&](std::size_t near_by) {
        const Obstacle& obstacle = square_.obstacles[near_by];
        const glm::vec2 offset = agent.position - obstacle.centre;
        const float touching = obstacle.radius + agent.radius();
        if (glm::dot(offset, offset) < touching * touching) {
            agent.position = obstacle.centre + glm::normalize(offset) * touching;
        }
    });
    if (agent.activity == Activity::entering || agent.activity == Activity::leaving) {
        const Gate& gate = square_.gates[agent.gate];
        const glm::vec2 offset = agent.position - gate.mouth;
        const float limit = Gate::half_width - wall_margin;
        const float across = glm::dot(offset, right_of(gate.outward));
        agent.position =
            gate.place(glm::dot(offset, gate.outward), std::clamp(across, -limit, limit));
    } else {
        const float limit = square_.half_size - wall_margin;
        agent.position = glm::clamp(agent.position, -limit, limit);
    }
}

void Steering::advance_activity(Agent& agent, float seconds) const {
    agent.patience -= seconds;
    const bool stalled = agent.activity != Activity::resting && agent.speed < 0.3F * agent.pace;
    agent.held_up = std::max(0.0F, agent.held_up + (stalled ? seconds : -seconds / 2));
    const float to_goal = glm::distance(agent.position, agent.goal);
    const Gate& gate = square_.gates[agent.gate];
    const float along = glm::dot(agent.position - gate.mouth, gate.outward);
    const float across = glm::dot(agent.position - gate.mouth, right_of(gate.outward));
    switch (agent.activity) {
        case Activity::entering:
            if (along < -2) {
                choose_goal(agent);
            }
            break;
        case Activity::walking:
            // Where others stand on the goal, next to them is near enough.
            if (to_goal < 0.5F || (to_goal < 2 && agent.speed < 0.4F * agent.pace)) {
                agent.activity = Activity::resting;
                agent.patience = agent.random.between(2, 11) / std::max(1.0F, agent.pace);
                ++agent.goals_reached;
            } else if (agent.patience < 0 || agent.held_up > longest_hold_up) {
                choose_goal(agent);
            }
            break;
        case Activity::resting:
            if (agent.patience < 0 && agent.random.chance(leaving_chance_)) {
                head_for_gate(agent);
            } else if (agent.patience < 0) {
                choose_goal(agent);
            }
            break;
        case Activity::going_to_gate:
            if (along > -3.5F && std::abs(across) < Gate::half_width - wall_margin) {
                agent.activity = Activity::leaving;
                agent.goal = gate.place(out_of_sight + 3, agent.random.between(0.6F, 2));
            } else if (agent.held_up > longest_hold_up) {
                choose_goal(agent);
            }
            break;
        case Activity::leaving:
            if (along > out_of_sight) {
                agent.activity = Activity::away;
            }
            break;
        case Activity::away: break;
    }
}

/// Mostly a free place some way off, and now and then the counter of a stall or the fountain's rim.
void Steering::choose_goal(Agent& agent) const {
    Random& random = agent.random;
    const float limit = square_.half_size - 2;
    agent.goal = agent.position;
    for (int attempt = 0; attempt < 16; ++attempt) {
        const float distance = random.between(6, std::min(26.0F, 0.7F * limit));
        glm::vec2 goal = agent.position + any_direction(random) * distance;
        // A goal beyond a wall is reflected back. Choosing another would herd everyone into the
        // middle.
        goal = 2.0F * glm::clamp(goal, -limit, limit) - goal;
        glm::vec2 look_at = goal + any_direction(random) * 50.0F;
        obstacle_grid_.visit_near(goal, 8, [&](std::size_t near_by) {
            const Obstacle& obstacle = square_.obstacles[near_by];
            const bool stall = obstacle.kind == Obstacle::Kind::stall;
            if ((stall || obstacle.kind == Obstacle::Kind::fountain) &&
                glm::distance(goal, obstacle.centre) < obstacle.radius + 2.5F) {
                const glm::vec2 side =
                    any_direction(random) + (stall ? 1.6F : 0.0F) * obstacle.front;
                goal = obstacle.centre + glm::normalize(side) * (obstacle.radius + 0.7F);
                look_at = obstacle.centre;
            }
        });
        if (std::max(std::abs(goal.x), std::abs(goal.y)) < limit &&
            clear_of_obstacles(goal, 0.6F)) {
            agent.goal = goal;
            agent.look_at = look_at;
            break;
        }
    }
    agent.activity = Activity::walking;
    agent.held_up = 0;
    agent.patience = 10 + 3 * glm::distance(agent.goal, agent.position) / agent.pace;
}

void Steering::head_for_gate(Agent& agent) const {
    const auto nearer = [&](const Gate& one, const Gate& other) {
        return glm::distance(one.mouth, agent.position) <
               glm::distance(other.mouth, agent.position);
    };
    const auto gate = std::min_element(square_.gates.begin(), square_.gates.end(), nearer);
    agent.activity = Activity::going_to_gate;
    agent.gate = static_cast<std::uint32_t>(gate - square_.gates.begin());
    agent.goal = gate->place(-2, 1.2F);
}

/// Counts those who have just left, and lets in one newcomer if the chosen passage has room.
void Steering::change_visitors() {
    Agent* vacant = nullptr;
    for (Agent& agent : agents_) {
        if (agent.activity == Activity::away) {
            departures_ += agent.identity != 0 ? 1 : 0;
            agent.identity = 0;
            vacant = &agent;
        }
    }
    if (vacant == nullptr) {
        return;
    }
    const std::size_t gate = random_.below(square_.gates.size());
    const float lane = -random_.between(0.6F, 2);
    const glm::vec2 place = square_.gates[gate].place(out_of_sight, lane);
    if (std::any_of(agents_.begin(), agents_.end(), [&](const Agent& agent) {
            return agent.activity != Activity::away && glm::distance(agent.position, place) < 1;
        })) {
        return;
    }
    *vacant = new_visitor();
    vacant->activity = Activity::entering;
    vacant->gate = static_cast<std::uint32_t>(gate);
    vacant->position = place;
    vacant->facing = -square_.gates[gate].outward;
    vacant->speed = vacant->pace;
    vacant->goal = square_.gates[gate].place(-5, lane);
    ++arrivals_;
}

bool Steering::clear_of_obstacles(glm::vec2 place, float margin) const {
    bool clear = true;
    const float reach = margin + square_.obstacles.front().radius;
    obstacle_grid_.visit_near(place, reach, [&](std::size_t near_by) {
        const Obstacle& obstacle = square_.obstacles[near_by];
        clear = clear && glm::distance(place, obstacle.centre) > obstacle.radius + margin;
    });
    return clear;
}

}  // namespace demo
