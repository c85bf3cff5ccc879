// Applying a source: each range writes what it can, and reports the rest.
#pragma once

#include "hierarchy/scene.hpp"

namespace orrery::detail {

struct RangeWriter {
    Scene& scene;
    const char* call;
    std::span<const Node> nodes;  ///< All of the source's.
    std::size_t first, count;
    Status status{};
};

/// As `apply`, for a source that is known to list no node twice. `call` is the name for the
/// handler.
Status apply_distinct(Scene& scene, const SourceView& source, const char* call) noexcept;

}  // namespace orrery::detail
