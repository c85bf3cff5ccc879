/// @file
/// How Orrery fits into its host: threads, memory, profiling and the handler of refusals.
///
/// These structs are copied. Their functions and contexts must outlive what was made with them.
#pragma once

#include <orrery/c/base.h>

/// One task of the work that an executor is given.
typedef void (*OrreryJob)(void* job_context, size_t task);

/// Your job system, in place of oneTBB. Tasks never wait for each other, so any order and any
/// number of threads is correct.
typedef struct OrreryExecutor {
    uint32_t struct_size;
    void* context;

    /// How many tasks can usefully run at once, the calling thread included.
    size_t (*concurrency)(void* context);

    /// Calls `job(job_context, task)` once for each task below `tasks`, and returns when all have
    /// ended.
    void (*run)(void* context, size_t tasks, OrreryJob job, void* job_context);
} OrreryExecutor;

/// Your memory, in place of the C++ heap. Requests may come from any thread that edits, but one
/// object never makes two at once.
typedef struct OrreryAllocator {
    uint32_t struct_size;
    void* context;

    /// Returns null if there is no memory. `alignment` is a power of two, 64 at most.
    void* (*allocate)(void* context, size_t bytes, size_t alignment);

    /// Gets the size and the alignment with which the memory was allocated.
    void (*deallocate)(void* context, void* memory, size_t bytes, size_t alignment);

    /// May be null. Enlarges `memory` without copying it, as by mapping more pages, and returns
    /// where it then lies; or returns null, and leaves it as it was.
    void* (*grow_without_copy)(void* context, void* memory, size_t bytes, size_t new_bytes,
                               size_t alignment);
} OrreryAllocator;

/// Shows Orrery's work in your profiler. Zones nest, and end on the thread where they began.
/// Several threads call these functions at once, and neither may use the hierarchy.
typedef struct OrreryProfiler {
    uint32_t struct_size;
    void* context;

    /// `name` is static text. The result goes to `end_zone`.
    uint64_t (*begin_zone)(void* context, const char* name);
    void (*end_zone)(void* context, uint64_t zone);
} OrreryProfiler;

/// Hears of every refusal, on any thread and perhaps on several at once. It must not use the
/// hierarchy. `refusal` is valid until it returns.
typedef void (*OrreryHandler)(void* context, const OrreryRefusal* refusal);

/// The SIMD instructions that the kernels use. All give the same bits.
typedef uint32_t OrreryInstructionSet;
enum ORRERY_UINT32 {
    ORRERY_INSTRUCTION_SET_BEST = 0,
    ORRERY_INSTRUCTION_SET_PORTABLE = 1,
    ORRERY_INSTRUCTION_SET_SSE4 = 2,
    ORRERY_INSTRUCTION_SET_AVX2 = 3,
    ORRERY_INSTRUCTION_SET_AVX512 = 4,
    ORRERY_INSTRUCTION_SET_NEON = 5,
    ORRERY_INSTRUCTION_SET_SIMD128 = 6
};

/// For a hierarchy or a forest. No option changes a result.
typedef struct OrreryOptions {
    uint32_t struct_size;

    /// For tests. If the CPU lacks this set, the handler is told and the best one is used.
    OrreryInstructionSet instruction_set;

    /// The most threads to work on, the caller's included. 0 is all that the executor has.
    size_t threads;

    const OrreryExecutor* executor;    ///< If null, oneTBB; or without that, the calling thread.
    const OrreryAllocator* allocator;  ///< If null, the C++ heap.
    const OrreryProfiler* profiler;    ///< May be null.
    OrreryHandler handler;             ///< If null, stderr, less often as refusals mount up.
    void* handler_context;
} OrreryOptions;
