// Frames that change a part of a scene, on one thread. The nodes are picked anew for each frame,
// and the picking is not timed. The baseline is Orrery's full update.
#pragma once

#include "harness/case.hpp"
#include "suite/scene_spec.hpp"

#include <vector>

namespace bench {

/// "move-nodes:P" and "move-roots:P": the update alone, after P% of the nodes or roots have moved.
std::vector<Case> share_cases(const SceneSpec& spec, const std::vector<double>& percentages);

/// 1,000 leaves are moved, reparented, created or destroyed, or 16 whole characters are; and the
/// scene is updated.
std::vector<Case> edit_cases(const SceneSpec& crowd);

/// "churn-reparent" and "churn-respawn": 300 frames of such edits in a row, on a fresh scene.
/// "churned-update": the full update after the frames of "churn-reparent".
std::vector<Case> churn_cases(const SceneSpec& crowd);

/// "create-siblings" and "destroy-siblings": 1,000 consecutive children of one node.
std::vector<Case> sibling_cases(const SceneSpec& siblings);

}  // namespace bench
