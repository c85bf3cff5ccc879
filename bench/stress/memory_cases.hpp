// Frames in which a scene grows or has shrunk.
#pragma once

#include "harness/case.hpp"

#include <cstddef>
#include <vector>

namespace bench {

/// "stress-grow": 1,024 new nodes in each frame, with no reserve. "stress-grown": the full update.
std::vector<Case> growth_cases(std::size_t nodes);

/// "stress-snapshot", "stress-changes" and "stress-tick" on a small scene: "before" `loaded` more
/// nodes came and went, "after" that, and "shrunk". In "pinned", a figure that was made in between
/// holds the last indices.
std::vector<Case> unload_cases(std::size_t nodes, std::size_t loaded);

}  // namespace bench
