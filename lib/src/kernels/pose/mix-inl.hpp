// Mixing poses, with the joints of one character in the lanes. Where two poses agree, the result
// has their bits. Highway includes this file once for each target.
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

#include "kernels/pose/key_rows.hpp"
#include "kernels/simd/blend-inl.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

template <class D>
HWY_INLINE Quad<D> load_four(D d, const float* first, std::size_t step = width<D>) {
    return {hn::Load(d, first), hn::Load(d, first + step), hn::Load(d, first + 2 * step),
            hn::Load(d, first + 3 * step)};
}

template <class D>
HWY_INLINE void store_four(D d, const Quad<D>& q, float* first, std::size_t step = width<D>) {
    hn::Store(q.x, d, first);
    hn::Store(q.y, d, first + step);
    hn::Store(q.z, d, first + 2 * step);
    hn::Store(q.w, d, first + 3 * step);
}

/// A vector of locals.
template <class D>
struct Pose {
    static HWY_INLINE Pose load(D d, const PoseRun& run, std::size_t first) {
        Pose pose;
        HWY_UNROLL(10)
        for (std::size_t i = 0; i < local_numbers; ++i) {
            pose.numbers[i] = hn::Load(d, run.numbers[i] + first);
        }
        return pose;
    }

    HWY_INLINE void store(D d, PoseRun& run, std::size_t first) const {
        HWY_UNROLL(10)
        for (std::size_t i = 0; i < local_numbers; ++i) {
            hn::Store(numbers[i], d, run.numbers[i] + first);
        }
    }

    HWY_INLINE Quad<D> rotation() const { return {numbers[3], numbers[4], numbers[5], numbers[6]}; }

    HWY_INLINE void set_rotation(const Quad<D>& q) {
        numbers[3] = q.x;
        numbers[4] = q.y;
        numbers[5] = q.z;
        numbers[6] = q.w;
    }

    hn::Vec<D> numbers[local_numbers];
};

/// The joints of a set that lie in the vector which starts at lane `first`, as its lowest bits.
template <class D>
HWY_INLINE std::uint32_t in_vector(std::uint32_t joints, std::size_t first) {
    return joints >> first & ((1U << width<D>)-1);
}

/// The same as a mask.
template <class D>
HWY_INLINE hn::Mask<D> mask_of(D d, std::uint32_t joints, std::size_t first) {
    if constexpr (width<D> == run_joints) {
        const std::uint64_t bits = joints;
        return hn::LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&bits));
    }
    alignas(64) static constexpr std::uint32_t bits[] = {
        0x1,   0x2,   0x4,   0x8,   0x10,   0x20,   0x40,   0x80,
        0x100, 0x200, 0x400, 0x800, 0x1000, 0x2000, 0x4000, 0x8000};
    const hn::RebindToUnsigned<D> numbers;
    return hn::RebindMask(d,
                          hn::TestBit(hn::Set(numbers, joints), hn::Load(numbers, bits + first)));
}

template <class D>
HWY_INLINE Quad<D> negated(D d, const Quad<D>& q, hn::Mask<D> mask) {
    const auto sign = hn::IfThenElseZero(mask, hn::SignBit(d));
    return {hn::Xor(q.x, sign), hn::Xor(q.y, sign), hn::Xor(q.z, sign), hn::Xor(q.w, sign)};
}

template <class D>
HWY_INLINE Quad<D> minus(const Quad<D>& a, const Quad<D>& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
}

template <class D>
HWY_INLINE Quad<D> scaled(const Quad<D>& q, hn::Vec<D> factor) {
    return {q.x * factor, q.y * factor, q.z * factor, q.w * factor};
}

template <class D>
HWY_INLINE Quad<D> add_scaled(const Quad<D>& sum, const Quad<D>& q, hn::Vec<D> factor) {
    return {sum.x + q.x * factor, sum.y + q.y * factor, sum.z + q.z * factor, sum.w + q.w * factor};
}

/// One that has next to no length becomes identity.
template <class D>
HWY_INLINE Quad<D> unit_or_identity(D d, const Quad<D>& q) {
    const auto least = hn::Set(d, 1e-12F), one = hn::Set(d, 1.0F), square = dot(q, q);
    const Quad<D> identity{hn::Zero(d), hn::Zero(d), hn::Zero(d), one};
    return either(least < square, scaled(q, one / hn::Sqrt(square)), identity);
}

/// For one whose length is within 1e-4 of 1, so that one of Newton's steps is enough.
template <class D>
HWY_INLINE Quad<D> renormalized(D d, const Quad<D>& q) {
    return scaled(q, hn::Set(d, 1.5F) - hn::Set(d, 0.5F) * dot(q, q));
}

/// Not a + (b - a) * weight, which would lose the sign of a zero.
template <class V>
HWY_INLINE V lerp(V a, V b, V weight) {
    return a - (a - b) * weight;
}

/// Slerp from `a` to `a - gap`, which is no more than half a turn away. `square` is that of `gap`.
template <class D>
HWY_INLINE Quad<D> slerp_across(D d, const Quad<D>& a, const Quad<D>& gap, hn::Vec<D> square,
                                hn::Vec<D> weight) {
    const auto half = hn::Set(d, 0.5F);
    // Any less changes nothing, and its powers would be denormal, which is slow.
    const auto [sum, difference] = arc_terms(d, hn::Max(square * half, hn::Set(d, 1e-12F)), weight);
    const Quad<D> along = minus(scaled(a, sum + sum), scaled(gap, sum + difference));
    // Not by an approximate reciprocal root: those differ from one target to the next.
    const auto factor = hn::Set(d, 1.0F) / hn::Sqrt(dot(along, along));
    return scaled(along, hn::IfThenElse(square == hn::Zero(d), half, factor));
}

/// The cosine of half of 330 degrees. Towards a whole turn the long way has no steady axis.
inline constexpr float longest_way = -0.966F;

/// For vectors in which some rotations are more than half a turn apart. From the nearer end to the
/// middle is always a short way.
template <class D>
HWY_NOINLINE void slerp_long_way(D d, Quad<D>& a, Quad<D> b, hn::Vec<D> weight) {
    const auto one = hn::Set(d, 1.0F), limit = hn::Set(d, 2 - 2 * longest_way);
    const auto square = dot(minus(a, b), minus(a, b));
    b = negated(d, b, limit <= square);
    const auto is_long = hn::And(hn::Set(d, 2.0F) < square, square < limit);
    const auto late = hn::And(is_long, hn::Set(d, 0.5F) < weight);
    const Quad<D> middle = unit_or_identity(d, add_scaled(a, b, one));
    const Quad<D> from = either(late, middle, a);
    const Quad<D> gap = minus(from, either(hn::AndNot(late, is_long), middle, b));
    const auto doubled = weight + weight - hn::IfThenElseZero(late, one);
    a = slerp_across(d, from, gap, dot(gap, gap), hn::IfThenElse(is_long, doubled, weight));
}

/// Slerp, the way round that the signs say.
template <class D>
HWY_INLINE Quad<D> slerp_by_signs(D d, const Quad<D>& a, const Quad<D>& b, hn::Vec<D> weight) {
    const Quad<D> gap = minus(a, b);
    const auto square = dot(gap, gap);
    if (HWY_LIKELY(hn::AllFalse(d, hn::Set(d, 2.0F) < square))) {
        return slerp_across(d, a, gap, square, weight);
    }
    Quad<D> result = a;
    slerp_long_way(d, result, b, weight);
    return result;
}

template <class D>
HWY_INLINE void blend_vectors(Pose<D>& pose, const Pose<D>& target, hn::Vec<D> weight) {
    HWY_UNROLL(3)
    for (std::size_t i = 0; i < 3; ++i) {
        pose.numbers[i] = lerp(pose.numbers[i], target.numbers[i], weight);
        pose.numbers[i + 7] = lerp(pose.numbers[i + 7], target.numbers[i + 7], weight);
    }
}

/// Exact at weights of 0 and 1. In the lanes of `opposed`, rotations of `target` count as their
/// opposites.
template <class D>
HWY_INLINE void lay_over(D d, Pose<D>& pose, Pose<D> target, hn::Mask<D> opposed,
                         hn::Vec<D> weight) {
    const auto none = weight == hn::Zero(d), whole = weight == hn::Set(d, 1.0F);
    target.set_rotation(negated(d, target.rotation(), opposed));
    Pose<D> between = pose;
    if (!hn::AllTrue(d, hn::Or(none, whole))) {
        blend_vectors(between, target, weight);
        between.set_rotation(slerp_by_signs(d, pose.rotation(), target.rotation(), weight));
    }
    HWY_UNROLL(10)
    for (std::size_t i = 0; i < local_numbers; ++i) {
        pose.numbers[i] = hn::IfThenElse(
            none, pose.numbers[i], hn::IfThenElse(whole, target.numbers[i], between.numbers[i]));
    }
}

/// Applies the values of an additive clip, as `ClipTraits::additive` describes.
template <class D>
HWY_INLINE void add_differences(D d, Pose<D>& pose, const Pose<D>& differences, hn::Mask<D> opposed,
                                hn::Vec<D> weight) {
    const auto zero = hn::Zero(d), one = hn::Set(d, 1.0F);
    HWY_UNROLL(3)
    for (std::size_t i = 0; i < 3; ++i) {
        const auto ratio = differences.numbers[i + 7];
        pose.numbers[i] = pose.numbers[i] - (zero - differences.numbers[i]) * weight;
        pose.numbers[i + 7] =
            pose.numbers[i + 7] * hn::IfThenElse(weight == one, ratio, lerp(one, ratio, weight));
    }
    const Quad<D> a = pose.rotation();
    const Quad<D> b = slerp_by_signs(d, {zero, zero, zero, one},
                                     negated(d, differences.rotation(), opposed), weight);
    const Quad<D> product{(a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y),
                          (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
                          (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x),
                          (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z)};
    const auto still = hn::And(hn::And(b.x == zero, b.y == zero), b.z == zero);
    // Renormalised, or the roundings of many products would add up.
    pose.set_rotation(either(still, a, renormalized(d, product)));
}

/// Two terms at a time, which halves the chain of operations that wait for each other.
template <class D, std::size_t Count>
HWY_INLINE hn::Vec<D> power_series(D d, hn::Vec<D> x, const float (&terms)[Count]) {
    static_assert(Count % 2 == 0);
    auto sum = hn::Set(d, terms[Count - 2]) + x * hn::Set(d, terms[Count - 1]);
    for (std::size_t i = Count - 2; i != 0; i -= 2) {
        sum = (hn::Set(d, terms[i - 2]) + x * hn::Set(d, terms[i - 1])) + x * x * sum;
    }
    return sum;
}

/// angle / sin(angle), from its cosine.
template <class D>
HWY_INLINE hn::Vec<D> arc_per_sine(D d, hn::Vec<D> cosine) {
    // In 1 - cosine, up to a right angle. Fitted by minimax, to an error of 6e-7.
    constexpr float terms[] = {1,
                               0.333377677F,
                               0.132281619F,
                               0.0655065056F,
                               -0.00559446651F,
                               0.0709818865F,
                               -0.053228653F,
                               0.0274711719F};
    const auto one = hn::Set(d, 1.0F);
    const auto wide = cosine < hn::Zero(d);
    if (HWY_LIKELY(hn::AllFalse(d, wide))) {
        return power_series(d, one - cosine, terms);
    }
    const auto of_half =
        hn::Sqrt((one + hn::Max(cosine, hn::Set(d, longest_way))) * hn::Set(d, 0.5F));
    return power_series(d, one - hn::IfThenElse(wide, of_half, cosine), terms) /
           hn::IfThenElse(wide, of_half, one);
}

/// A mean that does not depend on the order of its terms: their normalised sum, moved by the mean
/// of the arcs that lead from it to them. That is one step towards the mean on the sphere, and all
/// of the way where the terms lie on one great circle. The weights of `steps` add up to 1.
template <class D, class Given>
HWY_INLINE Quad<D> mean_rotation(D d, const Given& given, std::span<const ProgramStep> steps) {
    constexpr float cosine_terms[] = {1,           -1.0F / 2,    1.0F / 24,
                                      -1.0F / 720, 1.0F / 40320, -1.0F / 3628800};
    constexpr float sine_terms[] = {
        1, -1.0F / 6, 1.0F / 120, -1.0F / 5040, 1.0F / 362880, -1.0F / 39916800.0F};
    const auto zero = hn::Zero(d);
    const auto lighter = [](const ProgramStep& a, const ProgramStep& b) {
        return a.weight < b.weight;
    };
    const Quad<D> heaviest =
        given(std::max_element(steps.begin(), steps.end(), lighter) - steps.begin());
    auto widest = zero, unlike = zero;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const Quad<D> gap = minus(given(i), heaviest);
        const auto square = dot(gap, gap);
        widest = hn::Max(widest, square);
        unlike = unlike + hn::IfThenElseZero(
                              hn::Abs(square - hn::Set(d, 2.0F)) < hn::Set(d, -2 * longest_way),
                              hn::Set(d, steps[i].weight));
    }
    // Terms that are nearly a whole turn apart would cancel, so they go the short way, as in a
    // slerp. That makes the joint jump, and is not needed where unlike terms keep the mean steady.
    const auto cancels =
        hn::And(hn::Set(d, 2 - 2 * longest_way) <= widest, unlike < hn::Set(d, 0.1F));
    const bool any_cancels = !hn::AllFalse(d, cancels);
    const auto term_at = [&](std::size_t i) HWY_ATTR {
        const Quad<D> term = given(i);
        if (HWY_LIKELY(!any_cancels)) {
            return term;
        }
        return negated(d, term, hn::And(cancels, dot(term, heaviest) <= hn::Set(d, longest_way)));
    };
    Quad<D> sum{zero, zero, zero, zero};
    for (std::size_t i = 0; i < steps.size(); ++i) {
        sum = add_scaled(sum, term_at(i), hn::Set(d, steps[i].weight));
    }
    const Quad<D> start = unit_or_identity(d, sum);
    // An arc is the part of its term that is perpendicular to `start`, stretched to its angle.
    Quad<D> stretched{zero, zero, zero, zero};
    auto along_start = zero;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const Quad<D> term = term_at(i);
        const auto cosine = dot(term, start);
        const auto factor = hn::Set(d, steps[i].weight) * arc_per_sine(d, cosine);
        stretched = add_scaled(stretched, term, factor);
        along_start = along_start + cosine * factor;
    }
    const Quad<D> arc = minus(stretched, scaled(start, along_start));
    // Any less changes nothing, and its powers would be denormal, which is slow.
    const auto square = hn::Max(dot(arc, arc), hn::Set(d, 1e-12F));
    const Quad<D> mean = add_scaled(scaled(start, power_series(d, square, cosine_terms)), arc,
                                    power_series(d, square, sine_terms));
    return either(widest == zero, heaviest, renormalized(d, mean));
}

template <class D>
void blend_ticks(const PoseRun& previous, PoseRun& latest, float fraction, JointSet joints,
                 JointSet jumping) {
    const D d;
    const auto weight = hn::Set(d, fraction);
    for (std::size_t first = 0; first < run_joints; first += width<D>) {
        if (in_vector<D>(joints, first) == 0) {
            continue;
        }
        Pose<D> pose = Pose<D>::load(d, previous, first);
        const Pose<D> end = Pose<D>::load(d, latest, first);
        // At 0 a hierarchy takes the earlier tick as it is, even where a scale changes sign.
        if (fraction != 0) {
            HWY_UNROLL(3)
            for (std::size_t i = 0; i < 3; ++i) {
                pose.numbers[i] = blend_translations(pose.numbers[i], end.numbers[i], weight);
                pose.numbers[i + 7] =
                    blend_scales(d, pose.numbers[i + 7], end.numbers[i + 7], weight);
            }
            pose.set_rotation(blend_rotations(d, pose.rotation(), end.rotation(), weight));
        }
        if (jumping != 0) {
            HWY_UNROLL(10)
            for (std::size_t i = 0; i < local_numbers; ++i) {
                pose.numbers[i] =
                    hn::IfThenElse(mask_of(d, jumping, first), end.numbers[i], pose.numbers[i]);
            }
        }
        pose.store(d, latest, first);
    }
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
