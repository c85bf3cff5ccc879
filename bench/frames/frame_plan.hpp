#pragma once

#include "suite/plan_builder.hpp"

namespace bench {

/// Adds the cases of whole frames: characters, scenes, serial shares and paced frames.
void plan_frames(PlanBuilder& plan);

}  // namespace bench
