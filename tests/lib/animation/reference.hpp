// Random tracks, and what the glTF specification says that they hold, in double precision.
#pragma once

#include "shapes/random.hpp"

#include <orrery/animation/clip.hpp>

#include <glm/vec4.hpp>

#include <cstddef>
#include <vector>

namespace orrery::animation_test {

/// Tracks of every kind for some of the joints: shared and own times, even, uneven and equal ones.
std::vector<Track> random_tracks(shapes::Random& random, std::size_t joints);

/// x, y, z and, for a rotation, w.
glm::dvec4 reference_value(const Track& track, double time);

}  // namespace orrery::animation_test
