#pragma once

#include "harness/target.hpp"
#include "suite/plan_builder.hpp"

#include <vector>

namespace bench {

/// The cases that look for hitches, cliffs and slow decay in the storage.
void plan_stress(PlanBuilder& plan);

std::vector<Target> stress_targets();

}  // namespace bench
