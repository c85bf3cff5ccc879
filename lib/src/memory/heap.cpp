#include "memory/heap.hpp"

#include <cstdint>
#include <new>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace orrery::detail {
namespace {

class CppHeap : public Allocator {
public:
    void* allocate(std::size_t bytes, std::size_t alignment) noexcept override {
        return ::operator new (bytes, std::align_val_t{alignment}, std::nothrow);
    }

    void deallocate(void* memory, std::size_t /*bytes*/, std::size_t alignment) noexcept override {
        ::operator delete (memory, std::align_val_t{alignment});
    }
};

#if defined(__linux__)

/// Gives each large array a mapping of its own, in huge pages: scattered edits of a large scene
/// otherwise miss the TLB as often as the cache.
class Heap final : public CppHeap {
public:
    void* allocate(std::size_t bytes, std::size_t alignment) noexcept override {
        return bytes < least_mapped ? CppHeap::allocate(bytes, alignment) : map(bytes);
    }

    void deallocate(void* memory, std::size_t bytes, std::size_t alignment) noexcept override {
        if (bytes < least_mapped) {
            CppHeap::deallocate(memory, bytes, alignment);
        } else {
            munmap(memory, whole_pages(bytes));
        }
    }

    void* grow_without_copy(void* memory, std::size_t bytes, std::size_t new_bytes,
                            std::size_t /*alignment*/) noexcept override {
        if (bytes < least_mapped) {
            return nullptr;
        }
        if (whole_pages(bytes) == whole_pages(new_bytes)) {
            return memory;
        }
        // Huge pages move whole only to a place that is aligned as they are.
        void* const place = map(new_bytes);
        const bool moved =
            place != nullptr && mremap(memory, whole_pages(bytes), whole_pages(new_bytes),
                                       MREMAP_MAYMOVE | MREMAP_FIXED, place) != MAP_FAILED;
        return moved ? place : nullptr;
    }

private:
    static constexpr std::size_t huge_page = std::size_t{2} << 20;
    static constexpr std::size_t least_mapped = huge_page / 2;

    static std::size_t whole_pages(std::size_t bytes) {
        return (bytes + huge_page - 1) / huge_page * huge_page;
    }

    static void* map(std::size_t bytes) {
        const std::size_t length = whole_pages(bytes);
        void* const wider = mmap(nullptr, length + huge_page, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (wider == MAP_FAILED) {
            return nullptr;
        }
        const std::size_t before = -reinterpret_cast<std::uintptr_t>(wider) % huge_page;
        std::byte* const aligned = static_cast<std::byte*>(wider) + before;
        if (before != 0) {
            munmap(wider, before);
        }
        munmap(aligned + length, huge_page - before);
        madvise(aligned, length, MADV_HUGEPAGE);
        return aligned;
    }
};

#else
using Heap = CppHeap;
#endif

}  // namespace

Allocator& or_heap(Allocator* allocator) {
    // Never destroyed: a hierarchy with static lifetime may be the last to use it.
    alignas(Heap) static std::byte place[sizeof(Heap)];
    static Heap* const heap = new (place) Heap;
    return allocator != nullptr ? *allocator : *heap;
}

}  // namespace orrery::detail
