#pragma once

#include "framework/scene.hpp"
#include "support/catch.hpp"
#include "trials/trial.hpp"

#include <algorithm>

namespace demo {

inline View view_of(const Scene& scene) {
    return scene.camera.view(scene.hierarchy.origin(), {1280, 720});
}

/// Runs a round, and compares the plain loop with Orrery after every frame. Returns Orrery's last.
inline FrameOutput check_round(Trial& trial, const View& view, double tolerance, int frames = 3) {
    trial.follow(view);
    for (Contender* contender : {trial.orrery.get(), trial.plain.get()}) {
        contender->start(2);
    }
    for (int frame = 0; frame < frames; ++frame) {
        trial.orrery->run_frame();
        trial.plain->run_frame();
        const Disagreement gap = disagreement(trial.orrery->output(), trial.plain->output());
        CHECK(gap.culled_by_one == 0);
        CHECK(gap.entries < tolerance);
    }
    return trial.orrery->output();
}

/// The greatest difference of any entry.
inline float matrix_gap(const bench::Rows& rows, const glm::mat4& matrix) {
    float gap = 0;
    for (int entry = 0; entry < 12; ++entry) {
        gap = std::max(gap, std::abs(rows[entry] - matrix[entry % 4][entry / 4]));
    }
    return gap;
}

}  // namespace demo
