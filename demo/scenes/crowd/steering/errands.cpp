#include "scenes/crowd/steering/errands.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

namespace demo {
namespace {

/// Then an agent gives up its errand, which clears jams.
constexpr float longest_hold_up = 3;
constexpr float running_speed = 3;

glm::vec2 any_direction(Random& random) {
    const float angle = random.angle();
    return {std::cos(angle), std::sin(angle)};
}

/// A long way goes along the right-hand side of an avenue, unless that is much further.
void set_goal(Agent& agent, glm::vec2 goal, bool by_avenue) {
    const glm::vec2 from = agent.position, gap = glm::abs(goal - from);
    const int along = gap.x > gap.y ? 0 : 1, across = 1 - along;
    glm::vec2 forward(0);
    forward[along] = std::copysign(1.0F, goal[along] - from[along]);
    const glm::vec2 lane = right_of(forward) * agent.random.between(0.4F, 3.6F);
    const auto corner = [&](glm::vec2 end, float sign) {
        return lane + forward * (glm::dot(end, forward) +
                                 sign * std::min(0.5F * std::abs(end[across]), 0.25F * gap[along]));
    };
    agent.route = {corner(goal, -1), corner(from, 1)};
    const float detour = std::abs(from[across]) + std::abs(goal[across]);
    agent.corners = by_avenue && gap[along] > 20 && detour < gap[along] ? 2 : 0;
    agent.goal = goal;
    agent.activity = Activity::walking;
    agent.held_up = 0;
    agent.patience = 10 + 4 * glm::distance(goal, from) / agent.pace;
}

/// The nearest one in an evacuation, and otherwise one across the square.
void head_for_gate(Agent& agent, const SquarePlan& square) {
    const bool nearest = square.piece == SetPiece::evacuation;
    const glm::vec2 about = agent.position + any_direction(agent.random) * (nearest ? 0.0F : 60.0F);
    const auto gate = std::min_element(
        square.gates.begin(), square.gates.end(), [&](const Gate& one, const Gate& other) {
            return glm::distance(one.mouth, about) < glm::distance(other.mouth, about);
        });
    set_goal(agent, gate->place(-1, nearest ? 0 : 1.2F), !nearest);
    agent.activity = Activity::going_to_gate;
    agent.gate = static_cast<std::uint32_t>(gate - square.gates.begin());
    agent.stirred = 0;
}

/// Mostly a stall, nearby or across the square; or else whatever stands there, or a free place.
void go_shopping(Agent& agent, const SquarePlan& square) {
    Random& random = agent.random;
    const float limit = square.half_size - 2;
    for (int attempt = 0; attempt < 16; ++attempt) {
        const float distance = random.chance(0.72F)
                                   ? random.between(5, 16)
                                   : std::min(random.between(35, 100), 1.6F * limit);
        // A goal beyond a wall is reflected back. Choosing another would herd everyone into the
        // middle.
        glm::vec2 goal = agent.position + any_direction(random) * distance;
        goal = 2.0F * glm::clamp(goal, -limit, limit) - goal;
        agent.look_at = goal + any_direction(random) * 50.0F;
        const glm::vec2 wanted = goal;
        square.visit_obstacles(wanted, 4, [&](const Obstacle& obstacle) {
            const bool stall = obstacle.kind == Obstacle::Kind::stall;
            if ((stall || obstacle.kind == Obstacle::Kind::fountain) &&
                glm::distance(wanted, obstacle.centre) < obstacle.radius + (stall ? 4.0F : 1.5F)) {
                const glm::vec2 side = direction_or(wanted - obstacle.centre, obstacle.front) +
                                       (stall ? 0.8F : 0.0F) * obstacle.front;
                goal = obstacle.centre + glm::normalize(side) * (obstacle.radius + 0.7F);
                agent.look_at = obstacle.centre;
            }
        });
        // Nobody stops in the middle of an avenue.
        const bool in_the_way = goal == wanted && std::min(std::abs(goal.x), std::abs(goal.y)) < 6;
        if (square.is_clear(goal, 0.65F) && !in_the_way) {
            return set_goal(agent, goal, true);
        }
    }
    set_goal(agent, agent.position, false);
}

/// Keeps abreast of the leader, or stands beside it.
void keep_company(Agent& agent, const Agent& leader) {
    const glm::vec2 place = leader.position + right_of(leader.facing) * agent.side;
    const float gap = glm::distance(place, agent.position);
    const bool stops = leader.activity == Activity::resting;
    const bool stays = agent.activity == Activity::resting
                           ? gap < 3
                           : gap < 0.5F || (gap < 2 && agent.speed < 0.3F);
    agent.activity = stops && stays ? Activity::resting : Activity::walking;
    agent.goal = place + leader.facing * (stops ? 0.0F : 1.5F);
    agent.corners = 0;
    agent.look_at = leader.look_at;
    const float behind = gap > 3 || stops ? gap : glm::dot(place - agent.position, leader.facing);
    agent.hurry =
        std::clamp((leader.speed + 0.7F * behind) / agent.pace, 0.3F, std::max(1.5F, leader.hurry));
}

/// Along the tangent to the fountain, if that is in the way.
glm::vec2 round_fountain(const Agent& agent, glm::vec2 aim, const Obstacle& fountain) {
    const float radius = fountain.radius + 1 + 4 * Random(agent.identity).unit();
    const glm::vec2 way = direction_or(aim - agent.position, agent.facing),
                    to_middle = fountain.centre - agent.position;
    const float ahead = glm::dot(to_middle, way), aside = glm::dot(to_middle, right_of(way));
    if (ahead < 0 || std::abs(aside) > radius || glm::distance(aim, agent.position) < ahead) {
        return aim;
    }
    const float sine = std::min(radius / glm::length(to_middle), 1.0F);
    return agent.position + std::sqrt(1 - sine * sine) * to_middle -
           std::copysign(sine, aside) * right_of(to_middle);
}

/// Going round, and back on to the track if it has left it.
glm::vec2 along_track(const Agent& agent, const Ring& ring) {
    const float radius = glm::length(agent.position);
    const glm::vec2 outward = direction_or(agent.position, {1, 0});
    const float stray = radius - std::clamp(radius, ring.inner + 0.5F, ring.outer - 0.5F);
    return agent.position + 6.0F * agent.side * right_of(outward) -
           outward * (2 * stray + 9 / radius);
}

void pass_gate(Agent& agent, const SquarePlan& square) {
    const Gate& gate = square.gates[agent.gate];
    const float along = glm::dot(agent.position - gate.mouth, gate.outward);
    const float across = glm::dot(agent.position - gate.mouth, right_of(gate.outward));
    const float limit = Gate::half_width - wall_margin;
    if (agent.activity == Activity::entering) {
        along < -2 ? start_errand(agent, square) : void();
    } else if (along > out_of_sight) {
        agent.activity = Activity::away;
    } else if (along > -8) {
        // The whole width serves an evacuation. Otherwise its left is for those who come in.
        const float lane = std::clamp(
            across, square.piece == SetPiece::evacuation ? 0.3F - limit : 0.6F, limit - 0.3F);
        const bool inside = along > -1 && std::abs(across) <= limit;
        agent.activity = inside ? Activity::leaving : agent.activity;
        agent.corners = 0;
        agent.goal = gate.place(agent.activity == Activity::leaving ? along + 4 : -0.5F, lane);
    }
}

void run_errand(Agent& agent, const SquarePlan& square) {
    const float to_goal = glm::distance(agent.position, agent.goal);
    const bool walking = agent.activity == Activity::walking, blocked = agent.held_up > 1;
    // Where others stand on the goal, next to them is near enough.
    if (walking && (to_goal < 0.5F || (to_goal < 2 && agent.speed < 0.4F * agent.pace) ||
                    (blocked && agent.stirred > 0 && agent.hurry < 1.5F))) {
        agent.activity = Activity::resting;
        agent.patience = agent.stirred > 0
                             ? agent.stirred
                             : agent.random.between(3, 14) / std::max(1.0F, agent.pace);
        ++agent.goals_reached;
    } else if (agent.patience < 0 || (walking && agent.held_up > longest_hold_up)) {
        // A gate lets out about one agent a second.
        const float area = 4 * square.half_size * square.half_size;
        const bool leaves = square.piece == SetPiece::market && !walking &&
                            agent.random.chance(std::min(
                                0.25F, 150 * static_cast<float>(square.gates.size()) / area));
        leaves ? head_for_gate(agent, square) : start_errand(agent, square);
    }
}

}  // namespace

void start_errand(Agent& agent, const SquarePlan& square) {
    agent.hurry = 1;
    agent.stirred = 0;
    agent.cheering = false;
    if (square.piece == SetPiece::streams) {
        agent.activity = Activity::streaming;
    } else {
        go_shopping(agent, square);
    }
}

glm::vec2 think(Agent& agent, const Agent* leader, const SquarePlan& square, double time) {
    constexpr float seconds = Agent::thought_seconds;
    agent.patience -= seconds;
    agent.stirred = std::max(agent.stirred - seconds, 0.0F);
    const bool stalled = agent.activity != Activity::resting && agent.speed < 0.3F * agent.pace;
    agent.held_up = std::max(0.0F, agent.held_up + (stalled ? seconds : -seconds / 2));
    agent.cheering = agent.cheering && agent.stirred > 0 &&
                     (agent.hurry > 1.5F) == (agent.activity == Activity::walking);

    if (square.piece == SetPiece::evacuation && time > alarm_time && !agent.is_bound_for_gate() &&
        agent.stirred == 0 && agent.random.chance(seconds)) {
        head_for_gate(agent, square);
        agent.hurry = std::max(
            agent.random.between(0.55F, 1) * running_speed * agent.stature / agent.pace, 1.0F);
    }
    if (agent.activity == Activity::streaming) {
        return agent.goal = along_track(agent, square.ring);
    }
    if (agent.activity == Activity::entering || agent.is_bound_for_gate()) {
        pass_gate(agent, square);
    } else if (leader == nullptr || agent.stirred > 0) {
        run_errand(agent, square);
    } else if (leader->activity == Activity::away ||
               (leader->is_bound_for_gate() && glm::distance(leader->goal, agent.position) < 12)) {
        agent.activity = Activity::going_to_gate;
        agent.gate = leader->gate;
        agent.goal = square.gates[agent.gate].place(-1, 1.2F);
        agent.hurry = std::max(leader->hurry, 1.0F);
    } else {
        keep_company(agent, *leader);
    }
    if (agent.corners != 0 &&
        glm::distance(agent.position, agent.route[agent.corners - 1]) <
            (glm::length(agent.route[agent.corners - 1]) < 2 * square.fountain().radius ? 12.0F
                                                                                        : 4.0F)) {
        --agent.corners;
    }
    return round_fountain(agent, agent.corners != 0 ? agent.route[agent.corners - 1] : agent.goal,
                          square.fountain());
}

void flee(Agent& agent, glm::vec2 from, glm::vec2 way, const SquarePlan& square) {
    const float limit = square.half_size - 1.5F;
    set_goal(agent, glm::clamp(agent.position + way, -limit, limit), false);
    agent.look_at = from;
    agent.hurry = std::max(running_speed * agent.stature / agent.pace, 1.6F);
    agent.patience = agent.stirred = 1.5F + glm::length(way) / 2;
}

void react(Agent& agent, const Stir& stir, const SquarePlan& square) {
    if (!agent.is_on_foot() || agent.activity == Activity::entering ||
        agent.activity == Activity::leaving) {
        return;
    }
    const glm::vec2 outward = direction_or(agent.position - stir.place, agent.facing);
    const float distance = glm::distance(agent.position, stir.place);
    if (stir.kind == Stir::Kind::scatter) {
        flee(agent, stir.place,
             outward * (stir.reach() + agent.random.between(0, 4) - 0.8F * distance), square);
        agent.cheering = agent.random.chance(0.5F);
    } else if (distance < 6 || agent.random.chance(0.65F)) {
        set_goal(agent, stir.place + outward * (2.6F + 0.12F * distance), false);
        agent.look_at = stir.place;
        agent.hurry = 1.4F;
        agent.patience = agent.stirred = stir.seconds() + agent.random.between(-3, 2);
    }
}

}  // namespace demo
