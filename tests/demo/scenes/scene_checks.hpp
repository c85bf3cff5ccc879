// Playing a scene with no window, and measuring the result.
#pragma once

#include "framework/scene.hpp"
#include "ui/scene_runner.hpp"

#include <cmath>

namespace demo {

inline void play_for(Scene& scene, double seconds, const Input& input = {}) {
    for (long step = 0; step < std::lround(seconds / fixed_step); ++step) {
        scene.advance(fixed_step, input);
    }
}

inline double gap(const glm::dvec3& a, const glm::dvec3& b) { return glm::distance(a, b); }

inline float world_scale(const Scene& scene, orrery::Node node) {
    return glm::length(scene.hierarchy.world(node)[0]);
}

}  // namespace demo
