#include "c/host.hpp"

#include <functional>

namespace orrery::c {

HostAllocator::HostAllocator(Call& call, const OrreryAllocator* given)
    : callbacks_(call.read(given)) {
    call.check(
        given == nullptr || (callbacks_.allocate != nullptr && callbacks_.deallocate != nullptr),
        ORRERY_ERROR_NULL_POINTER);
}

void* HostAllocator::allocate(std::size_t bytes, std::size_t alignment) noexcept {
    return callbacks_.allocate != nullptr
               ? callbacks_.allocate(callbacks_.context, bytes, alignment)
               : ::operator new (bytes, std::align_val_t{alignment}, std::nothrow);
}

void HostAllocator::deallocate(void* memory, std::size_t bytes, std::size_t alignment) noexcept {
    if (callbacks_.deallocate != nullptr) {
        callbacks_.deallocate(callbacks_.context, memory, bytes, alignment);
    } else {
        ::operator delete (memory, std::align_val_t{alignment});
    }
}

void* HostAllocator::grow_without_copy(void* memory, std::size_t bytes, std::size_t new_bytes,
                                       std::size_t alignment) noexcept {
    return callbacks_.grow_without_copy != nullptr
               ? callbacks_.grow_without_copy(callbacks_.context, memory, bytes, new_bytes,
                                              alignment)
               : nullptr;
}

HostExecutor::HostExecutor(Call& call, const OrreryExecutor* given) : callbacks_(call.read(given)) {
    call.check(given == nullptr || (callbacks_.concurrency != nullptr && callbacks_.run != nullptr),
               ORRERY_ERROR_NULL_POINTER);
}

std::size_t HostExecutor::concurrency() const noexcept {
    return callbacks_.concurrency(callbacks_.context);
}

void HostExecutor::run(std::size_t tasks, Job job) noexcept {
    const OrreryJob call = [](void* context, std::size_t task) {
        (*static_cast<Job*>(context))(task);
    };
    callbacks_.run(callbacks_.context, tasks, call, &job);
}

HostProfiler::HostProfiler(Call& call, const OrreryProfiler* given) : callbacks_(call.read(given)) {
    call.check(
        given == nullptr || (callbacks_.begin_zone != nullptr && callbacks_.end_zone != nullptr),
        ORRERY_ERROR_NULL_POINTER);
}

std::uint64_t HostProfiler::begin_zone(const char* name) noexcept {
    return callbacks_.begin_zone(callbacks_.context, name);
}

void HostProfiler::end_zone(std::uint64_t zone) noexcept {
    callbacks_.end_zone(callbacks_.context, zone);
}

Host::Host(Call& call, const OrreryOptions& options)
    : allocator(call, options.allocator),
      executor(call, options.executor),
      profiler(call, options.profiler),
      reporter(options.handler, options.handler_context),
      threads(options.threads),
      instruction_set(
          call.choice(options.instruction_set,
                      {InstructionSet::best, InstructionSet::portable, InstructionSet::sse4,
                       InstructionSet::avx2, InstructionSet::avx512, InstructionSet::neon,
                       InstructionSet::simd128})) {}

Options Host::options() {
    // A function that holds a reference is made without allocating.
    return {.threads = threads,
            .executor = executor.or_null(),
            .allocator = allocator.or_null(),
            .handler = std::cref(reporter),
            .instruction_set = instruction_set,
            .profiler = profiler.or_null()};
}

}  // namespace orrery::c
