// Compiles the kernels for each instruction set, and chooses among them at run time. The choice is
// made per hierarchy, so Highway's own dispatch table, which is global, goes unused.

#include "kernels/kernels.hpp"

#include <array>

#ifndef HWY_DISABLED_TARGETS
#if defined(__x86_64__) || defined(_M_X64)
// The sets in between would compile to the same code as their neighbours.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | (HWY_AVX3 - 1))
#else
// The kernels need vectors whose size is known at compile time, and NEON is always there.
#define HWY_DISABLED_TARGETS (HWY_RVV | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#define HWY_COMPILE_ONLY_STATIC
// This turns Highway's detection off, and with it a target attribute that GCC does not give to the
// implicit constructors of structs of vectors.
#ifndef TOOLCHAIN_MISS_SYS_AUXV_H
#define TOOLCHAIN_MISS_SYS_AUXV_H
#endif
#endif
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// CMake can check the version of a package, but not that of a parent project's target.
static_assert(HWY_MAJOR * 10000 + HWY_MINOR * 100 + HWY_PATCH >= 10003,
              "Orrery needs Highway 1.0.3 or later");
#if HWY_ARCH_WASM
static_assert(HWY_MAJOR * 100 + HWY_MINOR >= 102, "On WebAssembly, Orrery needs Highway 1.2");
#endif

#include "kernels/hierarchy/check-inl.hpp"
#include "kernels/hierarchy/circles-inl.hpp"
#include "kernels/hierarchy/compose-inl.hpp"
#include "kernels/hierarchy/cull-inl.hpp"
#include "kernels/hierarchy/doubles-inl.hpp"
#include "kernels/hierarchy/fill-inl.hpp"
#include "kernels/hierarchy/forest-inl.hpp"
#include "kernels/hierarchy/output-inl.hpp"
#include "kernels/hierarchy/path-inl.hpp"
#include "kernels/hierarchy/pick-inl.hpp"
#include "kernels/hierarchy/solve-inl.hpp"
#include "kernels/ik/ik-inl.hpp"
#include "kernels/pose/alone-inl.hpp"
#include "kernels/pose/sample-inl.hpp"
#include "kernels/pose/store-inl.hpp"
#include "kernels/simd/blend-inl.hpp"

namespace orrery::detail::HWY_NAMESPACE {

template <class D>
constexpr PoseKernels pose_kernels{width<D>,
                                   HWY_MIN(width<D> * 5 / 8 + 1, 9),
                                   find_keys<D>,
                                   sample<D>,
                                   blend_ticks<D>,
                                   compose_group<D>,
                                   compose_alone_or_null<D>(),
                                   write_stored<D>,
                                   write_lined<D>,
                                   write_entry<D>,
                                   store_blocks<D>};

template <class D>
constexpr Kernels kernels_of_width{pick<D>,
                                   compose<D>,
                                   sweep_lined<D>,
                                   compose_one,
                                   read_world<RowTag<D>>,
                                   compose_path<RowTag<D>>,
                                   split_matrices<D>,
                                   blend_one,
                                   &pose_kernels<D>,
                                   surely_unit<D>,
                                   handles_match<D>,
                                   compose_forest<D>,
                                   write_listed<D>,
                                   write_lanes<D>,
                                   culling::cull<D>,
                                   culling::bounds_valid<D>,
                                   all_finite<D>,
                                   surely_storable<D>,
                                   in_first_lane<D>,
                                   fill_blocks<D>,
                                   shift_ticks<D>,
                                   store_circles<D>,
                                   wide::compose_doubles<D>,
                                   wide::solve_poses<D>,
                                   &wide::ik_kernels<D>};

[[maybe_unused]] constexpr Kernels widest = kernels_of_width<hn::CappedTag<float, block_size>>;

}  // namespace orrery::detail::HWY_NAMESPACE

#if HWY_ONCE

namespace orrery {
namespace detail {
namespace {

const Kernels* compiled(InstructionSet set) {
    switch (set) {
        case InstructionSet::portable:
            return &HWY_STATIC_DISPATCH(kernels_of_width)<HWY_STATIC_DISPATCH(OneLane)>;
        case InstructionSet::sse4: return HWY_CHOOSE_SSE4(widest);
        case InstructionSet::avx2: return HWY_CHOOSE_AVX2(widest);
        case InstructionSet::avx512: return HWY_CHOOSE_AVX3(widest);
#if HWY_ARCH_ARM_A64
        case InstructionSet::neon: return &HWY_STATIC_DISPATCH(widest);
#elif HWY_ARCH_WASM && HWY_STATIC_TARGET == HWY_WASM
        case InstructionSet::simd128: return &HWY_STATIC_DISPATCH(widest);
#endif
        default: return nullptr;
    }
}

struct Supported {
    std::array<InstructionSet, 5> sets{};
    std::size_t count = 0;

    Supported() {
        add(InstructionSet::portable, true);
        add(InstructionSet::neon, true);
        add(InstructionSet::simd128, true);
#if HWY_ARCH_X86
        const auto targets = hwy::SupportedTargets();
        add(InstructionSet::sse4, (targets & HWY_SSE4) != 0);
        add(InstructionSet::avx2, (targets & HWY_AVX2) != 0);
        add(InstructionSet::avx512, (targets & HWY_AVX3) != 0);
#endif
    }

    void add(InstructionSet set, bool runs) {
        if (runs && compiled(set) != nullptr) {
            sets[count++] = set;
        }
    }
};

}  // namespace

InstructionSet choose(InstructionSet set) {
    const std::span<const InstructionSet> supported = supported_instruction_sets();
    for (const InstructionSet candidate : supported) {
        if (candidate == set) {
            return set;
        }
    }
    return supported.back();
}

const Kernels& kernels_for(InstructionSet set) { return *compiled(choose(set)); }

}  // namespace detail

std::span<const InstructionSet> supported_instruction_sets() noexcept {
    static const detail::Supported supported;
    return {supported.sets.data(), supported.count};
}

const char* describe(InstructionSet set) noexcept {
    switch (set) {
        case InstructionSet::best: return "best";
        case InstructionSet::portable: return "portable";
        case InstructionSet::sse4: return "SSE4";
        case InstructionSet::avx2: return "AVX2";
        case InstructionSet::avx512: return "AVX-512";
        case InstructionSet::neon: return "NEON";
        case InstructionSet::simd128: return "SIMD128";
    }
    return "unknown";
}

}  // namespace orrery

#endif
