// The panels other than the inspector. Each is called once a frame.
#pragma once

#include "framework/canvas.hpp"
#include "ui/scene_runner.hpp"

namespace demo {

/// Top left: the menu, the clock, the scene's own controls and the statistics.
void show_scene_panel(SceneRunner& runner);

/// The size of the hierarchy and a graph of the time that each part of a frame takes.
void show_statistics(SceneRunner& runner);

/// Along the bottom.
void show_key_help(const Scene& scene);

void show_labels(const Canvas& canvas);

}  // namespace demo
