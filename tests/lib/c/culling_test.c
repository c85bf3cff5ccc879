#include "checks.h"

/// With identity as the camera, the view is the cube from -1 to 1, or its half with z above 0.
#define CUBE_VIEW(range)                                         \
    NEED((&(OrreryCullView){.struct_size = SIZE(OrreryCullView), \
                            .depth_range = ENUM(range, 2),       \
                            .view_projection = translation_matrix(0, 0, 0)}))

static void bounds_beyond_a_plane_are_left_out(void) {
    OrreryHierarchy* const scene = make_scene();
    const OrreryNode nodes[] = {make_node(scene, ORRERY_NULL_NODE, 3, 0, 0.5F),
                                make_node(scene, ORRERY_NULL_NODE, 0, 0, -0.5F),
                                make_node(scene, ORRERY_NULL_NODE, 0, 3, 0.5F)};
    OrrerySphere spheres[] = {{{0, 0, 0}, 1.5F}, {{0, 0, 0}, 0.25F}, {{0, 0, 0}, 2.5F}};
    OrreryNode visible[3];
    uint32_t positions[3];
    size_t count;
    OK(orrery_cull_spheres(NEED(scene), NEED(nodes), 3, NEED(spheres), STRIDE(ORRERY_PACKED),
                           CUBE_VIEW(ORRERY_DEPTH_MINUS_ONE_TO_ONE), NEED(visible), NULL,
                           NEED(&count), NULL));
    CHECK(count == 2 && visible[0] == nodes[1] && visible[1] == nodes[2]);
    OK(orrery_cull_spheres(scene, nodes, 3, spheres, ORRERY_PACKED,
                           CUBE_VIEW(ORRERY_DEPTH_ZERO_TO_ONE), visible, positions, &count, NULL));
    CHECK(count == 1 && visible[0] == nodes[2] && positions[0] == 2);

    const OrreryBox reaching_left = {{-2.5F, -0.1F, -0.1F}, {0, 0.1F, 0.1F}};
    OK(orrery_cull_boxes(NEED(scene), NEED(nodes), 3, NEED(&reaching_left), STRIDE(ORRERY_REPEATED),
                         CUBE_VIEW(ORRERY_DEPTH_MINUS_ONE_TO_ONE), NULL, NEED(positions),
                         NEED(&count), NULL));
    CHECK(count == 2 && positions[0] == 0 && positions[1] == 1);

    OrreryRefusal refusal;
    spheres[2].radius = -1;
    GIVES(
        ORRERY_ERROR_INVALID_ARGUMENT,
        orrery_cull_spheres(scene, nodes, 3, spheres, ORRERY_PACKED,
                            CUBE_VIEW(ORRERY_DEPTH_ZERO_TO_ONE), visible, NULL, &count, &refusal));
    CHECK(count == 0 && refusal.index == 2);
    orrery_hierarchy_destroy(scene);
}

static void a_view_may_be_between_ticks_or_from_a_node(void) {
    OrreryHierarchy* const scene = make_scene();
    const OrreryNode passing = make_node(scene, ORRERY_NULL_NODE, -10, 0, 0);
    OK(orrery_hierarchy_end_tick(scene));
    OK(orrery_node_set_translation(scene, passing, VEC3(10, 0, 0)));
    OK(orrery_hierarchy_end_tick(scene));

    const OrreryMat4 identity = translation_matrix(0, 0, 0);
    const OrreryCullView views[] = {{sizeof *views, 0, identity, 0, 0.5F, ORRERY_NULL_NODE},
                                    {sizeof *views, 0, identity, 1, 0.5F, ORRERY_NULL_NODE},
                                    {sizeof *views, 0, identity, 0, 0, passing}};
    const OrrerySphere ball = {{0, 0, 0}, 1};
    for (size_t i = 0; i < 3; ++i) {
        uint32_t position;
        size_t count;
        OK(orrery_cull_spheres(scene, &passing, 1, &ball, ORRERY_PACKED, &views[i], NULL, &position,
                               &count, NULL));
        CHECK(count == (i == 0 ? 0U : 1U));
    }
    orrery_hierarchy_destroy(scene);
}

void test_culling(void) {
    bounds_beyond_a_plane_are_left_out();
    a_view_may_be_between_ticks_or_from_a_node();
}
