#include "checks.h"

#include <math.h>
#include <stdio.h>

static int failures, checks, spoilt_calls;

// The round, the marked arguments that it has met, and what the spoilt one is to give.
static int current_round, marks;
static OrreryStatus spoilt_cause;

bool spoil(OrreryStatus cause) {
    if (marks++ != current_round) {
        return false;
    }
    spoilt_cause = cause;
    return true;
}

uint32_t spoilt_size(size_t size) {
    const OrreryStatus cause = ORRERY_ERROR_BAD_STRUCT_SIZE;
    return (uint32_t)(spoil(cause) ? 0 : spoil(cause) ? size / 2 : spoil(cause) ? size + 8 : size);
}

size_t spoilt_stride(size_t stride) {
    const size_t too_small = 4, misaligned = 129, negative = 0 - (size_t)64;
    const OrreryStatus cause = ORRERY_ERROR_BAD_STRIDE;
    return spoil(cause) ? too_small : spoil(cause) ? misaligned : spoil(cause) ? negative : stride;
}

bool judge(OrreryStatus status, OrreryStatus expected, const char* call, const char* file,
           int line) {
    const bool spoilt = spoilt_cause != ORRERY_OK;
    const OrreryStatus right = spoilt ? spoilt_cause : expected;
    check(status == right, call, file, line);
    if (status != right) {
        printf("    In round %d it gave \"%s\", not \"%s\".\n", current_round,
               orrery_describe(status), orrery_describe(right));
    }
    spoilt_calls += spoilt;
    current_round = spoilt ? current_round + 1 : 0;
    marks = 0;
    spoilt_cause = ORRERY_OK;
    return spoilt;
}

void check(bool holds, const char* claim, const char* file, int line) {
    ++checks;
    if (!holds) {
        ++failures;
        printf("%s:%d: failed: %s\n", file, line, claim);
    }
}

bool is_near(double value, double expected) { return fabs(value - expected) <= 1e-5; }

bool is_vec3(OrreryVec3 value, double x, double y, double z) {
    return is_near(value.x, x) && is_near(value.y, y) && is_near(value.z, z);
}

bool is_quat(OrreryQuat value, double x, double y, double z, double w) {
    const double sign = value.x * x + value.y * y + value.z * z + value.w * w < 0 ? -1 : 1;
    return is_vec3(*VEC3(value.x, value.y, value.z), sign * x, sign * y, sign * z) &&
           is_near(value.w, sign * w);
}

bool has_column(const OrreryMat4* matrix, int column, double x, double y, double z) {
    const float* const numbers = matrix->columns[column];
    return is_vec3(*VEC3(numbers[0], numbers[1], numbers[2]), x, y, z);
}

bool has_translation(const OrreryMat4* matrix, double x, double y, double z) {
    return has_column(matrix, 3, x, y, z);
}

bool is_at(const OrreryHierarchy* scene, OrreryNode node, double x, double y, double z) {
    OrreryVec3 position;
    return orrery_node_alive(scene, node) &&
           orrery_node_world_position(scene, node, &position) == ORRERY_OK &&
           is_vec3(position, x, y, z);
}

OrreryMat4 translation_matrix(float x, float y, float z) {
    return (OrreryMat4){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {x, y, z, 1}}};
}

Heard heard;

static void hear(void* context, const OrreryRefusal* refusal) {
    Heard* const log = context;
    ++log->count;
    log->latest = *refusal;
}

const OrreryOptions quiet_options = {
    .struct_size = sizeof(OrreryOptions), .threads = 1, .handler = hear, .handler_context = &heard};

OrreryHierarchy* make_scene(void) {
    OrreryHierarchy* scene;
    OK(orrery_hierarchy_create(&quiet_options, &scene));
    return scene;
}

OrreryNode make_node(OrreryHierarchy* scene, OrreryNode parent, float x, float y, float z) {
    OrreryNode node;
    OK(orrery_node_create(scene, parent, MOVE(x, y, z), &node));
    return node;
}

OrrerySkeleton* make_skeleton(void) {
    const uint32_t parents[] = {ORRERY_NO_INDEX, 0};
    const OrreryTransform rest[] = {ORRERY_TRANSFORM_IDENTITY, *MOVE(0, 1, 0)};
    const char* const names[] = {"hips", "hand"};
    OrrerySkeleton *bare, *named;
    OK(orrery_skeleton_create(parents, 2, rest, ORRERY_PACKED, &bare, NULL));
    OK(orrery_skeleton_with_joint_names(bare, names, 2, &named, NULL));
    orrery_skeleton_destroy(bare);
    return named;
}

OrreryClip* make_slide(uint32_t joint, float from, float to) {
    const float times[] = {0, 1}, values[] = {from, 0, 0, to, 0, 0};
    const OrreryTrack track = {
        joint, ORRERY_PROPERTY_TRANSLATION, ORRERY_INTERPOLATION_LINEAR, times, 2, values, 6};
    OrreryClip* clip;
    OK(orrery_clip_create(&track, 1, NULL, &clip, NULL));
    return clip;
}

Stage make_stage(void) {
    OrrerySkeleton* const skeleton = make_skeleton();
    Stage stage = {.scene = make_scene()};
    stage.anchor = make_node(stage.scene, ORRERY_NULL_NODE, 0, 0, 10);
    OK(orrery_rig_create(skeleton, NULL, &stage.rig));
    OK(orrery_rig_spawn(stage.rig, stage.scene, stage.anchor, &stage.hero));
    orrery_skeleton_destroy(skeleton);
    return stage;
}

void destroy_stage(Stage stage) {
    orrery_rig_destroy(stage.rig);
    orrery_hierarchy_destroy(stage.scene);
}

OrreryLayer layer_of(const OrreryClip* clip) {
    OrreryLayer layer;
    OK(orrery_layer_init(&layer, sizeof layer, clip));
    return layer;
}

double x_after(Stage stage, double seconds, uint32_t joint) {
    OrreryMat4 world;
    OK(orrery_rig_advance(stage.rig, stage.scene, seconds, NULL, NULL));
    OK(orrery_rig_joint_world(stage.rig, stage.scene, stage.hero, joint, &world));
    return world.columns[3][0];
}

int main(void) {
    test_values();
    test_hosts();
    test_ik();
    test_nodes();
    test_hierarchies();
    test_forests();
    test_commands();
    test_culling();
    test_assets();
    test_rigs();
    test_orbits();
    test_playing();
    test_saving();
    test_gltf();
    test_null_objects();
    printf("%d checks, %d of them with a spoilt argument; %d failed\n", checks, spoilt_calls,
           failures);
    return failures != 0;
}
