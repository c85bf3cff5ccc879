// Blending rotations and locals. Highway includes this file once for each target.

#if defined(ORRERY_BLEND_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_BLEND_INL
#undef ORRERY_BLEND_INL
#else
#define ORRERY_BLEND_INL
#endif

#include "kernels/kernels.hpp"
#include "kernels/quads-inl.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

template <class D>
struct Shares {
    hn::Vec<D> of_a, of_b;
};

/// sin(weight * angle) / sin(angle), as a series in x = 1 - cos(angle). Up to `close_limit` it is
/// right to a float's last bit, and at weights of 0 and 1 it is exact.
template <class D>
HWY_INLINE hn::Vec<D> close_share(D d, hn::Vec<D> x, hn::Vec<D> weight) {
    const auto square = weight * weight;
    const auto first = weight * (hn::Set(d, 1.0F) - square) * hn::Set(d, 1.0F / 3);
    const auto second = first * (hn::Set(d, 4.0F) - square) * hn::Set(d, 1.0F / 10);
    const auto third = second * (hn::Set(d, 9.0F) - square) * hn::Set(d, 1.0F / 21);
    return weight + x * (first + x * (second + x * third));
}

/// Two rotations within 29 degrees, as neighbouring keys and ticks nearly always are.
inline constexpr float close_limit = 1.0F / 32;

/// For any angle 2h up to a right one. With u = 2 * weight - 1, the result lies along
/// (a + b) + (b - a) * tan(uh) / tan(h). That ratio is u + u (u^2 - 1) p / (1 - u^2 q), where p and
/// q are polynomials in x, fitted by minimax to an error of 2.2e-6. The result has to be normalised
/// anyway, so the division can be multiplied out.
template <class D>
HWY_INLINE Shares<D> distant_shares(D d, hn::Vec<D> x, hn::Vec<D> weight) {
    const auto one = hn::Set(d, 1.0F);
    const auto x2 = x * x;
    const auto p = x * ((hn::Set(d, 0.16720871F) + x * hn::Set(d, 0.0285968403F)) +
                        x2 * ((hn::Set(d, 0.0228919629F) + x * hn::Set(d, -0.0128215483F)) +
                              x2 * hn::Set(d, 0.00871069972F)));
    const auto q = x * ((hn::Set(d, 0.207591214F) + x * hn::Set(d, 0.0115894461F)) +
                        x2 * hn::Set(d, 0.0287613802F));
    const auto u = weight + weight - one;
    const auto sum = one - u * u * q;
    const auto difference = u * (sum + (u * u - one) * p);

    // a + b and b - a are perpendicular, and their squared lengths are 4 - 2x and 2x.
    const auto length =
        hn::Sqrt(sum * sum * (hn::Set(d, 4.0F) - (x + x)) + difference * difference * (x + x));
    // Not by an approximate reciprocal root: those differ from one target to the next.
    return {(sum - difference) / length, (sum + difference) / length};
}

/// Slerp with no trigonometry, the short way round: the shares of two unit quaternions whose dot
/// product is `cosine`. No lane depends on its neighbours, so any width gives the same bits.
template <class D>
HWY_INLINE Shares<D> slerp_shares(D d, hn::Vec<D> cosine, hn::Vec<D> weight) {
    const auto one = hn::Set(d, 1.0F);
    const auto flip = hn::And(cosine, hn::SignBit(d));
    const auto x = one - hn::Xor(cosine, flip);
    auto of_a = close_share(d, x, one - weight), of_b = close_share(d, x, weight);
    if (const auto distant = hn::Set(d, close_limit) < x; !hn::AllFalse(d, distant)) {
        const Shares<D> shares = distant_shares(d, x, weight);
        of_a = hn::IfThenElse(distant, shares.of_a, of_a);
        of_b = hn::IfThenElse(distant, shares.of_b, of_b);
    }
    return {of_a, hn::Xor(of_b, flip)};
}

/// Blends one vector of locals, from `place` on. What has not moved keeps its bits.
template <class D>
HWY_INLINE void blend_lanes(D d, const LocalBlock& from, const LocalBlock& to, std::size_t place,
                            float fraction, LocalBlock& out) {
    const auto weight = hn::Set(d, fraction);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto start = hn::Load(d, from.translations[axis] + place);
        const auto end = hn::Load(d, to.translations[axis] + place);
        hn::Store(hn::IfThenElse(start == end, end, start + (end - start) * weight), d,
                  out.translations[axis] + place);

        const auto old_scale = hn::Load(d, from.scales[axis] + place);
        const auto new_scale = hn::Load(d, to.scales[axis] + place);
        // Not the sign of the product, which tiny scales round to zero.
        const auto flips = hn::And(hn::Min(old_scale, new_scale) < hn::Zero(d),
                                   hn::Zero(d) < hn::Max(old_scale, new_scale));
        const auto snaps = hn::Or(flips, old_scale == new_scale);
        hn::Store(hn::IfThenElse(snaps, new_scale, old_scale + (new_scale - old_scale) * weight), d,
                  out.scales[axis] + place);
    }
    const std::size_t lane = to_lane(place);
    const Quad<D> a = load_quads(d, floats(from.rotations + lane), block_size);
    const Quad<D> b = load_quads(d, floats(to.rotations + lane), block_size);
    const auto [of_a, of_b] = slerp_shares(d, dot(a, b), weight);
    const Quad<D> turned{a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b,
                         a.w * of_a + b.w * of_b};
    const auto still = hn::And(hn::And(a.x == b.x, a.y == b.y), hn::And(a.z == b.z, a.w == b.w));
    store_quads(d,
                {hn::IfThenElse(still, b.x, turned.x), hn::IfThenElse(still, b.y, turned.y),
                 hn::IfThenElse(still, b.z, turned.z), hn::IfThenElse(still, b.w, turned.w)},
                floats(out.rotations + lane), block_size);
}

inline void blend_one(const Locals& locals, std::uint32_t slot, LocalBlock& out) {
    blend_lanes(OneLane(), locals.previous[block_of(slot)], locals.latest[block_of(slot)],
                to_place(lane_of(slot)), locals.fraction, out);
}

/// With this, all that depends on the weight alone is worked out once.
struct OneWeight {
    float weight;

    template <class D>
    HWY_INLINE hn::Vec<D> operator()(D d, std::size_t /*first*/) const {
        return hn::Set(d, weight);
    }
};

/// In the order in which `load_quads` gives the rotations that they go with.
struct EachWeight {
    const float* weights;

    template <class D>
    HWY_INLINE hn::Vec<D> operator()(D d, std::size_t first) const {
        if constexpr (width<D> <= 4) {
            return hn::LoadU(d, weights + first);
        } else {
            const hn::RebindToSigned<D> numbers;
            const auto lane = hn::Iota(numbers, 0);
            const auto source =
                hn::And(lane, hn::Set(numbers, 3)) * hn::Set(numbers, width<D> / 4) +
                hn::ShiftRight<2>(lane);
            return hn::TableLookupLanes(hn::LoadU(d, weights + first),
                                        hn::IndicesFromVec(d, source));
        }
    }
};

/// Mixes one of the four runs that `load_quads` would take, where it lies.
template <int Run, class D>
HWY_INLINE void mix_run(D d, const float* a, const float* b, const Shares<D>& shares, float* out) {
    constexpr int lane = Run % width<D>;
    constexpr std::size_t first = Run * width<D>;
    hn::StoreU(hn::LoadU(d, a + first) * hn::Broadcast<lane>(shares.of_a) +
                   hn::LoadU(d, b + first) * hn::Broadcast<lane>(shares.of_b),
               d, out + first);
}

/// Only the products are transposed, and never the quaternions.
template <class D, class WeightsFrom>
HWY_INLINE void slerp_run(const Quat* from, const Quat* to, const WeightsFrom& weights_from,
                          Quat* out, std::size_t count) {
    const D d;
    for (std::size_t first = 0; first < count; first += width<D>) {
        const float* const a = floats(from + first);
        const float* const b = floats(to + first);
        const Quad<D> products =
            transpose(d, {hn::LoadU(d, a) * hn::LoadU(d, b),
                          hn::LoadU(d, a + width<D>) * hn::LoadU(d, b + width<D>),
                          hn::LoadU(d, a + 2 * width<D>) * hn::LoadU(d, b + 2 * width<D>),
                          hn::LoadU(d, a + 3 * width<D>) * hn::LoadU(d, b + 3 * width<D>)});
        const Shares<D> shares = slerp_shares(
            d, (products.x + products.y) + (products.z + products.w), weights_from(d, first));
        mix_run<0>(d, a, b, shares, floats(out + first));
        mix_run<1>(d, a, b, shares, floats(out + first));
        mix_run<2>(d, a, b, shares, floats(out + first));
        mix_run<3>(d, a, b, shares, floats(out + first));
    }
}

template <class D>
void slerp(const Quat* from, const Quat* to, Weights weights, Quat* out, std::size_t count) {
    weights.each != nullptr ? slerp_run<D>(from, to, EachWeight{weights.each}, out, count)
                            : slerp_run<D>(from, to, OneWeight{weights.all}, out, count);
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
