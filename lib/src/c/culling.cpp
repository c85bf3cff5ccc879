#include "c/objects.hpp"

#include <orrery/culling.hpp>

using namespace orrery;
using namespace orrery::c;

namespace {

detail::Bounds bounds_of(Call& call, const OrrerySphere* spheres, size_t count, size_t stride) {
    return {detail::BoundShape::sphere, spheres, count, call.stride(spheres, count, stride),
            offsetof(OrrerySphere, radius)};
}

detail::Bounds bounds_of(Call& call, const OrreryBox* boxes, size_t count, size_t stride) {
    return {detail::BoundShape::box, boxes, count, call.stride(boxes, count, stride),
            offsetof(OrreryBox, max)};
}

OrreryStatus cull_bounds(Call& call, const OrreryHierarchy* scene, const OrreryNode* nodes,
                         const detail::Bounds& bounds, const OrreryCullView* view,
                         OrreryNode* visible, uint32_t* positions, size_t* visible_count) {
    const size_t count = bounds.count;
    const std::span<const Node> list = call.output(visible_count).nodes(nodes, count);
    const OrreryCullView camera = call.need(view).read(view);
    const DepthRange depths =
        call.choice(camera.depth_range, {DepthRange::minus_one_to_one, DepthRange::zero_to_one});
    call.check(visible != nullptr || positions != nullptr || count == 0, ORRERY_ERROR_NULL_POINTER);
    const CullBuffers out{call.nodes(visible, visible != nullptr ? count : 0),
                          call.array(positions, positions != nullptr ? count : 0)};
    return call.run([&] {
        const Visible seen = detail::cull(core(scene), list, bounds,
                                          {plain(&camera.view_projection), depths,
                                           fraction_of(camera), node_of(camera.relative_to)},
                                          out);
        *visible_count = seen.count;
        return seen.status;
    });
}

}  // namespace

OrreryStatus orrery_cull_spheres(const OrreryHierarchy* scene, const OrreryNode* nodes,
                                 size_t count, const OrrerySphere* bounds, size_t stride,
                                 const OrreryCullView* view, OrreryNode* visible,
                                 uint32_t* positions, size_t* visible_count,
                                 OrreryRefusal* refusal) {
    Call call(__func__, scene, refusal);
    return cull_bounds(call, scene, nodes, bounds_of(call, bounds, count, stride), view, visible,
                       positions, visible_count);
}

OrreryStatus orrery_cull_boxes(const OrreryHierarchy* scene, const OrreryNode* nodes, size_t count,
                               const OrreryBox* bounds, size_t stride, const OrreryCullView* view,
                               OrreryNode* visible, uint32_t* positions, size_t* visible_count,
                               OrreryRefusal* refusal) {
    Call call(__func__, scene, refusal);
    return cull_bounds(call, scene, nodes, bounds_of(call, bounds, count, stride), view, visible,
                       positions, visible_count);
}
