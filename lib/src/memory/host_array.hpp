#pragma once

#include <orrery/allocator.hpp>
#include <orrery/detail/owned.hpp>

#include <algorithm>
#include <cstddef>
#include <exception>
#include <memory>
#include <new>
#include <vector>

namespace orrery::detail {

/// Lets a standard container use the host's `Allocator`, or the C++ heap if that is null.
template <class T>
struct HostAllocator {
    using value_type = T;

    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer
    static constexpr std::size_t size = sizeof(T);

    Allocator* host;

    explicit HostAllocator(Allocator* allocator) : host(allocator) {}
    template <class Other>
    HostAllocator(const HostAllocator<Other>& other) : host(other.host) {}

    T* allocate(std::size_t count) {
        if (!host) {
            return std::allocator<T>().allocate(count);
        }
        void* memory = host->allocate(count * size, alignof(T));
        if (!memory) {
            throw std::bad_alloc();
        }
        return static_cast<T*>(memory);
    }

    void deallocate(T* memory, std::size_t count) noexcept {
        if (host) {
            host->deallocate(memory, count * size, alignof(T));
        } else {
            std::allocator<T>().deallocate(memory, count);
        }
    }

    friend bool operator==(const HostAllocator&, const HostAllocator&) = default;
};

template <class T>
using HostArray = std::vector<T, HostAllocator<T>>;

/// As `reserve`, but in steps that make repeated growth linear.
template <class T>
void make_room(HostArray<T>& array, std::size_t size) {
    if (array.capacity() < size) {
        array.reserve(std::max(size, 2 * array.size()));
    }
}

/// Makes the object from its allocator and `arguments`, unless it has been made. Throws if there is
/// no memory, which that constructor must not.
template <class T, class... Arguments>
T& make_once(Owned<T>& owned, const Arguments&... arguments) {
    if (owned.get() == nullptr) {
        owned.take(new (HostAllocator<T>(owned.allocator()).allocate(1))
                       T(owned.allocator(), arguments...),
                   [](T* object, Allocator* allocator) noexcept {
                       object->~T();
                       HostAllocator<T>(allocator).deallocate(object, 1);
                   });
    }
    return *owned;
}

/// Runs `grow`, and says whether there was memory for it.
template <class Grow>
bool try_to_grow(const Grow& grow) noexcept {
    try {
        grow();
        return true;
    } catch (const std::exception&) {
        return false;
    }
}

}  // namespace orrery::detail
