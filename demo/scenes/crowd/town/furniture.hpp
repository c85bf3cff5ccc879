#pragma once

#include "framework/block.hpp"
#include "framework/random.hpp"
#include "scenes/crowd/town/square_plan.hpp"
#include "scenes/crowd/town/town_mesh.hpp"

#include <vector>

namespace demo {

/// The shapes of the square's obstacles and stands, and the bunting between its lamps.
void add_furniture(TownMesh& mesh, const SquarePlan& square, Random& random);

/// Adds the fountain's water at a time to `drops`, in world space.
void fountain_spray(const Obstacle& fountain, double time, std::vector<Block>& drops);

}  // namespace demo
