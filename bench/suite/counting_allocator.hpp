#pragma once

#include "peers/huge_vector.hpp"

#include <orrery/allocator.hpp>

#include <algorithm>

namespace bench {

class CountingAllocator final : public orrery::Allocator {
public:
    void* allocate(std::size_t bytes, std::size_t /*alignment*/) noexcept override {
        try {
            void* memory = heap_.allocate(bytes);
            held += bytes;
            peak = std::max(peak, held);
            return memory;
        } catch (const std::bad_alloc&) {
            return nullptr;
        }
    }

    void deallocate(void* memory, std::size_t bytes, std::size_t /*alignment*/) noexcept override {
        held -= bytes;
        heap_.deallocate(static_cast<std::byte*>(memory), bytes);
    }

    std::size_t held = 0;
    std::size_t peak = 0;

private:
    HugePageAllocator<std::byte> heap_;
};

}  // namespace bench
