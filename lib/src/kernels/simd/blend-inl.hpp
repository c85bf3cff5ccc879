// Blending rotations and locals. Highway includes this file once for each target.

#if defined(ORRERY_BLEND_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_BLEND_INL
#undef ORRERY_BLEND_INL
#else
#define ORRERY_BLEND_INL
#endif

#include "kernels/kernels.hpp"
#include "kernels/simd/quads-inl.hpp"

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

/// A rotation that lies along (a + b) * sum + (b - a) * difference.
template <class D>
struct ArcTerms {
    hn::Vec<D> sum, difference;
};

/// For any angle 2h up to a right one. With u = 2 * weight - 1, the result lies along
/// (a + b) + (b - a) * tan(uh) / tan(h). That ratio is u + u (u^2 - 1) p / (1 - u^2 q), where p and
/// q are polynomials in x, fitted by minimax to an error of 2.2e-6. The result has to be normalised
/// anyway, so the division can be multiplied out.
template <class D>
HWY_INLINE ArcTerms<D> arc_terms(D d, hn::Vec<D> x, hn::Vec<D> weight) {
    const auto one = hn::Set(d, 1.0F);
    const auto x2 = x * x;
    const auto p = x * ((hn::Set(d, 0.16720871F) + x * hn::Set(d, 0.0285968403F)) +
                        x2 * ((hn::Set(d, 0.0228919629F) + x * hn::Set(d, -0.0128215483F)) +
                              x2 * hn::Set(d, 0.00871069972F)));
    const auto q = x * ((hn::Set(d, 0.207591214F) + x * hn::Set(d, 0.0115894461F)) +
                        x2 * hn::Set(d, 0.0287613802F));
    const auto u = weight + weight - one;
    const auto sum = one - u * u * q;
    return {sum, u * (sum + (u * u - one) * p)};
}

template <class D>
HWY_INLINE Shares<D> distant_shares(D d, hn::Vec<D> x, hn::Vec<D> weight) {
    const auto [sum, difference] = arc_terms(d, x, weight);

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

template <class D>
HWY_INLINE Quad<D> slerp(D d, const Quad<D>& a, const Quad<D>& b, hn::Vec<D> weight) {
    const auto [of_a, of_b] = slerp_shares(d, dot(a, b), weight);
    return {a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b,
            a.w * of_a + b.w * of_b};
}

// These three blend between two ticks. What has not moved keeps its bits.

template <class V>
HWY_INLINE V blend_translations(V start, V end, V weight) {
    return hn::IfThenElse(start == end, end, start + (end - start) * weight);
}

template <class D>
HWY_INLINE hn::Vec<D> blend_scales(D d, hn::Vec<D> start, hn::Vec<D> end, hn::Vec<D> weight) {
    // Not the sign of the product, which tiny scales round to zero.
    const auto flips =
        hn::And(hn::Min(start, end) < hn::Zero(d), hn::Zero(d) < hn::Max(start, end));
    return hn::IfThenElse(hn::Or(flips, start == end), end, start + (end - start) * weight);
}

template <class D>
HWY_INLINE Quad<D> blend_rotations(D d, const Quad<D>& a, const Quad<D>& b, hn::Vec<D> weight) {
    const Quad<D> turned = slerp(d, a, b, weight);
    // A quaternion and its opposite are one rotation.
    const auto flip = hn::And(dot(a, b), hn::SignBit(d));
    const auto still = hn::And(hn::And(hn::Xor(a.x, flip) == b.x, hn::Xor(a.y, flip) == b.y),
                               hn::And(hn::Xor(a.z, flip) == b.z, hn::Xor(a.w, flip) == b.w));
    return {hn::IfThenElse(still, b.x, turned.x), hn::IfThenElse(still, b.y, turned.y),
            hn::IfThenElse(still, b.z, turned.z), hn::IfThenElse(still, b.w, turned.w)};
}

/// Blends one vector of locals, from `place` on.
template <class D>
HWY_INLINE void blend_lanes(D d, const LocalBlock& from, const LocalBlock& to, std::size_t place,
                            float fraction, LocalBlock& out) {
    const auto weight = hn::Set(d, fraction);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        hn::Store(blend_translations(hn::Load(d, from.translations[axis] + place),
                                     hn::Load(d, to.translations[axis] + place), weight),
                  d, out.translations[axis] + place);
        hn::Store(blend_scales(d, hn::Load(d, from.scales[axis] + place),
                               hn::Load(d, to.scales[axis] + place), weight),
                  d, out.scales[axis] + place);
    }
    const std::size_t lane = to_lane(place);
    store_quads(d,
                blend_rotations(d, load_quads(d, floats(from.rotations + lane), block_size),
                                load_quads(d, floats(to.rotations + lane), block_size), weight),
                floats(out.rotations + lane), block_size);
}

inline void blend_one(const Locals& locals, std::uint32_t slot, LocalBlock& out) {
    blend_lanes(OneLane(), locals.previous[block_of(slot)], locals.latest[block_of(slot)],
                to_place(lane_of(slot)), locals.fraction, out);
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
