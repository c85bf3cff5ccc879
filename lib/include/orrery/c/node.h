/// @file
/// The calls of `orrery::Hierarchy` that concern one node. For many nodes a batch is faster.
#pragma once

#include <orrery/c/base.h>
#include <orrery/c/hierarchy.h>
#include <orrery/c/values.h>

/// The place of the node's data in your own arrays: a small number, unique among the living nodes
/// and reused afterwards. It is the handle's low 32 bits, so a binding need not call this.
ORRERY_C_API uint32_t orrery_node_index(OrreryNode node);

/// @name Creating and destroying
/// @{

/// Makes the last child of `parent`, or a root. A null `local` is identity.
ORRERY_C_API OrreryStatus orrery_node_create(OrreryHierarchy* scene, OrreryNode parent,
                                             const OrreryTransform* local, OrreryNode* node);

/// Copies `node` and its subtree, user values included, under `parent` or as a root.
ORRERY_C_API OrreryStatus orrery_node_clone(OrreryHierarchy* scene, OrreryNode node,
                                            OrreryNode parent, OrreryNode* copy);

/// Destroys `node` and its subtree.
ORRERY_C_API OrreryStatus orrery_node_destroy(OrreryHierarchy* scene, OrreryNode node);

ORRERY_C_API OrreryBool orrery_node_alive(const OrreryHierarchy* scene, OrreryNode node);

/// @}
/// @name Structure
/// @{

/// Which of a node's transforms stays as it is when the node changes parent.
typedef uint32_t OrreryKeep;
enum ORRERY_UINT32 { ORRERY_KEEP_LOCAL = 0, ORRERY_KEEP_WORLD = 1 };

/// Moves `node` and its subtree to the end of `parent`'s children, or makes it a root.
ORRERY_C_API OrreryStatus orrery_node_set_parent(OrreryHierarchy* scene, OrreryNode node,
                                                 OrreryNode parent, OrreryKeep keep);
ORRERY_C_API OrreryNode orrery_node_parent(const OrreryHierarchy* scene, OrreryNode node);

/// 0 for a root.
ORRERY_C_API size_t orrery_node_depth(const OrreryHierarchy* scene, OrreryNode node);

/// Puts `node` just before `sibling`, or last if that is `ORRERY_NULL_NODE`.
ORRERY_C_API OrreryStatus orrery_node_move_before(OrreryHierarchy* scene, OrreryNode node,
                                                  OrreryNode sibling);

/// A list, in which a new child comes last.
ORRERY_C_API OrreryStatus orrery_node_children(const OrreryHierarchy* scene, OrreryNode node,
                                               OrreryNode* nodes, size_t capacity, size_t* count);

/// A list, from the parent up to the root.
ORRERY_C_API OrreryStatus orrery_node_ancestors(const OrreryHierarchy* scene, OrreryNode node,
                                                OrreryNode* nodes, size_t capacity, size_t* count);

/// A list: depth first, parents first, without `node`.
ORRERY_C_API OrreryStatus orrery_node_descendants(const OrreryHierarchy* scene, OrreryNode node,
                                                  OrreryNode* nodes, size_t capacity,
                                                  size_t* count);

/// @}
/// @name Settings
/// @{

/// A disabled node and all below it are not active: they are not updated, culled or posed.
ORRERY_C_API OrreryStatus orrery_node_set_enabled(OrreryHierarchy* scene, OrreryNode node,
                                                  OrreryBool enabled);
ORRERY_C_API OrreryBool orrery_node_enabled(const OrreryHierarchy* scene, OrreryNode node);
ORRERY_C_API OrreryBool orrery_node_active(const OrreryHierarchy* scene, OrreryNode node);

/// A value for your own use, such as the node's entity. It starts as 0.
ORRERY_C_API OrreryStatus orrery_node_set_user_value(OrreryHierarchy* scene, OrreryNode node,
                                                     uint64_t value);
ORRERY_C_API uint64_t orrery_node_user_value(const OrreryHierarchy* scene, OrreryNode node);

/// Flags: the parts of its parent's world that a node takes. A new node takes all.
typedef uint32_t OrreryInherit;
enum ORRERY_UINT32 {
    ORRERY_INHERIT_TRANSLATION = 1,
    ORRERY_INHERIT_ROTATION = 2,
    ORRERY_INHERIT_SCALE = 4,
    ORRERY_INHERIT_ALL = 7
};

ORRERY_C_API OrreryStatus orrery_node_set_inherit(OrreryHierarchy* scene, OrreryNode node,
                                                  OrreryInherit inherit);
ORRERY_C_API OrreryInherit orrery_node_inherit(const OrreryHierarchy* scene, OrreryNode node);

/// A precise node's world is composed in double precision. False rounds its local to floats.
ORRERY_C_API OrreryStatus orrery_node_set_precise(OrreryHierarchy* scene, OrreryNode node,
                                                  OrreryBool precise);
ORRERY_C_API OrreryBool orrery_node_precise(const OrreryHierarchy* scene, OrreryNode node);

/// @}
/// @name Locals
/// Values are stored as given, except that a rotation that is not of unit length is normalised.
/// @{

ORRERY_C_API OrreryStatus orrery_node_set_translation(OrreryHierarchy* scene, OrreryNode node,
                                                      const OrreryVec3* translation);
ORRERY_C_API OrreryStatus orrery_node_set_rotation(OrreryHierarchy* scene, OrreryNode node,
                                                   const OrreryQuat* rotation);
ORRERY_C_API OrreryStatus orrery_node_set_scale(OrreryHierarchy* scene, OrreryNode node,
                                                const OrreryVec3* scale);
ORRERY_C_API OrreryStatus orrery_node_set_local(OrreryHierarchy* scene, OrreryNode node,
                                                const OrreryTransform* local);

/// Takes any affine matrix, and keeps its shear.
ORRERY_C_API OrreryStatus orrery_node_set_local_matrix(OrreryHierarchy* scene, OrreryNode node,
                                                       const OrreryMat4* local);

/// These two make the node precise.
ORRERY_C_API OrreryStatus orrery_node_set_precise_translation(OrreryHierarchy* scene,
                                                              OrreryNode node,
                                                              const OrreryDVec3* translation);
ORRERY_C_API OrreryStatus orrery_node_set_precise_rotation(OrreryHierarchy* scene, OrreryNode node,
                                                           const OrreryDQuat* rotation);

/// Without any shear, which the matrix has.
ORRERY_C_API OrreryStatus orrery_node_local(const OrreryHierarchy* scene, OrreryNode node,
                                            OrreryTransform* local);
ORRERY_C_API OrreryStatus orrery_node_local_matrix(const OrreryHierarchy* scene, OrreryNode node,
                                                   OrreryMat4* local);
ORRERY_C_API OrreryStatus orrery_node_precise_translation(const OrreryHierarchy* scene,
                                                          OrreryNode node,
                                                          OrreryDVec3* translation);
ORRERY_C_API OrreryStatus orrery_node_precise_rotation(const OrreryHierarchy* scene,
                                                       OrreryNode node, OrreryDQuat* rotation);

/// Makes the node jump, with no blend from where it was at the last tick.
ORRERY_C_API OrreryStatus orrery_node_teleport(OrreryHierarchy* scene, OrreryNode node);

/// @}
/// @name Worlds
/// @{

/// Always current: one lookup after an update, and O(depth) while edits are pending.
ORRERY_C_API OrreryStatus orrery_node_world(const OrreryHierarchy* scene, OrreryNode node,
                                            OrreryMat4* world);

/// As of the last update, in one lookup. It may overlap the calls that set the local of one node.
ORRERY_C_API OrreryStatus orrery_node_last_world(const OrreryHierarchy* scene, OrreryNode node,
                                                 OrreryMat4* world);

/// At `fraction` between the last two ticks.
ORRERY_C_API OrreryStatus orrery_node_interpolated_world(const OrreryHierarchy* scene,
                                                         OrreryNode node, float fraction,
                                                         OrreryMat4* world);

/// As `orrery_hierarchy_end_frame` recorded it. A node that it did not record gives its world now,
/// at `*fraction` unless that is null.
ORRERY_C_API OrreryStatus orrery_node_previous_world(const OrreryHierarchy* scene, OrreryNode node,
                                                     const float* fraction, OrreryMat4* world);

ORRERY_C_API OrreryStatus orrery_node_world_position(const OrreryHierarchy* scene, OrreryNode node,
                                                     OrreryVec3* position);
ORRERY_C_API OrreryStatus orrery_node_world_rotation(const OrreryHierarchy* scene, OrreryNode node,
                                                     OrreryQuat* rotation);

/// Absolute, where float worlds are relative to the origin.
ORRERY_C_API OrreryStatus orrery_node_precise_world_position(const OrreryHierarchy* scene,
                                                             OrreryNode node,
                                                             OrreryDVec3* position);

/// Whether the world's determinant is negative, so that triangles wind the other way.
ORRERY_C_API OrreryBool orrery_node_mirrored(const OrreryHierarchy* scene, OrreryNode node);

/// What a vector stands for, and so how a change of space treats it.
typedef uint32_t OrreryQuantity;
enum ORRERY_UINT32 {
    ORRERY_QUANTITY_POINT = 0,
    ORRERY_QUANTITY_DIRECTION = 1,  ///< Turned and scaled.
    ORRERY_QUANTITY_NORMAL = 2      ///< Kept perpendicular to its surface, and of unit length.
};

/// `result` may be `value`.
ORRERY_C_API OrreryStatus orrery_node_to_world(const OrreryHierarchy* scene, OrreryNode node,
                                               OrreryQuantity quantity, const OrreryVec3* value,
                                               OrreryVec3* result);

/// The reverse. Gives `ORRERY_ERROR_SINGULAR_PARENT` if the node's world has no inverse. That is an
/// answer and no refusal, so the handler is not told.
ORRERY_C_API OrreryStatus orrery_node_to_local(const OrreryHierarchy* scene, OrreryNode node,
                                               OrreryQuantity quantity, const OrreryVec3* value,
                                               OrreryVec3* result);

/// The matrix from `node`'s space to that of `to`, worked out in double precision. If `to` has no
/// inverse, it answers as `orrery_node_to_local` does.
ORRERY_C_API OrreryStatus orrery_node_relative(const OrreryHierarchy* scene, OrreryNode node,
                                               OrreryNode to, OrreryMat4* matrix);

/// @}
/// @name Moving a node in world terms
/// Each solves for the local in double precision, at O(depth).
/// @{

ORRERY_C_API OrreryStatus orrery_node_set_world(OrreryHierarchy* scene, OrreryNode node,
                                                const OrreryMat4* world);
ORRERY_C_API OrreryStatus orrery_node_set_world_position(OrreryHierarchy* scene, OrreryNode node,
                                                         const OrreryVec3* position);
ORRERY_C_API OrreryStatus orrery_node_set_world_rotation(OrreryHierarchy* scene, OrreryNode node,
                                                         const OrreryQuat* rotation);
ORRERY_C_API OrreryStatus orrery_node_set_precise_world_position(OrreryHierarchy* scene,
                                                                 OrreryNode node,
                                                                 const OrreryDVec3* position);

/// Whose axes a vector or a rotation is given in.
typedef uint32_t OrrerySpace;
enum ORRERY_UINT32 { ORRERY_SPACE_LOCAL = 0, ORRERY_SPACE_PARENT = 1, ORRERY_SPACE_WORLD = 2 };

ORRERY_C_API OrreryStatus orrery_node_translate(OrreryHierarchy* scene, OrreryNode node,
                                                const OrreryVec3* offset, OrrerySpace space);

/// These two turn the node where it stands. `axis` may have any length but zero.
ORRERY_C_API OrreryStatus orrery_node_rotate(OrreryHierarchy* scene, OrreryNode node,
                                             const OrreryQuat* rotation, OrrerySpace space);
ORRERY_C_API OrreryStatus orrery_node_rotate_by_angle(OrreryHierarchy* scene, OrreryNode node,
                                                      float angle, const OrreryVec3* axis,
                                                      OrrerySpace space);

/// Turns the node and carries it round `point`. Both arguments are in world space.
ORRERY_C_API OrreryStatus orrery_node_rotate_about(OrreryHierarchy* scene, OrreryNode node,
                                                   const OrreryVec3* point,
                                                   const OrreryQuat* rotation);

/// Points the node's -z axis at the world point `target`. A null `up` is (0, 1, 0).
ORRERY_C_API OrreryStatus orrery_node_look_at(OrreryHierarchy* scene, OrreryNode node,
                                              const OrreryVec3* target, const OrreryVec3* up);

/// @}
