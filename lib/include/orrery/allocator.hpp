#pragma once

#include <cstddef>

namespace orrery {

/// The host's memory, in place of the C++ heap. It must outlive the objects that use it.
/// Requests are few and large. They may come from any thread that edits, but one object never
/// makes two at once: only an allocator that several objects share needs a lock.
class Allocator {
public:
    virtual ~Allocator() = default;

    /// Returns null if there is no memory. `alignment` is a power of two, 64 at most.
    virtual void* allocate(std::size_t bytes, std::size_t alignment) noexcept = 0;

    /// Gets the size and alignment with which the memory was allocated.
    virtual void deallocate(void* memory, std::size_t bytes, std::size_t alignment) noexcept = 0;

    /// Optional. Enlarges `memory` to `new_bytes` without copying it, as by mapping more pages, and
    /// returns where it then lies. It counts as allocated with the new size. Null leaves it as it
    /// was, and Orrery then allocates and copies, which in a large scene takes several frames'
    /// time.
    virtual void* grow_without_copy(void* /*memory*/, std::size_t /*bytes*/,
                                    std::size_t /*new_bytes*/, std::size_t /*alignment*/) noexcept {
        return nullptr;
    }
};

}  // namespace orrery
