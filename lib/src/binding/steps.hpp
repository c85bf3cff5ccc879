// Moving nodes along their own axes, as root motion does.

#pragma once

#include "maths/algebra.hpp"

#include <orrery/detail/calls.hpp>

namespace orrery::detail {

/// Multiplies a living node's local by an offset and then, unless that is null, a turn. The caller
/// has set the floating-point mode, and tells the handler. Threads may step distinct nodes at once.
ORRERY_API Error step_node(Scene& scene, Node node, const Double3& offset,
                           const DoubleQuat* turn) noexcept;

/// Whether `node_at(context, i)`, for i below `count`, gives no living node twice. It asks in
/// parallel.
ORRERY_API bool all_distinct(Scene& scene, std::size_t count,
                             Node (*node_at)(const void*, std::size_t),
                             const void* context) noexcept;

}  // namespace orrery::detail
