#pragma once

#include "scenes/crowd/steering/agent.hpp"
#include "scenes/crowd/steering/cart_motion.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace demo {

/// The mean speeds of those who walk and of those who run, for a stature of 1.
struct Paces {
    float walk = 1.125F;
    float run = 2.9F;
};

/// What the figures that show the agents can do.
struct Physique {
    bool carries_children = true;
};

/// Makes the people of a square, and sees them out and in. They come in parties of up to three,
/// which lie side by side in the array of agents.
class Visitors {
public:
    Visitors(std::uint64_t seed, const Physique& physique) : random_(seed), physique_(physique) {}

    /// The cart's crew comes first.
    std::vector<Agent> fill(const SquarePlan& square, const std::optional<CartMotion>& cart,
                            std::size_t count);

    /// Counts those who have just left, and on market day lets a party in if a passage has room.
    void exchange(const SquarePlan& square, std::span<Agent> agents);

    void set_paces(Paces paces, std::span<Agent> agents);

    std::size_t arrivals() const { return arrivals_; }
    std::size_t departures() const { return departures_; }

private:
    Agent new_visitor(std::size_t leader, bool child, bool runs);
    void new_party(std::span<Agent> agents, std::size_t first, std::size_t size);
    void scatter(const SquarePlan& square, std::span<Agent> agents, std::size_t first,
                 std::span<const glm::vec2> places);

    Random random_;
    Physique physique_;
    Paces paces_;
    std::size_t arrivals_ = 0, departures_ = 0;
};

}  // namespace demo
