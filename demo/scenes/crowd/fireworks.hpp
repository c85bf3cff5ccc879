#pragma once

#include "framework/block.hpp"
#include "scenes/crowd/steering/errands.hpp"

#include <vector>

namespace demo {

/// Adds what a stir looks like after `age` seconds to `sparks`, in world space: a golden fountain
/// that people gather round, or a bang that they run from.
void add_fireworks(const Stir& stir, float age, std::vector<Block>& sparks);

}  // namespace demo
