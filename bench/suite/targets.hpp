#pragma once

#include "harness/case.hpp"
#include "harness/target.hpp"

#include <vector>

namespace bench {

/// The speeds that Orrery is held to. A target for every shape or size covers the shapes and
/// sizes that `groups` has.
std::vector<Target> targets(const std::vector<Group>& groups);

}  // namespace bench
