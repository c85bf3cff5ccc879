#pragma once

#include "harness/case.hpp"
#include "suite/scene_spec.hpp"

#include <cstddef>

namespace bench {

/// "sample": `advance` and `update`, without palettes, for a clip of 2 seconds that turns every
/// joint and keys nothing else. The baseline is `flat`'s update without animation.
Case sample_case(const SceneSpec& crowd, std::size_t threads);

}  // namespace bench
