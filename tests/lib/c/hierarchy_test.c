#include "checks.h"

#include <math.h>

/// A component of an engine, whose fields the batches read in place.
typedef struct Body {
    OrreryDVec3 far_position;
    OrreryDQuat fine_rotation;
    float mass;
    OrreryQuat rotation;
    OrreryVec3 position;
} Body;

/// Makes `nodes[0]` at x = 2 under `nodes[1]` at x = 1.
static OrreryHierarchy* make_pair(OrreryNode nodes[2]) {
    OrreryHierarchy* const scene = make_scene();
    const uint32_t parents[] = {1, ORRERY_NO_INDEX};
    const OrreryTransform locals[] = {*MOVE(2, 0, 0), *MOVE(1, 0, 0)};
    OK(orrery_hierarchy_create_many(NEED(scene), ORRERY_NULL_NODE, NEED(parents), 2, NEED(locals),
                                    STRIDE(ORRERY_PACKED), NEED(nodes), NULL));
    CHECK(orrery_hierarchy_size(scene) == 2 && is_at(scene, nodes[0], 3, 0, 0));
    return scene;
}

static void batches_read_fields_packed_arrays_and_repeated_values(void) {
    OrreryNode nodes[2];
    OrreryHierarchy* const scene = make_pair(nodes);
    const Body bodies[] = {
        {{0, 0, 5}, {0, 0, 0, 1}, 70, {0, 0, 0, 1}, {4, 0, 0}},
        {{6, 0, 0}, {1, 0, 0, 0}, 80, {0, 0, HALF_ROOT_2, HALF_ROOT_2}, {0, 0, 7}}};
    OK(orrery_hierarchy_set_translations(NEED(scene), NEED(nodes), 2, NEED(&bodies->position),
                                         STRIDE(sizeof(Body)), NULL));
    OK(orrery_hierarchy_set_rotations(NEED(scene), NEED(nodes), 2, NEED(&bodies->rotation),
                                      STRIDE(sizeof(Body)), NULL));
    OK(orrery_hierarchy_set_scales(NEED(scene), NEED(nodes), 2, NEED(VEC3(2, 1, 1)),
                                   STRIDE(ORRERY_REPEATED), NULL));
    CHECK(is_at(scene, nodes[0], 0, 8, 7));

    const OrreryTransform locals[] = {*MOVE(0, 1, 0), *MOVE(0, 2, 0)};
    OK(orrery_hierarchy_set_locals(NEED(scene), NEED(nodes), 2, NEED(locals), STRIDE(ORRERY_PACKED),
                                   NULL));
    CHECK(is_at(scene, nodes[0], 0, 3, 0));
    const OrreryMat4 matrices[] = {translation_matrix(0, 0, 1), translation_matrix(0, 4, 0)};
    OK(orrery_hierarchy_set_local_matrices(NEED(scene), NEED(nodes), 2, NEED(matrices),
                                           STRIDE(ORRERY_PACKED), NULL));
    CHECK(is_at(scene, nodes[0], 0, 4, 1));

    OK(orrery_hierarchy_set_world_poses(NEED(scene), NEED(nodes), 2, NEED(&bodies->position),
                                        STRIDE(sizeof(Body)), NEED(&bodies->rotation),
                                        STRIDE(sizeof(Body)), NULL));
    OrreryTransform local;
    OK(orrery_node_local(scene, nodes[0], &local));
    CHECK(is_at(scene, nodes[0], 4, 0, 0) && is_vec3(local.translation, 0, -4, -7));

    OK(orrery_hierarchy_set_precise_translations(
        NEED(scene), NEED(nodes), 2, NEED(&bodies->far_position), STRIDE(sizeof(Body)), NULL));
    OK(orrery_hierarchy_set_precise_rotations(
        NEED(scene), NEED(nodes), 2, NEED(&bodies->fine_rotation), STRIDE(sizeof(Body)), NULL));
    CHECK(is_at(scene, nodes[0], 6, 0, -5));
    orrery_hierarchy_destroy(scene);
}

static void a_batch_is_all_or_nothing(void) {
    OrreryNode nodes[2], made[2];
    OrreryHierarchy* const scene = make_pair(nodes);
    const OrreryVec3 places[] = {{9, 0, 0}, {INFINITY, 0, 0}};
    OrreryRefusal refusal;
    GIVES(ORRERY_ERROR_NOT_FINITE,
          orrery_hierarchy_set_translations(scene, nodes, 2, places, ORRERY_PACKED, &refusal));
    CHECK(refusal.index == 1 && is_at(scene, nodes[0], 3, 0, 0));

    OK(orrery_hierarchy_set_translations(scene, NULL, 0, NULL, ORRERY_PACKED, NULL));
    GIVES(ORRERY_ERROR_SIZE_MISMATCH,
          orrery_hierarchy_set_translations(scene, nodes, SIZE_MAX, places, ORRERY_PACKED, NULL));
    GIVES(ORRERY_ERROR_NULL_POINTER,
          orrery_hierarchy_create_many(scene, nodes[0], NULL, 2, MOVE(0, 0, 0), ORRERY_REPEATED,
                                       made, &refusal));
    CHECK(made[0] == ORRERY_DEAD_NODE && made[1] == ORRERY_DEAD_NODE &&
          refusal.status == ORRERY_ERROR_NULL_POINTER);
    orrery_hierarchy_destroy(scene);
}

static void worlds_are_written_in_either_format_and_any_view(void) {
    OrreryNode nodes[2];
    OrreryHierarchy* const scene = make_pair(nodes);
    OrreryMat4 worlds[2];
    OK(orrery_hierarchy_write_worlds(NEED(scene), NEED(nodes), 2, BUFFER(worlds), NULL, NULL));
    CHECK(has_translation(&worlds[0], 3, 0, 0) && has_translation(&worlds[1], 1, 0, 0));

    const OrreryMat4 camera = translation_matrix(0, 0, -5);
    OK(orrery_hierarchy_write_worlds(scene, nodes, 2, BUFFER(worlds),
                                     &(OrreryWorldView){.struct_size = SIZE(OrreryWorldView),
                                                        .view_projection = &camera,
                                                        .relative_to = nodes[1]},
                                     NULL));
    CHECK(has_translation(&worlds[0], 2, 0, -5));

    struct {
        float rows[3][4];
        float tint;
    } records[2] = {{.tint = 7}, {.tint = 8}};
    OrreryMatrixBuffer out = {records, sizeof records, sizeof *records, ORRERY_MATRIX_ROWS_3X4};
    OK(orrery_hierarchy_write_worlds(scene, nodes, 2, &out, NULL, NULL));
    CHECK(records[0].rows[0][3] == 3 && records[1].rows[0][3] == 1 && records[0].tint == 7 &&
          records[1].tint == 8);
    out.bytes = sizeof *records;
    GIVES(ORRERY_ERROR_SIZE_MISMATCH,
          orrery_hierarchy_write_worlds(scene, nodes, 2, &out, NULL, NULL));
    orrery_hierarchy_destroy(scene);
}

static void changes_are_listed_and_mirrored(void) {
    OrreryNode nodes[2];
    OrreryHierarchy* const scene = make_pair(nodes);
    const OrreryNode doomed = make_node(scene, ORRERY_NULL_NODE, 0, 0, 0);
    OrreryStatistics work;
    OK((work.struct_size = SIZE(OrreryStatistics), orrery_hierarchy_update(NEED(scene), &work)));
    CHECK(work.nodes_updated == 3 && work.struct_size == sizeof work);

    OK(orrery_hierarchy_clear_changes(NEED(scene)));
    OK(orrery_node_set_user_value(scene, doomed, 42));
    OK(orrery_node_destroy(scene, doomed));
    OK(orrery_node_set_translation(scene, nodes[0], VEC3(5, 0, 0)));
    OK(orrery_hierarchy_update(scene, NULL));
    OrreryChanges changes;
    OK((changes.struct_size = SIZE(OrreryChanges),
        orrery_hierarchy_changes(NEED(scene), NEED(&changes))));
    CHECK(changes.complete && changes.changed_count == 1 && changes.changed[0] == nodes[0]);
    CHECK(changes.destroyed_count == 1 && changes.destroyed->node == doomed &&
          changes.destroyed->user_value == 42);

    static OrreryMat4 mirror[8];
    OK(orrery_hierarchy_write_changed_worlds(NEED(scene), BUFFER(mirror)));
    CHECK(has_translation(&mirror[orrery_node_index(nodes[0])], 6, 0, 0) &&
          has_translation(&mirror[orrery_node_index(nodes[1])], 0, 0, 0));
    orrery_hierarchy_destroy(scene);
}

static void ticks_are_blended_and_frames_remembered(void) {
    OrreryNode nodes[2];
    OrreryHierarchy* const scene = make_pair(nodes);
    const float quarter = 0.25F;
    OrreryMat4 world, worlds[1];
    OrreryStatistics work;
    OK(orrery_hierarchy_end_tick(NEED(scene)));
    OK(orrery_node_set_translation(scene, nodes[1], VEC3(9, 0, 0)));
    OK(orrery_hierarchy_end_tick(scene));
    OK((work.struct_size = SIZE(OrreryStatistics),
        orrery_hierarchy_interpolate(NEED(scene), 0.5F, &work)));
    OK(orrery_node_interpolated_world(NEED(scene), nodes[0], 0.5F, NEED(&world)));
    CHECK(work.nodes_updated == 2 && has_translation(&world, 7, 0, 0));
    OK(orrery_hierarchy_write_worlds(
        scene, nodes, 1, BUFFER(worlds),
        &(OrreryWorldView){
            .struct_size = sizeof(OrreryWorldView), .interpolated = 1, .fraction = 0.75F},
        NULL));
    CHECK(has_translation(worlds, 9, 0, 0));
    OK(orrery_node_previous_world(scene, nodes[0], &quarter, &world));
    CHECK(has_translation(&world, 5, 0, 0));

    OK(orrery_hierarchy_end_frame(NEED(scene), &quarter));
    OK(orrery_node_previous_world(NEED(scene), nodes[0], NULL, NEED(&world)));
    CHECK(has_translation(&world, 5, 0, 0));
    OK(orrery_hierarchy_end_frame(scene, NULL));
    OK(orrery_node_set_translation(scene, nodes[1], VEC3(100, 0, 0)));
    OK(orrery_hierarchy_write_worlds(
        scene, nodes, 1, BUFFER(worlds),
        &(OrreryWorldView){.struct_size = sizeof(OrreryWorldView), .previous = 1}, NULL));
    CHECK(has_translation(worlds, 11, 0, 0));

    OK(orrery_node_teleport(NEED(scene), nodes[1]));
    OK(orrery_node_interpolated_world(scene, nodes[0], 0.5F, &world));
    CHECK(has_translation(&world, 102, 0, 0));
    orrery_hierarchy_destroy(scene);
}

static void scenes_are_copied_and_grafted(void) {
    OrreryNode nodes[2], copies[8];
    OrreryHierarchy *const source = make_pair(nodes), *const scene = make_scene();
    OK(orrery_hierarchy_copy_from(NEED(scene), NEED(source)));
    CHECK(is_at(scene, nodes[0], 3, 0, 0));
    OK(orrery_hierarchy_graft(NEED(scene), NEED(source), nodes[0], NEED(copies), 8, NULL));
    CHECK(orrery_hierarchy_size(scene) == 4 &&
          is_at(scene, copies[orrery_node_index(nodes[0])], 6, 0, 0));
    orrery_hierarchy_destroy(scene);
    orrery_hierarchy_destroy(source);
}

void test_hierarchies(void) {
    batches_read_fields_packed_arrays_and_repeated_values();
    a_batch_is_all_or_nothing();
    worlds_are_written_in_either_format_and_any_view();
    changes_are_listed_and_mirrored();
    ticks_are_blended_and_frames_remembered();
    scenes_are_copied_and_grafted();
}
