#pragma once

#include "harness/case.hpp"
#include "harness/target.hpp"

#include <vector>

namespace bench {

/// The speeds that Orrery is held to. Those that range over shapes or sizes take them from
/// `groups`.
std::vector<Target> targets(const std::vector<Group>& groups);

}  // namespace bench
