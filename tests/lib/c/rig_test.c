#include "checks.h"

static void instances_are_spawned_adopted_and_despawned(void) {
    const Stage stage = make_stage();
    OrreryRig* const rig = stage.rig;
    OrreryHierarchy* const scene = stage.scene;
    OrreryInstance second, adopted;
    OrreryNode joints[2];
    size_t count;
    OK(orrery_rig_reserve(NEED(rig), NEED(scene), 8));
    OK(orrery_rig_spawn(NEED(rig), NEED(scene), ORRERY_NULL_NODE, NEED(&second)));
    OK(orrery_rig_joints(NEED(rig), stage.hero, NEED(joints), 2, NEED(&count)));
    CHECK(count == 2 && is_at(scene, joints[1], 0, 1, 10) &&
          orrery_rig_joint(rig, stage.hero, 1) == joints[1] &&
          orrery_rig_joint(rig, stage.hero, 2) == ORRERY_DEAD_NODE);
    CHECK(orrery_rig_size(rig) == 2 && orrery_instance_index(second) == (uint32_t)second &&
          orrery_instance_index(second) < orrery_rig_index_count(rig));
    CHECK(orrery_skeleton_find_joint(orrery_rig_skeleton(rig), "hand") == 1);

    OrreryRefusal refusal;
    joints[0] = make_node(scene, ORRERY_NULL_NODE, 0, 0, 0);
    GIVES(ORRERY_ERROR_NODE_IN_USE, orrery_rig_adopt(rig, scene, joints, 2, &adopted, &refusal));
    CHECK(adopted == ORRERY_NULL_INSTANCE && refusal.index == 1 && refusal.node == joints[1]);
    joints[1] = ORRERY_NULL_NODE;
    OK(orrery_rig_adopt(NEED(rig), NEED(scene), NEED(joints), 2, NEED(&adopted), NULL));
    OK(orrery_rig_despawn(NEED(rig), NEED(scene), adopted));
    CHECK(!orrery_rig_alive(rig, adopted) && orrery_rig_alive(rig, second) &&
          !orrery_node_alive(scene, joints[0]));
    GIVES(ORRERY_ERROR_DEAD_HANDLE, orrery_rig_spawn(rig, scene, joints[0], &second));
    OK(orrery_rig_release(NEED(rig), NEED(scene), stage.hero));
    CHECK(!orrery_rig_alive(rig, stage.hero) && orrery_hierarchy_size(scene) == 5);
    GIVES(ORRERY_ERROR_NODE_LIMIT, orrery_rig_reserve(rig, scene, SIZE_MAX));
    destroy_stage(stage);
}

static void compact_instances_have_no_nodes_until_asked(void) {
    const Stage stage = make_stage();
    OrreryRig* const rig = stage.rig;
    OrreryHierarchy* const scene = stage.scene;
    OrreryInstance extra;
    OrreryMat4 world;
    OrreryNode hand;
    OK(orrery_rig_reserve_compact(NEED(rig), NEED(scene), 8));
    OK(orrery_rig_reserve_compact_layers(NEED(rig), NEED(scene), 8, 6));
    GIVES(ORRERY_ERROR_INVALID_ARGUMENT, orrery_rig_reserve_compact_layers(rig, scene, 8, 25));
    OK(orrery_rig_spawn_compact(NEED(rig), NEED(scene), stage.anchor, NEED(&extra)));
    OK(orrery_rig_joint_world(NEED(rig), NEED(scene), extra, 1, NEED(&world)));
    CHECK(orrery_rig_is_compact(rig, extra) && orrery_hierarchy_size(scene) == 3 &&
          has_translation(&world, 0, 1, 10));
    GIVES(ORRERY_ERROR_INVALID_ARGUMENT, orrery_rig_socket(rig, scene, extra, 2, &hand));
    CHECK(hand == ORRERY_DEAD_NODE);
    OK(orrery_rig_socket(NEED(rig), NEED(scene), extra, 1, NEED(&hand)));
    CHECK(is_at(scene, hand, 0, 1, 10));

    GIVES(ORRERY_ERROR_WRONG_KIND, orrery_rig_compact(rig, scene, extra));
    OK(orrery_rig_expand(NEED(rig), NEED(scene), extra));
    OK(orrery_rig_compact(NEED(rig), NEED(scene), stage.hero));
    CHECK(orrery_rig_joint(rig, extra, 1) == hand && orrery_rig_is_compact(rig, stage.hero) &&
          !orrery_rig_is_compact(rig, extra));
    OK(orrery_rig_compact(rig, scene, extra));
    OK(orrery_rig_drop_socket(NEED(rig), NEED(scene), extra, 1));
    CHECK(orrery_hierarchy_size(scene) == 1);
    destroy_stage(stage);
}

static void palettes_are_worlds_times_inverse_binds(void) {
    const Stage stage = make_stage();
    OrreryClip* const slide = make_slide(0, 0, 8);
    const OrreryLayer layer = layer_of(slide);
    const uint32_t hand = 1;
    const OrreryMat4 bind = translation_matrix(0, -1, 0);
    OrrerySkin* skin;
    OrreryInstance both[] = {stage.hero, ORRERY_NULL_INSTANCE};
    OK(orrery_skin_create(&hand, 1, &bind, ORRERY_PACKED, &skin, NULL));
    OK(orrery_rig_spawn_compact(stage.rig, stage.scene, ORRERY_NULL_NODE, &both[1]));
    OK(orrery_rig_play(stage.rig, stage.scene, stage.hero, &layer, 0));
    OK(orrery_hierarchy_end_tick(stage.scene));
    OK(orrery_hierarchy_end_frame(stage.scene, NULL));
    OK(orrery_rig_advance(NEED(stage.rig), NEED(stage.scene), 0.5, NULL, NULL));
    OK(orrery_hierarchy_end_tick(stage.scene));

    OrreryMat4 palettes[2];
    OK(orrery_rig_write_palettes(NEED(stage.rig), NEED(stage.scene), NEED(skin), NEED(both), 2,
                                 BUFFER(palettes), NULL, NULL));
    CHECK(has_translation(&palettes[0], 4, 0, 10) && has_translation(&palettes[1], 0, 0, 0));
    const OrreryNode spaces[] = {ORRERY_NULL_NODE, stage.anchor};
    OK(orrery_rig_write_palettes(stage.rig, stage.scene, skin, both, 2, BUFFER(palettes),
                                 &(OrreryPaletteView){.struct_size = SIZE(OrreryPaletteView),
                                                      .interpolated = 1,
                                                      .fraction = 0.25F,
                                                      .relative_to = spaces},
                                 NULL));
    CHECK(has_translation(&palettes[0], 1, 0, 10) && has_translation(&palettes[1], 0, 0, -10));
    OK(orrery_rig_write_palettes(
        stage.rig, stage.scene, skin, both, 1, BUFFER(palettes),
        &(OrreryPaletteView){.struct_size = sizeof(OrreryPaletteView), .previous = 1}, NULL));
    CHECK(has_translation(&palettes[0], 0, 0, 10));
    orrery_skin_destroy(skin);
    orrery_clip_destroy(slide);
    destroy_stage(stage);
}

static void a_step_reports_events_root_motion_and_curves(void) {
    const Stage stage = make_stage();
    const float times[] = {0, 1}, levels[] = {10, 20};
    OrreryClip* clips[4] = {make_slide(0, 0, 8)};
    OK(orrery_clip_with_markers(clips[0], &(OrreryMarker){0.5F, 77}, 1, &clips[1], NULL));
    OK(orrery_clip_with_root_motion(clips[1], orrery_rig_skeleton(stage.rig), 0, ORRERY_MOTION_X,
                                    &clips[2], NULL));
    OK(orrery_clip_with_curves(clips[2],
                               &(OrreryCurve){0, ORRERY_INTERPOLATION_LINEAR, times, 2, levels, 2},
                               1, &clips[3], NULL));
    OrreryLayer layer = layer_of(clips[3]);
    layer.time = 0.25;
    OK(orrery_rig_play(stage.rig, stage.scene, stage.hero, &layer, 0));

    OrreryReport* report;
    OrreryEvent events[2];
    size_t count;
    OK(orrery_report_create(NULL, &report));
    OK(orrery_rig_advance(stage.rig, stage.scene, 1, report, NULL));
    OK(orrery_report_events(NEED(report), NEED(events), 2, NEED(&count)));
    CHECK(count == 2 && events[0].instance == stage.hero && events[0].kind == ORRERY_EVENT_MARKER &&
          events[0].marker == 77);
    CHECK(events[0].time == 0.5 && events[0].offset == 0.25 && events[0].weight == 1 &&
          events[0].layer == 0 && !events[0].fading_out);
    CHECK(events[1].kind == ORRERY_EVENT_LOOP && events[1].offset == 0.75);

    OrreryTransform motion;
    float level;
    OK(orrery_report_root_motion(NEED(report), stage.hero, NEED(&motion)));
    OrreryTransform listed_motion;
    OK(orrery_report_root_motions(NEED(report), NEED(&stage.hero), 1, NEED(&listed_motion)));
    CHECK(listed_motion.translation.x == motion.translation.x);
    OK(orrery_rig_move_anchors(NEED(stage.rig), NEED(stage.scene), NEED(report), NULL));
    OK(orrery_rig_write_curves(NEED(stage.rig), NEED(stage.scene), NEED(&stage.hero), 1,
                               NEED(&level), 1, NULL));
    CHECK(is_vec3(motion.translation, 8, 0, 0) && is_at(stage.scene, stage.anchor, 8, 0, 10) &&
          is_near(level, 12.5));

    // Layer 1 is stopped before its end.
    layer = layer_of(clips[0]);
    layer.wrap = ORRERY_WRAP_CLAMP;
    layer.time = 0.875;
    OK(orrery_rig_play_layer(stage.rig, stage.scene, stage.hero, 1, &layer, 0));
    OK(orrery_rig_stop_layer(stage.rig, stage.scene, stage.hero, 1, 1));
    OK(orrery_rig_advance(stage.rig, stage.scene, 0.2, report, NULL));
    OK(orrery_report_events(report, events, 2, &count));
    CHECK(count == 1 && events[0].kind == ORRERY_EVENT_INTERRUPTED && events[0].layer == 1);

    OrreryInstance ended;
    OK(orrery_node_destroy(stage.scene, stage.anchor));
    OK(orrery_rig_advance(stage.rig, stage.scene, 0.2, report, NULL));
    OK(orrery_report_ended(NEED(report), NEED(&ended), 1, NEED(&count)));
    CHECK(count == 1 && ended == stage.hero);
    orrery_report_destroy(report);
    for (size_t i = 0; i < 4; ++i) {
        orrery_clip_destroy(clips[i]);
    }
    destroy_stage(stage);
}

static void a_poser_takes_many_rigs_at_once(void) {
    const Stage stage = make_stage();
    OrreryClip* const slide = make_slide(0, 0, 8);
    OrreryLayer layers[] = {layer_of(slide), layer_of(slide)};
    const uint32_t root = 0;
    OrrerySkin* skin;
    OrreryPoser* poser;
    OrreryRig* rigs[2] = {stage.rig};
    OrreryReport* reports[2];
    OrreryInstance extra;
    OK(orrery_skin_create(&root, 1, NULL, ORRERY_PACKED, &skin, NULL));
    OK(orrery_poser_create(NULL, NEED(&poser)));
    OK(orrery_rig_create(orrery_rig_skeleton(stage.rig), NULL, &rigs[1]));
    OK(orrery_report_create(NULL, &reports[0]));
    OK(orrery_rig_spawn_compact(rigs[1], stage.scene, ORRERY_NULL_NODE, &extra));
    OK(orrery_rig_play(stage.rig, stage.scene, stage.hero, layers, 0));
    layers[0].weight = 0;
    layers[1].synchronized = 1;
    layers[1].phase = 0.5;
    OK(orrery_rig_blend(rigs[1], stage.scene, extra, layers, 2, 0, NULL));

    OrreryRefusal refusal;
    size_t count;
    reports[1] = reports[0];
    GIVES(ORRERY_ERROR_INVALID_ARGUMENT,
          orrery_poser_advance(poser, stage.scene, rigs, 2, 1, reports, &refusal));
    CHECK(refusal.index == 1);
    OK(orrery_report_create(NULL, &reports[1]));
    OK(orrery_poser_advance(NEED(poser), NEED(stage.scene), NEED(rigs), 2, 0.75, reports, NULL));
    OK(orrery_report_events(reports[1], NULL, 0, &count));
    CHECK(count == 1);
    GIVES(
        ORRERY_ERROR_NULL_POINTER,
        orrery_poser_advance(poser, stage.scene, (OrreryRig*[]){NULL, NULL}, 2, 1, reports, NULL));
    OK(orrery_report_events(reports[1], NULL, 0, &count));
    CHECK(count == 0);

    OrreryMat4 first[1], second[1];
    OK(orrery_poser_write(
        NEED(poser), NEED(stage.scene),
        (OrreryPaletteRequest[]){
            {NEED(stage.rig), NEED(skin), NEED(&stage.hero), 1, BUFFER(first), NULL},
            {rigs[1], skin, &extra, 1, BUFFER(second), NULL}},
        2, NULL));
    CHECK(has_translation(first, 6, 0, 10) && has_translation(second, 2, 0, 0));
    orrery_poser_destroy(poser);
    orrery_report_destroy(reports[0]);
    orrery_report_destroy(reports[1]);
    orrery_rig_destroy(rigs[1]);
    orrery_skin_destroy(skin);
    orrery_clip_destroy(slide);
    destroy_stage(stage);
}

static void a_copy_of_a_rig_takes_its_skeleton(void) {
    const Stage stage = make_stage();
    OrrerySkeleton* empty;
    OrreryRig* copy;
    OK(orrery_skeleton_create(NULL, 0, NULL, ORRERY_PACKED, &empty, NULL));
    OK(orrery_rig_create(empty, NULL, &copy));
    OK(orrery_rig_copy_from(NEED(copy), NEED(stage.scene), NEED(stage.rig)));
    CHECK(orrery_rig_alive(copy, stage.hero) &&
          orrery_skeleton_joint_count(orrery_rig_skeleton(copy)) == 2);
    orrery_rig_destroy(copy);
    orrery_skeleton_destroy(empty);
    destroy_stage(stage);
}

void test_rigs(void) {
    instances_are_spawned_adopted_and_despawned();
    compact_instances_have_no_nodes_until_asked();
    palettes_are_worlds_times_inverse_binds();
    a_step_reports_events_root_motion_and_curves();
    a_poser_takes_many_rigs_at_once();
    a_copy_of_a_rig_takes_its_skeleton();
}
