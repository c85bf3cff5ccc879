#pragma once

#include "harness/case.hpp"
#include "suite/scene_spec.hpp"

#include <cstddef>
#include <vector>

namespace bench {

/// "archive-load" into a new hierarchy and "archive-save", each against "archive-create-many",
/// which makes the same nodes from arrays. None includes an update.
std::vector<Case> archive_cases(const SceneSpec& spec, std::size_t threads);

}  // namespace bench
