#include "memory/heap.hpp"

#include <new>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace orrery::detail {
namespace {

class Heap final : public Allocator {
public:
    void* allocate(std::size_t bytes, std::size_t alignment) noexcept override {
        void* memory = ::operator new(bytes, widen(bytes, alignment), std::nothrow);
#if defined(MADV_HUGEPAGE)
        if (memory != nullptr && bytes >= huge_page) {
            // Scattered edits of a large scene otherwise miss the TLB as often as the cache.
            madvise(memory, bytes - bytes % huge_page, MADV_HUGEPAGE);
        }
#endif
        return memory;
    }

    void deallocate(void* memory, std::size_t bytes, std::size_t alignment) noexcept override {
        ::operator delete(memory, widen(bytes, alignment));
    }

private:
    static constexpr std::size_t huge_page = std::size_t{2} << 20;

    static std::align_val_t widen(std::size_t bytes, std::size_t alignment) {
        return std::align_val_t{bytes >= huge_page ? huge_page : alignment};
    }
};

}  // namespace

Allocator& or_heap(Allocator* allocator) {
    // Never destroyed: a hierarchy with static lifetime may be the last to use it.
    alignas(Heap) static std::byte place[sizeof(Heap)];
    static Heap* const heap = new (place) Heap;
    return allocator != nullptr ? *allocator : *heap;
}

}  // namespace orrery::detail
