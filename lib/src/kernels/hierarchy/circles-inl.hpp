// Where points on circles are at a given time. Highway includes this file once for each target.
//
// All of it is in double precision, step for step as in `sine_cosine`, and is narrowed at the end:
// users' replays depend on the last bit. A block goes through three stages, each over all its
// lanes, since one long chain of dependent steps would leave most of a core idle.

#if defined(ORRERY_CIRCLES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_CIRCLES_INL
#undef ORRERY_CIRCLES_INL
#else
#define ORRERY_CIRCLES_INL
#endif

#include "kernels/hierarchy/circles.hpp"
#include "kernels/simd/quads-inl.hpp"
#include "maths/trigonometry.hpp"
#include "memory/prefetch.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

/// What the stages hand on, for one block.
struct alignas(64) BlockAngles {
    CircleRow remainders;  ///< Within an eighth of a turn.
    CircleRow quadrants;   ///< In the lowest two bits.
    CircleRow sines, cosines;
};

/// False if an angle is too large for this, or is not finite.
template <class D>
HWY_INLINE bool reduce_angles(D d, const CircleRow* angles, double time, BlockAngles& out) {
    const auto rounder = hn::Set(d, quarter_rounder);
    auto in_range = hn::Zero(d) < rounder;
    HWY_UNROLL(4)
    for (std::size_t lane = 0; lane < block_size; lane += width<D>) {
        const auto angle =
            hn::LoadU(d, &angles[1][lane]) + hn::LoadU(d, &angles[0][lane]) * hn::Set(d, time);
        const auto quarters = angle * hn::Set(d, 2 / std::numbers::pi);
        const auto rounded = quarters + rounder;
        in_range = hn::And(in_range, hn::Abs(quarters) < hn::Set(d, most_quarters));
        hn::Store((quarters - (rounded - rounder)) * hn::Set(d, std::numbers::pi / 2), d,
                  &out.remainders[lane]);
        hn::Store(rounded, d, &out.quadrants[lane]);
    }
    return hn::AllTrue(d, in_range);
}

template <class D>
HWY_INLINE hn::Vec<D> two_terms(D d, const double* terms, hn::Vec<D> x2) {
    return hn::Set(d, terms[0]) + x2 * hn::Set(d, terms[1]);
}

template <class D>
HWY_INLINE void sum_series(D d, BlockAngles& angles) {
    HWY_UNROLL(4)
    for (std::size_t lane = 0; lane < block_size; lane += width<D>) {
        const auto x = hn::Load(d, &angles.remainders[lane]);
        const auto x2 = x * x, x4 = x2 * x2, x8 = x4 * x4;
        const auto odd = (two_terms(d, sine_terms, x2) + x4 * two_terms(d, sine_terms + 2, x2)) +
                         x8 * (two_terms(d, sine_terms + 4, x2) + x4 * hn::Set(d, sine_terms[6]));
        const auto even =
            (two_terms(d, cosine_terms, x2) + x4 * two_terms(d, cosine_terms + 2, x2)) +
            x8 * (two_terms(d, cosine_terms + 4, x2) + x4 * two_terms(d, cosine_terms + 6, x2));
        hn::Store(x + x * x2 * odd, d, &angles.sines[lane]);
        hn::Store(hn::Set(d, 1.0) + x2 * even, d, &angles.cosines[lane]);
    }
}

enum class CircleKind { orbit, spin, spin_about_y };

/// The points of one vector of lanes, from `lane` on.
template <CircleKind Kind, class D>
HWY_INLINE Quad<D> circle_points(D d, const BlockAngles& angles, const CircleRow* firsts,
                                 const CircleRow* seconds, std::size_t lane) {
    // An odd quadrant swaps the two. The sine is negated in 2 and 3, and the cosine in 1 and 2.
    const hn::RebindToUnsigned<D> bits;
    const auto quadrant = hn::BitCast(bits, hn::Load(d, &angles.quadrants[lane]));
    const auto swap = hn::RebindMask(d, hn::TestBit(quadrant, hn::Set(bits, 1)));
    const auto sign = hn::And(hn::BitCast(d, hn::ShiftLeft<62>(quadrant)), hn::SignBit(d));
    const auto near_sine = hn::Load(d, &angles.sines[lane]);
    const auto near_cosine = hn::Load(d, &angles.cosines[lane]);
    const auto sine = hn::Xor(hn::IfThenElse(swap, near_cosine, near_sine), sign);
    const auto cosine = hn::Xor(hn::IfThenElse(swap, near_sine, near_cosine),
                                hn::Xor(sign, hn::BitCast(d, hn::ShiftLeft<63>(quadrant))));

    const auto zero = hn::Zero(d);
    const auto x = hn::LoadU(d, &firsts[0][lane]), y = hn::LoadU(d, &firsts[1][lane]);
    const auto z = hn::LoadU(d, &firsts[2][lane]);
    if constexpr (Kind == CircleKind::spin_about_y) {
        const auto w = hn::LoadU(d, &firsts[3][lane]);
        return {x * cosine + (zero - z) * sine, y * cosine + w * sine, z * cosine + x * sine,
                w * cosine + (zero - y) * sine};
    } else {
        return {x * cosine + hn::LoadU(d, &seconds[0][lane]) * sine,
                y * cosine + hn::LoadU(d, &seconds[1][lane]) * sine,
                z * cosine + hn::LoadU(d, &seconds[2][lane]) * sine,
                Kind == CircleKind::orbit ? zero
                                          : hn::LoadU(d, &firsts[3][lane]) * cosine +
                                                hn::LoadU(d, &seconds[3][lane]) * sine};
    }
}

/// One vector of floats from two of doubles; with one lane, from the first alone.
template <class D>
HWY_INLINE hn::Vec<D> narrow_halves(D d, hn::Vec<Doubles<D>> low,
                                    [[maybe_unused]] hn::Vec<Doubles<D>> high) {
    if constexpr (width<D> == 1) {
        return hn::DemoteTo(d, low);
#if HWY_TARGET != HWY_SCALAR
    } else {
        const hn::Half<D> half;
        return hn::Combine(d, hn::DemoteTo(half, high), hn::DemoteTo(half, low));
#endif
    }
}

/// False if a point is so far out that it may not fit a float.
template <CircleKind Kind, class D>
HWY_INLINE bool store_points(D d, const BlockAngles& angles, const CircleRow* firsts,
                             const CircleRow* seconds, Quat* out) {
    const Doubles<D> doubles;
    auto reach = hn::Zero(d);
    HWY_UNROLL(2)
    for (std::size_t lane = 0; lane < block_size; lane += width<D>) {
        const auto low = circle_points<Kind>(doubles, angles, firsts, seconds, lane);
        const auto high =
            circle_points<Kind>(doubles, angles, firsts, seconds, lane + width<D> / 2);
        const Quad<D> points{narrow_halves(d, low.x, high.x), narrow_halves(d, low.y, high.y),
                             narrow_halves(d, low.z, high.z), narrow_halves(d, low.w, high.w)};
        if constexpr (Kind == CircleKind::orbit) {
            reach = hn::Max(reach, hn::Abs(points.x) + hn::Abs(points.y) + hn::Abs(points.z));
        }
        scatter_quads(d, points, [first = out + lane](std::size_t i) { return floats(first + i); });
    }
    return Kind != CircleKind::orbit || hn::AllTrue(d, reach < hn::Set(d, 1e38F));
}

template <class D>
bool evaluate_circles(const CircleBlocks& given, std::size_t first_block, std::size_t blocks,
                      double time, Quat* out) {
    constexpr std::size_t ahead = 4;
    const D d;
    const CircleBlocks circles = given;
    const std::size_t rows = circles.components;
    for (std::size_t block = first_block; block < first_block + blocks; ++block) {
        const std::size_t next = block + ahead < circles.blocks ? block + ahead : block;
        BlockAngles angles;
        prefetch(circles.angles + 2 * next, 2 * sizeof(CircleRow));
        if (!reduce_angles(Doubles<D>(), circles.angles + 2 * block, time, angles)) {
            return false;
        }
        prefetch(circles.firsts + rows * next, rows * sizeof(CircleRow));
        sum_series(Doubles<D>(), angles);

        const CircleRow* const firsts = circles.firsts + rows * block;
        const CircleRow* const seconds = circles.seconds + rows * block;
        if (rows == 4 && circles.other_axes[block] == 0) {
            store_points<CircleKind::spin_about_y>(d, angles, firsts, seconds, out);
        } else {
            prefetch(circles.seconds + rows * next, rows * sizeof(CircleRow));
            if (rows == 4) {
                store_points<CircleKind::spin>(d, angles, firsts, seconds, out);
            } else if (!store_points<CircleKind::orbit>(d, angles, firsts, seconds, out)) {
                return false;
            }
        }
        out += block_size;
    }
    return true;
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
