#pragma once

#include "memory/host_array.hpp"

#include <bit>
#include <cstdint>

namespace orrery::detail {

/// Where in a list each address first comes. Unlike a standard map, it keeps its memory.
class FirstUses {
public:
    explicit FirstUses(Allocator* allocator) : entries_(HostAllocator<Entry>(allocator)) {}

    /// Makes room for `count` addresses. Throws if there is no memory.
    void clear(std::size_t count) { entries_.assign(std::bit_ceil(2 * count), {}); }

    /// Gives the first position with which the address has been noted.
    std::uint32_t note(const void* address, std::uint32_t position) {
        constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
        for (std::uint64_t at = reinterpret_cast<std::uintptr_t>(address) * golden_ratio >> 32;;
             ++at) {
            Entry& entry = entries_[at & (entries_.size() - 1)];
            entry = entry.address != nullptr ? entry : Entry{address, position};
            if (entry.address == address) {
                return entry.position;
            }
        }
    }

private:
    struct Entry {
        const void* address = nullptr;
        std::uint32_t position = 0;
    };

    HostArray<Entry> entries_;
};

}  // namespace orrery::detail
