#include "checks.h"

// With bones of 3 and 4, an end that is 5 from the base makes a right angle at the middle.
static void a_limb_reaches_its_target_and_is_put_back(void) {
    OrreryHierarchy* scene = make_scene();
    OrreryIkSolver *solver = NULL, *copy = NULL;
    OrreryTwoBoneGoal goal = ORRERY_TWO_BONE_GOAL_DEFAULTS;
    OrreryRefusal refusal;
    goal.base = make_node(scene, ORRERY_NULL_NODE, 0, 0, 0);
    goal.middle = make_node(scene, goal.base, 3, 0, 0);
    goal.end = make_node(scene, goal.middle, 4, 0, 0);
    goal.target = *VEC3(5, 0, 0);
    goal.pole = *VEC3(0, 9, 0);
    goal.has_pole = 1;
    OK(orrery_ik_solver_create(NULL, NEED(&solver)));
    OK(orrery_ik_solver_create(NULL, &copy));
    OK(orrery_ik_solver_reach(NEED(solver), NEED(scene), NEED(&goal), 1, NULL));
    CHECK(is_at(scene, goal.end, 5, 0, 0));
    CHECK(is_at(scene, goal.middle, 1.8, 2.4, 0));

    goal.weight = 2;
    GIVES(ORRERY_ERROR_INVALID_ARGUMENT, orrery_ik_solver_reach(solver, scene, &goal, 1, &refusal));
    CHECK(refusal.index == 0);

    OK(orrery_ik_solver_copy_from(NEED(copy), NEED(scene), NEED(solver)));
    OK(orrery_ik_solver_restore(NEED(copy), NEED(scene)));
    CHECK(is_at(scene, goal.end, 7, 0, 0));
    orrery_ik_solver_destroy(copy);
    orrery_ik_solver_destroy(solver);
    orrery_hierarchy_destroy(scene);
}

static void a_loaded_solver_knows_what_it_turned_a_node_from(void) {
    OrreryHierarchy* scene = make_scene();
    OrreryIkSolver *solver = NULL, *loaded = NULL;
    OrreryArchive* archive = NULL;
    OrreryAimGoal goal = ORRERY_AIM_GOAL_DEFAULTS;
    goal.node = make_node(scene, ORRERY_NULL_NODE, 0, 0, 0);
    goal.target = *VEC3(6, 0, 0);
    const OrreryNode nose = make_node(scene, goal.node, 0, 0, -1);
    OK(orrery_ik_solver_create(NULL, &solver));
    OK(orrery_ik_solver_create(NULL, &loaded));
    OK(orrery_ik_solver_aim(NEED(solver), NEED(scene), NEED(&goal), 1, NULL));
    CHECK(is_at(scene, nose, 1, 0, 0));

    OK(orrery_ik_solver_save(NEED(solver), NEED(scene), NEED(&archive), NULL));
    OK(orrery_ik_solver_load(NEED(loaded), NEED(scene), NEED(orrery_archive_data(archive)),
                             orrery_archive_size(archive), NULL));
    goal.weight = 0;
    OK(orrery_ik_solver_aim(loaded, scene, &goal, 1, NULL));
    CHECK(is_at(scene, nose, 0, 0, -1));
    orrery_archive_destroy(archive);
    orrery_ik_solver_destroy(loaded);
    orrery_ik_solver_destroy(solver);
    orrery_hierarchy_destroy(scene);
}

void test_ik(void) {
    a_limb_reaches_its_target_and_is_put_back();
    a_loaded_solver_knows_what_it_turned_a_node_from();
}
