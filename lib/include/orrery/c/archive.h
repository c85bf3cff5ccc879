/// @file
/// `orrery::save` and `orrery::load`. An archive has the same bytes on every platform, from C and
/// from C++, and every later release loads it.
#pragma once

#include <orrery/c/base.h>
#include <orrery/c/clip.h>
#include <orrery/c/hierarchy.h>
#include <orrery/c/ik.h>
#include <orrery/c/orbits.h>
#include <orrery/c/rig.h>

/// The bytes that were saved, on the C++ heap.
typedef struct OrreryArchive OrreryArchive;

ORRERY_C_API const void* orrery_archive_data(const OrreryArchive* archive);
ORRERY_C_API size_t orrery_archive_size(const OrreryArchive* archive);
ORRERY_C_API void orrery_archive_destroy(OrreryArchive* archive);

/// All that was authored in `scene`, pending edits and the last two ticks included.
ORRERY_C_API OrreryStatus orrery_hierarchy_save(const OrreryHierarchy* scene,
                                                OrreryArchive** archive, OrreryRefusal* refusal);

/// Replaces all of `scene`, or nothing. Handles mean what they did when it was saved. The bytes
/// need no alignment, and may come from anywhere: all are checked.
ORRERY_C_API OrreryStatus orrery_hierarchy_load(OrreryHierarchy* scene, const void* data,
                                                size_t bytes, OrreryRefusal* refusal);

/// The instances and all that they play. A clip is saved as its position in `clips`, which has all
/// that the rig may play.
ORRERY_C_API OrreryStatus orrery_rig_save(const OrreryRig* rig, const OrreryHierarchy* scene,
                                          const OrreryClip* const* clips, size_t clip_count,
                                          OrreryArchive** archive, OrreryRefusal* refusal);

/// Replaces all the instances, or none. Load the hierarchy that was saved with them too. `clips`
/// has the clips that were in use at the positions that they had.
ORRERY_C_API OrreryStatus orrery_rig_load(OrreryRig* rig, const OrreryHierarchy* scene,
                                          const OrreryClip* const* clips, size_t clip_count,
                                          const void* data, size_t bytes, OrreryRefusal* refusal);

/// The motions, by the handles of their nodes. Load the hierarchy that was saved with them too.
ORRERY_C_API OrreryStatus orrery_orbits_save(const OrreryOrbits* orbits,
                                             const OrreryHierarchy* scene, OrreryArchive** archive,
                                             OrreryRefusal* refusal);
ORRERY_C_API OrreryStatus orrery_orbits_load(OrreryOrbits* orbits, const OrreryHierarchy* scene,
                                             const void* data, size_t bytes,
                                             OrreryRefusal* refusal);

/// The rotations that it turned its nodes from. Load the hierarchy that was saved with them too.
ORRERY_C_API OrreryStatus orrery_ik_solver_save(const OrreryIkSolver* solver,
                                                const OrreryHierarchy* scene,
                                                OrreryArchive** archive, OrreryRefusal* refusal);
ORRERY_C_API OrreryStatus orrery_ik_solver_load(OrreryIkSolver* solver,
                                                const OrreryHierarchy* scene, const void* data,
                                                size_t bytes, OrreryRefusal* refusal);
