// The form of the galaxy. Its stars and the haze between them follow the same arms.
#pragma once

#include "framework/canvas.hpp"
#include "framework/random.hpp"

#include <orrery/hierarchy.hpp>
#include <orrery/orbits.hpp>

namespace demo {

inline constexpr float galaxy_radius = 1000;

/// How fast the arms turn, in radians a second. A star in an arm keeps up with it, so the arms
/// never wind up.
inline constexpr double arm_rate = -0.018;

struct StarSite {
    orrery::Orbit orbit;
    glm::vec3 colour;
};

/// A star of the warm bulge, the blue arms or the old disc between them.
StarSite random_star(Random& random);

/// The glow of stars too faint to draw, with lanes of dust. It is painted in parallel, on the
/// threads of the given hierarchy.
Image paint_galaxy(std::uint32_t seed, const orrery::Hierarchy& threads);

}  // namespace demo
