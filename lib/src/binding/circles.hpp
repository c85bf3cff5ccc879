#pragma once

#include "kernels/hierarchy/circles.hpp"

#include <orrery/detail/calls.hpp>

#include <span>

namespace orrery::detail {

/// Sets one channel of each node to the point that its circle has at `time`, as `apply` does for a
/// source. No index may appear twice in `nodes`, and a rotation's circle has unit radius. `call` is
/// the name for the handler.
Status apply_circles(Scene& scene, std::span<const Node> nodes, const CircleBlocks& circles,
                     Channel channel, double time, const char* call) noexcept;

}  // namespace orrery::detail
