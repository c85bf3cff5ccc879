#include "checks.h"

static const uint32_t two_joints[] = {ORRERY_NO_INDEX, 0};

/// Two roots: "hand", which `make_skeleton` has second, and "tail".
static OrrerySkeleton* make_stranger(void) {
    const uint32_t parents[] = {ORRERY_NO_INDEX, ORRERY_NO_INDEX};
    OrrerySkeleton *bare, *named;
    OK(orrery_skeleton_create(NEED(parents), 2, NEED(MOVE(0, 0, 0)), STRIDE(ORRERY_REPEATED),
                              NEED(&bare), NULL));
    CHECK(strcmp(orrery_skeleton_joint_name(bare, 0), "") == 0);
    OK(orrery_skeleton_with_joint_names(NEED(bare), NEED(((const char*[]){"hand", NEED("tail")})),
                                        2, NEED(&named), NULL));
    orrery_skeleton_destroy(bare);
    return named;
}

static OrreryVec3 translation_at(const OrreryClip* clip, double time, size_t joint) {
    OrreryTransform pose[] = {ORRERY_TRANSFORM_IDENTITY, ORRERY_TRANSFORM_IDENTITY};
    OK(orrery_clip_sample(NEED(clip), time, NEED(pose), 2, NULL));
    return pose[joint].translation;
}

static void a_skeleton_is_read_back(void) {
    const OrreryMat4 rest[] = {translation_matrix(1, 0, 0), translation_matrix(0, 2, 0)};
    OrrerySkeleton *made, *skeleton;
    OK(orrery_skeleton_create_from_matrices(NEED(two_joints), 2, NEED(rest), STRIDE(ORRERY_PACKED),
                                            NEED(&made), NULL));
    OK(orrery_skeleton_copy(NEED(made), NEED(&skeleton)));
    orrery_skeleton_destroy(made);
    OrreryTransform pose[2];
    size_t count;
    OK(orrery_skeleton_rest_pose(NEED(skeleton), NEED(pose), 2, NEED(&count)));
    CHECK(count == 2 && is_vec3(pose[1].translation, 0, 2, 0) && is_vec3(pose[1].scale, 1, 1, 1));
    CHECK(orrery_skeleton_joint_count(skeleton) == 2 && orrery_skeleton_parents(skeleton)[1] == 0);
    orrery_skeleton_destroy(skeleton);
}

static void joints_and_curves_have_names(void) {
    OrrerySkeleton *const plain = make_stranger(), *skeleton;
    CHECK(strcmp(orrery_skeleton_joint_name(plain, 1), "tail") == 0 &&
          orrery_skeleton_joint_name(plain, 2) == NULL);
    CHECK(orrery_skeleton_find_joint(plain, "tail") == 1 &&
          orrery_skeleton_find_joint(plain, "wing") == ORRERY_NO_INDEX &&
          orrery_skeleton_find_joint(plain, NULL) == ORRERY_NO_INDEX);

    OK(orrery_skeleton_with_curves(
        NEED(plain),
        NEED(((OrreryCurveInfo[]){{"blink", 0, ORRERY_NO_INDEX}, {NEED("grip"), 0.5F, 1}})), 2,
        NEED(&skeleton), NULL));
    OrreryCurveInfo curves[2];
    size_t count;
    OK(orrery_skeleton_curves(NEED(skeleton), NEED(curves), 2, NEED(&count)));
    CHECK(count == 2 && curves[0].joint == ORRERY_NO_INDEX && strcmp(curves[1].name, "grip") == 0 &&
          curves[1].rest == 0.5F && curves[1].joint == 1);
    CHECK(orrery_skeleton_find_curve(skeleton, "grip") == 1 &&
          orrery_skeleton_find_curve(skeleton, NULL) == ORRERY_NO_INDEX);
    orrery_skeleton_destroy(skeleton);
    orrery_skeleton_destroy(plain);
}

static void tracks_are_sampled_as_gltf_defines(void) {
    const float times[] = {1, 3}, spline[] = {0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0},
                steps[] = {2, 2, 2, 4, 4, 4}, turn[] = {0, 0, 0, 1, 0, 0, 1, 0};
    OrreryClip *made, *clip;
    OK(orrery_clip_create(
        NEED(((OrreryTrack[]){
            {0, ORRERY_PROPERTY_TRANSLATION, ORRERY_INTERPOLATION_CUBIC_SPLINE, times, 2, spline,
             18},
            {0, ORRERY_PROPERTY_SCALE, ORRERY_INTERPOLATION_STEP, times, 2, steps, 6},
            {1, ENUM(ORRERY_PROPERTY_ROTATION, 3), ENUM(ORRERY_INTERPOLATION_LINEAR, 3),
             NEED(times), 2, NEED(turn), 8}})),
        3, NULL, NEED(&made), NULL));
    OK(orrery_clip_copy(NEED(made), NEED(&clip)));
    orrery_clip_destroy(made);
    CHECK(orrery_clip_duration(clip) == 3 && orrery_clip_first_key_time(clip) == 1 &&
          orrery_clip_joint_count(clip) == 2);

    OrreryTransform pose[] = {ORRERY_TRANSFORM_IDENTITY, *MOVE(0, 9, 0)};
    OK(orrery_clip_sample(clip, 2, pose, 2, NULL));
    CHECK(is_vec3(pose[0].translation, 0.75, 0, 0) && is_vec3(pose[0].scale, 2, 2, 2));
    CHECK(is_quat(pose[1].rotation, 0, 0, HALF_ROOT_2, HALF_ROOT_2) &&
          is_vec3(pose[1].translation, 0, 9, 0));
    GIVES(ORRERY_ERROR_SIZE_MISMATCH, orrery_clip_sample(clip, 2, pose, 1, NULL));
    orrery_clip_destroy(clip);

    const OrreryTrack noise = {
        0, ORRERY_PROPERTY_TRANSLATION, ORRERY_INTERPOLATION_LINEAR, times, 2, steps, 6};
    OK(orrery_clip_create(&noise, 1, &(OrreryClipOptions){SIZE(OrreryClipOptions), 2.5F}, &clip,
                          NULL));
    CHECK(is_vec3(translation_at(clip, 3, 0), 2, 2, 2));
    orrery_clip_destroy(clip);
}

static void a_bad_asset_is_refused_with_a_message(void) {
    const float backwards[] = {1, 0}, values[6] = {0};
    OrreryTrack tracks[] = {
        {0, ORRERY_PROPERTY_SCALE, ORRERY_INTERPOLATION_STEP, values, 2, values, 6},
        {5, ORRERY_PROPERTY_SCALE, ORRERY_INTERPOLATION_STEP, backwards, 2, values, 6}};
    OrreryClip* clip;
    OrreryRefusal refusal;
    GIVES(ORRERY_ERROR_BAD_ASSET, orrery_clip_create(tracks, 2, NULL, &clip, &refusal));
    CHECK(clip == NULL &&
          strstr(refusal.message, "track 1 (scale of joint 5): key 1 is earlier") != NULL);
    tracks[1].property = 3;
    GIVES(ORRERY_ERROR_BAD_ENUMERATOR, orrery_clip_create(tracks, 2, NULL, &clip, &refusal));
    CHECK(refusal.index == 1 && strcmp(refusal.call, "orrery_clip_create") == 0);
}

static void an_exception_becomes_a_status(void) {
    // No vector can be so long, and it throws before a name is read.
    const size_t too_many = PTRDIFF_MAX / sizeof(const char*);
    const char* const name = "hips";
    OrrerySkeleton *const skeleton = make_skeleton(), *result;
    GIVES(ORRERY_ERROR_NO_MEMORY,
          orrery_skeleton_with_joint_names(skeleton, &name, too_many, &result, NULL));
    CHECK(result == NULL);
    orrery_skeleton_destroy(skeleton);
}

static void clips_are_derived(void) {
    OrreryClip *const slide = make_slide(0, 2, 6), *clip;
    const OrreryMarker given[] = {{0.75F, 8}, {0.25F, 9}};
    OrreryMarker markers[2];
    size_t count;
    OK(orrery_clip_with_markers(NEED(slide), NEED(given), 2, NEED(&clip), NULL));
    OK(orrery_clip_markers(NEED(clip), NEED(markers), 2, NEED(&count)));
    CHECK(count == 2 && markers[0].time == 0.25F && markers[0].id == 9 && markers[1].id == 8);
    orrery_clip_destroy(clip);

    OK(orrery_clip_as_additive(slide, NULL, 0, &clip, NULL));
    CHECK(orrery_clip_is_additive(clip) && !orrery_clip_is_additive(slide) &&
          is_vec3(translation_at(clip, 1, 0), 4, 0, 0));
    orrery_clip_destroy(clip);
    OK(orrery_clip_as_additive(NEED(slide), NEED(MOVE(1, 0, 0)), 1, NEED(&clip), NULL));
    CHECK(is_vec3(translation_at(clip, 1, 0), 5, 0, 0));
    orrery_clip_destroy(clip);

    const float times[] = {0, 1}, levels[] = {10, 20};
    float values[] = {-1, -1};
    OK(orrery_clip_with_curves(NEED(slide),
                               NEED((&(OrreryCurve){1, ENUM(ORRERY_INTERPOLATION_LINEAR, 3),
                                                    NEED(times), 2, NEED(levels), 2})),
                               1, NEED(&clip), NULL));
    OK(orrery_clip_sample_curves(NEED(clip), 0.25, NEED(values), 2, NULL));
    CHECK(orrery_clip_curve_count(clip) == 2 && values[0] == -1 && values[1] == 12.5F);
    orrery_clip_destroy(clip);
    orrery_clip_destroy(slide);
}

static void root_motion_takes_the_chosen_axes(void) {
    const float times[] = {0, 1}, path[] = {0, 0, 0, 2, 4, 6},
                turn[] = {0, 0, 0, 1, 0, 0.6F, 0, 0.8F};
    const OrreryTrack tracks[] = {
        {0, ORRERY_PROPERTY_TRANSLATION, ORRERY_INTERPOLATION_LINEAR, times, 2, path, 6},
        {0, ORRERY_PROPERTY_ROTATION, ORRERY_INTERPOLATION_LINEAR, times, 2, turn, 8}};
    OrrerySkeleton* const skeleton = make_skeleton();
    OrreryClip *walk, *clip;
    OK(orrery_clip_create(tracks, 2, NULL, &walk, NULL));
    for (OrreryMotionAxes axis = ORRERY_MOTION_X; axis <= ORRERY_MOTION_YAW; axis *= 2) {
        OrreryTransform motion;
        OK(orrery_clip_with_root_motion(NEED(walk), NEED(skeleton), 0, ENUM(axis, 128), NEED(&clip),
                                        NULL));
        OK(orrery_clip_root_motion(NEED(clip), 0, 1, NEED(&motion)));
        CHECK(orrery_clip_has_root_motion(clip) && !orrery_clip_has_root_motion(walk));
        CHECK(is_vec3(motion.translation, axis == ORRERY_MOTION_X ? 2 : 0,
                      axis == ORRERY_MOTION_Y ? 4 : 0, axis == ORRERY_MOTION_Z ? 6 : 0));
        CHECK(is_near(motion.rotation.y, axis == ORRERY_MOTION_YAW ? 0.6 : 0));
        orrery_clip_destroy(clip);
    }
    orrery_clip_destroy(walk);
    orrery_skeleton_destroy(skeleton);
}

static void clips_and_skins_are_bound_by_name(void) {
    OrrerySkeleton *const own = make_skeleton(), *const stranger = make_stranger();
    const float times[] = {0}, hips[] = {1, 0, 0}, hand[] = {2, 0, 0};
    const OrreryTrack tracks[] = {
        {0, ORRERY_PROPERTY_TRANSLATION, ORRERY_INTERPOLATION_STEP, times, 1, hips, 3},
        {1, ORRERY_PROPERTY_TRANSLATION, ORRERY_INTERPOLATION_STEP, times, 1, hand, 3}};
    const char* lost;
    size_t count;
    OrreryClip* clips[3];
    OK(orrery_clip_create(tracks, 2, NULL, &clips[0], NULL));
    OK(orrery_clip_named_after(NEED(clips[0]), NEED(own), NEED(&clips[1]), NULL));
    OK(orrery_clip_bound_to(NEED(clips[1]), NEED(stranger), NEED(&clips[2]), NULL));
    OK(orrery_clip_unmatched(NEED(clips[2]), NEED(&lost), 1, NEED(&count)));
    // The hand has moved as far from its own rest as it did from the other.
    CHECK(is_vec3(translation_at(clips[2], 0, 0), 3, -1, 0) && count == 1 &&
          strcmp(lost, "hips") == 0);

    const OrreryNamePair pairs[] = {{"hips", "hand"}, {"hand", NULL}};
    const OrreryBindOptions options = {sizeof options, 1, 1, pairs, 2};
    OrreryClip *paired, *small;
    OK(orrery_clip_bound_with(NEED(clips[1]), NEED(stranger), &options, NEED(&paired), NULL));
    OK(orrery_clip_compressed(NEED(paired), NEED(stranger), 1e-3F, NULL, NEED(&small), NULL));
    CHECK(is_vec3(translation_at(small, 0, 0), hips[0], hips[1], hips[2]));
    CHECK(orrery_clip_byte_count(small) > 0 && orrery_clip_byte_count(NULL) == 0);
    orrery_clip_destroy(paired);
    orrery_clip_destroy(small);

    const uint32_t joints[] = {1, 0};
    OrrerySkin* skins[3];
    OK(orrery_skin_create(joints, 2, NULL, ORRERY_PACKED, &skins[0], NULL));
    OK(orrery_skin_named_after(NEED(skins[0]), NEED(own), NEED(&skins[1]), NULL));
    OK(orrery_skin_bound_to(NEED(skins[1]), NEED(stranger), NEED(&skins[2]), NULL));
    OK(orrery_skin_unmatched(NEED(skins[2]), NEED(&lost), 1, NEED(&count)));
    CHECK(orrery_skin_joints(skins[2])[0] == 0 && count == 1 && strcmp(lost, "hips") == 0);
    for (size_t i = 0; i < 3; ++i) {
        orrery_clip_destroy(clips[i]);
        orrery_skin_destroy(skins[i]);
    }
    orrery_skeleton_destroy(stranger);
    orrery_skeleton_destroy(own);
}

static void a_skin_is_read_back_and_bounded(void) {
    const uint32_t joints[] = {0, 1};
    const OrreryMat4 binds[] = {translation_matrix(0, 0, 0), translation_matrix(0, -1, 0)};
    OrrerySkin *made, *skin;
    OrreryMat4 matrices[2];
    size_t count;
    OK(orrery_skin_create(NEED(joints), 2, binds, STRIDE(ORRERY_PACKED), NEED(&made), NULL));
    OK(orrery_skin_copy(NEED(made), NEED(&skin)));
    orrery_skin_destroy(made);
    OK(orrery_skin_inverse_binds(NEED(skin), NEED(matrices), 2, NEED(&count)));
    CHECK(count == 2 && orrery_skin_joint_count(skin) == 2 &&
          has_translation(&matrices[1], 0, -1, 0));

    // The clip carries the hand's vertex from (0, 3, 0) to (4, 2, 0). The other stays at the hips.
    OrrerySkeleton* const skeleton = make_skeleton();
    OrreryClip* const reach = make_slide(1, 0, 4);
    const uint16_t entries[] = {1, 0, 0, 0};
    const float weights[] = {1, 0, 0, 0};
    OrreryBox box;
    OK(orrery_skin_bounding_box(
        NEED(skin), NEED(skeleton),
        NEED(((OrrerySkinnedVertices[]){
            {1, NEED(VEC3(0, 3, 0)), STRIDE(ORRERY_PACKED), NEED(entries), STRIDE(ORRERY_PACKED),
             NEED(weights), STRIDE(ORRERY_PACKED), 0},
            {.count = 1, .positions = VEC3(0, 0, -2)}})),
        2, NEED(((const OrreryClip*[]){NEED(reach)})), 1, 0, NEED(&box), NULL));
    CHECK(box.max.x >= 4 && box.max.x < 4.1 && box.max.y >= 3 && box.max.y < 3.1 &&
          box.min.z <= -2 && box.min.z > -2.1);
    GIVES(ORRERY_ERROR_BAD_ASSET,
          orrery_skin_bounding_box(skin, skeleton, NULL, 0, NULL, 0, 1, &box, NULL));
    orrery_clip_destroy(reach);
    orrery_skeleton_destroy(skeleton);
    orrery_skin_destroy(skin);
}

void test_assets(void) {
    a_skeleton_is_read_back();
    joints_and_curves_have_names();
    tracks_are_sampled_as_gltf_defines();
    a_bad_asset_is_refused_with_a_message();
    an_exception_becomes_a_status();
    clips_are_derived();
    root_motion_takes_the_chosen_axes();
    clips_and_skins_are_bound_by_name();
    a_skin_is_read_back_and_bounded();
}
