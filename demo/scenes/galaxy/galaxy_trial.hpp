#pragma once

#include "trials/trial.hpp"

#include <orrery/orbits.hpp>

#include <span>

namespace demo {

/// A body as the galaxy made it, with the pivot that carries it.
struct BodyPlan {
    std::uint32_t carrier =
        0;  ///< The body whose pivot is the parent, counted from 1; 0 for a star.
    orrery::Orbit orbit{};
    orrery::Spin spin{};
    float radius = 1;
    float bound = 1;  ///< In radii.
};

/// A frame is `Orbits::apply`, `update`, `cull` and `write_worlds`, as in the galaxy.
std::unique_ptr<Trial> make_galaxy_trial(std::span<const BodyPlan> bodies);

}  // namespace demo
