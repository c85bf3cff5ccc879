/// @file
/// `orrery::Orbits`: spinning and orbiting, computed from the time alone.
#pragma once

#include <orrery/c/base.h>
#include <orrery/c/hierarchy.h>
#include <orrery/c/host.h>
#include <orrery/c/values.h>

typedef struct OrreryOrbits OrreryOrbits;

/// A null `allocator` is the C++ heap.
ORRERY_C_API OrreryStatus orrery_orbits_create(const OrreryAllocator* allocator,
                                               OrreryOrbits** orbits);
ORRERY_C_API void orrery_orbits_destroy(OrreryOrbits* orbits);

/// The node's rotation is a turn of `phase + rate * time` about `axis`, followed by `tilt`.
typedef struct OrrerySpin {
    double rate, phase;
    OrreryVec3 axis;
    OrreryQuat tilt;
    uint32_t unused;
} OrrerySpin;

/// The node's translation is {`radius`, 0, 0}, turned by `phase + rate * time` about y and then by
/// `tilt`.
typedef struct OrreryOrbit {
    double radius, rate, phase;
    OrreryQuat tilt;
} OrreryOrbit;

// clang-format off
/// Initialisers with the defaults of C++.
#define ORRERY_SPIN_DEFAULTS {0, 0, {0, 1, 0}, {0, 0, 0, 1}, 0}
#define ORRERY_ORBIT_DEFAULTS {1, 0, 0, {0, 0, 0, 1}}
// clang-format on

/// Binds `node`, or replaces its motion. `spin` and `orbit` may be null. With `precise` they are
/// written in double precision.
ORRERY_C_API OrreryStatus orrery_orbits_add(OrreryOrbits* orbits, const OrreryHierarchy* scene,
                                            OrreryNode node, const OrrerySpin* spin,
                                            const OrreryOrbit* orbit, OrreryBool precise);

/// Unbinds `node`, and says whether it was bound.
ORRERY_C_API OrreryBool orrery_orbits_remove(OrreryOrbits* orbits, OrreryNode node);
ORRERY_C_API size_t orrery_orbits_size(const OrreryOrbits* orbits);

/// Poses the bound nodes at `time`, and drops the motions of those that have been destroyed.
ORRERY_C_API OrreryStatus orrery_orbits_apply(OrreryOrbits* orbits, OrreryHierarchy* scene,
                                              double time, OrreryRefusal* refusal);

/// To go with `orrery_hierarchy_copy_from`.
ORRERY_C_API OrreryStatus orrery_orbits_copy_from(OrreryOrbits* orbits,
                                                  const OrreryHierarchy* scene,
                                                  const OrreryOrbits* other);
