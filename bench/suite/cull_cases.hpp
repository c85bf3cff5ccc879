// Culling, against the full update of the same nodes.
#pragma once

#include "harness/case.hpp"
#include "suite/scene_spec.hpp"

#include <cstddef>
#include <vector>

namespace bench {

/// "cull-spheres", "cull-boxes": every node, in the order of creation and with a bound of its own,
/// into a list of nodes and one of positions. The camera stands among characters spread over a
/// square, and sees about a quarter of them.
std::vector<Case> cull_cases(const SceneSpec& spec, std::size_t threads);

}  // namespace bench
