/// @file
/// `orrery::cull`: which of a list of nodes a camera may see.
#pragma once

#include <orrery/c/base.h>
#include <orrery/c/hierarchy.h>
#include <orrery/c/values.h>

/// In its node's own space. The radius is not negative.
typedef struct OrrerySphere {
    OrreryVec3 center;
    float radius;
} OrrerySphere;

/// Along its node's own axes. On no axis is `min` above `max`.
typedef struct OrreryBox {
    OrreryVec3 min, max;
} OrreryBox;

/// The depths that are drawn, after the division by w. Either end may be the near one.
typedef uint32_t OrreryDepthRange;
enum ORRERY_UINT32 {
    ORRERY_DEPTH_MINUS_ONE_TO_ONE = 0,  ///< OpenGL's.
    ORRERY_DEPTH_ZERO_TO_ONE = 1        ///< That of Vulkan, Direct3D, Metal and WebGPU.
};

/// The camera to cull for. The last three fields are as an `OrreryWorldView`'s.
typedef struct OrreryCullView {
    uint32_t struct_size;
    OrreryDepthRange depth_range;
    OrreryMat4 view_projection;  ///< From world space to clip space. It has no default.
    OrreryBool interpolated;
    float fraction;
    OrreryNode relative_to;
} OrreryCullView;

/// Lists the living, active nodes whose bounds may be in view, in the order of `nodes`, in SIMD and
/// in parallel. It may overlap other const calls, and allocates nothing.
///
/// `visible` receives the nodes, and `positions` their places in `nodes`. One of the two may be
/// null; one that is not has room for `count`. After a refusal `*visible_count` is 0.
ORRERY_C_API OrreryStatus orrery_cull_spheres(const OrreryHierarchy* scene, const OrreryNode* nodes,
                                              size_t count, const OrrerySphere* bounds,
                                              size_t stride, const OrreryCullView* view,
                                              OrreryNode* visible, uint32_t* positions,
                                              size_t* visible_count, OrreryRefusal* refusal);

/// The same, for boxes.
ORRERY_C_API OrreryStatus orrery_cull_boxes(const OrreryHierarchy* scene, const OrreryNode* nodes,
                                            size_t count, const OrreryBox* bounds, size_t stride,
                                            const OrreryCullView* view, OrreryNode* visible,
                                            uint32_t* positions, size_t* visible_count,
                                            OrreryRefusal* refusal);
