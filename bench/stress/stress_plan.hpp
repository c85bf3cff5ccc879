#pragma once

#include "suite/plan_builder.hpp"

namespace bench {

/// Adds the cases that look for hitches, cliffs and decay.
void plan_stress(PlanBuilder& plan);

}  // namespace bench
