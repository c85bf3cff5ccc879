#pragma once

#include "ui/inspector.hpp"
#include "ui/scene_runner.hpp"

namespace demo {

/// Shows the help and every panel, so that none covers another: one in each corner, or in a small
/// window as the tabs of one. The timings and the speed get their room first, and the rest scroll.
void lay_out_panels(SceneRunner& runner, Inspector& inspector);

}  // namespace demo
