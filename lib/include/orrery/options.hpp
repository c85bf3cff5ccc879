#pragma once

#include <orrery/allocator.hpp>
#include <orrery/executor.hpp>
#include <orrery/instruction_set.hpp>
#include <orrery/status.hpp>

#include <cstddef>
#include <functional>

namespace orrery {

/// How a `Hierarchy` fits into its host. No option changes a result.
struct Options {
    /// The most threads to work on, the caller's included. 0 is all that the executor has, up
    /// to 128.
    std::size_t threads = 0;

    /// Null is the caller's oneTBB arena, or the calling thread alone in a build without oneTBB.
    Executor* executor = nullptr;

    /// Null is the C++ heap, with huge pages for large arrays where the system offers them.
    Allocator* allocator = nullptr;

    /// Told of every refusal, on any thread and perhaps on several at once. It must neither throw
    /// nor use the hierarchy. Empty writes a line to stderr, less often as refusals mount up.
    std::function<void(const Refusal&)> handler{};

    /// For tests and benchmarks. One that the CPU lacks is refused, and the best is used.
    InstructionSet instruction_set = InstructionSet::best;
};

}  // namespace orrery
