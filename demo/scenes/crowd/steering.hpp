#pragma once

#include "scenes/crowd/agent.hpp"
#include "scenes/crowd/grid.hpp"
#include "scenes/crowd/town/square_plan.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace orrery {
class Hierarchy;
}

namespace demo {

/// The mean speeds of those who walk and of those who run, for a stature of 1.
struct Paces {
    float walk = 1.125F;
    float run = 2.9F;
};

/// People who come into a square, walk from goal to goal round each other and the obstacles, and
/// leave. Each step reads the agents of the step before and writes new ones, so the result is the
/// same on any number of threads.
class Steering {
public:
    /// Scatters `count` agents over a square of a size to suit them, each part way through its
    /// visit.
    Steering(std::size_t count, std::uint64_t seed);

    /// Runs on the threads of `jobs`, in as many steps as `seconds` needs to be stable.
    void advance(float seconds, const orrery::Hierarchy& jobs);

    /// For those who are here and those to come. Speeds that the steering cannot handle are
    /// clamped.
    void set_paces(Paces paces);

    const SquarePlan& square() const { return square_; }

    /// Always `count` of them: a newcomer takes the place of one that is `Activity::away`.
    std::span<const Agent> agents() const { return agents_; }

    std::size_t arrivals() const { return arrivals_; }
    std::size_t departures() const { return departures_; }

private:
    Agent new_visitor();
    void scatter();
    void step(float seconds, const orrery::Hierarchy& jobs);
    Agent stepped(std::size_t index, float seconds) const;
    void keep_inside(Agent& agent) const;
    void advance_activity(Agent& agent, float seconds) const;
    void choose_goal(Agent& agent) const;
    void head_for_gate(Agent& agent) const;
    void change_visitors();
    bool clear_of_obstacles(glm::vec2 place, float margin) const;

    SquarePlan square_;
    Random random_;
    Paces paces_;
    std::vector<Agent> agents_;
    std::vector<Agent> next_;
    Grid agent_grid_;
    Grid obstacle_grid_;
    float leaving_chance_;
    std::size_t arrivals_ = 0;
    std::size_t departures_ = 0;
};

}  // namespace demo
