#include "jobs/default_executor.hpp"

#if ORRERY_USE_TBB
#include "jobs/unloading.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <oneapi/tbb/version.h>
#endif

#include <algorithm>

namespace orrery::detail {

#if ORRERY_USE_TBB

std::size_t DefaultExecutor::concurrency() const noexcept {
    // An arena keeps its width when the process is allowed fewer threads than that.
    return std::min(
        static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()),
        tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

void DefaultExecutor::run(std::size_t tasks, Job job) noexcept {
    try {
        // Isolated twice over: the caller's cancellation must not drop our tasks, and while this
        // thread waits it must not pick up a task of the caller's that uses the hierarchy.
        tbb::task_group_context context(tbb::task_group_context::isolated);
        tbb::this_task_arena::isolate([&] {
            tbb::parallel_for(std::size_t{0}, tasks, job, tbb::static_partitioner{}, context);
        });
    } catch (...) {
        // oneTBB is out of memory. Any one task takes over all the work that is left.
        job(0);
    }
    prepare_for_unloading(TBB_runtime_version());
}

#else

std::size_t DefaultExecutor::concurrency() const noexcept { return 1; }

void DefaultExecutor::run(std::size_t tasks, Job job) noexcept {
    for (std::size_t task = 0; task < tasks; ++task) {
        job(task);
    }
}

#endif

}  // namespace orrery::detail
