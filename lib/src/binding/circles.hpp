// Writing the points of circles to nodes.
#pragma once

#include "hierarchy/scene.hpp"
#include "kernels/hierarchy/circles.hpp"

#include <span>

namespace orrery::detail {

/// Circles for nodes that live, each node once at most.
struct PackedCircles {
    std::span<const CirclePack> packs;

    /// For each pack, the block in which its nodes lay as in its lanes, with no others; or 0.
    std::span<const std::uint32_t> blocks;

    /// By `Node::index`: one more than the position that a refusal is to give.
    std::span<const std::uint32_t> positions;

    bool spins;  ///< They are unit rotations, and not translations.
};

struct CirclesWritten {
    Status status;       ///< The refusal of the lowest position. The handler has been told of each.
    std::size_t strays;  ///< The packs whose nodes no longer lie in their block.
};

CirclesWritten apply_circles(Scene& scene, const PackedCircles& circles, double time,
                             const char* call) noexcept;

/// The same in double precision, with a circle for each of `nodes`.
Status apply_precise_circles(Scene& scene, std::span<const Node> nodes, const Circle* circles,
                             bool spins, double time, const char* call) noexcept;

}  // namespace orrery::detail
