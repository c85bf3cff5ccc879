#pragma once

#include <atomic>
#include <cstdint>

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#elif defined(_M_ARM64) && !defined(__clang__)
#include <intrin.h>
#endif

namespace orrery::detail {

/// For its lifetime, puts this thread's floating point in the standard mode: round to nearest,
/// keep denormals, trap nothing. Engines often flush denormals, and results must not depend on
/// that.
class StandardFloatMode {
public:
    StandardFloatMode() : saved_(read()) {
        if ((saved_ & controls) != standard) {
            write((saved_ & ~controls) | standard);
        }
        // Compilers do not know that arithmetic depends on the mode, but they keep loads below
        // this.
        std::atomic_signal_fence(std::memory_order_seq_cst);
    }

    ~StandardFloatMode() {
        std::atomic_signal_fence(std::memory_order_seq_cst);
        if ((saved_ & controls) != standard) {
            write(saved_);
        }
    }

    StandardFloatMode(const StandardFloatMode&) = delete;
    StandardFloatMode& operator=(const StandardFloatMode&) = delete;

private:
#if defined(__x86_64__) || defined(_M_X64)
    using Register = std::uint32_t;
    // Flush to zero, rounding, masks, and denormals are zero.
    static constexpr Register controls = 0xFFC0;
    static constexpr Register standard = 0x1F80;
    static Register read() { return _mm_getcsr(); }
    static void write(Register value) { _mm_setcsr(value); }
#elif defined(__aarch64__) || defined(_M_ARM64)
    using Register = std::uint64_t;
    // Flush to zero, rounding, traps, and the alternate modes.
    static constexpr Register controls = 0x01C09F07;
    static constexpr Register standard = 0;
#if defined(_M_ARM64) && !defined(__clang__)
    static Register read() { return static_cast<Register>(_ReadStatusReg(ARM64_FPCR)); }
    static void write(Register value) { _WriteStatusReg(ARM64_FPCR, static_cast<__int64>(value)); }
#else
    static Register read() {
        Register value = 0;
        __asm__ volatile("mrs %0, fpcr" : "=r"(value));
        return value;
    }
    static void write(Register value) { __asm__ volatile("msr fpcr, %0" : : "r"(value)); }
#endif
#else
    using Register = std::uint32_t;
    static constexpr Register controls = 0;
    static constexpr Register standard = 0;
    static Register read() { return 0; }
    static void write(Register /*value*/) {}
#endif

    Register saved_;
};

}  // namespace orrery::detail
