#pragma once

#include "jobs/workers.hpp"
#include "kernels/kernels.hpp"
#include "storage/storage.hpp"

#include <orrery/reports.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace orrery::detail {

/// One computation of worlds from locals: an update, or an interpolation.
struct Pass {
    const Kernels* kernels = nullptr;
    Locals locals{};
    std::span<WorldBlock> worlds{};
    Marks* marks = nullptr;

    // Each of these, if not null, gains the lanes that are computed.
    Lanes* changed = nullptr;
    Lanes* computed = nullptr;

    /// Computes special slots, or roots if `special_roots`, once their parents are done.
    void (*compute_special)(const void* context, std::uint32_t block, Lanes lanes) = nullptr;
    const void* context = nullptr;
    bool special_roots = false;

    /// If not null, by block: lanes that the kernel computes, and `compute_special` is given too.
    const Lanes* followed = nullptr;
};

/// Computes the marked slots and their descendants, but for those that are off, and clears the
/// marks.
///
/// How much a mark will cost is not known until its descendants have been found, and waking threads
/// for little work loses time. So `effort_per_tile` carries a forecast from one sweep to the next.
Statistics sweep(Storage& storage, const Pass& pass, const Workers& workers,
                 std::size_t& effort_per_tile);

/// Computes every slot of a tile that has no marks.
void sweep_whole_tile(Storage& storage, const Pass& pass, std::uint32_t tile);

}  // namespace orrery::detail
