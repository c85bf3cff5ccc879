#include "checks.h"

/// A later field could lie in padding at the end, and `struct_size` would not tell.
#define ENDS_WITH(type, field) \
    (offsetof(type, field) + sizeof(((type*)NULL)->field) == sizeof(type))

static void structs_that_can_grow_end_without_padding(void) {
    // NOLINTBEGIN(bugprone-sizeof-expression): some end with a pointer
    const bool unpadded[] = {ENDS_WITH(OrreryAllocator, grow_without_copy),
                             ENDS_WITH(OrreryChanges, disabled_count),
                             ENDS_WITH(OrreryClipOptions, tolerance),
                             ENDS_WITH(OrreryCullView, relative_to),
                             ENDS_WITH(OrreryExecutor, run),
                             ENDS_WITH(OrreryGltfOptions, max_decoded_bytes_per_file_byte),
                             ENDS_WITH(OrreryLayer, phase),
                             ENDS_WITH(OrreryModelAnimation, clip),
                             ENDS_WITH(OrreryModelImage, bytes),
                             ENDS_WITH(OrreryModelInfo, skeleton),
                             ENDS_WITH(OrreryModelMaterial, unlit),
                             ENDS_WITH(OrreryModelMesh, name),
                             ENDS_WITH(OrreryModelMorphTarget, normals),
                             ENDS_WITH(OrreryModelNode, child_count),
                             ENDS_WITH(OrreryModelPrimitive, index_count),
                             ENDS_WITH(OrreryModelScene, root_count),
                             ENDS_WITH(OrreryModelSkin, skin),
                             ENDS_WITH(OrreryOptions, handler_context),
                             ENDS_WITH(OrreryPaletteView, relative_to),
                             ENDS_WITH(OrreryProfiler, end_zone),
                             ENDS_WITH(OrreryStatistics, nodes_reordered),
                             ENDS_WITH(OrreryWorldView, relative_to)};
    // NOLINTEND(bugprone-sizeof-expression)
    for (size_t i = 0; i < sizeof unpadded / sizeof *unpadded; ++i) {
        CHECK(unpadded[i]);
    }
}

static void a_library_serves_its_own_minor_version_and_earlier_ones(void) {
    CHECK(orrery_version() == ORRERY_VERSION);
    OK(orrery_check_version(ORRERY_VERSION));
    OK(orrery_check_version(ORRERY_VERSION + 1));
    OK(orrery_check_version(1000000));
    GIVES(ORRERY_ERROR_WRONG_VERSION, orrery_check_version(ORRERY_VERSION + 1000));
    GIVES(ORRERY_ERROR_WRONG_VERSION, orrery_check_version(2000000));
    GIVES(ORRERY_ERROR_WRONG_VERSION, orrery_check_version(999999));
}

static void every_status_has_a_text(void) {
    const char* const unknown = "unknown error";
    for (OrreryStatus status = 0; status <= ORRERY_ERROR_NO_GLTF; ++status) {
        const bool known =
            status <= ORRERY_ERROR_FAILED_ASSET || status >= ORRERY_ERROR_NULL_POINTER;
        CHECK((strcmp(orrery_describe(status), unknown) != 0) == known);
    }
    CHECK(strcmp(orrery_describe(512 + ORRERY_ERROR_CYCLE), unknown) == 0);
    CHECK(strstr(orrery_describe(ORRERY_ERROR_CYCLE), "cycle") != NULL);
}

static void a_transform_goes_to_a_matrix_and_back(void) {
    const OrreryTransform given = {{1, 2, 3}, {0, 0, HALF_ROOT_2, HALF_ROOT_2}, {2, -3, 4}};
    OrreryMat4 matrix;
    OK(orrery_to_matrix(NEED(&given), NEED(&matrix)));
    CHECK(has_column(&matrix, 0, 0, 2, 0) && has_column(&matrix, 1, 3, 0, 0) &&
          has_column(&matrix, 2, 0, 0, 4) && has_translation(&matrix, 1, 2, 3));

    OrreryTransform found;
    OK(orrery_decompose(NEED(&matrix), &given, NEED(&found)));
    CHECK(is_vec3(found.scale, 2, -3, 4) &&
          is_quat(found.rotation, 0, 0, HALF_ROOT_2, HALF_ROOT_2));
    OK(orrery_decompose(&matrix, NULL, &found));
    CHECK(is_vec3(found.translation, 1, 2, 3));
}

static void euler_angles_turn_in_the_given_order(void) {
    // Quarter turns about x and y: the z of the product has the sign of their order.
    const double z_by_order[] = {-0.5, -0.5, 0.5, 0.5, -0.5, 0.5};
    for (OrreryEulerOrder order = ORRERY_EULER_XYZ; order <= ORRERY_EULER_ZYX; ++order) {
        OrreryQuat rotation;
        OrreryVec3 angles;
        OK(orrery_from_euler(NEED(VEC3(QUARTER_TURN, QUARTER_TURN, 0)), ENUM(order, 6),
                             NEED(&rotation)));
        CHECK(is_quat(rotation, 0.5, 0.5, z_by_order[order], 0.5));
        OK(orrery_from_euler(VEC3(0.1F, 0.2F, 0.3F), order, &rotation));
        OK(orrery_to_euler(NEED(&rotation), ENUM(order, 6), NEED(&angles)));
        CHECK(is_vec3(angles, 0.1, 0.2, 0.3));
    }
}

void test_values(void) {
    structs_that_can_grow_end_without_padding();
    a_library_serves_its_own_minor_version_and_earlier_ones();
    every_status_has_a_text();
    a_transform_goes_to_a_matrix_and_back();
    euler_angles_turn_in_the_given_order();
}
