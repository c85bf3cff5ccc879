#pragma once

#include "scenes/crowd/agent.hpp"
#include "scenes/figure/figure_animator.hpp"

#include <orrery/hierarchy.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace demo {

/// The figure that shows one agent.
struct Person {
    std::uint64_t identity = 0;  ///< The agent's; 0 while there is no figure.
    FigureNodes nodes{};
    const Outfit* outfit = nullptr;
    float stature = 1;
    float gesture = 0;      ///< The gesture's weight, as it fades in and out.
    bool released = false;  ///< Placed by the user, and left alone from then on.
};

/// Keeps a figure in the hierarchy for each agent that is present, at the same index in `people` as
/// the agent has.
class CrowdFigures {
public:
    CrowdFigures(orrery::Hierarchy& scene, std::size_t count, std::uint64_t seed);

    /// Spawns and despawns figures, places their roots, and poses them `seconds` further on.
    void follow_agents(orrery::Hierarchy& scene, std::span<const Agent> agents, float seconds);

    /// Stops moving the figure that `node` belongs to.
    void release(const orrery::Hierarchy& scene, orrery::Node node);

    std::span<const Person> people() const { return people_; }

    /// Null if `node` is part of no figure.
    const Person* owner(const orrery::Hierarchy& scene, orrery::Node node) const;
    std::string name_of(const orrery::Hierarchy& scene, orrery::Node node) const;

private:
    void replace_figure(orrery::Hierarchy& scene, std::size_t index, const Agent& agent);

    FigureAnimator animator_;
    orrery::Node square_;
    std::vector<Outfit> outfits_;
    std::vector<Person> people_;
    std::vector<orrery::Node> roots_;
    std::vector<orrery::Transform> placements_;
};

}  // namespace demo
