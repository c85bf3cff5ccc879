#pragma once

#include "characters/character_cases.hpp"
#include "suite/plan_builder.hpp"

namespace bench {

/// A crowd of the humanoid, and one of each `--character`.
std::vector<CrowdSpec> crowds_of(const PlanBuilder& plan);

/// Adds the cases of whole frames: characters, scenes, serial shares and paced frames.
void plan_frames(PlanBuilder& plan, const std::vector<CrowdSpec>& crowds);

}  // namespace bench
