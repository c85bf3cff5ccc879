#include "checks.h"

/// Marks the fields of a layer that can be spoilt.
static const OrreryLayer* marked(OrreryLayer* layer, const OrreryClip* clip, OrreryWrap wrap) {
    layer->struct_size = SIZE(OrreryLayer);
    layer->clip = NEED(clip);
    layer->wrap = ENUM(wrap, 3);
    return layer;
}

static void each_wrap_treats_the_end_in_its_own_way(void) {
    const Stage stage = make_stage();
    OrreryClip* const slide = make_slide(0, 0, 8);
    const double x_by_wrap[] = {2, 8, 6};
    OrreryLayer layer;
    OK(orrery_layer_init(NEED(&layer), SIZE(OrreryLayer), NEED(slide)));
    CHECK(layer.struct_size == sizeof layer && layer.wrap == ORRERY_WRAP_LOOP &&
          layer.joint_weights == NULL);
    for (OrreryWrap wrap = ORRERY_WRAP_LOOP; wrap <= ORRERY_WRAP_PING_PONG; ++wrap) {
        OK(orrery_rig_play(NEED(stage.rig), NEED(stage.scene), stage.hero,
                           NEED(marked(&layer, slide, wrap)), 0));
        CHECK(is_near(x_after(stage, 1.25, 0), x_by_wrap[wrap]));
        CHECK(orrery_rig_finished(stage.rig, stage.hero, 0) == (wrap == ORRERY_WRAP_CLAMP));
    }
    orrery_clip_destroy(slide);
    destroy_stage(stage);
}

static void clocks_are_set_and_paused(void) {
    const Stage stage = make_stage();
    OrreryClip* const slide = make_slide(0, 0, 8);
    OrreryLayer layer = layer_of(slide);
    layer.speed = 2;
    layer.range_start = 0.25;
    layer.range_end = 0.75;
    OK(orrery_rig_play(stage.rig, stage.scene, stage.hero, &layer, 0));
    // The rig has its own share of the clip.
    orrery_clip_destroy(slide);
    CHECK(is_near(x_after(stage, 0.3125, 0), 3) &&
          orrery_rig_time(stage.rig, stage.hero, 0) == 0.375);

    OK(orrery_rig_set_time(NEED(stage.rig), NEED(stage.scene), stage.hero, 0, 0.625));
    OK(orrery_rig_set_speed(NEED(stage.rig), NEED(stage.scene), stage.hero, 0, -1));
    CHECK(is_near(x_after(stage, 0.125, 0), 4));
    double time = 0;
    OK(orrery_rig_set_speeds(NEED(stage.rig), NEED(stage.scene), NEED(&stage.hero), 1, 0,
                             NEED(&time), NULL));
    CHECK(is_near(x_after(stage, 0.125, 0), 4));
    OK(orrery_rig_times(NEED(stage.rig), NEED(&stage.hero), 1, 0, NEED(&time)));
    CHECK(time == 0.5);
    OK(orrery_rig_set_speed(stage.rig, stage.scene, stage.hero, 0, 1));
    OK(orrery_rig_set_paused(NEED(stage.rig), NEED(stage.scene), stage.hero, 1));
    CHECK(orrery_rig_paused(stage.rig, stage.hero) && is_near(x_after(stage, 0.125, 0), 4));
    GIVES(ORRERY_ERROR_INVALID_ARGUMENT,
          orrery_rig_set_speed(stage.rig, stage.scene, stage.hero, 1, 1));
    destroy_stage(stage);
}

static void blends_are_averaged_and_fade(void) {
    const Stage stage = make_stage();
    OrreryClip *const low = make_slide(0, 4, 4), *const high = make_slide(0, 12, 12);
    OrreryLayer layers[ORRERY_MAX_LAYERS + 2];
    for (size_t i = 0; i < ORRERY_MAX_LAYERS + 2; ++i) {
        layers[i] = layer_of(low);
    }
    layers[1].weight = 3;
    OK((marked(&layers[1], high, ORRERY_WRAP_LOOP),
        orrery_rig_blend(NEED(stage.rig), NEED(stage.scene), stage.hero, NEED(layers), 2, 0,
                         NULL)));
    CHECK(is_near(x_after(stage, 0, 0), 10));
    OK(orrery_rig_set_weights(NEED(stage.rig), NEED(stage.scene), stage.hero,
                              NEED(((float[]){3, 1})), 2, NULL));
    CHECK(is_near(x_after(stage, 0, 0), 6));
    OK(orrery_rig_set_crowd_weights(NEED(stage.rig), NEED(stage.scene), NEED(&stage.hero), 1,
                                    NEED(((float[]){1, 1})), 2, NULL));
    CHECK(is_near(x_after(stage, 0, 0), 8));
    OK(orrery_rig_set_weights(stage.rig, stage.scene, stage.hero, (float[]){3, 1}, 2, NULL));
    CHECK(is_near(x_after(stage, 0, 0), 6));
    OK(orrery_rig_play(stage.rig, stage.scene, stage.hero, &layers[1], 1));
    CHECK(is_near(x_after(stage, 0.5, 0), 9));

    OK(orrery_node_set_translation(stage.scene, orrery_rig_joint(stage.rig, stage.hero, 0),
                                   VEC3(-4, 0, 0)));
    OK(orrery_rig_fade_from_pose(NEED(stage.rig), NEED(stage.scene), stage.hero,
                                 NEED(marked(layers, low, ORRERY_WRAP_LOOP)), 1, 1, NULL));
    CHECK(is_near(x_after(stage, 0.5, 0), 0));

    OrreryRefusal refusal;
    GIVES(ORRERY_ERROR_INVALID_ARGUMENT,
          orrery_rig_blend(stage.rig, stage.scene, stage.hero, layers, ORRERY_MAX_LAYERS + 2, 0,
                           &refusal));
    CHECK(refusal.index == ORRERY_MAX_LAYERS);
    layers[2].clip = NULL;
    GIVES(ORRERY_ERROR_NULL_POINTER,
          orrery_rig_blend(stage.rig, stage.scene, stage.hero, layers, 3, 0, &refusal));
    CHECK(refusal.index == 2 && heard.latest.index == 2);
    orrery_clip_destroy(high);
    orrery_clip_destroy(low);
    destroy_stage(stage);
}

static void layers_keep_in_step_when_asked(void) {
    const Stage stage = make_stage();
    OrreryClip* const slide = make_slide(0, 0, 8);
    // The second layer's cycle is half as long, and it alone has weight.
    OrreryLayer layers[] = {layer_of(slide), layer_of(slide)};
    layers[0].weight = 0;
    layers[1].range_end = 0.5;
    layers[1].synchronized = 1;
    OK(orrery_rig_blend(stage.rig, stage.scene, stage.hero, layers, 2, 0, NULL));
    CHECK(is_near(x_after(stage, 0.25, 0), 1));
    layers[1].paced = 1;
    OK(orrery_rig_blend(stage.rig, stage.scene, stage.hero, layers, 2, 0, NULL));
    CHECK(is_near(x_after(stage, 0.25, 0), 2) &&
          is_near(orrery_rig_time(stage.rig, stage.hero, 0), 0.5));
    orrery_clip_destroy(slide);
    destroy_stage(stage);
}

static void an_overlay_comes_and_goes(void) {
    const Stage stage = make_stage();
    OrreryClip *const base = make_slide(0, 1, 1), *const reach = make_slide(1, 8, 8);
    OrreryJointWeights* half_hand;
    OrreryRefusal refusal;
    GIVES(ORRERY_ERROR_BAD_ASSET,
          orrery_joint_weights_create((float[]){0, 2}, 2, &half_hand, &refusal));
    CHECK(strstr(refusal.message, "joint 1") != NULL);
    OK(orrery_joint_weights_create(NEED(((float[]){0, 0.5F})), 2, NEED(&half_hand), NULL));
    OrreryLayer layer = layer_of(base);
    OK(orrery_rig_play(stage.rig, stage.scene, stage.hero, &layer, 0));

    layer.joint_weights = half_hand;
    OK(orrery_rig_play_layer(NEED(stage.rig), NEED(stage.scene), stage.hero, 1,
                             NEED(marked(&layer, reach, ORRERY_WRAP_LOOP)), 0));
    orrery_joint_weights_destroy(half_hand);
    CHECK(is_near(x_after(stage, 0, 1), 5));
    OK(orrery_rig_fade_layer(NEED(stage.rig), NEED(stage.scene), stage.hero, 1, 0.5F, 1));
    CHECK(is_near(x_after(stage, 0.5, 1), 4));
    OK(orrery_rig_stop_layer(NEED(stage.rig), NEED(stage.scene), stage.hero, 1, 0));
    CHECK(is_near(x_after(stage, 0, 1), 1));
    orrery_clip_destroy(reach);
    orrery_clip_destroy(base);
    destroy_stage(stage);
}

void test_playing(void) {
    each_wrap_treats_the_end_in_its_own_way();
    clocks_are_set_and_paused();
    blends_are_averaged_and_fade();
    layers_keep_in_step_when_asked();
    an_overlay_comes_and_goes();
}
