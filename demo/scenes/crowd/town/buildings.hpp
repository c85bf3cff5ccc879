#pragma once

#include "framework/random.hpp"
#include "scenes/crowd/town/square_plan.hpp"
#include "scenes/crowd/town/town_mesh.hpp"

namespace demo {

/// From the fronts of the houses to their backs, where the fields begin.
inline constexpr float house_depth = 10;

/// The houses and gate towers round the square, and the woods and hills behind them.
void add_buildings(TownMesh& mesh, const SquarePlan& square, Random& random);

}  // namespace demo
