// Blending rotations and locals. Highway includes this file once for each target.

#if defined(ORRERY_BLEND_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_BLEND_INL
#undef ORRERY_BLEND_INL
#else
#define ORRERY_BLEND_INL
#endif

#include "kernels/kernels.hpp"
#include "kernels/quads-inl.hpp"
#include "memory/prefetch.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

template <class D>
HWY_INLINE hn::Vec<D> dot(const Quad<D>& a, const Quad<D>& b) {
    return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}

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

/// Blends one vector of locals, from `lane` on. What has not moved keeps its bits.
template <class D>
HWY_INLINE void blend_lanes(D d, const LocalBlock& from, const LocalBlock& to, std::size_t lane,
                            float fraction, LocalBlock& out) {
    const auto weight = hn::Set(d, fraction);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto start = hn::Load(d, from.translations[axis] + lane);
        const auto end = hn::Load(d, to.translations[axis] + lane);
        hn::Store(hn::IfThenElse(start == end, end, start + (end - start) * weight), d,
                  out.translations[axis] + lane);

        const auto old_scale = hn::Load(d, from.scales[axis] + lane);
        const auto new_scale = hn::Load(d, to.scales[axis] + lane);
        // Not the sign of the product, which tiny scales round to zero.
        const auto flips = hn::And(hn::Min(old_scale, new_scale) < hn::Zero(d),
                                   hn::Zero(d) < hn::Max(old_scale, new_scale));
        const auto snaps = hn::Or(flips, old_scale == new_scale);
        hn::Store(hn::IfThenElse(snaps, new_scale, old_scale + (new_scale - old_scale) * weight), d,
                  out.scales[axis] + lane);
    }
    const Quad<D> a = load_quads(d, groups(from.rotations + lane));
    const Quad<D> b = load_quads(d, groups(to.rotations + lane));
    const Quad<D> mixed = mix(a, b, slerp_shares(d, dot(a, b), weight));
    const Quad<D> turned = scaled(mixed, inverse_length(d, mixed));
    const auto still = hn::And(hn::And(a.x == b.x, a.y == b.y), hn::And(a.z == b.z, a.w == b.w));
    store_quads(d,
                {hn::IfThenElse(still, b.x, turned.x), hn::IfThenElse(still, b.y, turned.y),
                 hn::IfThenElse(still, b.z, turned.z), hn::IfThenElse(still, b.w, turned.w)},
                writable_groups(out.rotations + lane));
}

inline void blend_one(const Locals& locals, std::uint32_t slot, LocalBlock& out) {
    blend_lanes(hn::CappedTag<float, 1>(), locals.previous[block_of(slot)],
                locals.latest[block_of(slot)], lane_of(slot), locals.fraction, out);
}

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

template <class D>
void slerp(const Quat* from, const Quat* to, const float* weights, Quat* out, std::size_t count) {
    const D d;
    // A slerp is one long chain of dependent steps. Taken a stage at a time, over several vectors,
    // the chains are short enough for the processor to overlap them.
    constexpr std::size_t batch = 8;
    // Not arrays of Quad: GCC for ARM cannot compile its implicit constructor for the target.
    hn::Vec<D> a[batch][4], b[batch][4], cosines[batch], of_a[batch], of_b[batch], scales[batch];
    for (std::size_t first = 0; first < count; first += batch * width<D>) {
        const std::size_t vectors = HWY_MIN(batch, (count - first + width<D> - 1) / width<D>);
        for (std::size_t i = 0; i < vectors; ++i) {
            put<D>(a[i], load_quads(d, groups(from + first + i * width<D>)));
            put<D>(b[i], load_quads(d, groups(to + first + i * width<D>)));
            cosines[i] = dot(get<D>(a[i]), get<D>(b[i]));
        }
        for (std::size_t i = 0; i < vectors; ++i) {
            const Shares<D> shares =
                slerp_shares(d, cosines[i], hn::LoadU(d, weights + first + i * width<D>));
            of_a[i] = shares.of_a;
            of_b[i] = shares.of_b;
        }
        for (std::size_t i = 0; i < vectors; ++i) {
            put<D>(a[i], mix(get<D>(a[i]), get<D>(b[i]), {of_a[i], of_b[i]}));
            scales[i] = inverse_length(d, get<D>(a[i]));
        }
        for (std::size_t i = 0; i < vectors; ++i) {
            store_quads(d, scaled(get<D>(a[i]), scales[i]),
                        writable_groups(out + first + i * width<D>));
        }
    }
}

template <class D>
bool surely_unit(const std::byte* first, std::size_t stride, std::size_t count) {
    const D d;
    const auto one = hn::Set(d, 1.0F);
    // The tolerance is 1e-6 on the squared length, of which rounding may hide 2e-7.
    const auto margin = hn::Set(d, 7.5e-7F);
    auto unit = hn::Zero(d) < one;
    std::size_t i = 0;
    for (; i + width<D> <= count; i += width<D>) {
        prefetch(first + HWY_MIN(i + 64, count - 1) * stride);
        prefetch(first + HWY_MIN(i + 68, count - 1) * stride);
        const Quad<D> q = load_quads(d, groups(first + i * stride, stride));
        unit = hn::And(unit, hn::Abs(dot(q, q) - one) <= margin);
    }
    if constexpr (width<D> != 1) {
        if (i < count &&
            !surely_unit<hn::CappedTag<float, 1>>(first + i * stride, stride, count - i)) {
            return false;
        }
    }
    return hn::AllTrue(d, unit);
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
