#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#if !defined(__GNUC__) && defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace orrery::detail {

inline constexpr std::size_t cache_line = 64;

/// Starts to fetch the cache lines of `bytes` bytes from `first` on.
inline void prefetch([[maybe_unused]] const void* first, std::size_t bytes = 1) {
    for (std::size_t line = 0; line < bytes; line += cache_line) {
#if defined(__GNUC__)
        __builtin_prefetch(static_cast<const char*>(first) + line);
        // Without this, GCC finds that the function has no effect and drops its calls.
        __asm__ volatile("");
#elif defined(_M_X64)
        _mm_prefetch(static_cast<const char*>(first) + line, _MM_HINT_T0);
#endif
    }
}

/// Starts to fetch the line that lies `bytes` after `first`, which may be outside its array.
inline void prefetch_past(const void* first, std::size_t bytes) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not be moved out of its array
    prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(first) + bytes));
}

/// All of `items` if they take up to `Lines` lines, and otherwise some, with no loop to set up.
template <std::size_t Lines, class T>
void prefetch_items(std::span<T> items) {
    for (std::size_t line = 0; line < Lines; ++line) {
        prefetch_past(items.data(), line * (items.size_bytes() / Lines));
    }
    prefetch_past(items.data(), items.size_bytes() - 1);
}

/// As `prefetch_past` for `count` bytes, and only as far as the second-level cache.
inline void prefetch_far(const void* first, std::size_t bytes, [[maybe_unused]] std::size_t count) {
    [[maybe_unused]] const std::uintptr_t start = reinterpret_cast<std::uintptr_t>(first) + bytes;
#if defined(__GNUC__)
    for (std::size_t line = 0; line < count; line += cache_line) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): as above
        __builtin_prefetch(reinterpret_cast<const void*>(start + line), 0, 2);
        __asm__ volatile("");
    }
#endif
}

}  // namespace orrery::detail
