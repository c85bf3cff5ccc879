// Frames in which a scene grows, is refused memory, or has shrunk.
#pragma once

#include "harness/case.hpp"

#include <cstddef>
#include <vector>

namespace bench {

/// "stress-reserve": fills a reserve with ropes, or with figures and a few ropes, and churns it.
/// The counter "growth" is the most memory that was ever held over what was reserved.
std::vector<Case> reserve_cases(std::size_t nodes);

/// "stress-grow": 1,024 new nodes in each frame, with no reserve. "stress-grown": the full update.
std::vector<Case> growth_cases(std::size_t nodes);

/// "stress-starved": one edit and the update, after tidying was refused memory.
std::vector<Case> starved_cases(std::size_t nodes);

/// "stress-snapshot", "stress-changes" and "stress-tick" on a small scene: "before" `loaded` more
/// nodes came and went, "after" that, and "shrunk". In "pinned", a figure that was made in between
/// holds the last indices.
std::vector<Case> unload_cases(std::size_t nodes, std::size_t loaded);

/// "stress-bytes": the memory of a hierarchy of one node.
Case one_node_case();

}  // namespace bench
