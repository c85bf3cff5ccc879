// Where points on circles are at a given time. The angle is in double precision until its whole
// turns are gone, and all else in floats. Highway includes this file once for each target.

#if defined(ORRERY_CIRCLES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_CIRCLES_INL
#undef ORRERY_CIRCLES_INL
#else
#define ORRERY_CIRCLES_INL
#endif

#include "kernels/hierarchy/circles.hpp"
#include "kernels/hierarchy/fill-inl.hpp"
#include "kernels/simd/quads-inl.hpp"

#include <hwy/highway.h>

#include <cmath>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

/// The share of a turn, from -0.5 to 0.5, of the circles from `place` on. An angle so large that it
/// has none gives 0, and one that is not finite gives no number.
template <class D>
HWY_INLINE hn::Vec<D> share_of_turn([[maybe_unused]] D d, const CirclePack& pack, std::size_t place,
                                    double time) {
    [[maybe_unused]] const auto part = [&](std::size_t first) HWY_ATTR {
        const Doubles<D> wide;
        const auto turns = hn::Load(wide, pack.phases + first) +
                           hn::Load(wide, pack.rates + first) * hn::Set(wide, time);
        return hn::DemoteTo(hn::Rebind<float, Doubles<D>>(), turns - hn::Round(turns));
    };
    if constexpr (width<D> == 1) {
        // Highway's portable `Round` goes by way of 32 bits.
        const double turns = pack.phases[place] + pack.rates[place] * time;
        return hn::Set(d, static_cast<float>(turns - std::nearbyint(turns)));
#if HWY_TARGET != HWY_SCALAR
    } else {
        return hn::Combine(d, part(place + width<D> / 2), part(place));
#endif
    }
}

template <class D>
HWY_INLINE Quad<D> points_at(D d, const CirclePack& pack, std::size_t place, double time) {
    // Adding this rounds to a whole number, and leaves that as the sum's lowest bits.
    const auto rounder = hn::Set(d, 0x1.8p23F);
    const auto share = share_of_turn(d, pack, place, time), halves = share + share + rounder;
    const auto x = (share + share - (halves - rounder)) * hn::Set(d, std::numbers::pi_v<float>);
    const auto sign =
        hn::BitCast(d, hn::ShiftLeft<31>(hn::BitCast(hn::RebindToUnsigned<D>(), halves)));

    // Minimax fits within a quarter turn, to a float's last bit.
    const auto x2 = x * x, x4 = x2 * x2;
    const auto two = [&](float a, float b) HWY_ATTR { return hn::Set(d, a) + x2 * hn::Set(d, b); };
    const auto odd = two(-1.66666667e-1F, 8.33333100e-3F) +
                     x4 * (two(-1.98408740e-4F, 2.75255620e-6F) + x4 * hn::Set(d, -2.38898590e-8F));
    const auto even = two(-0.5F, 4.16666380e-2F) + x4 * (two(-1.38883780e-3F, 2.47604950e-5F) +
                                                         x4 * hn::Set(d, -2.60516150e-7F));
    const auto sine = hn::Xor(x + x * x2 * odd, sign),
               cosine = hn::Xor(hn::Set(d, 1.0F) + x2 * even, sign);
    const auto component = [&](std::size_t i) HWY_ATTR {
        return hn::Load(d, pack.numbers[i][0] + place) * cosine +
               hn::Load(d, pack.numbers[i][1] + place) * sine;
    };
    return {component(0), component(1), component(2), component(3)};
}

template <class D>
PackOutcome store_circles(const CirclePack& pack, bool spins, double time, LocalBlock& block,
                          bool even_if_not_finite) {
    const D d;
    const hn::RebindToUnsigned<D> bits;
    Quad<D> points[block_size / width<D>];
    auto sum = hn::Zero(d);
    HWY_UNROLL(2)
    for (std::size_t place = 0; place < block_size; place += width<D>) {
        const Quad<D>& own = points[place / width<D>] = points_at(d, pack, place, time);
        sum = sum + (own.x * hn::Zero(d) + (own.y * hn::Zero(d) + own.z * hn::Zero(d)));
    }
    const bool finite = hn::AllTrue(d, sum == hn::Zero(d));
    if (!finite && !even_if_not_finite) {
        return {false, 0};
    }
    unsigned same = 0;
    HWY_UNROLL(2)
    for (std::size_t place = 0; place < block_size; place += width<D>) {
        const Quad<D>& own = points[place / width<D>];
        const auto difference =
            spins ? exchange_runs(d, transpose(d, own), block.rotations + to_lane(place))
                  : exchange_axes(d, own, block.translations, place);
        same |= true_lanes(bits, hn::BitCast(bits, difference) == hn::Zero(bits)) << place;
    }
    return {finite, places_to_lanes(~same)};
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
