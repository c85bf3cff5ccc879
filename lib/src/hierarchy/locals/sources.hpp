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

}  // namespace orrery::detail
