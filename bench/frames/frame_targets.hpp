#pragma once

#include "harness/case.hpp"
#include "harness/target.hpp"

#include <vector>

namespace bench {

/// Those of `targets` that concern whole frames. A target for characters covers every character
/// that `groups` has.
std::vector<Target> frame_targets(const std::vector<Group>& groups);

}  // namespace bench
