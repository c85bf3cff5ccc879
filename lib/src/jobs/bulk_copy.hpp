#pragma once

#include "jobs/workers.hpp"

#include <array>
#include <cstddef>

namespace orrery::detail {

/// Gathers the copies of many arrays, so that threads share them all behind one barrier.
class BulkCopy {
public:
    /// As `memcpy`, but the bytes may not be there until `finish`.
    void operator()(void* to, const void* from, std::size_t bytes);

    void finish(const Workers& workers);

private:
    struct Run {
        std::byte* to;
        const std::byte* from;
        std::size_t bytes;
    };

    /// Copies `count` bytes from `first` on, counted through all the runs.
    void copy_range(std::size_t first, std::size_t count) const;

    std::array<Run, 64> runs_;
    std::size_t count_ = 0, bytes_ = 0;
};

}  // namespace orrery::detail
