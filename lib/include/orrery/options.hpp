#pragma once

#include <orrery/allocator.hpp>
#include <orrery/executor.hpp>
#include <orrery/instruction_set.hpp>
#include <orrery/profiler.hpp>
#include <orrery/status.hpp>

#include <cstddef>
#include <functional>

namespace orrery {

/// How a `Hierarchy` fits into its host. No option changes a result.
struct Options {
    /// The most threads to work on, the caller's included. 0 means all that the executor has, up to
    /// 128.
    std::size_t threads = 0;

    /// If null, work runs in the caller's oneTBB arena, or, in a build without oneTBB, on the
    /// calling thread.
    Executor* executor = nullptr;

    /// If null, memory comes from the C++ heap. On Linux, large arrays are mapped instead, so that
    /// they get huge pages and grow without a copy.
    Allocator* allocator = nullptr;

    /// Called for every refusal, on any thread and perhaps on several at once. It must neither
    /// throw nor use the hierarchy. If empty, refusals are written to stderr, less often as they
    /// mount up.
    std::function<void(const Refusal&)> handler{};

    /// For tests and benchmarks. If the CPU lacks this set, the handler is told and the best one is
    /// used.
    InstructionSet instruction_set = InstructionSet::best;

    /// If set, it is told where Orrery's work begins and ends.
    Profiler* profiler = nullptr;
};

}  // namespace orrery
