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

/// Slerp with no trigonometry. With a and b an angle 2h apart and u = 2 * weight - 1, the result
/// lies along (a + b) + (b - a) * tan(uh) / tan(h). That ratio is u + u (u^2 - 1) p / (1 - u^2 q),
/// where p and q are polynomials in x = 1 - a.b, fitted by minimax to an error of 2.2e-6. The
/// result is normalised anyway, so the division can be multiplied out.
template <class D>
HWY_INLINE Shares<D> slerp_shares(D d, hn::Vec<D> cosine, hn::Vec<D> weight) {
    const auto one = hn::Set(d, 1.0F);
    const auto flip = hn::And(cosine, hn::SignBit(d));
    const auto x = one - hn::Xor(cosine, flip);
    const auto x2 = x * x;

    const auto p = x * ((hn::Set(d, 0.16720871F) + x * hn::Set(d, 0.0285968403F)) +
                        x2 * ((hn::Set(d, 0.0228919629F) + x * hn::Set(d, -0.0128215483F)) +
                              x2 * hn::Set(d, 0.00871069972F)));
    const auto q = x * ((hn::Set(d, 0.207591214F) + x * hn::Set(d, 0.0115894461F)) +
                        x2 * hn::Set(d, 0.0287613802F));
    const auto u = weight + weight - one;
    const auto along_sum = one - u * u * q;
    const auto along_difference = u * (along_sum + (u * u - one) * p);

    return {along_sum - along_difference, hn::Xor(along_sum + along_difference, flip)};
}

template <class D>
HWY_INLINE Quad<D> mix(const Quad<D>& a, const Quad<D>& b, const Shares<D>& shares) {
    const auto [of_a, of_b] = shares;
    return {a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b,
            a.w * of_a + b.w * of_b};
}

/// Not by an approximate reciprocal root: those differ from one target to the next.
template <class D>
HWY_INLINE hn::Vec<D> inverse_length(D d, const Quad<D>& q) {
    return hn::Set(d, 1.0F) / hn::Sqrt(dot(q, q));
}

template <class D>
HWY_INLINE Quad<D> scaled(const Quad<D>& q, hn::Vec<D> scale) {
    return {q.x * scale, q.y * scale, q.z * scale, q.w * scale};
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
    const Quad<D> mixed = mix(a, b, slerp_shares(d, dot(a, b), weight));
    const Quad<D> turned = scaled(mixed, inverse_length(d, mixed));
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

// Arrays stand in for unset `Quad`s: GCC for ARM cannot compile their implicit constructor.

template <class D>
HWY_INLINE Quad<D> get(const hn::Vec<D> (&parts)[4]) {
    return {parts[0], parts[1], parts[2], parts[3]};
}

template <class D>
HWY_INLINE void put(hn::Vec<D> (&parts)[4], const Quad<D>& quad) {
    parts[0] = quad.x;
    parts[1] = quad.y;
    parts[2] = quad.z;
    parts[3] = quad.w;
}

/// In the order in which `load_quads` gives the rotations that they go with.
template <class D>
HWY_INLINE hn::Vec<D> load_weights(D d, const float* weights) {
    if constexpr (width<D> <= 4) {
        return hn::LoadU(d, weights);
    } else {
        const hn::RebindToSigned<D> numbers;
        const auto lane = hn::Iota(numbers, 0);
        const auto source = hn::And(lane, hn::Set(numbers, 3)) * hn::Set(numbers, width<D> / 4) +
                            hn::ShiftRight<2>(lane);
        return hn::TableLookupLanes(hn::LoadU(d, weights), hn::IndicesFromVec(d, source));
    }
}

template <class D>
void slerp(const Quat* from, const Quat* to, Weights weights, Quat* out, std::size_t count) {
    const D d;
    // A slerp is one long chain of dependent steps. Taken a stage at a time, over several vectors,
    // the chains are short enough for the processor to overlap them.
    constexpr std::size_t batch = 8;
    hn::Vec<D> a[batch][4], b[batch][4], cosines[batch], of_a[batch], of_b[batch], scales[batch];
    for (std::size_t first = 0; first < count; first += batch * width<D>) {
        const std::size_t vectors = HWY_MIN(batch, (count - first + width<D> - 1) / width<D>);
        for (std::size_t i = 0; i < vectors; ++i) {
            put<D>(a[i], load_quads(d, floats(from + first + i * width<D>), width<D>));
            put<D>(b[i], load_quads(d, floats(to + first + i * width<D>), width<D>));
            cosines[i] = dot(get<D>(a[i]), get<D>(b[i]));
        }
        for (std::size_t i = 0; i < vectors; ++i) {
            const auto weight = weights.each != nullptr
                                    ? load_weights(d, weights.each + first + i * width<D>)
                                    : hn::Set(d, weights.all);
            const Shares<D> shares = slerp_shares(d, cosines[i], weight);
            of_a[i] = shares.of_a;
            of_b[i] = shares.of_b;
        }
        for (std::size_t i = 0; i < vectors; ++i) {
            put<D>(a[i], mix(get<D>(a[i]), get<D>(b[i]), {of_a[i], of_b[i]}));
            scales[i] = inverse_length(d, get<D>(a[i]));
        }
        for (std::size_t i = 0; i < vectors; ++i) {
            store_quads(d, scaled(get<D>(a[i]), scales[i]), floats(out + first + i * width<D>),
                        width<D>);
        }
    }
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
