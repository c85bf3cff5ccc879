#pragma once

#include <orrery/detail/export.hpp>

#include <cstdint>
#include <span>

namespace orrery {

/// The SIMD instructions that the kernels use. All give the same bits; only speed differs.
enum class InstructionSet : std::uint8_t { best, portable, sse4, avx2, avx512, neon, simd128 };

/// The instruction sets that this CPU and this build can run, from `portable` to the fastest.
ORRERY_API std::span<const InstructionSet> supported_instruction_sets() noexcept;

/// A name such as "AVX2". The text is static.
ORRERY_API const char* describe(InstructionSet set) noexcept;

}  // namespace orrery
