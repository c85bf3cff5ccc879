// Interpolating linear tracks that each have times of their own, straight from where their keys
// lie. Highway includes this file once for each target.

#if defined(ORRERY_RAGGED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_RAGGED_INL
#undef ORRERY_RAGGED_INL
#else
#define ORRERY_RAGGED_INL
#endif

#include "kernels/pose/sample-inl.hpp"
#include "kernels/pose/spline-inl.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

/// The entries of an array that a vector of tracks has reached, for `gather_runs`. The tracks come
/// out in the order of `load_runs`.
template <class D, class Entry>
struct AtKeys {
    const Entry* entries;
    const std::uint32_t* reached;

    HWY_INLINE const float* operator()(std::size_t lane) const {
        const std::size_t track = lane % 4 * (width<D> / 4) + lane / 4;
        return reinterpret_cast<const float*>(entries + reached[track]);
    }
};

template <class D>
HWY_INLINE hn::Vec<D> fractions_between([[maybe_unused]] D d, hn::Vec<D> start, hn::Vec<D> end,
                                        double time) {
    const Doubles<D> wide;
    const auto fraction = [&](auto from, auto to) HWY_ATTR {
        const auto widened = hn::PromoteTo(wide, from);
        return fraction_passed(wide, widened, hn::PromoteTo(wide, to) - widened, time);
    };
    if constexpr (width<D> == 1) {
        return fraction(start, end);
#if HWY_TARGET != HWY_SCALAR
    } else {
        const hn::Half<D> half;
        return hn::Combine(d, fraction(hn::UpperHalf(half, start), hn::UpperHalf(half, end)),
                           fraction(hn::LowerHalf(half, start), hn::LowerHalf(half, end)));
#endif
    }
}

template <class D, bool Rotations>
void sample_ragged_runs(const RaggedKeys keys, PosePage& page) {
    const D d;
    const AtPlaces out{page.values, keys.places};
    for (std::size_t first = 0; first < keys.count; first += width<D>) {
        const std::uint32_t* const reached = keys.reached + first;
        const Quad<D> times = gather_quads(d, AtKeys<D, float>{keys.times, reached});
        const Quad<D> a = gather_runs(d, AtKeys<D, Float4>{keys.values, reached});
        const Quad<D> b = gather_runs(d, AtKeys<D, Float4>{keys.values + 1, reached});
        const auto weights = fractions_between(d, times.x, times.y, keys.time);
        if constexpr (Rotations) {
            slerp_step(d, a, b, weights, out, first);
        } else {
            lerp_step<true>(d, a, b, weights, out, first);
        }
    }
}

template <class D>
void sample_ragged(const RaggedKeys& keys, bool rotations, PosePage& out) {
    rotations ? sample_ragged_runs<D, true>(keys, out) : sample_ragged_runs<D, false>(keys, out);
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
