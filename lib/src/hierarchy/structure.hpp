#pragma once

#include "hierarchy/scene.hpp"

namespace orrery::detail {

/// As the calls of the same names, and leave the cause of a refusal in `status`.
Node create(Scene& scene, Node parent, const Trs& local, Status& status);
Node clone(Scene& scene, Node node, Node parent, Status& status);

}  // namespace orrery::detail
