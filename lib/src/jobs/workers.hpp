#pragma once

#include "jobs/default_executor.hpp"
#include "jobs/float_mode.hpp"
#include "jobs/relaxed.hpp"
#include "jobs/zone.hpp"

#include <orrery/executor.hpp>

#include <cstddef>

namespace orrery::detail {

/// Spreads ranges of items over an executor's threads.
class Workers {
public:
    using Function = void (*)(const void* context, std::size_t first, std::size_t count) noexcept;

    Workers(Executor* executor, std::size_t limit, Profiler* profiler = nullptr)
        : executor_(executor != nullptr ? executor : &default_),
          limit_(limit),
          profiler_(profiler) {}

    Profiler* profiler() const { return profiler_; }

    void set_limit(std::size_t limit) { relaxed::store(limit_, limit); }
    std::size_t threads() const;

    /// Calls `function` for each run of `grain` items. A single run, or a single thread, takes them
    /// in order on the calling thread.
    void run(std::size_t size, std::size_t grain, Function function, const void* context) const;

    /// As `run`, with `body(first, count)` in the standard floating-point mode.
    template <class Body>
    void for_ranges(std::size_t size, std::size_t grain, const Body& body) const {
        const Function call = [](const void* context, std::size_t first,
                                 std::size_t count) noexcept {
            const StandardFloatMode mode;
            (*static_cast<const Body*>(context))(first, count);
        };
        run(size, grain, call, &body);
    }

private:
    DefaultExecutor default_;
    Executor* executor_;
    std::size_t limit_;
    Profiler* profiler_;
};

}  // namespace orrery::detail
