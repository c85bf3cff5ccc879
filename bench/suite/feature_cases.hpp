// What only Orrery does: loading, bulk output, large worlds, interpolation and rollback. The
// baseline is its full update, unless another is named.
#pragma once

#include "harness/case.hpp"
#include "suite/scene_spec.hpp"

#include <cstddef>
#include <vector>

namespace bench {

/// "load": a new hierarchy, `reserve`, `create_many` and the first update, which sorts the storage.
Case load_case(const SceneSpec& spec, std::size_t threads);

/// "memory": the bytes that a hierarchy holds after a load and a full update, with its changes
/// read. "memory-ticks": the same, with the history for interpolation.
Case memory_case(const SceneSpec& spec, bool with_ticks = false);

/// "write-worlds": every world into a buffer, as 3x4, in the order of creation.
/// "write-worlds-4x4": the same, as 4x4.
std::vector<Case> write_worlds_cases(const SceneSpec& spec, std::size_t threads);

/// "move-origin": the roots are precise and far away; the origin moves, and the scene is updated.
Case origin_case(const SceneSpec& spec, std::size_t threads);

/// "interpolate": at a new fraction, between two ticks in which every node has turned.
Case interpolate_case(const SceneSpec& spec, std::size_t threads);

/// "restore": `copy_from`; and, as its baseline, `memcpy` of the bytes that a copy allocates.
std::vector<Case> restore_cases(const SceneSpec& spec);

}  // namespace bench
