#include "jobs/bulk_copy.hpp"

#include <algorithm>
#include <cstring>

namespace orrery::detail {
namespace {

/// Shorter arrays are copied at once.
constexpr std::size_t least_run_bytes = 4096;

/// The fewest bytes that are worth a thread.
constexpr std::size_t least_range_bytes = std::size_t{1} << 20;

/// Few, because `memcpy` keeps a copy out of the cache only if it is long.
constexpr std::size_t ranges_per_thread = 4;

}  // namespace

void BulkCopy::operator()(void* to, const void* from, std::size_t bytes) {
    if (bytes < least_run_bytes || count_ == runs_.size()) {
        std::memcpy(to, from, bytes);
        return;
    }
    runs_[count_++] = {static_cast<std::byte*>(to), static_cast<const std::byte*>(from), bytes};
    bytes_ += bytes;
}

void BulkCopy::finish(const Workers& workers) {
    const std::size_t threads = bytes_ < 2 * least_range_bytes ? 1 : workers.threads();
    const std::size_t ranges =
        threads == 1 ? 1 : std::min(threads * ranges_per_thread, bytes_ / least_range_bytes);
    workers.for_ranges(bytes_, bytes_ / ranges + 1,
                       [this](std::size_t first, std::size_t count) { copy_range(first, count); });
    count_ = bytes_ = 0;
}

void BulkCopy::copy_range(std::size_t first, std::size_t count) const {
    for (const Run* run = runs_.data(); count != 0; ++run) {
        const std::size_t skipped = std::min(first, run->bytes);
        const std::size_t bytes = std::min(count, run->bytes - skipped);
        std::memcpy(run->to + skipped, run->from + skipped, bytes);
        first -= skipped;
        count -= bytes;
    }
}

}  // namespace orrery::detail
