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

#include <hwy/highway.h>

#include <cstddef>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class D>
inline constexpr std::size_t width = hn::MaxLanes(D());

template <class D>
struct Quad {
    hn::Vec<D> x, y, z, w;
};

/// Groups that lie `stride` bytes apart.
template <class Byte, class Float>
struct Spaced {
    /// Whether the group of lane i + 4 comes right after that of lane i.
    static constexpr bool paired = false;

    Byte* first;
    std::size_t stride;

    HWY_INLINE Float* operator()(std::size_t lane) const {
        return reinterpret_cast<Float*>(first + lane * stride);
    }
};

template <class T>
HWY_INLINE auto groups(const T* first, std::size_t stride = sizeof(T)) {
    return Spaced<const std::byte, const float>{reinterpret_cast<const std::byte*>(first), stride};
}

template <class T>
HWY_INLINE auto writable_groups(T* first, std::size_t stride = sizeof(T)) {
    return Spaced<std::byte, float>{reinterpret_cast<std::byte*>(first), stride};
}

#if HWY_TARGET != HWY_SCALAR

template <class D>
HWY_INLINE Quad<D> transpose(D d, const Quad<D>& in) {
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

/// The groups of `lane`, `lane + 4`, `lane + 8` and so on, side by side.
template <class D, class Address>
HWY_INLINE hn::Vec<D> load_every_fourth(D d, const Address& address, std::size_t lane) {
    if constexpr (width<D> == 4) {
        return hn::LoadU(d, address(lane));
    } else {
        const hn::Half<D> half;
        return hn::Combine(d, load_every_fourth(half, address, lane + width<D> / 2),
                           load_every_fourth(half, address, lane));
    }
}

template <class D, class Address>
HWY_INLINE void store_every_fourth(D d, hn::Vec<D> groups, const Address& address,
                                   std::size_t lane) {
    if constexpr (width<D> == 4 || (width<D> == 8 && Address::paired)) {
        hn::StoreU(groups, d, address(lane));
    } else {
        const hn::Half<D> half;
        store_every_fourth(half, hn::LowerHalf(half, groups), address, lane);
        store_every_fourth(half, hn::UpperHalf(half, groups), address, lane + width<D> / 2);
    }
}

#endif

/// `address(lane)` points to that lane's four floats.
template <class D, class Address>
HWY_INLINE Quad<D> load_quads(D d, const Address& address) {
#if HWY_TARGET != HWY_SCALAR
    if constexpr (width<D> != 1) {
        return transpose(d, {load_every_fourth(d, address, 0), load_every_fourth(d, address, 1),
                             load_every_fourth(d, address, 2), load_every_fourth(d, address, 3)});
    }
#endif
    const float* group = address(0);
    return {hn::LoadU(d, group), hn::LoadU(d, group + 1), hn::LoadU(d, group + 2),
            hn::LoadU(d, group + 3)};
}

template <class D, class Address>
HWY_INLINE void store_quads(D d, const Quad<D>& quads, const Address& address) {
#if HWY_TARGET != HWY_SCALAR
    if constexpr (width<D> != 1) {
        const Quad<D> rows = transpose(d, quads);
        store_every_fourth(d, rows.x, address, 0);
        store_every_fourth(d, rows.y, address, 1);
        store_every_fourth(d, rows.z, address, 2);
        store_every_fourth(d, rows.w, address, 3);
        return;
    }
#endif
    float* group = address(0);
    hn::StoreU(quads.x, d, group);
    hn::StoreU(quads.y, d, group + 1);
    hn::StoreU(quads.z, d, group + 2);
    hn::StoreU(quads.w, d, group + 3);
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
