// Writes worlds into the caller's memory. Highway includes this file once for each target.
//
// A world lies as three rows of 128 bits, and its place in the output is anywhere, so these work on
// one matrix at a time with vectors of four lanes. Each matrix is stored from its first byte to its
// last, as write-combined memory wants.

#if defined(ORRERY_OUTPUT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_OUTPUT_INL
#undef ORRERY_OUTPUT_INL
#else
#define ORRERY_OUTPUT_INL
#endif

#include "kernels/kernels.hpp"
#include "kernels/quads-inl.hpp"
#include "memory/prefetch.hpp"

#include <hwy/highway.h>

#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

template <class D>
using RowTag = hn::CappedTag<float, HWY_MIN(width<D>, 4)>;

template <class D>
HWY_INLINE void store_unaligned([[maybe_unused]] D d, hn::Vec<D> values, std::byte* to) {
    if constexpr (width<D> == 1) {
        const float value = hn::GetLane(values);
        std::memcpy(to, &value, sizeof value);
    } else {
        const hn::Repartition<std::uint8_t, D> bytes;
        hn::StoreU(hn::BitCast(bytes, values), bytes, reinterpret_cast<std::uint8_t*>(to));
    }
}

// Each of these writes one matrix, from the first row of a world in a `WorldBlock`.

struct AsRows {
    static constexpr std::size_t size = sizeof(World);

    HWY_INLINE void operator()(const float* world, std::byte* to) const {
        constexpr std::size_t row = size / 3;
        std::memcpy(to, world, row);
        std::memcpy(to + row, world + WorldBlock::row_stride, row);
        std::memcpy(to + 2 * row, world + 2 * WorldBlock::row_stride, row);
    }
};

template <class D>
struct AsColumns {
    static constexpr std::size_t size = sizeof(Matrix4);

    HWY_INLINE void operator()(const float* world, std::byte* to) const {
        alignas(16) static constexpr float last_row[] = {0, 0, 0, 1};
        const D d;
        // With one lane, the transpose does nothing and each turn of the loop gives one column.
        for (std::size_t column = 0; column < 4; column += width<D>) {
            const Quad<D> parts =
                transpose(d, {hn::Load(d, world + column),
                              hn::Load(d, world + WorldBlock::row_stride + column),
                              hn::Load(d, world + 2 * WorldBlock::row_stride + column),
                              hn::Load(d, last_row + column)});
            constexpr std::size_t step = width<D> * sizeof(float);
            std::byte* const first = to + column * size / 4;
            store_unaligned(d, parts.x, first);
            store_unaligned(d, parts.y, first + step);
            store_unaligned(d, parts.z, first + 2 * step);
            store_unaligned(d, parts.w, first + 3 * step);
        }
    }
};

template <class D>
struct AsProduct {
    static constexpr std::size_t size = sizeof(Matrix4);

    Matrix4 left;

    HWY_INLINE void operator()(const float* world, std::byte* to) const {
        HWY_UNROLL(4)
        for (std::size_t column = 0; column < 4; ++column) {
            for (std::size_t row = 0; row < 4; row += width<D>) {
                const D d;
                const auto turned =
                    hn::LoadU(d, left.columns[0] + row) * hn::Set(d, world[column]) +
                    hn::LoadU(d, left.columns[1] + row) *
                        hn::Set(d, world[WorldBlock::row_stride + column]) +
                    hn::LoadU(d, left.columns[2] + row) *
                        hn::Set(d, world[2 * WorldBlock::row_stride + column]);
                store_unaligned(d,
                                column == 3 ? turned + hn::LoadU(d, left.columns[3] + row) : turned,
                                to + (column * 4 + row) * sizeof(float));
            }
        }
    }
};

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
