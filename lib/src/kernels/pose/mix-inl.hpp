// Mixing whole poses, with the joints of one character side by side. Highway includes this file
// once for each target.
//
// Two keys are interpolated the short way round. Two poses are not: as they move they may pass half
// a turn apart, where the short way changes sides and the result would leap. So the caller chooses
// the way, by the signs of the quaternions.

#if defined(ORRERY_MIX_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_MIX_INL
#undef ORRERY_MIX_INL
#else
#define ORRERY_MIX_INL
#endif

#include "kernels/pose/sample-inl.hpp"

#include <hwy/highway.h>

#include <array>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

/// For each lane, the bit of the rotation that `load_quads` puts there.
template <std::size_t Width>
static constexpr auto rotation_bits = [] {
    std::array<std::uint32_t, Width> bits{};
    for (std::size_t lane = 0; lane < Width; ++lane) {
        bits[lane] = 1U << (lane % 4 * (Width / 4) + lane / 4);
    }
    return bits;
}();

/// The sign bit, in the lanes whose rotations are among the lowest bits of `negated`.
template <class D>
HWY_INLINE hn::Vec<D> signs_of(D d, JointSet negated) {
    const hn::RebindToUnsigned<D> numbers;
    const auto chosen = hn::And(hn::Set(numbers, static_cast<std::uint32_t>(negated)),
                                hn::LoadU(numbers, rotation_bits<width<D>>.data()));
    // A lane of any one low bit has its top bit set once it is subtracted from 0.
    return hn::And(hn::BitCast(d, hn::Zero(numbers) - chosen), hn::SignBit(d));
}

/// The cosine of half of 330 degrees. Towards a whole turn the long way has no steady axis.
inline constexpr float longest_way = -0.966F;

/// As `slerp_shares`, the way that the signs say once `flip` is applied to the second rotation.
template <class D>
HWY_INLINE Shares<D> signed_shares(D d, hn::Vec<D> cosine, hn::Vec<D> flip, hn::Vec<D> weight) {
    const Shares<D> short_way = slerp_shares(d, cosine, weight);
    const hn::RebindToSigned<D> numbers;
    const auto signed_cosine = hn::Xor(cosine, flip);
    const auto negative = hn::BitCast(numbers, signed_cosine) < hn::Zero(numbers);
    if (HWY_LIKELY(hn::AllFalse(numbers, negative))) {
        return short_way;
    }
    // From the nearer end towards the middle, (a + b) / length, is always a short way.
    const auto limit = hn::Set(d, longest_way), one = hn::Set(d, 1.0F), half = hn::Set(d, 0.5F);
    const auto length = hn::Sqrt((one + hn::Max(signed_cosine, limit)) * hn::Set(d, 2.0F));
    const auto from_b = half < weight;
    const auto from_end = hn::IfThenElse(from_b, one - weight, weight);
    const auto [of_end, of_middle] = slerp_shares(d, length * half, from_end + from_end);
    const auto of_other = of_middle / length, of_nearer = of_end + of_other;
    const auto goes_long = hn::And(hn::RebindMask(d, negative), limit < signed_cosine);
    return {hn::IfThenElse(goes_long, hn::IfThenElse(from_b, of_other, of_nearer), short_way.of_a),
            hn::IfThenElse(goes_long, hn::Xor(hn::IfThenElse(from_b, of_nearer, of_other), flip),
                           short_way.of_b)};
}

struct ChosenWay {
    JointSet negated;

    template <class D>
    HWY_INLINE Shares<D> operator()(D d, hn::Vec<D> cosine, hn::Vec<D> weight,
                                    std::size_t first) const {
        return signed_shares(d, cosine, signs_of(d, negated >> first), weight);
    }
};

template <class D>
void mix_vectors(Float4* pose, const Float4* target, Weights weights, std::size_t count) {
    lerp_values<D>(pose, target, weights, InOrder{pose}, count);
}

template <class D>
void mix_rotations(Float4* pose, const Float4* target, Weights weights, JointSet negated,
                   std::size_t count) {
    slerp_values<D>(pose, target, weights, InOrder{pose}, count, ChosenWay{negated});
}

template <class D>
HWY_INLINE Quad<D> add_scaled(const Quad<D>& sum, const Quad<D>& q, hn::Vec<D> factor) {
    return {sum.x + q.x * factor, sum.y + q.y * factor, sum.z + q.z * factor, sum.w + q.w * factor};
}

/// One that has next to no length becomes identity.
template <class D>
HWY_INLINE Quad<D> unit_or_identity(D d, const Quad<D>& q) {
    const auto least = hn::Set(d, 1e-12F), one = hn::Set(d, 1.0F), square = dot(q, q);
    const auto has_length = least < square;
    const auto factor = hn::IfThenElseZero(has_length, one / hn::Sqrt(hn::Max(square, least)));
    return {q.x * factor, q.y * factor, q.z * factor,
            hn::IfThenElse(has_length, q.w * factor, one)};
}

template <class D, std::size_t Count>
HWY_INLINE hn::Vec<D> power_series(D d, hn::Vec<D> x, const float (&terms)[Count]) {
    auto sum = hn::Set(d, terms[Count - 1]);
    for (std::size_t i = Count - 1; i-- > 0;) {
        sum = hn::Set(d, terms[i]) + x * sum;
    }
    return sum;
}

/// angle / sin(angle), from its cosine. Halving the angle twice makes the series short.
template <class D>
HWY_INLINE hn::Vec<D> arc_per_sine(D d, hn::Vec<D> cosine) {
    constexpr float terms[] = {1,          1.0F / 3,   2.0F / 15,   2.0F / 35,
                               8.0F / 315, 8.0F / 693, 16.0F / 3003};
    const auto one = hn::Set(d, 1.0F), half = hn::Set(d, 0.5F);
    const auto of_half = hn::Sqrt((one + hn::Max(cosine, hn::Set(d, longest_way))) * half);
    const auto of_quarter = hn::Sqrt((one + of_half) * half);
    return power_series(d, one - of_quarter, terms) / (of_half * of_quarter);
}

/// The normalised sum, moved by the mean of the arcs that lead from it to the terms. That is one
/// step towards the mean on the sphere, and all of the way where the terms lie on one great circle.
template <class D>
void average_rotations(std::span<const WeightedRotations> terms, Float4* out, std::size_t count) {
    constexpr float cosine_terms[] = {1,           -1.0F / 2,    1.0F / 24,
                                      -1.0F / 720, 1.0F / 40320, -1.0F / 3628800};
    constexpr float sine_terms[] = {
        1, -1.0F / 6, 1.0F / 120, -1.0F / 5040, 1.0F / 362880, -1.0F / 39916800.0F};
    const D d;
    const Quad<D> zero{hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
    for (std::size_t first = 0; first < count; first += width<D>) {
        Quad<D> sum = zero, arc = zero;
        for (const WeightedRotations& term : terms) {
            sum = add_scaled(sum, load_quads(d, floats(term.rotations + first), width<D>),
                             hn::Xor(hn::Set(d, term.share), signs_of(d, term.negated >> first)));
        }
        const Quad<D> start = unit_or_identity(d, sum);
        for (const WeightedRotations& term : terms) {
            const Quad<D> q = load_quads(d, floats(term.rotations + first), width<D>);
            const auto flip = signs_of(d, term.negated >> first), cosine = dot(q, start);
            const auto factor = hn::Set(d, term.share) * arc_per_sine(d, hn::Xor(cosine, flip));
            arc = add_scaled(arc, add_scaled(q, start, hn::Neg(cosine)), hn::Xor(factor, flip));
        }
        const auto square = dot(arc, arc);
        const Quad<D> mean =
            add_scaled(add_scaled(zero, start, power_series(d, square, cosine_terms)), arc,
                       power_series(d, square, sine_terms));
        store_quads(d, unit_or_identity(d, mean), floats(out + first), width<D>);
    }
}

template <class D, class WeightsFrom>
HWY_INLINE void add_rotations(Float4* pose, const Float4* differences, WeightsFrom weights_from,
                              JointSet negated, std::size_t count) {
    const D d;
    for (std::size_t first = 0; first < count; first += width<D>) {
        const Quad<D> a = load_quads(d, floats(pose + first), width<D>);
        const Quad<D> whole = load_quads(d, floats(differences + first), width<D>);
        const auto [of_none, share] =
            signed_shares(d, whole.w, signs_of(d, negated >> first), weights_from(d, first));
        const Quad<D> b{whole.x * share, whole.y * share, whole.z * share,
                        whole.w * share + of_none};
        const Quad<D> product{(a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y),
                              (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
                              (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x),
                              (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z)};
        store_quads(d, product, floats(pose + first), width<D>);
    }
}

/// What has no difference keeps its bits.
template <bool Scales, class D, class WeightsFrom>
HWY_INLINE void add_vectors(Float4* pose, const Float4* differences, WeightsFrom weights_from,
                            std::size_t count) {
    const D d;
    const auto add = [d](hn::Vec<D> value, hn::Vec<D> difference, hn::Vec<D> weight) HWY_ATTR {
        return Scales ? value * lerp<true>(d, hn::Set(d, 1.0F), difference, weight)
                      : value - (hn::Zero(d) - difference) * weight;
    };
    const InOrder out{pose};
    for (std::size_t first = 0; first < count; first += width<D>) {
        const Quad<D> a = load_runs(d, pose + first), b = load_runs(d, differences + first);
        const auto weights = weights_from(d, first);
        out.store<0>(d, add(a.x, b.x, spread<0, D>(weights)), first);
        out.store<1>(d, add(a.y, b.y, spread<1, D>(weights)), first);
        out.store<2>(d, add(a.z, b.z, spread<2, D>(weights)), first);
        out.store<3>(d, add(a.w, b.w, spread<3, D>(weights)), first);
    }
}

template <class D>
void add_differences(std::size_t property, Float4* pose, const Float4* differences, Weights weights,
                     JointSet negated, std::size_t count) {
    const auto add = [&](auto weights_from) HWY_ATTR {
        if (property == rotation_part) {
            add_rotations<D>(pose, differences, weights_from, negated, count);
        } else if (property == scale_part) {
            add_vectors<true, D>(pose, differences, weights_from, count);
        } else {
            add_vectors<false, D>(pose, differences, weights_from, count);
        }
    };
    weights.each != nullptr ? add(EachWeight{weights.each}) : add(OneWeight{weights.all});
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
