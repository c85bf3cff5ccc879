#include "checks.h"

#include <math.h>

static const OrreryQuat quarter_about_y = {0, HALF_ROOT_2, 0, HALF_ROOT_2};

/// The README's tank.
typedef struct Tank {
    OrreryHierarchy* scene;
    OrreryNode hull, turret, muzzle;
} Tank;

static Tank make_tank(void) {
    Tank tank = {.scene = make_scene()};
    tank.hull = make_node(tank.scene, ORRERY_NULL_NODE, 10, 0, 0);
    tank.turret = make_node(tank.scene, tank.hull, 0, 1, 0);
    tank.muzzle = make_node(tank.scene, tank.turret, 0, 0, -3);
    return tank;
}

static void a_refused_creation_gives_its_cause_and_a_dead_node(void) {
    OrreryHierarchy* const scene = make_scene();
    OrreryNode root, child;
    OK(orrery_node_create(NEED(scene), ORRERY_NULL_NODE, NULL, NEED(&root)));
    CHECK(orrery_hierarchy_size(scene) == 1 && is_at(scene, root, 0, 0, 0));
    CHECK(orrery_node_index(root) == (uint32_t)root &&
          orrery_node_index(root) < orrery_hierarchy_index_count(scene));

    GIVES(ORRERY_ERROR_NOT_FINITE, orrery_node_create(scene, root, MOVE(NAN, 0, 0), &child));
    CHECK(child == ORRERY_DEAD_NODE);
    GIVES(ORRERY_ERROR_DEAD_HANDLE, orrery_node_create(scene, child, NULL, &child));
    GIVES(ORRERY_ERROR_DEAD_HANDLE, orrery_node_clone(scene, child, root, &child));
    GIVES(ORRERY_ERROR_NULL_POINTER, orrery_node_create(NULL, ORRERY_NULL_NODE, NULL, &root));
    CHECK(root == ORRERY_DEAD_NODE && orrery_hierarchy_size(scene) == 1);
    orrery_hierarchy_destroy(scene);
}

static void nodes_are_cloned_moved_listed_and_destroyed(void) {
    const Tank tank = make_tank();
    OrreryHierarchy* const scene = tank.scene;
    OrreryNode copy, list[4] = {0};
    size_t count;
    OK(orrery_node_clone(NEED(scene), tank.turret, tank.hull, NEED(&copy)));
    OK(orrery_node_move_before(NEED(scene), copy, tank.turret));
    OK(orrery_node_children(NEED(scene), tank.hull, NEED(list), 1, NEED(&count)));
    CHECK(count == 2 && list[0] == copy && list[1] == ORRERY_NULL_NODE);
    OK(orrery_node_children(scene, tank.turret, NULL, 0, &count));
    CHECK(count == 1);
    OK(orrery_node_descendants(NEED(scene), tank.hull, NEED(list), 4, NEED(&count)));
    CHECK(count == 4 && list[0] == copy && list[2] == tank.turret && list[3] == tank.muzzle);
    OK(orrery_node_ancestors(NEED(scene), tank.muzzle, NEED(list), 4, NEED(&count)));
    CHECK(count == 2 && list[0] == tank.turret && list[1] == tank.hull);
    CHECK(orrery_node_parent(scene, copy) == tank.hull &&
          orrery_node_depth(scene, tank.muzzle) == 2 && orrery_hierarchy_level_count(scene) == 3);

    GIVES(ORRERY_ERROR_CYCLE,
          orrery_node_set_parent(scene, tank.hull, tank.muzzle, ORRERY_KEEP_LOCAL));
    OK(orrery_node_set_parent(NEED(scene), tank.muzzle, ORRERY_NULL_NODE,
                              ENUM(ORRERY_KEEP_WORLD, 2)));
    OK(orrery_node_set_parent(scene, copy, ORRERY_NULL_NODE, ORRERY_KEEP_LOCAL));
    CHECK(is_at(scene, tank.muzzle, 10, 1, -3) && is_at(scene, copy, 0, 1, 0));
    OK(orrery_hierarchy_roots(NEED(scene), NEED(list), 4, NEED(&count)));
    CHECK(count == 3 && list[0] == tank.hull && list[1] == tank.muzzle && list[2] == copy);

    OK(orrery_node_destroy(NEED(scene), tank.hull));
    CHECK(!orrery_node_alive(scene, tank.turret) && orrery_node_alive(scene, tank.muzzle));
    CHECK(orrery_hierarchy_validate(scene) == NULL);
    orrery_hierarchy_destroy(scene);
}

static void settings_are_kept(void) {
    const Tank tank = make_tank();
    OrreryHierarchy* const scene = tank.scene;
    OK(orrery_node_set_user_value(NEED(scene), tank.hull, UINT64_C(0x123456789ABCDEF0)));
    CHECK(orrery_node_user_value(scene, tank.hull) == UINT64_C(0x123456789ABCDEF0));

    OK(orrery_node_set_enabled(NEED(scene), tank.turret, 0));
    CHECK(!orrery_node_enabled(scene, tank.turret) && orrery_node_enabled(scene, tank.muzzle) &&
          !orrery_node_active(scene, tank.muzzle));
    OrreryChanges changes = {.struct_size = sizeof changes};
    OK(orrery_hierarchy_changes(scene, &changes));
    CHECK(changes.disabled_count == 2 &&
          changes.disabled[0] + changes.disabled[1] == tank.turret + tank.muzzle);
    OK(orrery_node_set_enabled(scene, tank.turret, 256));
    CHECK(orrery_node_active(scene, tank.muzzle) == 1);

    for (OrreryInherit flags = 0; flags <= ORRERY_INHERIT_ALL; ++flags) {
        OK(orrery_node_set_inherit(NEED(scene), tank.turret, ENUM(flags, 8)));
        CHECK(orrery_node_inherit(scene, tank.turret) == flags);
    }
    OK(orrery_node_set_rotation(scene, tank.hull, &quarter_about_y));
    OK(orrery_node_set_scale(scene, tank.hull, VEC3(2, 2, 2)));
    OK(orrery_node_set_inherit(scene, tank.turret, ORRERY_INHERIT_ROTATION));
    CHECK(is_at(scene, tank.muzzle, -3, 2, 0));
    OK(orrery_node_set_inherit(scene, tank.turret, ORRERY_INHERIT_SCALE));
    CHECK(is_at(scene, tank.muzzle, 0, 2, -6));
    orrery_hierarchy_destroy(scene);
}

static void locals_are_read_as_they_were_set(void) {
    const Tank tank = make_tank();
    OrreryHierarchy* const scene = tank.scene;
    OrreryTransform local;
    OK(orrery_node_set_translation(NEED(scene), tank.hull, NEED(VEC3(1, 2, 3))));
    OK(orrery_node_set_rotation(NEED(scene), tank.hull, NEED((&(OrreryQuat){0, 0, 3, 4}))));
    OK(orrery_node_set_scale(NEED(scene), tank.hull, NEED(VEC3(4, -5, 6))));
    OK(orrery_node_local(NEED(scene), tank.hull, NEED(&local)));
    CHECK(is_vec3(local.translation, 1, 2, 3) && is_quat(local.rotation, 0, 0, 0.6, 0.8) &&
          is_vec3(local.scale, 4, -5, 6));
    CHECK(orrery_node_mirrored(scene, tank.muzzle));

    OK(orrery_node_set_local(NEED(scene), tank.hull, NEED(MOVE(5, 0, 0))));
    CHECK(is_at(scene, tank.muzzle, 5, 1, -3) && !orrery_node_mirrored(scene, tank.muzzle));

    OrreryMat4 sheared = translation_matrix(5, 0, 0), matrix;
    sheared.columns[1][0] = 2;
    OK(orrery_node_set_local_matrix(NEED(scene), tank.hull, NEED(&sheared)));
    OK(orrery_node_local_matrix(NEED(scene), tank.hull, NEED(&matrix)));
    CHECK(has_column(&matrix, 1, 2, 1, 0) && is_at(scene, tank.muzzle, 7, 1, -3));
    orrery_hierarchy_destroy(scene);
}

static void precise_nodes_keep_their_doubles(void) {
    const Tank tank = make_tank();
    OrreryHierarchy* const scene = tank.scene;
    OrreryDVec3 place;
    OrreryDQuat turn;
    OK(orrery_node_set_precise_translation(NEED(scene), tank.hull,
                                           NEED((&(OrreryDVec3){10000000.1, 0, 0}))));
    OK(orrery_node_set_precise_rotation(NEED(scene), tank.turret,
                                        NEED((&(OrreryDQuat){0, 0, 0.6, 0.8}))));
    OK(orrery_node_precise_translation(NEED(scene), tank.hull, NEED(&place)));
    OK(orrery_node_precise_rotation(NEED(scene), tank.turret, NEED(&turn)));
    CHECK(fabs(place.x - 10000000.1) < 1e-8 && fabs(turn.z - 0.6) < 1e-15 &&
          fabs(turn.w - 0.8) < 1e-15);

    OK(orrery_hierarchy_set_origin(NEED(scene), NEED((&(OrreryDVec3){1e7, 0, 0}))));
    OK(orrery_hierarchy_origin(NEED(scene), NEED(&place)));
    CHECK(place.x == 1e7 && is_at(scene, tank.turret, 0.1, 1, 0));
    OK(orrery_node_set_precise_world_position(NEED(scene), tank.hull,
                                              NEED((&(OrreryDVec3){10000000.3, 0, 0}))));
    OK(orrery_node_precise_world_position(NEED(scene), tank.turret, NEED(&place)));
    CHECK(is_near(place.x, 10000000.3) && is_near(place.y, 1) &&
          orrery_node_precise(scene, tank.hull));

    OK(orrery_node_set_precise(NEED(scene), tank.hull, 0));
    CHECK(!orrery_node_precise(scene, tank.hull) && is_at(scene, tank.hull, 0, 0, 0));
    orrery_hierarchy_destroy(scene);
}

static void the_world_is_current_and_the_last_world_waits(void) {
    const Tank tank = make_tank();
    OrreryHierarchy* const scene = tank.scene;
    OrreryMat4 world;
    OrreryVec3 position;
    OrreryQuat rotation;
    OK(orrery_hierarchy_update(scene, NULL));
    OK(orrery_node_set_rotation(scene, tank.turret, &quarter_about_y));
    OK(orrery_node_world(NEED(scene), tank.muzzle, NEED(&world)));
    CHECK(has_translation(&world, 7, 1, 0) && has_column(&world, 0, 0, 0, -1) &&
          world.columns[3][3] == 1);
    OK(orrery_node_last_world(NEED(scene), tank.muzzle, NEED(&world)));
    CHECK(has_translation(&world, 10, 1, -3));
    OK(orrery_node_world_position(NEED(scene), tank.muzzle, NEED(&position)));
    OK(orrery_node_world_rotation(NEED(scene), tank.muzzle, NEED(&rotation)));
    CHECK(is_vec3(position, 7, 1, 0) && is_quat(rotation, 0, HALF_ROOT_2, 0, HALF_ROOT_2));
    OK(orrery_node_relative(NEED(scene), tank.muzzle, tank.hull, NEED(&world)));
    CHECK(has_translation(&world, -3, 1, 0));
    orrery_hierarchy_destroy(scene);
}

static void vectors_change_space_by_what_they_stand_for(void) {
    const Tank tank = make_tank();
    OrreryHierarchy* const scene = tank.scene;
    const OrreryVec3 in_world[] = {{13, 4, 0}, {3, 4, 0}, {0.8F, 0.6F, 0}};
    OrreryVec3 value;
    OrreryMat4 matrix;
    OK(orrery_node_set_scale(scene, tank.hull, VEC3(3, 4, 1)));
    for (OrreryQuantity kind = ORRERY_QUANTITY_POINT; kind <= ORRERY_QUANTITY_NORMAL; ++kind) {
        OK(orrery_node_to_world(NEED(scene), tank.hull, ENUM(kind, 3), NEED(VEC3(1, 1, 0)),
                                NEED(&value)));
        CHECK(is_vec3(value, in_world[kind].x, in_world[kind].y, 0));
        OK(orrery_node_to_local(NEED(scene), tank.hull, ENUM(kind, 3), NEED(&value), NEED(&value)));
        const double side = kind == ORRERY_QUANTITY_NORMAL ? HALF_ROOT_2 : 1;
        CHECK(is_vec3(value, side, side, 0));
    }
    OK(orrery_node_set_scale(scene, tank.hull, VEC3(0, 1, 1)));
    heard.count = 0;
    GIVES(ORRERY_ERROR_SINGULAR_PARENT,
          orrery_node_to_local(scene, tank.hull, ORRERY_QUANTITY_POINT, &value, &value));
    GIVES(ORRERY_ERROR_SINGULAR_PARENT,
          orrery_node_relative(scene, tank.muzzle, tank.hull, &matrix));
    CHECK(heard.count == 0);
    orrery_hierarchy_destroy(scene);
}

static void nodes_move_in_world_terms(void) {
    const Tank tank = make_tank();
    OrreryHierarchy* const scene = tank.scene;
    const OrreryMat4 world = translation_matrix(0, 5, 0);
    OK(orrery_node_set_world(NEED(scene), tank.turret, NEED(&world)));
    CHECK(is_at(scene, tank.muzzle, 0, 5, -3));
    OK(orrery_node_set_world_position(NEED(scene), tank.turret, NEED(VEC3(1, 0, 0))));
    OK(orrery_node_set_world_rotation(NEED(scene), tank.turret, NEED(&quarter_about_y)));
    CHECK(is_at(scene, tank.muzzle, -2, 0, 0));
    OK(orrery_node_rotate(NEED(scene), tank.turret, NEED(&quarter_about_y),
                          ENUM(ORRERY_SPACE_LOCAL, 3)));
    CHECK(is_at(scene, tank.muzzle, 1, 0, 3));
    OK(orrery_node_rotate_by_angle(NEED(scene), tank.turret, QUARTER_TURN, NEED(VEC3(2, 0, 0)),
                                   ENUM(ORRERY_SPACE_WORLD, 3)));
    CHECK(is_at(scene, tank.muzzle, 1, -3, 0));
    OK(orrery_node_rotate_about(NEED(scene), tank.turret, NEED(VEC3(0, 0, 0)),
                                NEED(&quarter_about_y)));
    CHECK(is_at(scene, tank.muzzle, 0, -3, -1));

    OrreryMat4 aimed;
    OK(orrery_node_look_at(NEED(scene), tank.turret, NEED(VEC3(9, 0, -1)), NULL));
    OK(orrery_node_world(scene, tank.muzzle, &aimed));
    CHECK(has_translation(&aimed, 3, 0, -1) && has_column(&aimed, 1, 0, 1, 0));
    OK(orrery_node_look_at(scene, tank.turret, VEC3(9, 0, -1), VEC3(0, 0, 1)));
    OK(orrery_node_world(scene, tank.muzzle, &aimed));
    CHECK(has_column(&aimed, 1, 0, 0, 1));
    orrery_hierarchy_destroy(scene);
}

static void each_space_has_its_own_axes(void) {
    // After a quarter turn of each, the turret's x is the world's -x, and the hull's is its -z.
    const OrreryVec3 ends[] = {{9, 1, 0}, {10, 1, -1}, {11, 1, 0}};
    for (OrrerySpace space = ORRERY_SPACE_LOCAL; space <= ORRERY_SPACE_WORLD; ++space) {
        const Tank tank = make_tank();
        OK(orrery_node_set_rotation(tank.scene, tank.hull, &quarter_about_y));
        OK(orrery_node_set_rotation(tank.scene, tank.turret, &quarter_about_y));
        OK(orrery_node_translate(NEED(tank.scene), tank.turret, NEED(VEC3(1, 0, 0)),
                                 ENUM(space, 3)));
        CHECK(is_at(tank.scene, tank.turret, ends[space].x, ends[space].y, ends[space].z));
        orrery_hierarchy_destroy(tank.scene);
    }
}

void test_nodes(void) {
    a_refused_creation_gives_its_cause_and_a_dead_node();
    nodes_are_cloned_moved_listed_and_destroyed();
    settings_are_kept();
    locals_are_read_as_they_were_set();
    precise_nodes_keep_their_doubles();
    the_world_is_current_and_the_last_world_waits();
    vectors_change_space_by_what_they_stand_for();
    nodes_move_in_world_terms();
    each_space_has_its_own_axes();
}
