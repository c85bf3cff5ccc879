// What `cull` should answer, found in clip space and in double precision. It shares no code with
// the library: it takes a box corner by corner, and a sphere by its outermost point.
#pragma once

#include "support/compare.hpp"
#include "support/random.hpp"

#include <orrery/culling.hpp>

#include <span>
#include <vector>

namespace orrery::test {

/// A camera within `reach` of zero, of any kind of projection and of depth.
CullView random_view(Random& random, float reach);

/// Off centre, and now and then flat or a point.
BoundingSphere random_sphere(Random& random);
BoundingBox random_box(Random& random);

/// Whether `visible` has, in order, every active entry that reaches inside all six planes, and none
/// that lies beyond one by more than rounding. It needs both of its lists.
Verdict is_culled_right(const Hierarchy& scene, std::span<const Node> nodes,
                        Strided<BoundingSphere> bounds, const CullView& view,
                        const Visible& visible);
Verdict is_culled_right(const Hierarchy& scene, std::span<const Node> nodes,
                        Strided<BoundingBox> bounds, const CullView& view, const Visible& visible);

/// Buffers for both lists.
struct CullRoom {
    explicit CullRoom(std::size_t size) : nodes(size), positions(size, no_index) {}

    CullBuffers buffers() { return {nodes, positions}; }

    std::vector<Node> nodes;
    std::vector<std::uint32_t> positions;

    friend bool operator==(const CullRoom&, const CullRoom&) = default;
};

}  // namespace orrery::test
