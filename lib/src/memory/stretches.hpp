#pragma once

#include <cstddef>

namespace orrery::detail {

/// Calls `visit(first, end)` for the longest stretches from `first` up to `end` that are made of
/// runs of `run_length` items, leaving out each run for whose number `skip` is true.
template <class Skip, class Visit>
void for_each_stretch(std::size_t first, std::size_t end, std::size_t run_length, Skip skip,
                      Visit visit) {
    std::size_t start = first;
    for (std::size_t run = first / run_length; run * run_length < end; ++run) {
        if (skip(run)) {
            if (start < run * run_length) {
                visit(start, run * run_length);
            }
            start = (run + 1) * run_length;
        }
    }
    if (start < end) {
        visit(start, end);
    }
}

}  // namespace orrery::detail
