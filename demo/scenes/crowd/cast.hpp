#pragma once

#include "framework/timings.hpp"
#include "scenes/crowd/draw_list.hpp"
#include "scenes/crowd/steering/agent.hpp"
#include "scenes/figure/foot_planter.hpp"

#include <orrery/animation/rig.hpp>
#include <orrery/bounds.hpp>

#include <cstdint>
#include <glm/mat3x4.hpp>
#include <optional>
#include <span>
#include <vector>

namespace demo {

/// The figure that shows one agent: an instance, and the node at which it stands.
struct Person {
    std::uint64_t identity = 0;  ///< The agent's; 0 while there is no figure.
    orrery::Node anchor{};
    orrery::Instance instance{};
    const orrery::Layer* gesture = nullptr;
    std::uint32_t costume = 0;  ///< By which the cast tells people apart.
    /// Positions in `Cast::layers`: the one that it plays, and the one that is fading out.
    std::uint8_t gait = 0, last_gait = 0;
    bool released = false;      ///< Placed by the user, and left alone from then on.
    bool followed = false;      ///< Its joints stay nodes for the rest of its visit.
    bool is_near = false;       ///< Its joints are nodes, its feet are planted and its head turns.
    bool pace_changed = false;  ///< In the last tick.
    float pace = 0;             ///< The speed of its gait's layer.
    float fade_left = 0;        ///< In seconds.
    float attention = 0;        ///< How far its head has turned to `sight`, from 0 to 1.
    glm::vec3 sight{0};
    Stance stance{};
};

/// A figure that may be on screen, known from its anchor alone.
struct Sighting {
    std::uint32_t person = 0;   ///< An index into `PoseRequest::people`.
    float pixels = 0;           ///< Its height on screen.
    bool casts_shadow = false;  ///< One that would be large enough to see.
};

/// Whom to pose in one frame.
struct PoseRequest {
    const orrery::Hierarchy& scene;
    const orrery::Rig& rig;
    std::span<const Person> people;
    std::span<const Sighting> seen;
    std::optional<float> fraction;  ///< As in `orrery::PaletteView`.
};

/// How a clip of walking or running covers the ground, for a figure of stature 1.
struct Stride {
    float speed() const { return length / seconds; }

    float length = 1;   ///< The metres of one cycle.
    float seconds = 1;  ///< The clip's duration.
};

/// What the people of a crowd look like, and what they play.
class Cast {
public:
    Cast() = default;
    virtual ~Cast() = default;
    Cast(const Cast&) = delete;
    Cast& operator=(const Cast&) = delete;

    virtual std::uint32_t costume_of(const Agent& agent) const {
        return static_cast<std::uint32_t>(agent.identity >> 32);
    }

    /// What is to be laid over a person's gait, or null. Calls may overlap.
    virtual const orrery::Layer* gesture(const Person& /*person*/, const Agent& /*agent*/) const {
        return nullptr;
    }

    /// Writes the palettes of those who are seen to `drawn.poses`, on `timings.output`, and adds
    /// them to `drawn`.
    virtual void pose(const PoseRequest& request, Timings& timings) = 0;

    DrawList drawn;
    std::vector<orrery::Instance> posed;  ///< In the order of their palettes.

    orrery::Skeleton skeleton;
    orrery::Skin skin;
    bool is_block_figure = false;  ///< Its joints are those of `body`.
    std::vector<Stride> strides;   ///< From slow to fast.
    /// One for each of `strides`, whose `time` is where its cycle starts; and then idle, which
    /// holds its `time` if its speed is 0.
    std::vector<orrery::Layer> layers;
    /// Stands the skeleton on the ground at zero, facing -z, at its size in metres. Its scale is
    /// uniform.
    orrery::Transform stance;
    float height = 1;  ///< In metres.
    /// In the skeleton's space: holds a figure in any pose, and its shadow.
    orrery::BoundingSphere bound;
};

}  // namespace demo
