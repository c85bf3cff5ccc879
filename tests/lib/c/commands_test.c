#include "checks.h"

static void commands_run_in_order_and_a_refused_one_stops_no_other(void) {
    OrreryHierarchy* scene = make_scene();
    OrreryCommands* commands = NULL;
    OrreryNode shell = ORRERY_NULL_NODE, twin = ORRERY_NULL_NODE;
    OrreryRefusal refusal;
    const OrreryNode tank = make_node(scene, ORRERY_NULL_NODE, 10, 0, 0);
    const OrreryNode wreck = make_node(scene, ORRERY_NULL_NODE, 0, 0, 0);
    OK(orrery_commands_create(NULL, NEED(&commands)));
    OK(orrery_commands_create_node(NEED(commands), tank, MOVE(1, 0, 0), NEED(&shell)));
    OK(orrery_commands_clone_node(NEED(commands), shell, tank, NEED(&twin)));
    OK(orrery_commands_set_parent(commands, tank, shell, ORRERY_KEEP_LOCAL));
    OK(orrery_commands_set_parent(NEED(commands), shell, ORRERY_NULL_NODE,
                                  ENUM(ORRERY_KEEP_WORLD, 2)));
    OK(orrery_commands_set_local(NEED(commands), twin, NEED(MOVE(0, 2, 0))));
    OK(orrery_commands_set_user_value(NEED(commands), twin, 7));
    OK(orrery_commands_destroy_node(NEED(commands), wreck));
    CHECK(orrery_commands_size(commands) == 7);
    CHECK(orrery_hierarchy_size(scene) == 2);

    GIVES(ORRERY_ERROR_CYCLE, orrery_commands_apply(NEED(commands), NEED(scene), &refusal));
    CHECK(refusal.index == 2);
    shell = orrery_commands_resolve(commands, shell);
    twin = orrery_commands_resolve(commands, twin);
    CHECK(orrery_node_parent(scene, shell) == ORRERY_NULL_NODE);
    CHECK(is_at(scene, shell, 11, 0, 0));
    CHECK(is_at(scene, twin, 10, 2, 0));
    CHECK(orrery_node_user_value(scene, twin) == 7);
    CHECK(!orrery_node_alive(scene, wreck));

    OK(orrery_commands_destroy_node(commands, tank));
    OK(orrery_commands_clear(NEED(commands)));
    OK(orrery_commands_apply(commands, scene, NULL));
    CHECK(orrery_node_alive(scene, tank));
    orrery_commands_destroy(commands);
    orrery_hierarchy_destroy(scene);
}

void test_commands(void) { commands_run_in_order_and_a_refused_one_stops_no_other(); }
