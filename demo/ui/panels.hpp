// What the panels other than the inspector hold, and what is drawn behind them.
#pragma once

#include "framework/canvas.hpp"
#include "ui/scene_runner.hpp"

namespace demo {

/// The menu, the clock and the scene's own controls.
void show_scene_controls(SceneRunner& runner);

/// The size of the hierarchy and a graph of the time that each part of a frame takes.
void show_statistics(const SceneRunner& runner);

/// Orrery beside the baselines, and on each number of threads.
void show_speed(SceneRunner& runner);

/// Along the bottom. Returns the height that it takes.
float show_key_help(const Scene& scene);

void show_labels(const Canvas& canvas);

}  // namespace demo
