#pragma once

#include <cstddef>

namespace orrery {

/// A reference to work that is split into numbered tasks. It is valid until `Executor::run`
/// returns.
class Job {
public:
    using Function = void (*)(void* context, std::size_t task) noexcept;

    Job(Function function, void* context) : function_(function), context_(context) {}

    void operator()(std::size_t task) const noexcept { function_(context_, task); }

private:
    Function function_;
    void* context_;
};

/// The host's job system, in place of oneTBB. It must outlive the hierarchies that use it.
///
///     struct EngineJobs final : orrery::Executor {
///         std::size_t concurrency() const noexcept override { return pool.size(); }
///         void run(std::size_t n, orrery::Job job) noexcept override { pool.for_each(n, job); }
///     };
///
/// Tasks never wait for each other, and those that start first take over the work of the late
/// ones, so any order and any number of threads is correct.
class Executor {
public:
    virtual ~Executor() = default;

    /// How many tasks can usefully run at once, the calling thread included.
    virtual std::size_t concurrency() const noexcept = 0;

    /// Calls `job(task)` once for each task below `tasks`, and returns when all have ended. Two
    /// calls of `run` overlap only if your own const calls on the hierarchy overlap or nest.
    virtual void run(std::size_t tasks, Job job) noexcept = 0;
};

}  // namespace orrery
