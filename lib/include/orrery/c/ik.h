/// @file
/// `orrery::IkSolver`: limbs that reach for a point, and nodes that aim at one.
#pragma once

#include <orrery/c/base.h>
#include <orrery/c/hierarchy.h>
#include <orrery/c/host.h>
#include <orrery/c/values.h>

/// Remembers the rotation that it turned each node from, so that results do not pile up. Use one
/// solver for a node, and one hierarchy for a solver.
typedef struct OrreryIkSolver OrreryIkSolver;

/// A null `allocator` is the C++ heap.
ORRERY_C_API OrreryStatus orrery_ik_solver_create(const OrreryAllocator* allocator,
                                                  OrreryIkSolver** solver);
ORRERY_C_API void orrery_ik_solver_destroy(OrreryIkSolver* solver);

/// Turns `base` and `middle` so that `end` comes to `target`. Points are in world space.
typedef struct OrreryTwoBoneGoal {
    OrreryNode base, middle, end;
    OrreryVec3 target;
    OrreryVec3 pole;   ///< With `has_pole`, the point that the middle bends towards.
    OrreryVec3 hinge;  ///< In the middle's own space, the axis that folds the limb; or zero.
    float weight;      ///< From 0 to 1.
    OrreryBool has_pole;
    uint32_t unused;
} OrreryTwoBoneGoal;

/// Turns `node` so that its axis `forward` points at `target`, which is in world space.
typedef struct OrreryAimGoal {
    OrreryNode node;
    OrreryVec3 target;
    OrreryVec3 forward;   ///< A glTF model faces {0, 0, 1}.
    OrreryVec3 up;        ///< The node rolls to bring this axis nearest to `world_up`,
    OrreryVec3 world_up;  ///< unless either is zero.
    float weight;         ///< From 0 to 1.
    float max_angle;      ///< The most that it swings, and the most that it rolls.
} OrreryAimGoal;

// clang-format off
/// Initialisers with the defaults of C++. A goal of all zeros has no weight.
#define ORRERY_TWO_BONE_GOAL_DEFAULTS {0, 0, 0, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, 1, 0, 0}
#define ORRERY_AIM_GOAL_DEFAULTS {0, {0, 0, 0}, {0, 0, -1}, {0, 1, 0}, {0, 1, 0}, 1, 3.14159274F}
// clang-format on

/// Solves all the goals or none, on the hierarchy's threads.
ORRERY_C_API OrreryStatus orrery_ik_solver_reach(OrreryIkSolver* solver, OrreryHierarchy* scene,
                                                 const OrreryTwoBoneGoal* goals, size_t count,
                                                 OrreryRefusal* refusal);
ORRERY_C_API OrreryStatus orrery_ik_solver_aim(OrreryIkSolver* solver, OrreryHierarchy* scene,
                                               const OrreryAimGoal* goals, size_t count,
                                               OrreryRefusal* refusal);

/// Puts back each node that still has the rotation that this solver gave it, and forgets them all.
ORRERY_C_API OrreryStatus orrery_ik_solver_restore(OrreryIkSolver* solver, OrreryHierarchy* scene);

/// To go with `orrery_hierarchy_copy_from`.
ORRERY_C_API OrreryStatus orrery_ik_solver_copy_from(OrreryIkSolver* solver,
                                                     const OrreryHierarchy* scene,
                                                     const OrreryIkSolver* other);
