#include "checks.h"

#include <math.h>

static void a_forest_composes_each_kind_of_local(void) {
    const uint32_t parents[] = {1, ORRERY_NO_INDEX};
    OrreryForest* forest;
    OrreryOptions options = quiet_options;
    OK((options.struct_size = SIZE(OrreryOptions),
        options.instruction_set = ENUM(ORRERY_INSTRUCTION_SET_BEST, 7),
        orrery_forest_create(NEED(parents), 2, &options, NEED(&forest), NULL)));
    CHECK(orrery_forest_size(forest) == 2);

    OrreryMat4 worlds[2];
    OrreryTransform locals[] = {*MOVE(1, 0, 0),
                                {{0, 0, 5}, {0, 0, HALF_ROOT_2, HALF_ROOT_2}, {3, 1, 1}}};
    OK(orrery_forest_compose(NEED(forest), 2, NEED(locals), STRIDE(ORRERY_PACKED), BUFFER(worlds),
                             NULL));
    CHECK(has_translation(&worlds[0], 0, 3, 5) && has_translation(&worlds[1], 0, 0, 5));

    const OrreryVec3 places[] = {{1, 0, 0}, {7, 0, 0}};
    OK(orrery_forest_compose_fields(NEED(forest), 2, NEED(places), STRIDE(ORRERY_PACKED),
                                    NEED(&locals->rotation), STRIDE(sizeof *locals),
                                    NEED(VEC3(2, 2, 2)), STRIDE(ORRERY_REPEATED), BUFFER(worlds),
                                    NULL));
    CHECK(has_translation(&worlds[0], 7, 2, 0) && has_column(&worlds[0], 0, 0, 4, 0));

    const OrreryMat4 matrices[] = {translation_matrix(1, 0, 0), translation_matrix(0, 2, 0)};
    OK(orrery_forest_compose_matrices(NEED(forest), 2, NEED(matrices), STRIDE(ORRERY_PACKED),
                                      BUFFER(worlds), NULL));
    CHECK(has_translation(&worlds[0], 1, 2, 0));

    OrreryRefusal refusal;
    GIVES(ORRERY_ERROR_SIZE_MISMATCH,
          orrery_forest_compose(forest, 0, NULL, ORRERY_PACKED, BUFFER(worlds), NULL));
    locals[1].scale.y = NAN;
    GIVES(ORRERY_ERROR_NOT_FINITE,
          orrery_forest_compose(forest, 2, locals, ORRERY_PACKED, BUFFER(worlds), &refusal));
    CHECK(refusal.index == 1 && heard.latest.index == 1 && has_translation(&worlds[0], 1, 0, 0));
    orrery_forest_destroy(forest);
}

static void a_bad_tree_is_refused_with_its_cause_and_its_entry(void) {
    const uint32_t astray[] = {ORRERY_NO_INDEX, 9}, ring[] = {1, 0};
    OrreryForest* forest;
    OrreryRefusal refusal;
    GIVES(ORRERY_ERROR_CYCLE, orrery_forest_create(ring, 2, &quiet_options, &forest, NULL));
    GIVES(ORRERY_ERROR_INVALID_ARGUMENT,
          orrery_forest_create(astray, 2, &quiet_options, &forest, &refusal));
    CHECK(forest == NULL && refusal.index == 1 &&
          strstr(refusal.message, "its parent is 9") != NULL);
}

void test_forests(void) {
    a_forest_composes_each_kind_of_local();
    a_bad_tree_is_refused_with_its_cause_and_its_entry();
}
