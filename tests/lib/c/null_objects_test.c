#include "checks.h"

static void a_null_object_is_not_destroyed(void) {
    heard.count = 0;
    orrery_archive_destroy(NULL);
    orrery_clip_destroy(NULL);
    orrery_commands_destroy(NULL);
    orrery_ik_solver_destroy(NULL);
    orrery_orbits_destroy(NULL);
    orrery_forest_destroy(NULL);
    orrery_hierarchy_destroy(NULL);
    orrery_joint_weights_destroy(NULL);
    orrery_model_destroy(NULL);
    orrery_report_destroy(NULL);
    orrery_rig_destroy(NULL);
    orrery_skeleton_destroy(NULL);
    orrery_skin_destroy(NULL);
    CHECK(heard.count == 0);
}

static void a_null_object_reads_as_nothing(void) {
    const uint64_t handle = 1;
    CHECK(orrery_archive_data(NULL) == NULL);
    CHECK(orrery_archive_size(NULL) == 0);
    CHECK(orrery_clip_duration(NULL) == 0);
    CHECK(orrery_clip_first_key_time(NULL) == 0);
    CHECK(orrery_clip_joint_count(NULL) == 0);
    CHECK(orrery_clip_is_additive(NULL) == 0);
    CHECK(orrery_clip_has_root_motion(NULL) == 0);
    CHECK(orrery_clip_curve_count(NULL) == 0);
    CHECK(orrery_commands_size(NULL) == 0);
    CHECK(orrery_commands_resolve(NULL, handle) == 0);
    CHECK(orrery_orbits_size(NULL) == 0);
    CHECK(orrery_orbits_remove(NULL, handle) == 0);
    CHECK(orrery_forest_size(NULL) == 0);
    CHECK(orrery_hierarchy_size(NULL) == 0);
    CHECK(orrery_hierarchy_level_count(NULL) == 0);
    CHECK(orrery_hierarchy_index_count(NULL) == 0);
    CHECK(orrery_hierarchy_threads(NULL) == 0);
    CHECK(orrery_hierarchy_instruction_set(NULL) == 0);
    CHECK(orrery_hierarchy_validate(NULL) == NULL);
    CHECK(orrery_model_find_node(NULL, "name") == ORRERY_NO_INDEX);
    CHECK(orrery_model_find_animation(NULL, "name") == ORRERY_NO_INDEX);
    CHECK(orrery_node_alive(NULL, handle) == 0);
    CHECK(orrery_node_parent(NULL, handle) == 0);
    CHECK(orrery_node_depth(NULL, handle) == 0);
    CHECK(orrery_node_enabled(NULL, handle) == 0);
    CHECK(orrery_node_active(NULL, handle) == 0);
    CHECK(orrery_node_user_value(NULL, handle) == 0);
    CHECK(orrery_node_inherit(NULL, handle) == 0);
    CHECK(orrery_node_precise(NULL, handle) == 0);
    CHECK(orrery_node_mirrored(NULL, handle) == 0);
    CHECK(orrery_rig_time(NULL, handle, 0) == 0);
    CHECK(orrery_rig_finished(NULL, handle, 0) == 0);
    CHECK(orrery_rig_paused(NULL, handle) == 0);
    CHECK(orrery_rig_size(NULL) == 0);
    CHECK(orrery_rig_index_count(NULL) == 0);
    CHECK(orrery_rig_skeleton(NULL) == NULL);
    CHECK(orrery_rig_alive(NULL, handle) == 0);
    CHECK(orrery_rig_is_compact(NULL, handle) == 0);
    CHECK(orrery_rig_joint(NULL, handle, 0) == ORRERY_DEAD_NODE);
    CHECK(orrery_skeleton_joint_count(NULL) == 0);
    CHECK(orrery_skeleton_parents(NULL) == NULL);
    CHECK(orrery_skeleton_joint_name(NULL, 0) == NULL);
    CHECK(orrery_skeleton_find_joint(NULL, "name") == ORRERY_NO_INDEX);
    CHECK(orrery_skeleton_find_curve(NULL, "name") == ORRERY_NO_INDEX);
    CHECK(orrery_skin_joint_count(NULL) == 0);
    CHECK(orrery_skin_joints(NULL) == NULL);
}

void test_null_objects(void) {
    a_null_object_is_not_destroyed();
    a_null_object_reads_as_nothing();
}
