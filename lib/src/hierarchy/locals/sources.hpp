// Applying a source: each range writes what it can, and reports the rest.
#pragma once

#include "hierarchy/scene.hpp"

namespace orrery::detail {

struct RangeWriter {
    Scene& scene;
    const char* call;
    std::span<const Node> nodes;  ///< All of the source's.
    std::size_t first, count;
    bool tells_of_dead;  ///< Whether the handler is told of a dead node.
    Status status{};
};

/// As `apply`, for a source that is known to list no node twice. `call` is the name for the
/// handler, which is not told of dead nodes.
Status apply_distinct(Scene& scene, const SourceView& source, const char* call) noexcept;

/// As `write`, for values that are known to lie within the range and to be storable as given.
void write_storable(RangeWriter& range, std::size_t first, const Values& values) noexcept;

}  // namespace orrery::detail
