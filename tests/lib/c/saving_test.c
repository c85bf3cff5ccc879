#include "checks.h"

static void a_loaded_game_goes_on_from_where_it_was_saved(void) {
    const Stage played = make_stage(), loaded = make_stage();
    OrreryClip* const slide = make_slide(0, 0, 8);
    const OrreryLayer layer = layer_of(slide);
    OK(orrery_rig_play(played.rig, played.scene, played.hero, &layer, 0));
    CHECK(is_near(x_after(played, 0.25, 0), 2));

    OrreryArchive *scene, *rig;
    OrreryRefusal refusal;
    GIVES(ORRERY_ERROR_MISSING_CLIP,
          orrery_rig_save(played.rig, played.scene, NULL, 0, &rig, &refusal));
    CHECK(rig == NULL && strstr(refusal.message, "instance") != NULL);
    OK(orrery_hierarchy_save(NEED(played.scene), NEED(&scene), NULL));
    OK(orrery_rig_save(NEED(played.rig), NEED(played.scene),
                       NEED(((const OrreryClip*[]){NEED(slide)})), 1, NEED(&rig), NULL));

    GIVES(ORRERY_ERROR_SHORT_ARCHIVE,
          orrery_hierarchy_load(loaded.scene, orrery_archive_data(scene),
                                orrery_archive_size(scene) - 1, NULL));
    GIVES(ORRERY_ERROR_WRONG_ARCHIVE, orrery_hierarchy_load(loaded.scene, orrery_archive_data(rig),
                                                            orrery_archive_size(rig), NULL));
    OK(orrery_hierarchy_load(NEED(loaded.scene), NEED(orrery_archive_data(scene)),
                             orrery_archive_size(scene), NULL));
    OK(orrery_rig_load(NEED(loaded.rig), NEED(loaded.scene),
                       NEED(((const OrreryClip*[]){NEED(slide)})), 1,
                       NEED(orrery_archive_data(rig)), orrery_archive_size(rig), NULL));
    CHECK(is_at(loaded.scene, orrery_rig_joint(loaded.rig, played.hero, 1), 2, 1, 10));
    CHECK(is_near(x_after(loaded, 0.25, 0), 4));

    orrery_archive_destroy(rig);
    orrery_archive_destroy(scene);
    orrery_clip_destroy(slide);
    destroy_stage(loaded);
    destroy_stage(played);
}

void test_saving(void) { a_loaded_game_goes_on_from_where_it_was_saved(); }
