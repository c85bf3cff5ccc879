// Which of a list of nodes a camera may see.
#pragma once

#include <orrery/bounds.hpp>
#include <orrery/detail/plain_bounds.hpp>
#include <orrery/hierarchy.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace orrery {

/// The depths that are drawn, after the division by w. Either end may be the near one.
enum class DepthRange : std::uint8_t {
    minus_one_to_one,  ///< OpenGL's. With a matrix for the other range it keeps a little more.
    zero_to_one,       ///< That of Vulkan, Direct3D, Metal and WebGPU.
};

/// The camera to cull for, and the worlds to cull.
struct CullView {
    /// From world space to clip space: perspective or orthographic, of either hand. Reversed depth
    /// and an infinite far plane need no flag.
    glm::mat4 view_projection{1.0F};
    DepthRange depth_range = DepthRange::minus_one_to_one;

    /// As `WorldView::fraction`.
    std::optional<float> fraction{};

    /// As `WorldView::relative_to`. `view_projection` then starts from this node's space.
    Node relative_to{};
};

/// The caller's memory for the lists of `Visible`. Leave out one that you do not need; one that is
/// given has room for every node of the list to cull. It is never read, and what lies beyond the
/// visible entries is left alone.
struct CullBuffers {
    std::span<Node> nodes{};
    std::span<std::uint32_t> positions{};
};

/// The entries that passed, in the order of the list. It converts to true on success; after a
/// refusal it has no entries.
struct Visible {
    Status status{};
    std::size_t count = 0;

    /// The start of `CullBuffers::nodes`, for `Hierarchy::write_worlds`.
    std::span<const Node> nodes{};

    /// The start of `CullBuffers::positions`: where each entry is in the list, and so in your own
    /// arrays of meshes or instances.
    std::span<const std::uint32_t> positions{};

    explicit operator bool() const { return static_cast<bool>(status); }
};

namespace detail {

struct PlainCullView {
    Matrix4 view_projection;
    DepthRange depth_range;
    std::optional<float> fraction;
    Node relative_to;
};

inline PlainCullView plain(const CullView& view) {
    return {plain(view.view_projection), view.depth_range, view.fraction, view.relative_to};
}

ORRERY_API Visible cull(const Scene& scene, std::span<const Node> nodes, const Bounds& bounds,
                        const PlainCullView& view, const CullBuffers& out) noexcept;

}  // namespace detail

/// Lists the nodes whose bounds may be in view, in SIMD and in parallel. `bounds[i]` is in the
/// space of `nodes[i]`. Nodes that are dead or not `active` are left out. A node may repeat.
///
///     const orrery::Visible visible =
///         orrery::cull(scene, rocks, spheres, {.view_projection = camera}, {.nodes = room});
///     scene.write_worlds(visible.nodes, orrery::matrix_buffer(worlds));
///
/// A node is left out only if all of its bound, under the world that `write_worlds` gives, lies
/// beyond one of the view's six planes. That holds under shear, mirroring and any scale. Rounding
/// only ever keeps a node, as does a world that has overflowed. The answer is the same for every
/// instruction set and number of threads.
///
/// Like `write_worlds`, this is always current, is much faster after `update` or `interpolate`, and
/// may overlap other const calls. It allocates nothing, and takes 85 KB of stack.
///
/// A refused call writes nothing, and `Status::index` is the first bad bound. The causes:
/// - `size_mismatch`: not one bound for each node, no buffer, or a buffer shorter than `nodes`;
/// - `not_finite`: the matrix, the fraction or a bound;
/// - `invalid_argument`: a negative radius, `min` above `max`, or a buffer that overlaps `nodes`;
/// - `dead_handle`, `singular_parent`: `relative_to` is dead, or has no inverse.
inline Visible cull(const Hierarchy& scene, std::span<const Node> nodes,
                    Strided<BoundingSphere> bounds, const CullView& view, const CullBuffers& out) {
    return detail::cull(detail::Access::scene(scene), nodes,
                        {detail::BoundShape::sphere, bounds.data(), bounds.size(), bounds.stride(),
                         offsetof(BoundingSphere, radius)},
                        detail::plain(view), out);
}

/// The same, for boxes.
inline Visible cull(const Hierarchy& scene, std::span<const Node> nodes,
                    Strided<BoundingBox> bounds, const CullView& view, const CullBuffers& out) {
    return detail::cull(detail::Access::scene(scene), nodes,
                        {detail::BoundShape::box, bounds.data(), bounds.size(), bounds.stride(),
                         offsetof(BoundingBox, max)},
                        detail::plain(view), out);
}

/// The same, with one sphere for all the nodes.
inline Visible cull(const Hierarchy& scene, std::span<const Node> nodes,
                    const BoundingSphere& bound, const CullView& view, const CullBuffers& out) {
    return cull(scene, nodes, Strided<BoundingSphere>(&bound, nodes.size(), 0), view, out);
}

/// The same, with one box for all the nodes.
inline Visible cull(const Hierarchy& scene, std::span<const Node> nodes, const BoundingBox& bound,
                    const CullView& view, const CullBuffers& out) {
    return cull(scene, nodes, Strided<BoundingBox>(&bound, nodes.size(), 0), view, out);
}

}  // namespace orrery
