// The host's callbacks, behind the interfaces that C++ takes.
#pragma once

#include "c/call.hpp"
#include "c/reporter.hpp"

#include <orrery/c/host.h>
#include <orrery/options.hpp>

#include <new>

namespace orrery::c {

/// Without callbacks it is the C++ heap.
class HostAllocator final : public Allocator {
public:
    /// `given` may be null.
    HostAllocator(Call& call, const OrreryAllocator* given);

    /// As C++ takes it, which has a better heap of its own for large arrays.
    Allocator* or_null() { return callbacks_.allocate != nullptr ? this : nullptr; }

    void* allocate(std::size_t bytes, std::size_t alignment) noexcept override;
    void deallocate(void* memory, std::size_t bytes, std::size_t alignment) noexcept override;
    void* grow_without_copy(void* memory, std::size_t bytes, std::size_t new_bytes,
                            std::size_t alignment) noexcept override;

private:
    OrreryAllocator callbacks_;
};

class HostExecutor final : public Executor {
public:
    /// `given` may be null.
    HostExecutor(Call& call, const OrreryExecutor* given);

    Executor* or_null() { return callbacks_.run != nullptr ? this : nullptr; }

    std::size_t concurrency() const noexcept override;
    void run(std::size_t tasks, Job job) noexcept override;

private:
    OrreryExecutor callbacks_;
};

class HostProfiler final : public Profiler {
public:
    /// `given` may be null.
    HostProfiler(Call& call, const OrreryProfiler* given);

    Profiler* or_null() { return callbacks_.begin_zone != nullptr ? this : nullptr; }

    std::uint64_t begin_zone(const char* name) noexcept override;
    void end_zone(std::uint64_t zone) noexcept override;

private:
    OrreryProfiler callbacks_;
};

/// What a hierarchy or a forest has from its host.
struct Host {
    /// Checks `options`, which `Call::read` has given.
    Host(Call& call, const OrreryOptions& options);

    /// They point into this.
    Options options();

    HostAllocator allocator;
    HostExecutor executor;
    HostProfiler profiler;
    Reporter reporter;
    std::size_t threads;
    InstructionSet instruction_set;
};

/// Makes an object in the host's memory. Without any, it refuses the call and gives null.
template <class Object, class... Arguments>
Object* make_object(Call& call, HostAllocator& allocator, const Arguments&... arguments) {
    void* const memory = allocator.allocate(sizeof(Object), alignof(Object));
    call.check(memory != nullptr, ORRERY_ERROR_NO_MEMORY);
    return memory != nullptr ? new (memory) Object(arguments...) : nullptr;
}

/// `allocator` is a copy, since the original ends with the object.
template <class Object>
void destroy_object(Object* object, HostAllocator allocator) {
    object->~Object();
    allocator.deallocate(object, sizeof(Object), alignof(Object));
}

/// A C++ object that needs only an allocator, beside that allocator.
template <class Value>
struct WithAllocator {
    explicit WithAllocator(HostAllocator given)
        : allocator(std::move(given)), value(allocator.or_null()) {}

    HostAllocator allocator;
    Value value;
};

/// The two functions that start and end the life of such an object.
template <class Object>
OrreryStatus create_with(const char* name, const OrreryAllocator* allocator, Object** object) {
    Call call(name);
    HostAllocator memory(call.output(object), allocator);
    return call.run([&] { *object = make_object<Object>(call, memory, memory); });
}
template <class Object>
void destroy_with_allocator(Object* object) {
    if (object != nullptr) {
        destroy_object(object, object->allocator);
    }
}

}  // namespace orrery::c
