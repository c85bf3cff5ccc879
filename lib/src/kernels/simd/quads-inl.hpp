// Moves between groups of four floats in memory (a quaternion, a matrix row) and four vectors that
// hold one such group in each lane. Highway includes this file once for each target.
//
//     lane 0  a0 a1 a2 a3            x = a0 b0 c0 d0 ...
//     lane 1  b0 b1 b2 b3     <->    y = a1 b1 c1 d1 ...
//     lane 2  c0 c1 c2 c3            z = a2 b2 c2 d2 ...
//     lane 3  d0 d1 d2 d3            w = a3 b3 c3 d3 ...
//
// Each 128 bits of a vector is transposed alone, so no shuffle crosses them. For scattered groups
// this is twice as fast as the hardware's gather.

#if defined(ORRERY_QUADS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_QUADS_INL
#undef ORRERY_QUADS_INL
#else
#define ORRERY_QUADS_INL
#endif

#include <orrery/detail/plain.hpp>

#include <hwy/highway.h>

#include <cstddef>
#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using OneLane = hn::CappedTag<float, 1>;

// MSVC may fail to deduce the function's argument. Highway 1.0.3 has no macro, and works round
// that.
template <class D>
#if defined(HWY_MAX_LANES_D)
inline constexpr std::size_t width = HWY_MAX_LANES_D(D);
#else
inline constexpr std::size_t width = hn::MaxLanes(D());
#endif

/// A row of a matrix, unless `D` has only one lane.
template <class D>
using RowTag = hn::CappedTag<float, HWY_MIN(width<D>, 4)>;

/// The doubles that fill a vector of the floats `D`.
template <class D>
using Doubles = hn::CappedTag<double, (width<D> + 1) / 2>;

template <class Wide>
HWY_INLINE hn::Vec<Wide> load_widened(Wide wide, const float* first) {
    return hn::PromoteTo(wide, hn::LoadU(hn::Rebind<float, Wide>(), first));
}

template <class D>
struct Quad {
    hn::Vec<D> x, y, z, w;
};

HWY_INLINE const float* floats(const Quat* first) { return reinterpret_cast<const float*>(first); }
HWY_INLINE float* floats(Quat* first) { return reinterpret_cast<float*>(first); }

template <class D>
HWY_INLINE hn::Vec<D> dot(const Quad<D>& a, const Quad<D>& b) {
    return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}

template <class D>
HWY_INLINE Quad<D> either(hn::Mask<D> first, const Quad<D>& a, const Quad<D>& b) {
    return {hn::IfThenElse(first, a.x, b.x), hn::IfThenElse(first, a.y, b.y),
            hn::IfThenElse(first, a.z, b.z), hn::IfThenElse(first, a.w, b.w)};
}

template <class D>
HWY_INLINE Quad<D> transpose([[maybe_unused]] D d, const Quad<D>& in) {
#if HWY_TARGET != HWY_SCALAR
    if constexpr (width<D> != 1) {
        const hn::Repartition<double, D> pairs;
        const auto low_xy = hn::BitCast(pairs, hn::InterleaveLower(d, in.x, in.y));
        const auto low_zw = hn::BitCast(pairs, hn::InterleaveLower(d, in.z, in.w));
        const auto high_xy = hn::BitCast(pairs, hn::InterleaveUpper(d, in.x, in.y));
        const auto high_zw = hn::BitCast(pairs, hn::InterleaveUpper(d, in.z, in.w));
        return {hn::BitCast(d, hn::InterleaveLower(pairs, low_xy, low_zw)),
                hn::BitCast(d, hn::InterleaveUpper(pairs, low_xy, low_zw)),
                hn::BitCast(d, hn::InterleaveLower(pairs, high_xy, high_zw)),
                hn::BitCast(d, hn::InterleaveUpper(pairs, high_xy, high_zw))};
    }
#endif
    return in;
}

/// The groups at `address(lane)`, `address(lane + 4)` and so on, side by side.
template <class D, class Address>
HWY_INLINE hn::Vec<D> load_every_fourth(D d, const Address& address, std::size_t lane) {
    if constexpr (width<D> <= 4) {
        return hn::LoadU(d, address(lane));
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    } else if constexpr (width<D> == 16) {
        // Highway joins only halves, which takes a shuffle more than three inserts from memory.
        __m512 groups = _mm512_castps128_ps512(_mm_loadu_ps(address(lane)));
        groups = _mm512_insertf32x4(groups, _mm_loadu_ps(address(lane + 4)), 1);
        groups = _mm512_insertf32x4(groups, _mm_loadu_ps(address(lane + 8)), 2);
        return {_mm512_insertf32x4(groups, _mm_loadu_ps(address(lane + 12)), 3)};
#endif
#if HWY_TARGET != HWY_SCALAR
    } else {
        const hn::Half<D> half;
        return hn::Combine(d, load_every_fourth(half, address, lane + width<D> / 2),
                           load_every_fourth(half, address, lane));
#endif
    }
}

/// `gather_quads` before its transpose.
template <class D, class Address>
HWY_INLINE Quad<D> gather_runs(D d, const Address& address) {
    if constexpr (width<D> == 1) {
        float group[4];
        std::memcpy(group, address(0), sizeof group);
        return {hn::Set(d, group[0]), hn::Set(d, group[1]), hn::Set(d, group[2]),
                hn::Set(d, group[3])};
    } else {
        return {load_every_fourth(d, address, 0), load_every_fourth(d, address, 1),
                load_every_fourth(d, address, 2), load_every_fourth(d, address, 3)};
    }
}

/// `address(lane)` points to that lane's four floats.
template <class D, class Address>
HWY_INLINE Quad<D> gather_quads(D d, const Address& address) {
    return transpose(d, gather_runs(d, address));
}

/// `gather_quads` of two groups that lie side by side.
template <class D, class Address>
HWY_INLINE void gather_two_quads(D d, const Address& address, Quad<D>& first, Quad<D>& second) {
    hn::Vec<D> low[4], high[4];
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < 4; ++i) {
        if constexpr (width<D> == 1) {
            low[i] = hn::Set(d, address(0)[i]);
            high[i] = hn::Set(d, address(0)[4 + i]);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
        } else if constexpr (width<D> == 16) {
            const auto eight = [&](std::size_t lane)
                                   HWY_ATTR { return hn::LoadU(hn::Half<D>(), address(lane)); };
            const auto a = hn::Combine(d, eight(i + 4), eight(i)),
                       b = hn::Combine(d, eight(i + 12), eight(i + 8));
            low[i] = {_mm512_shuffle_f32x4(a.raw, b.raw, 0x88)};
            high[i] = {_mm512_shuffle_f32x4(a.raw, b.raw, 0xDD)};
#endif
        } else {
            low[i] = load_every_fourth(d, address, i);
            high[i] = load_every_fourth(
                d, [&](std::size_t lane) { return address(lane) + 4; }, i);
        }
    }
    first = transpose(d, Quad<D>{low[0], low[1], low[2], low[3]});
    second = transpose(d, Quad<D>{high[0], high[1], high[2], high[3]});
}

/// Stores the groups of a vector at `address(first)`, `address(first + Step)` and so on.
template <std::size_t Step, class D, class Address>
HWY_INLINE void store_groups(D d, hn::Vec<D> groups, const Address& address, std::size_t first) {
    if constexpr (width<D> <= 4) {
        hn::StoreU(groups, d, address(first));
#if HWY_TARGET != HWY_SCALAR
    } else {
        const hn::Half<D> half;
        store_groups<Step>(half, hn::LowerHalf(half, groups), address, first);
        store_groups<Step>(half, hn::UpperHalf(half, groups), address, first + Step * width<D> / 8);
#endif
    }
}

/// The reverse of `gather_quads`.
template <class D, class Address>
HWY_INLINE void scatter_quads(D d, const Quad<D>& quads, const Address& address) {
    const Quad<D> runs = transpose(d, quads);
    if constexpr (width<D> == 1) {
        const float group[] = {hn::GetLane(runs.x), hn::GetLane(runs.y), hn::GetLane(runs.z),
                               hn::GetLane(runs.w)};
        std::memcpy(address(0), group, sizeof group);
    } else {
        store_groups<4>(d, runs.x, address, 0);
        store_groups<4>(d, runs.y, address, 1);
        store_groups<4>(d, runs.z, address, 2);
        store_groups<4>(d, runs.w, address, 3);
    }
}

/// `scatter_quads` of `quads_of(0)`, `quads_of(1)` and so on, to 3 or 4 groups that lie side by
/// side.
template <std::size_t Count, class D, class QuadsOf, class Address>
HWY_INLINE void scatter_matrices(D d, const QuadsOf& quads_of, const Address& address) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    if constexpr (width<D> == 16) {
        // One store for each matrix, since stores are what there is least time for.
        const Quad<D> a = transpose(d, quads_of(0)), b = transpose(d, quads_of(1)),
                      c = transpose(d, quads_of(2));
        const Quad<D> e = Count == 4 ? transpose(d, quads_of(3)) : c;
        const auto store = [&](std::size_t lane, __m512 p, __m512 q, __m512 r, __m512 s) HWY_ATTR {
            constexpr __mmask16 floats = Count == 4 ? 0xFFFF : 0xFFF;
            const __m512 low = _mm512_shuffle_f32x4(p, q, 0x44),
                         high = _mm512_shuffle_f32x4(p, q, 0xEE);
            const __m512 low_end = Count == 4 ? _mm512_shuffle_f32x4(r, s, 0x44) : r;
            const __m512 high_end = Count == 4 ? _mm512_shuffle_f32x4(r, s, 0xEE) : r;
            _mm512_mask_storeu_ps(address(lane), floats, _mm512_shuffle_f32x4(low, low_end, 0x88));
            _mm512_mask_storeu_ps(address(lane + 4), floats,
                                  _mm512_shuffle_f32x4(low, low_end, 0xDD));
            _mm512_mask_storeu_ps(address(lane + 8), floats,
                                  _mm512_shuffle_f32x4(high, high_end, Count == 4 ? 0x88 : 0xA8));
            _mm512_mask_storeu_ps(address(lane + 12), floats,
                                  _mm512_shuffle_f32x4(high, high_end, Count == 4 ? 0xDD : 0xFD));
        };
        store(0, a.x.raw, b.x.raw, c.x.raw, e.x.raw);
        store(1, a.y.raw, b.y.raw, c.y.raw, e.y.raw);
        store(2, a.z.raw, b.z.raw, c.z.raw, e.z.raw);
        store(3, a.w.raw, b.w.raw, c.w.raw, e.w.raw);
        return;
    }
#endif
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < Count; ++i) {
        scatter_quads(d, quads_of(i), [&](std::size_t lane) { return address(lane) + 4 * i; });
    }
}

/// From four runs of adjacent groups, each as long as a vector and `pitch` floats after the last.
/// Lane 4j + i gets group j of run i. One lane is the group at `first`.
template <class D>
HWY_INLINE Quad<D> load_quads(D d, const float* first, std::size_t pitch) {
    const std::size_t step = width<D> == 1 ? 1 : pitch;
    const Quad<D> runs{hn::LoadU(d, first), hn::LoadU(d, first + step),
                       hn::LoadU(d, first + 2 * step), hn::LoadU(d, first + 3 * step)};
    return transpose(d, runs);
}

/// The reverse of `load_quads`.
template <class D>
HWY_INLINE void store_quads(D d, const Quad<D>& quads, float* first, std::size_t pitch) {
    const std::size_t step = width<D> == 1 ? 1 : pitch;
    const Quad<D> runs = transpose(d, quads);
    hn::StoreU(runs.x, d, first);
    hn::StoreU(runs.y, d, first + step);
    hn::StoreU(runs.z, d, first + 2 * step);
    hn::StoreU(runs.w, d, first + 3 * step);
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
