#pragma once

#include "framework/canvas.hpp"
#include "framework/timings.hpp"
#include "scenes/crowd/agent.hpp"
#include "scenes/crowd/draw_list.hpp"
#include "scenes/crowd/footwork.hpp"

#include <orrery/animation/rig.hpp>
#include <orrery/bounds.hpp>

#include <glm/mat3x4.hpp>

#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace demo {

/// The figure that shows one agent: a compact instance, and the node at which it stands.
struct Person {
    std::uint64_t identity = 0;  ///< The agent's; 0 while there is no figure.
    orrery::Node anchor{};
    orrery::Instance instance{};
    Footwork footwork{};        ///< Its weights are those of all the layers, a gesture included.
    std::uint32_t costume = 0;  ///< A random number, by which the cast tells people apart.
    bool released = false;      ///< Placed by the user, and left alone from then on.

    /// The layers that have weight. The rig has no others.
    std::bitset<orrery::max_layers> in_rig{};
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

/// One request for palettes, and what it wrote.
struct PosedBatch {
    orrery::Skin skin{};
    std::vector<std::uint32_t> people{};
    std::vector<orrery::Instance> instances{};  ///< Of those people.
    std::span<const glm::mat3x4> palettes{};
};

/// What the people of a crowd look like, and what they play.
class Cast {
public:
    Cast() = default;
    virtual ~Cast() = default;
    Cast(const Cast&) = delete;
    Cast& operator=(const Cast&) = delete;

    /// A layer for each of `strides`, then idle, and then perhaps a gesture. The `time` of a gait
    /// is where its cycle starts. A layer of speed 0 holds its `time`. None is synchronized.
    virtual std::span<const orrery::Layer> layers(const Person& person) const = 0;

    /// The weight that the gesture's layer is to have after `seconds`. Calls may overlap.
    virtual float gesture(const Person& /*person*/, const Agent& /*agent*/,
                          float /*seconds*/) const {
        return 0;
    }

    /// Poses those who are seen, on `timings.output`, and adds them to `drawn`.
    virtual void pose(const PoseRequest& request, Timings& timings) = 0;

    /// What the last `pose` asked of the rig.
    virtual std::span<const PosedBatch> posed() const = 0;

    DrawList drawn;
    orrery::Skeleton skeleton;
    std::vector<Stride> strides;  ///< From slow to fast.

    /// Stands the skeleton on the ground at zero, facing -z, at its size in metres. Its scale is
    /// uniform.
    orrery::Transform stance;
    float height = 1;  ///< In metres.

    /// In the skeleton's space: holds a figure in any pose, and its shadow.
    orrery::BoundingSphere bound;
};

}  // namespace demo
