#include "jobs/workers.hpp"

#include <algorithm>
#include <atomic>
#include <cassert>
#include <new>

namespace orrery::detail {
namespace {

constexpr std::size_t max_tasks = 128;

/// Each task owns a share of the ranges, the same in every call, so that data tends to stay with
/// one core from the batch write to the update, and from frame to frame. A task that has finished
/// its share goes on to the others'.
class Shares {
public:
    Shares(std::size_t size, std::size_t grain, std::size_t tasks, Workers::Function function,
           const void* context, Profiler* profiler)
        : size_(size),
          grain_(grain),
          ranges_((size - 1) / grain + 1),
          tasks_(tasks),
          function_(function),
          context_(context),
          profiler_(profiler) {
        for (std::size_t task = 0; task < tasks; ++task) {
            new (&cursor(task)) std::atomic<std::size_t>(start(task));
        }
    }

    void work(std::size_t task) {
        assert(task < tasks_ && tasks_ <= max_tasks);
        const Zone zone(profiler_, "Orrery task");
        for (std::size_t step = 0; step < tasks_; ++step) {
            const std::size_t owner = (task + step) % tasks_;
            const std::size_t end = start(owner + 1);
            std::atomic<std::size_t>& next = cursor(owner);
            while (next.load(std::memory_order_relaxed) < end) {
                const std::size_t range = next.fetch_add(1, std::memory_order_relaxed);
                if (range < end) {
                    function_(context_, range * grain_, std::min(grain_, size_ - range * grain_));
                }
            }
        }
    }

private:
    // A union, so that the cursors of absent tasks cost no cache line.
    union Cursor {
        Cursor() {}
        std::atomic<std::size_t> next;
        std::byte quarter_of_a_line[16];
    };

    /// Each has a cache line to itself, unless that would take too much of a small stack.
    std::atomic<std::size_t>& cursor(std::size_t task) {
        return cursors_[task * std::min<std::size_t>(max_tasks / tasks_, 4)].next;
    }

    std::size_t start(std::size_t task) const {
        return static_cast<std::size_t>(std::uint64_t{ranges_} * task / tasks_);
    }

    std::size_t size_, grain_, ranges_, tasks_;
    Workers::Function function_;
    const void* context_;
    Profiler* profiler_;
    alignas(64) Cursor cursors_[max_tasks];
};

}  // namespace

std::size_t Workers::threads() const {
    const std::size_t limit = relaxed::load(limit_);
    if (limit == 1) {
        return 1;
    }
    const std::size_t available = std::clamp<std::size_t>(executor_->concurrency(), 1, max_tasks);
    return limit == 0 ? available : std::min(limit, available);
}

void Workers::run(std::size_t size, std::size_t grain, Function function,
                  const void* context) const {
    grain = std::max<std::size_t>(grain, 1);
    const std::size_t tasks = size <= grain ? 1 : std::min(threads(), (size - 1) / grain + 1);
    if (tasks == 1) {
        for (std::size_t first = 0; first < size;) {
            const std::size_t count = std::min(grain, size - first);
            function(context, first, count);
            first += count;
        }
        return;
    }
    Shares shares(size, grain, tasks, function, context, profiler_);
    executor_->run(
        tasks,
        Job([](void* self, std::size_t task) noexcept { static_cast<Shares*>(self)->work(task); },
            &shares));
}

}  // namespace orrery::detail
