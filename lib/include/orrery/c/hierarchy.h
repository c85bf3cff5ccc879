/// @file
/// The calls of `orrery::Hierarchy` that concern all of it, or a batch of nodes.
#pragma once

#include <orrery/c/base.h>
#include <orrery/c/host.h>
#include <orrery/c/values.h>

/// A forest of transforms, in which each node's world is its parent's world times its own local.
///
/// Calls that take it as const may overlap each other. Those that set the local of one node may
/// overlap each other if their nodes differ. Nothing else may overlap an edit.
typedef struct OrreryHierarchy OrreryHierarchy;

/// @name Life and size
/// @{

/// `options` may be null.
ORRERY_C_API OrreryStatus orrery_hierarchy_create(const OrreryOptions* options,
                                                  OrreryHierarchy** scene);
ORRERY_C_API void orrery_hierarchy_destroy(OrreryHierarchy* scene);

/// For rollback. It keeps its own options, and handles now mean what they do in `other`.
ORRERY_C_API OrreryStatus orrery_hierarchy_copy_from(OrreryHierarchy* scene,
                                                     const OrreryHierarchy* other);

/// Copies all of `other` under `parent`. `nodes` has room for the `index_count` of `other`, and
/// entry i receives the copy of the node whose index is i, or else a dead handle.
ORRERY_C_API OrreryStatus orrery_hierarchy_graft(OrreryHierarchy* scene,
                                                 const OrreryHierarchy* other, OrreryNode parent,
                                                 OrreryNode* nodes, size_t count,
                                                 OrreryRefusal* refusal);

/// Makes room for `count` nodes in all.
ORRERY_C_API OrreryStatus orrery_hierarchy_reserve(OrreryHierarchy* scene, size_t count);

/// Lays the scene out afresh and gives memory back, in linear time. Handles stay.
ORRERY_C_API OrreryStatus orrery_hierarchy_shrink_to_fit(OrreryHierarchy* scene);

/// The number of living nodes.
ORRERY_C_API size_t orrery_hierarchy_size(const OrreryHierarchy* scene);

/// The greatest depth plus one; 0 when empty.
ORRERY_C_API size_t orrery_hierarchy_level_count(const OrreryHierarchy* scene);

/// Every `orrery_node_index` is below this.
ORRERY_C_API size_t orrery_hierarchy_index_count(const OrreryHierarchy* scene);

/// A list, in which a new root comes last.
ORRERY_C_API OrreryStatus orrery_hierarchy_roots(const OrreryHierarchy* scene, OrreryNode* nodes,
                                                 size_t capacity, size_t* count);

/// @}
/// @name Batches
/// In parallel, and all or nothing. If a node is listed twice, its last value wins. Nodes listed in
/// the order of their creation are fastest.
/// @{

/// Makes a whole tree in linear time. `parents[i]` is the position of entry i's parent in these
/// arrays; entries with `ORRERY_NO_INDEX` go under `parent`. `nodes` receives the handles.
ORRERY_C_API OrreryStatus orrery_hierarchy_create_many(OrreryHierarchy* scene, OrreryNode parent,
                                                       const uint32_t* parents, size_t count,
                                                       const OrreryTransform* locals, size_t stride,
                                                       OrreryNode* nodes, OrreryRefusal* refusal);

ORRERY_C_API OrreryStatus orrery_hierarchy_set_translations(OrreryHierarchy* scene,
                                                            const OrreryNode* nodes, size_t count,
                                                            const OrreryVec3* translations,
                                                            size_t stride, OrreryRefusal* refusal);
ORRERY_C_API OrreryStatus orrery_hierarchy_set_rotations(OrreryHierarchy* scene,
                                                         const OrreryNode* nodes, size_t count,
                                                         const OrreryQuat* rotations, size_t stride,
                                                         OrreryRefusal* refusal);
ORRERY_C_API OrreryStatus orrery_hierarchy_set_scales(OrreryHierarchy* scene,
                                                      const OrreryNode* nodes, size_t count,
                                                      const OrreryVec3* scales, size_t stride,
                                                      OrreryRefusal* refusal);
ORRERY_C_API OrreryStatus orrery_hierarchy_set_locals(OrreryHierarchy* scene,
                                                      const OrreryNode* nodes, size_t count,
                                                      const OrreryTransform* locals, size_t stride,
                                                      OrreryRefusal* refusal);
ORRERY_C_API OrreryStatus orrery_hierarchy_set_local_matrices(OrreryHierarchy* scene,
                                                              const OrreryNode* nodes, size_t count,
                                                              const OrreryMat4* locals,
                                                              size_t stride,
                                                              OrreryRefusal* refusal);
ORRERY_C_API OrreryStatus orrery_hierarchy_set_precise_translations(
    OrreryHierarchy* scene, const OrreryNode* nodes, size_t count, const OrreryDVec3* translations,
    size_t stride, OrreryRefusal* refusal);
ORRERY_C_API OrreryStatus orrery_hierarchy_set_precise_rotations(
    OrreryHierarchy* scene, const OrreryNode* nodes, size_t count, const OrreryDQuat* rotations,
    size_t stride, OrreryRefusal* refusal);

/// For poses from physics: sets world positions and rotations, parents first, and keeps scales.
ORRERY_C_API OrreryStatus orrery_hierarchy_set_world_poses(
    OrreryHierarchy* scene, const OrreryNode* nodes, size_t count, const OrreryVec3* positions,
    size_t position_stride, const OrreryQuat* rotations, size_t rotation_stride,
    OrreryRefusal* refusal);

/// @}
/// @name Each frame
/// @{

/// The work of one update or interpolation.
typedef struct OrreryStatistics {
    uint32_t struct_size;
    size_t nodes_updated;    ///< The changed nodes and their descendants.
    size_t serial_nodes;     ///< Of those, computed while no other thread could help.
    size_t batches;          ///< The independent pieces that the others were split into.
    size_t barriers;         ///< The times that the caller waited for other threads.
    size_t nodes_reordered;  ///< Moved in memory, to keep later updates fast.
} OrreryStatistics;

/// Computes the worlds of the changed nodes and their descendants. `statistics` may be null. Only a
/// bad argument makes it fail.
ORRERY_C_API OrreryStatus orrery_hierarchy_update(OrreryHierarchy* scene,
                                                  OrreryStatistics* statistics);

/// Which matrices to write. By default, the current worlds.
typedef struct OrreryWorldView {
    uint32_t struct_size;
    OrreryBool previous;      ///< The worlds of the last frame. Not with `relative_to`.
    OrreryBool interpolated;  ///< The worlds at `fraction` between the last two ticks.
    float fraction;

    /// If not null, multiplies each matrix from the left. Needs `ORRERY_MATRIX_COLUMNS_4X4`.
    const OrreryMat4* view_projection;

    /// Gives the matrices in this node's space: accurate at any distance, but slower.
    OrreryNode relative_to;
} OrreryWorldView;

/// Writes the matrix of `nodes[i]` at place i of `out`, in parallel. It is always current, and much
/// faster after an update. A dead node gets a scale of 0. `view` may be null.
ORRERY_C_API OrreryStatus orrery_hierarchy_write_worlds(const OrreryHierarchy* scene,
                                                        const OrreryNode* nodes, size_t count,
                                                        const OrreryMatrixBuffer* out,
                                                        const OrreryWorldView* view,
                                                        OrreryRefusal* refusal);

/// Writes the last world of each changed node at place `orrery_node_index` of `out`, which has room
/// for `orrery_hierarchy_index_count` matrices.
ORRERY_C_API OrreryStatus orrery_hierarchy_write_changed_worlds(const OrreryHierarchy* scene,
                                                                const OrreryMatrixBuffer* out);

/// Records the worlds that this frame was drawn with, for motion vectors: those at `*fraction`
/// between the last two ticks, or if that is null, the current ones.
ORRERY_C_API OrreryStatus orrery_hierarchy_end_frame(OrreryHierarchy* scene, const float* fraction);

typedef struct OrreryDestroyedNode {
    OrreryNode node;
    uint64_t user_value;
} OrreryDestroyedNode;

/// What has happened since the changes were cleared. Handle `destroyed` first, as a new node may
/// have the index of a destroyed one. The arrays are valid until the next edit.
typedef struct OrreryChanges {
    uint32_t struct_size;
    OrreryBool complete;  ///< False if `destroyed` lacks entries.
    const OrreryNode* changed;
    size_t changed_count;
    const OrreryDestroyedNode* destroyed;
    size_t destroyed_count;
    const OrreryNode* disabled;  ///< The living nodes that have become inactive.
    size_t disabled_count;
} OrreryChanges;

ORRERY_C_API OrreryStatus orrery_hierarchy_changes(const OrreryHierarchy* scene,
                                                   OrreryChanges* changes);
ORRERY_C_API OrreryStatus orrery_hierarchy_clear_changes(OrreryHierarchy* scene);

/// @}
/// @name Fixed steps and large worlds
/// @{

/// Records the locals as the end of a simulation tick.
ORRERY_C_API OrreryStatus orrery_hierarchy_end_tick(OrreryHierarchy* scene);

/// Computes the worlds at `fraction`, from 0 to 1, between the last two ticks. `statistics` may be
/// null.
ORRERY_C_API OrreryStatus orrery_hierarchy_interpolate(OrreryHierarchy* scene, float fraction,
                                                       OrreryStatistics* statistics);

/// Float worlds, and float arguments in world space, are relative to the origin.
ORRERY_C_API OrreryStatus orrery_hierarchy_set_origin(OrreryHierarchy* scene,
                                                      const OrreryDVec3* origin);
ORRERY_C_API OrreryStatus orrery_hierarchy_origin(const OrreryHierarchy* scene,
                                                  OrreryDVec3* origin);

/// @}
/// @name Threads and checks
/// @{

/// As `OrreryOptions::threads`.
ORRERY_C_API OrreryStatus orrery_hierarchy_set_threads(OrreryHierarchy* scene, size_t threads);

/// The most threads that a call would use now.
ORRERY_C_API size_t orrery_hierarchy_threads(const OrreryHierarchy* scene);

/// The instruction set in use.
ORRERY_C_API OrreryInstructionSet orrery_hierarchy_instruction_set(const OrreryHierarchy* scene);

/// For tests and bug reports. Null, or static text that names the first broken invariant.
ORRERY_C_API const char* orrery_hierarchy_validate(const OrreryHierarchy* scene);

/// @}
