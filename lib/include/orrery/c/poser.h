/// @file
/// `orrery::Poser`: a frame of many rigs, skins and views.
#pragma once

#include <orrery/c/base.h>
#include <orrery/c/hierarchy.h>
#include <orrery/c/host.h>
#include <orrery/c/rig.h>

/// The working space of the calls below. Keep it from frame to frame. Calls that overlap need one
/// each.
typedef struct OrreryPoser OrreryPoser;

/// A null `allocator` is the C++ heap.
ORRERY_C_API OrreryStatus orrery_poser_create(const OrreryAllocator* allocator,
                                              OrreryPoser** poser);
ORRERY_C_API void orrery_poser_destroy(OrreryPoser* poser);

/// `orrery_rig_advance` for each of `rigs`, in one parallel step. `reports` is null, or has another
/// for each rig. If a rig or a report is null or repeats, the refusal's `index` is its position.
ORRERY_C_API OrreryStatus orrery_poser_advance(OrreryPoser* poser, OrreryHierarchy* scene,
                                               OrreryRig* const* rigs, size_t count, double seconds,
                                               OrreryReport* const* reports,
                                               OrreryRefusal* refusal);

/// The arguments of one `orrery_rig_write_palettes`.
typedef struct OrreryPaletteRequest {
    const OrreryRig* rig;
    const OrrerySkin* skin;
    const OrreryInstance* instances;
    size_t count;
    const OrreryMatrixBuffer* out;
    const OrreryPaletteView* view;  ///< May be null.
} OrreryPaletteRequest;

/// Fills all the requests in one parallel step, and poses an instance once for each view that it is
/// asked for in. All or nothing: the refusal's `index` is the request.
ORRERY_C_API OrreryStatus orrery_poser_write(OrreryPoser* poser, const OrreryHierarchy* scene,
                                             const OrreryPaletteRequest* requests, size_t count,
                                             OrreryRefusal* refusal);
