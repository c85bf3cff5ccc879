#pragma once

#include "characters/character_cases.hpp"
#include "suite/plan_builder.hpp"

namespace bench {

/// Adds the cases of the default run. The humanoid, which is the first of `crowds`, gives way to
/// the others.
void plan_headline(PlanBuilder& plan, std::span<const CrowdSpec> crowds);

}  // namespace bench
