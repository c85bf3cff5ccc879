// Spinning and orbiting bodies, without Orrery.
#pragma once

#include "baselines/contender.hpp"

#include <array>
#include <memory>

namespace demo {

/// Both a spin's quaternion and an orbit's translation are `a * cos(angle) + b * sin(angle)`, where
/// the angle is `phase + rate * time`.
struct Circling {
    std::array<float, 4> a{};
    std::array<float, 4> b{};
    float rate = 0;
    float phase = 0;
};

/// A body spins and is drawn. Any other node orbits.
struct OrbitNode {
    bench::Local local{};
    Circling motion{};
    float bound = -1;  ///< The radius of a body, in its own space, whose scale is uniform.

    bool is_body() const { return bound >= 0; }
};

struct OrbitInput {
    /// Depth first, with `orrery::no_parent` for the root, which is the first node.
    std::vector<std::uint32_t> parents;
    std::vector<OrbitNode> nodes;

    // These two may change between rounds.
    bench::Matrix view_projection{};
    float start_time = 0;

    float time_of(std::size_t frame) const { return start_time + static_cast<float>(frame) / 60; }
};

/// Each frame moves every node, and writes the worlds of the bodies in view. `input` has to outlive
/// the result.
std::unique_ptr<Contender> make_orbit_baseline(const OrbitInput& input);

}  // namespace demo
