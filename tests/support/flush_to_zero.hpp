#pragma once

#include <cstdint>

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace orrery::test {

/// For its lifetime, makes this thread take denormal numbers for zero, as engines often do.
class FlushToZero {
public:
    FlushToZero() { write(saved_ | flags); }
    ~FlushToZero() { write(saved_); }
    FlushToZero(const FlushToZero&) = delete;
    FlushToZero& operator=(const FlushToZero&) = delete;

    static bool is_on() { return (read() & flags) == flags; }

private:
#if defined(__x86_64__) || defined(_M_X64)
    static constexpr std::uint64_t flags = 0x8040;
    static std::uint64_t read() { return _mm_getcsr(); }
    static void write(std::uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#elif defined(__aarch64__)
    static constexpr std::uint64_t flags = 1 << 24;
    static std::uint64_t read() {
        std::uint64_t mode = 0;
        __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
        return mode;
    }
    static void write(std::uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
#else
    static constexpr std::uint64_t flags = 0;
    static std::uint64_t read() { return 0; }
    static void write(std::uint64_t /*mode*/) {}
#endif

    std::uint64_t saved_ = read();
};

}  // namespace orrery::test
