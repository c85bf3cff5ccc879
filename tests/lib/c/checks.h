// The checks of the C API's tests.
//
// `OK(call)` and `GIVES(status, call)` make a call several times. In each round but the last, one
// of the arguments that are marked as below is spoilt, and the call must be refused for that cause.
// So every use of a function also tests its refusals; and where one of those changed something, the
// checks of values that follow would fail.
#pragma once

#include <orrery/orrery.h>

#include <stdbool.h>
#include <string.h>

/// A pointer that must not be null.
#define NEED(pointer) (spoil(ORRERY_ERROR_NULL_POINTER) ? NULL : (pointer))

/// An enumerator or flags, and the least value that is none. Adding 256 catches a cast to a byte.
#define ENUM(value, unknown)            \
    (spoil(ORRERY_ERROR_BAD_ENUMERATOR) \
         ? (uint32_t)(unknown)          \
         : (uint32_t)(value) + (spoil(ORRERY_ERROR_BAD_ENUMERATOR) ? 256U : 0U))

/// A `struct_size`.
#define SIZE(type) spoilt_size(sizeof(type))

/// The stride of an array to read.
#define STRIDE(bytes) spoilt_stride(bytes)

/// A packed buffer over an array of `OrreryMat4`.
#define BUFFER(matrices)                                                             \
    NEED((&(OrreryMatrixBuffer){NEED(matrices), sizeof(matrices),                    \
                                spoil(ORRERY_ERROR_BAD_STRIDE) ? 44 : ORRERY_PACKED, \
                                ENUM(ORRERY_MATRIX_COLUMNS_4X4, 2)}))

#define GIVES(status, ...) \
    do {                   \
    } while (judge((__VA_ARGS__), status, #__VA_ARGS__, __FILE__, __LINE__))
#define OK(...) GIVES(ORRERY_OK, __VA_ARGS__)

#define CHECK(...) check(__VA_ARGS__, #__VA_ARGS__, __FILE__, __LINE__)

#define VEC3(x, y, z) (&(OrreryVec3){x, y, z})
#define MOVE(x, y, z) (&(OrreryTransform){{x, y, z}, {0, 0, 0, 1}, {1, 1, 1}})

/// The sine and the cosine of 45 degrees, and a quarter turn in radians.
#define HALF_ROOT_2 0.70710678F
#define QUARTER_TURN 1.57079633F

/// Whether it is this argument's turn to be spoilt, for which the call is to give `cause`.
bool spoil(OrreryStatus cause);
uint32_t spoilt_size(size_t size);
size_t spoilt_stride(size_t stride);

/// Ends a round, and says whether there is another.
bool judge(OrreryStatus status, OrreryStatus expected, const char* call, const char* file,
           int line);
void check(bool holds, const char* claim, const char* file, int line);

/// Each is within 1e-5.
bool is_near(double value, double expected);
bool is_vec3(OrreryVec3 value, double x, double y, double z);
bool is_quat(OrreryQuat value, double x, double y, double z, double w);
bool has_column(const OrreryMat4* matrix, int column, double x, double y, double z);
bool has_translation(const OrreryMat4* matrix, double x, double y, double z);
bool is_at(const OrreryHierarchy* scene, OrreryNode node, double x, double y, double z);

/// The matrix of a translation.
OrreryMat4 translation_matrix(float x, float y, float z);

/// What the handler of `quiet_options` has been told.
typedef struct Heard {
    int count;
    OrreryRefusal latest;
} Heard;
extern Heard heard;

extern const OrreryOptions quiet_options;
OrreryHierarchy* make_scene(void);
OrreryNode make_node(OrreryHierarchy* scene, OrreryNode parent, float x, float y, float z);

/// "hips" at the origin, and "hand" 1 above it.
OrrerySkeleton* make_skeleton(void);

/// A second in which `joint` goes evenly from x = `from` to x = `to`, at y = z = 0.
OrreryClip* make_slide(uint32_t joint, float from, float to);

/// An instance of `make_skeleton`, under an anchor at z = 10.
typedef struct Stage {
    OrreryHierarchy* scene;
    OrreryRig* rig;
    OrreryNode anchor;
    OrreryInstance hero;
} Stage;
Stage make_stage(void);
void destroy_stage(Stage stage);

/// A layer that loops `clip`.
OrreryLayer layer_of(const OrreryClip* clip);

/// Advances the rig, and gives the x of the world of one of the hero's joints.
double x_after(Stage stage, double seconds, uint32_t joint);

// One for each file.
void test_assets(void);
void test_commands(void);
void test_culling(void);
void test_forests(void);
void test_gltf(void);
void test_hierarchies(void);
void test_hosts(void);
void test_ik(void);
void test_nodes(void);
void test_null_objects(void);
void test_orbits(void);
void test_playing(void);
void test_rigs(void);
void test_saving(void);
void test_values(void);
