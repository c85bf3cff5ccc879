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
#include "kernels/simd/quads-inl.hpp"
#include "memory/prefetch.hpp"

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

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

/// Takes a matrix from another writer to memory that is aligned to 16, without fetching that.
template <class Write, class D>
struct Streamed {
    HWY_INLINE void operator()(const float* world, std::byte* to) const {
        constexpr std::size_t count = Write::size / sizeof(float);
        alignas(16) float matrix[count];
        Write{}(world, reinterpret_cast<std::byte*>(matrix));
        HWY_UNROLL(4)
        for (std::size_t i = 0; i < count; i += width<D>) {
            hn::Stream(hn::Load(D(), matrix + i), D(), reinterpret_cast<float*>(to) + i);
        }
    }
};

template <class Write>
HWY_INLINE bool write_listed_as(const Write write, const float* worlds, const NodeList list,
                                std::byte* to, std::size_t stride) {
    bool any_dead = false;
    HWY_UNROLL(2)
    for (const std::uint64_t node : list.nodes) {
        const auto index = static_cast<std::uint32_t>(node);
        // The slot, if the generations agree and it is not 0.
        std::uint64_t slot = index < list.handles.size() ? list.handles[index] - (node - index) : 0;
        if ((slot - 1) >> 31 != 0) [[unlikely]] {
            any_dead = true;
            slot = 0;
        }
        write(worlds + WorldBlock::offset(static_cast<std::size_t>(slot)), to);
        to += stride;
    }
    return any_dead;
}

template <class D>
bool write_listed(const WorldBlock* worlds, const NodeList& list, const MatrixOutput& out,
                  std::size_t first) {
    const auto* const rows = reinterpret_cast<const float*>(worlds);
    std::byte* const to = out.first + first * out.stride;
    using Row = RowTag<D>;
    // Highway's `Stream` stores 16 bytes, even for a vector of fewer lanes.
    if (width<Row> == 4 && out.streams) {
        const bool any_dead =
            out.rows ? write_listed_as(Streamed<AsRows, Row>{}, rows, list, to, out.stride)
                     : write_listed_as(Streamed<AsColumns<Row>, Row>{}, rows, list, to, out.stride);
        hwy::FlushStream();
        return any_dead;
    }
    return out.rows ? write_listed_as(AsRows{}, rows, list, to, out.stride)
           : out.left == nullptr
               ? write_listed_as(AsColumns<Row>{}, rows, list, to, out.stride)
               : write_listed_as(AsProduct<Row>{*out.left}, rows, list, to, out.stride);
}

template <class Write>
HWY_INLINE void write_lanes_as(const Write write, const WorldBlock* worlds,
                               std::span<const Work> work, const std::uint32_t* places,
                               const MatrixOutput out) {
    // A block's places are fetched first, and then, once they are known, the memory at them.
    constexpr std::size_t places_ahead = 6, ahead = 2;
    for (std::size_t i = 0; i < work.size(); ++i) {
        if (i + places_ahead < work.size()) {
            prefetch(places + work[i + places_ahead].block * block_size);
        }
        if (i + ahead < work.size()) {
            const Work later = work[i + ahead];
            const std::uint32_t* const to = places + later.block * block_size;
            const float* const from = worlds[later.block].values;
            if (later.lanes == all_lanes) {
                prefetch(from, sizeof(WorldBlock));
                HWY_UNROLL(16)
                for (std::size_t lane = 0; lane < block_size; ++lane) {
                    prefetch(out.first + to[lane] * out.stride + Write::size - 1);
                }
            } else {
                for (std::uint32_t lanes = later.lanes; lanes != 0; lanes &= lanes - 1) {
                    const std::size_t lane = hwy::Num0BitsBelowLS1Bit_Nonzero32(lanes);
                    prefetch(from + WorldBlock::offset(lane), 3 * cache_line);
                    prefetch(out.first + to[lane] * out.stride + Write::size - 1);
                }
            }
        }
        const Work item = work[i];
        const std::uint32_t* const to = places + item.block * block_size;
        const float* const from = worlds[item.block].values;
        if (item.lanes == all_lanes) {
            HWY_UNROLL(16)
            for (std::size_t lane = 0; lane < block_size; ++lane) {
                write(from + WorldBlock::offset(lane), out.first + to[lane] * out.stride);
            }
            continue;
        }
        for (std::uint32_t lanes = item.lanes; lanes != 0; lanes &= lanes - 1) {
            const std::size_t lane = hwy::Num0BitsBelowLS1Bit_Nonzero32(lanes);
            write(from + WorldBlock::offset(lane), out.first + to[lane] * out.stride);
        }
    }
}

template <class D>
void write_lanes(const WorldBlock* worlds, std::span<const Work> work, const std::uint32_t* places,
                 const MatrixOutput& out) {
    if (out.rows) {
        write_lanes_as(AsRows{}, worlds, work, places, out);
    } else {
        write_lanes_as(AsColumns<RowTag<D>>{}, worlds, work, places, out);
    }
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
