#pragma once

#include "framework/canvas.hpp"
#include "scenes/crowd/cart.hpp"
#include "scenes/crowd/cast.hpp"
#include "scenes/crowd/steering/steering.hpp"
#include "scenes/figure/gaze.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace demo {

/// Keeps a figure for each agent that is present, at the same index in `people` as the agent has.
/// A far one is a compact instance, with one node. A near one has a node for every joint.
class CrowdFigures {
public:
    /// All that a rollback needs, beside the hierarchy. There is one of each for each person.
    struct State {
        orrery::Rig rig;
        std::vector<Person> people;
        std::vector<orrery::Node> anchors;
        std::vector<orrery::BoundingSphere> bounds;

        void copy_from(const orrery::Hierarchy& scene, const State& other);
    };

    /// Where the viewer stands on the ground, and which way they look.
    struct Viewpoint {
        glm::vec3 eye{0};
        glm::vec2 forward{0, -1};
    };

    /// The time in which one clip gives way to another.
    static constexpr float fade_seconds = 0.25F;

    /// `scene` and `cast` have to outlive it.
    CrowdFigures(orrery::Hierarchy& scene, Cast& cast, const Steering& steering);

    /// Spawns and despawns figures, places them, and animates them for `seconds`.
    void follow_agents(const Steering& steering, const Viewpoint& viewer, float seconds,
                       Timings& timings);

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

    State& state() { return state_; }
    const orrery::Rig& rig() const { return state_.rig; }
    std::span<const Person> people() const { return state_.people; }
    /// Those whom the last `pose_visible` found.
    std::span<const Sighting> seen() const { return seen_; }

    /// What a figure plays now: its gait, any that is fading out, and its gesture.
    std::vector<orrery::Layer> playing(const Person& person, const Agent& agent) const;

    /// The middle of a figure's chest, given the world of its anchor.
    glm::vec3 chest(const glm::mat4& anchor) const { return anchor * chest_; }
    /// Null if `node` is part of no figure.
    const Person* owner(orrery::Node node) const;
    std::string name_of(orrery::Node node) const;

private:
    /// What a figure is to play.
    struct Wish {
        std::uint8_t gait;
        const orrery::Layer* gesture;
    };

    void list_driven(std::span<const Agent> agents);
    void replace_figure(std::size_t index, const Agent& agent);
    orrery::Transform placement_of(std::size_t index, const Agent& agent) const;
    Wish wish_of(const Person& person, const Agent& agent) const;
    double pace_of(std::size_t gait, const Agent& agent) const;
    void start_playing(std::size_t index, const Agent& agent);
    void change_layers(Person& person, const Wish& wish, float fade);
    void pose_near(const Steering& steering, const Viewpoint& viewer, float seconds);

    orrery::Hierarchy& scene_;
    Cast& cast_;
    State state_;
    orrery::Node square_;
    std::optional<Cart> cart_;
    glm::vec4 chest_;  ///< In an anchor's space.
    FootPlanter planter_;
    Gaze gaze_;

    // One of each for each person who follows an agent.
    std::vector<std::uint32_t> driven_;
    std::vector<orrery::Node> driven_anchors_;
    std::vector<orrery::Transform> placements_;
    std::vector<Wish> wishes_;

    std::vector<orrery::Node> visible_anchors_;
    std::vector<std::uint32_t> visible_people_;
    std::vector<glm::mat4> visible_worlds_;
    std::vector<Sighting> seen_;
};

}  // namespace demo
