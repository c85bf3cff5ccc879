#pragma once

#include "scenes/crowd/steering/cart_motion.hpp"
#include "scenes/crowd/steering/errands.hpp"
#include "scenes/crowd/steering/visitors.hpp"

#include <orrery/hierarchy.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace demo {

/// What the viewer does to the crowd in one step.
struct Meddling {
    std::optional<Stir> stir{};
    std::optional<glm::vec2> cart_goal{};
};

/// Moves the people of a square round each other, the obstacles and the cart. Each step reads the
/// agents of the step before and writes new ones, so the result is the same on any number of
/// threads. A copy is a snapshot.
class Steering {
public:
    /// Puts `count` agents in a square of a size to suit them, each part way through its visit.
    Steering(SetPiece piece, std::size_t count, std::uint64_t seed, const Physique& physique = {});

    /// Runs on the threads of `jobs`, in as many steps as `seconds` needs to be stable.
    void advance(float seconds, const orrery::Hierarchy& jobs, const Meddling& meddling = {});

    /// For those who are here and those to come. Speeds that the steering cannot handle are
    /// clamped.
    void set_paces(Paces paces) { visitors_.set_paces(paces, agents_); }

    /// What has caught an agent's eye, if anything.
    std::optional<glm::vec3> sight_of(std::size_t index) const;

    const SquarePlan& square() const { return square_; }
    /// Always `count` of them: a newcomer takes the place of one that is `Activity::away`.
    std::span<const Agent> agents() const { return agents_; }
    const Visitors& visitors() const { return visitors_; }
    const std::optional<CartMotion>& cart() const { return cart_; }
    /// The latest, for as long as it lasts.
    const std::optional<Stir>& stir() const { return stir_; }
    float stir_age() const { return static_cast<float>(time_ - stir_time_); }
    double time() const { return time_; }

private:
    void step(float seconds, const orrery::Hierarchy& jobs);
    void move(std::size_t index, Agent& agent, float seconds) const;
    glm::vec2 lane_shift(const Agent& agent, glm::vec2 aim) const;
    void choose_course(std::size_t index, Agent& agent) const;
    void keep_inside(Agent& agent) const;
    void join_wave(Agent& agent) const;

    SquarePlan square_;
    std::optional<CartMotion> cart_;
    Visitors visitors_;
    std::vector<Agent> agents_, next_;
    Grid grid_;
    double time_ = 0, stir_time_ = 0;
    std::optional<Stir> stir_;
    float wave_start_ = 0;  ///< The bearing that the wave had at `stir_time_`.
};

}  // namespace demo
