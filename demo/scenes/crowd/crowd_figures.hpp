#pragma once

#include "scenes/crowd/cast.hpp"

#include <orrery/hierarchy.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace demo {

/// Keeps a figure for each agent that is present, at the same index in `people` as the agent has.
/// A figure is one node, its anchor, until it is expanded.
class CrowdFigures {
public:
    /// `scene` and `cast` have to outlive it.
    CrowdFigures(orrery::Hierarchy& scene, Cast& cast, std::size_t count);

    /// Spawns and despawns figures, places their anchors, and moves their clocks on by `seconds`.
    void follow_agents(std::span<const Agent> agents, float seconds, Timings& timings);

    /// Culls the anchors, has the cast pose the figures that are left, and lets the user click on
    /// them. `fraction` is as in `orrery::WorldView`.
    void pose_visible(std::optional<float> fraction, Canvas& canvas, Timings& timings);

    /// Call it when the cast's layers or stance have changed. Figures that were released move
    /// again.
    void restart(std::span<const Agent> agents);

    /// Makes nodes of the joints of the figure that `node` belongs to, for the rest of its visit.
    void expand(orrery::Node node);

    /// Stops moving the figure that `node` belongs to.
    void release(orrery::Node node);

    const orrery::Rig& rig() const { return rig_; }
    std::span<const Person> people() const { return people_; }

    /// Those whom the last `pose_visible` found.
    std::span<const Sighting> seen() const { return seen_; }

    /// The layers of a figure, each with the time and the weight that it has now.
    std::vector<orrery::Layer> playing(const Person& person) const;

    /// The middle of a figure's chest, given the world of its anchor.
    glm::vec3 chest(const glm::mat4& anchor) const { return anchor * chest_; }

    /// Null if `node` is part of no figure.
    const Person* owner(orrery::Node node) const;
    std::string name_of(orrery::Node node) const;

private:
    /// What a tick has changed in a figure's footwork. Each includes those before it.
    enum class Change : std::uint8_t { none, pace, weights, layers };

    void replace_figure(std::size_t index, const Agent& agent);
    Change plan(Person& person, const Agent& agent, float seconds) const;
    void start_playing(std::size_t index, const Agent& agent);
    void set_layers(Person& person);
    void adjust_layers(const Person& person, Change change);
    double layer_time(const Person& person, std::size_t layer) const;

    orrery::Hierarchy& scene_;
    Cast& cast_;
    orrery::Rig rig_;
    orrery::Node square_;
    glm::vec4 chest_;  ///< In an anchor's space.

    // One of each for each person.
    std::vector<Person> people_;
    std::vector<orrery::Node> anchors_;
    std::vector<orrery::BoundingSphere> bounds_;

    // One of each for each person who follows an agent.
    std::vector<std::uint32_t> driven_;
    std::vector<orrery::Node> driven_anchors_;
    std::vector<orrery::Transform> placements_;
    std::vector<Change> changes_;

    std::vector<orrery::Node> visible_anchors_;
    std::vector<std::uint32_t> visible_people_;
    std::vector<glm::mat4> visible_worlds_;
    std::vector<Sighting> seen_;
};

}  // namespace demo
