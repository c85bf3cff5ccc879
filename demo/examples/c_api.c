// The C API, as docs/c-api.md quotes it. Usage: orrery-example-c_api demo/pose/tank.gltf

#include <orrery/orrery.h>

#include <stdio.h>
#include <stdlib.h>

static void expect(int holds, const char* claim) {
    if (!holds) {
        fprintf(stderr, "It is not true that %s.\n", claim);
        exit(EXIT_FAILURE);
    }
}

static int lies_at(OrreryVec3 place, float x, float y, float z) {
    const OrreryVec3 off = {place.x - x, place.y - y, place.z - z};
    return off.x * off.x + off.y * off.y + off.z * off.z < 1e-8F;
}

static void aim_a_tank(void) {
    OrreryHierarchy* scene;
    orrery_hierarchy_create(NULL, &scene);

    OrreryNode tank, turret, muzzle;
    orrery_node_create(scene, ORRERY_NULL_NODE, NULL, &tank);
    orrery_node_create(scene, tank, NULL, &turret);
    orrery_node_create(scene, turret, NULL, &muzzle);
    orrery_node_set_translation(scene, tank, &(OrreryVec3){10, 0, 0});
    orrery_node_set_translation(scene, turret, &(OrreryVec3){0, 1, 0});
    orrery_node_set_translation(scene, muzzle, &(OrreryVec3){0, 0, -3});

    orrery_node_look_at(scene, turret, &(OrreryVec3){0, 1, 0}, NULL);
    orrery_hierarchy_update(scene, NULL);

    OrreryVec3 shot;
    orrery_node_world_position(scene, muzzle, &shot);  // (7, 1, 0)
    orrery_hierarchy_destroy(scene);
    expect(lies_at(shot, 7, 1, 0), "the muzzle is at (7, 1, 0)");
}

static void log_refusal(void* log, const OrreryRefusal* refusal) {
    fprintf(log, "%s: %s\n", refusal->call, refusal->message);
}

static void draw_a_frame(void) {
    const OrreryOptions options = {
        .struct_size = sizeof options,
        .threads = 2,
        .handler = log_refusal,
        .handler_context = stdout,
    };
    OrreryHierarchy* scene;
    orrery_hierarchy_create(&options, &scene);

    enum { count = 3 };
    const uint32_t parents[count] = {ORRERY_NO_INDEX, 0, 1};
    const OrreryTransform identity = ORRERY_TRANSFORM_IDENTITY;
    OrreryNode nodes[count];
    orrery_hierarchy_create_many(scene, ORRERY_NULL_NODE, parents, count, &identity,
                                 ORRERY_REPEATED, nodes, NULL);

    struct Body {
        float mass;
        OrreryVec3 place;
    } bodies[count] = {{70, {1, 0, 0}}, {5, {2, 0, 0}}, {1, {3, 0, 0}}};
    orrery_hierarchy_set_translations(scene, nodes, count, &bodies->place, sizeof *bodies, NULL);
    orrery_hierarchy_update(scene, NULL);

    float gpu[count][3][4];
    const OrreryMatrixBuffer out = {gpu, sizeof gpu, ORRERY_PACKED, ORRERY_MATRIX_ROWS_3X4};
    orrery_hierarchy_write_worlds(scene, nodes, count, &out, NULL, NULL);
    expect(gpu[2][0][3] == 6, "the last body is at x = 6");

    const OrreryStatus status =
        orrery_node_set_parent(scene, nodes[0], nodes[2], ORRERY_KEEP_LOCAL);
    if (status != ORRERY_OK) {
        puts(orrery_describe(status));  // status is ORRERY_ERROR_CYCLE
    }
    expect(status == ORRERY_ERROR_CYCLE, "a cycle is refused");
    orrery_hierarchy_destroy(scene);
}

static void play_a_model(const char* path) {
    OrreryHierarchy* scene;
    orrery_hierarchy_create(NULL, &scene);

    OrreryModel* model;
    OrreryRefusal refusal;
    if (orrery_gltf_load(path, NULL, &model, &refusal) != ORRERY_OK) {
        fprintf(stderr, "%s\n", refusal.message);
        exit(EXIT_FAILURE);
    }

    OrreryModelInfo info = {.struct_size = sizeof info};
    OrreryModelAnimation aim = {.struct_size = sizeof aim};
    orrery_model_info(model, &info);
    orrery_model_animation(model, orrery_model_find_animation(model, "aim"), &aim);

    OrreryRig* rig;
    OrreryInstance tank;
    OrreryLayer layer;
    orrery_rig_create(info.skeleton, NULL, &rig);
    orrery_rig_spawn(rig, scene, ORRERY_NULL_NODE, &tank);
    orrery_layer_init(&layer, sizeof layer, aim.clip);
    layer.wrap = ORRERY_WRAP_CLAMP;
    orrery_rig_play(rig, scene, tank, &layer, 0);

    orrery_rig_advance(rig, scene, 1.0, NULL, NULL);  // each frame, before the update
    orrery_hierarchy_update(scene, NULL);

    OrreryVec3 shot;
    const OrreryNode muzzle = orrery_rig_joint(rig, tank, orrery_model_find_node(model, "muzzle"));
    orrery_node_world_position(scene, muzzle, &shot);
    expect(lies_at(shot, 7, 1, 0), "the animated muzzle is at (7, 1, 0)");
    orrery_rig_destroy(rig);
    orrery_model_destroy(model);
    orrery_hierarchy_destroy(scene);
}

int main(int argc, char** argv) {
    expect(argc == 2, "the one argument is the path of tank.gltf");
    expect(orrery_check_version(ORRERY_VERSION) == ORRERY_OK, "the library suits the headers");
    aim_a_tank();
    draw_a_frame();
    if (orrery_has_gltf()) {
        play_a_model(argv[1]);
    }
    return 0;
}
