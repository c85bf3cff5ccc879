#pragma once

#include <cstddef>
#include <new>
#include <vector>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace bench {

/// Asks for huge pages for large arrays, as Orrery's default allocator does, so that no peer loses
/// to it by TLB misses.
template <class T>
struct HugePageAllocator {
    using value_type = T;

    HugePageAllocator() = default;
    template <class Other>
    HugePageAllocator(const HugePageAllocator<Other>& /*other*/) {}

    T* allocate(std::size_t count) {
        const auto unit = static_cast<std::size_t>(alignment(count));
        const std::size_t bytes = (count * sizeof(T) + unit - 1) / unit * unit;
        void* memory = ::operator new(bytes, alignment(count));
#ifdef __linux__
        if (unit == huge_page) {
            madvise(memory, bytes, MADV_HUGEPAGE);
        }
#endif
        return static_cast<T*>(memory);
    }

    void deallocate(T* memory, std::size_t count) { ::operator delete(memory, alignment(count)); }

    friend bool operator==(const HugePageAllocator&, const HugePageAllocator&) = default;

private:
    static constexpr std::size_t huge_page = std::size_t{2} << 20U;
    static constexpr std::size_t cache_line = 64;

    static std::align_val_t alignment(std::size_t count) {
        return std::align_val_t{count * sizeof(T) >= huge_page / 4 ? huge_page : cache_line};
    }
};

template <class T>
using HugeVector = std::vector<T, HugePageAllocator<T>>;

}  // namespace bench
