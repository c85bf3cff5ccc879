// Inverse kinematics, with one goal in each lane of a vector of doubles; see ik_work.hpp. Highway
// includes this file once for each target.

#if defined(ORRERY_IK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_IK_INL
#undef ORRERY_IK_INL
#else
#define ORRERY_IK_INL
#endif

#include "kernels/ik/ik_work.hpp"
#include "kernels/ik/turns-inl.hpp"
#include "kernels/simd/blend-inl.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE::wide {

/// One vector's worth of the lanes of some goals.
template <class D>
struct LaneRun {
    std::size_t first;

    HWY_INLINE hn::Vec<D> operator()(const LaneNumbers& n) const {
        return hn::Load(D(), n.of + first);
    }
    HWY_INLINE Vector<D> operator()(const LaneVectors& v) const {
        return {(*this)(v.x), (*this)(v.y), (*this)(v.z)};
    }
    HWY_INLINE Quad<D> operator()(const LaneRotations& q) const {
        return with_w((*this)(q.part), (*this)(q.w));
    }

    HWY_INLINE void set(LaneNumbers& out, hn::Vec<D> n) const { hn::Store(n, D(), out.of + first); }
    HWY_INLINE void set(LaneVectors& out, const Vector<D>& v) const {
        set(out.x, v.x);
        set(out.y, v.y);
        set(out.z, v.z);
    }
};

/// Turns infinity into NaN and -0 into 0. A lane that has fewer ancestors than its neighbours goes
/// through identities, which would do that, so it has to be done to all.
template <class D>
HWY_INLINE Vector<D> settled(const Vector<D>& v, hn::Vec<D> zero_or_nan) {
    return {v.x + zero_or_nan, v.y + zero_or_nan, v.z + zero_or_nan};
}

template <class F>
void descend(GoalLanes& goals, const LaneLocals* ancestors, std::size_t count,
             const LaneVectors& positions) {
    using D = Doubles<F>;
    const D d;
    const auto one = hn::Set(d, 1.0), moves = hn::Set(d, goals.guide_is_point ? 1.0 : 0.0);
    // The runs take turns, so that one's divisions overlap the next one's.
    for (std::size_t level = count; level-- > 0;) {
        const LaneLocals& local = ancestors[level];
        for (LaneRun<D> run{0}; run.first < goals.count; run.first += width<D>) {
            const Vector<D> scale = load(d, local.scales, run.first);
            const Vector<D> offset = load(d, local.translations, run.first);
            const Vector<D> shrink{one / scale.x, one / scale.y, one / scale.z};
            const Quad<D> unturn{load(d, local.rotations[0] + run.first),
                                 load(d, local.rotations[1] + run.first),
                                 load(d, local.rotations[2] + run.first),
                                 hn::Neg(load(d, local.rotations[3] + run.first))};
            run.set(goals.target, times(rotated(unturn, minus(run(goals.target), offset)), shrink));
            run.set(goals.guide,
                    times(rotated(unturn, minus(run(goals.guide), scaled(offset, moves))), shrink));
            const auto mean =
                (hn::Abs(shrink.x) + hn::Abs(shrink.y) + hn::Abs(shrink.z)) * hn::Set(d, 1.0 / 3);
            run.set(goals.blur, run(goals.blur) * mean);
        }
    }
    for (LaneRun<D> run{0}; run.first < goals.count; run.first += width<D>) {
        const Vector<D> target = minus(run(goals.target), run(positions));
        const Vector<D> guide = minus(run(goals.guide), scaled(run(positions), moves));
        const auto size = inner(target, target) + inner(guide, guide);
        run.set(goals.target, settled(target, size * hn::Zero(d)));
        run.set(goals.guide, settled(guide, size * hn::Zero(d)));
    }
}

/// A goal, seen from the rotation that its base starts with.
template <class D>
struct GoalView {
    HWY_INLINE GoalView(D d, const GoalLanes& goals, LaneRun<D> run) {
        const Quad<D> unturn = inverse(run(goals.base));
        target = rotated(unturn, run(goals.target));
        guide = rotated(unturn, run(goals.guide));
        const auto square = inner(target, target);
        weight = hn::IfThenElseZero(hn::Zero(d) <= square, run(goals.weight));
        // A target that was read as the node's position is off by its rounding, in any direction.
        const auto apart = run(goals.blur) * run(goals.blur) < square;
        target = scaled(target, hn::IfThenElseZero(apart, hn::Set(d, 1.0)));
    }

    Vector<D> target, guide;
    hn::Vec<D> weight;
};

/// Makes a share of a turn, about the axes of the frame or of the node. One that is not finite, or
/// is too small for a float, is not made.
template <bool InFrame, class D>
void make_turn(D d, LaneRun<D> run, LaneRotations& rotations, const Quad<D>& turn,
               hn::Vec<D> weight) {
    const auto square = inner(xyz(turn), xyz(turn));
    const auto made = hn::And(hn::Set(d, 1e-18) < square * weight * weight,
                              square + turn.w * turn.w < hn::Set(d, 2.0));
    const Quad<D> start = run(rotations), share = slerp(d, no_turn(d), turn, weight);
    const Quad<D> result =
        choose(made, normalized(d, InFrame ? product(share, start) : product(start, share)), start);
    run.set(rotations.part, xyz(result));
    run.set(rotations.w, result.w);
}

/// The plane in which a limb folds. At an angle a between its bones, its end is at
/// upper + back * cos(a) + side * sin(a), where `back` points along `-upper`.
template <class D>
struct FoldingPlane {
    HWY_INLINE Vector<D> end_at(hn::Vec<D> cosine, hn::Vec<D> sine) const {
        return plus(upper, plus(scaled(back, cosine), scaled(side, sine)));
    }

    /// For the end to be this far from the base. Out of reach, the straight or the folded limb's.
    HWY_INLINE hn::Vec<D> cosine_for(D d, hn::Vec<D> distance_squared) const {
        const auto one = hn::Set(d, 1.0), two = hn::Set(d, 2.0), back_squared = inner(back, back);
        // The square of the end's distance is too great by
        // excess + linear * cos + sin * (uneven * sin + skew * cos + lean).
        const auto excess = inner(upper, upper) + back_squared - distance_squared;
        const auto linear = two * inner(upper, back);
        const auto uneven = inner(side, side) - back_squared, skew = two * inner(back, side);
        const auto exact = hn::Neg(excess) / linear;
        const auto too_far = exact <= hn::Neg(one), too_near = one <= exact;
        auto cosine = hn::IfThenElse(too_far, hn::Neg(one), hn::IfThenElse(too_near, one, exact));

        // A base that is scaled unevenly makes the end's circle an ellipse, with no law of cosines.
        const auto elliptic =
            hn::AndNot(hn::Or(too_far, too_near),
                       hn::Set(d, 1e-5) * back_squared < hn::Abs(uneven) + hn::Abs(skew));
        if (!hn::AllFalse(d, elliptic)) {
            const auto lean = two * inner(upper, side);
            auto guess = hn::Zero(d), step = one;
            for (int halving = 0; halving < 30; ++halving) {
                const auto sine = hn::Sqrt(one - guess * guess);
                const auto beyond =
                    excess + linear * guess + sine * (uneven * sine + (skew * guess + lean));
                step = step * hn::Set(d, 0.5);
                guess = guess + hn::IfThenElse(hn::Zero(d) < beyond, step, hn::Neg(step));
            }
            cosine = hn::IfThenElse(elliptic, guess, cosine);
        }
        return cosine;
    }

    Vector<D> upper, back, side;
};

/// The axes of the middle's frame.
template <class D>
struct MiddleAxes {
    HWY_INLINE Vector<D> operator()(const Vector<D>& v) const {
        return plus(plus(scaled(x, v.x), scaled(y, v.y)), scaled(z, v.z));
    }

    /// The inverse, times a factor that is positive, or 0 where there is none.
    HWY_INLINE Vector<D> undo(const Vector<D>& v) const {
        const Vector<D> yz = cross(y, z);
        return scaled(Vector<D>{inner(yz, v), inner(cross(z, x), v), inner(cross(x, y), v)},
                      inner(x, yz));
    }

    Vector<D> x, y, z;
};

template <class D>
HWY_INLINE void solve_limb_run(D d, LimbLanes& limbs, LaneRun<D> run) {
    const auto one = hn::Set(d, 1.0);
    const GoalView<D> goal(d, limbs, run);
    const MiddleAxes<D> axes{run(limbs.axes[0]), run(limbs.axes[1]), run(limbs.axes[2])};
    const Vector<D> upper = run(limbs.upper), lower = rotated(run(limbs.middle), run(limbs.lower));
    const Vector<D> pole = scaled(goal.guide, run(limbs.has_pole));

    // In its own frame, the middle folds the lower bone from `-back` through `side` to `back`.
    const Vector<D> back = opposite(direction_of(d, axes.undo(upper)));
    Across<D> sideways(d, cross(back, rotated(run(limbs.middle), run(limbs.hinge))), back);
    // A limb that is straight, or locked a little past that, folds its end away from the pole, so
    // that the base need not roll. The pole's say dwindles to nothing at a bend of 10 degrees.
    const auto reach = hn::Sqrt(inner(lower, lower));
    const Vector<D> bend = Across<D>(d, lower, back).part;
    const auto say = hn::Set(d, 0.17) * reach - hn::Sqrt(inner(bend, bend));
    Vector<D> folding = lower;
    if (const auto listens = hn::Zero(d) < say; !hn::AllFalse(d, listens)) {
        const Across<D> away(d, opposite(axes.undo(pole)), back);
        folding = choose(hn::And(listens, away.clear),
                         plus(lower, scaled(direction_of(d, away.part), say)), lower);
    }
    sideways.fall_back_on({d, folding, back});
    const Vector<D> side = sideways.direction(d, back), hinge = cross(back, side);

    const FoldingPlane<D> plane{upper, scaled(axes(back), reach), scaled(axes(side), reach)};
    const auto cosine = plane.cosine_for(d, inner(goal.target, goal.target));
    const auto sine = hn::Sqrt(one - cosine * cosine);
    const auto was_back = inner(lower, back), was_side = inner(lower, side);
    Quad<D> fold = turn_about(d, hinge, cosine * was_back + sine * was_side,
                              sine * was_back - cosine * was_side);
    if (const auto off_plane = hn::Set(d, 1e-9) * reach < hn::Abs(inner(lower, hinge));
        !hn::AllFalse(d, off_plane)) {
        const Quad<D> into_plane =
            shortest_turn(d, rotated(fold, scaled(lower, one / reach)),
                          plus(scaled(back, cosine), scaled(side, sine)), hinge);
        fold = choose(off_plane, product(into_plane, fold), fold);
    }

    // Bones of one length fold the end onto the base, which it comes to from the side.
    Vector<D> end = plane.end_at(cosine, sine);
    end = choose(hn::Set(d, 1e-12) * inner(upper, upper) < inner(end, end), end, plane.side);
    // With a bone of no length, the other one can only point.
    const auto folds = hn::And(has_length(d, back), hn::Zero(d) < reach);
    if (!hn::AllTrue(d, folds)) {
        end = choose(folds, end, plus(upper, axes(lower)));
        fold = choose(folds, fold, no_turn(d));
    }
    const Vector<D> was_line = direction_of(d, end);
    const Vector<D> line =
        choose(has_length(d, goal.target), direction_of(d, goal.target), was_line);
    const Vector<D> normal = cross(plane.back, plane.side);
    const Quad<D> swing = shortest_turn(d, was_line, line, normal);

    // Taken from the plane and not from the middle, which has no side when the limb is straight.
    const Vector<D> bulge = rotated(swing, cross(normal, was_line));
    make_turn<false>(d, run, limbs.base, product(roll_about(d, line, bulge, pole), swing),
                     goal.weight);
    make_turn<true>(d, run, limbs.middle, fold, goal.weight);
}

template <class F>
void solve_limbs(LimbLanes& limbs) {
    using D = Doubles<F>;
    for (std::size_t first = 0; first < limbs.count; first += width<D>) {
        solve_limb_run(D(), limbs, LaneRun<D>{first});
    }
}

template <class F>
void solve_sights(SightLanes& sights) {
    using D = Doubles<F>;
    const D d;
    for (LaneRun<D> run{0}; run.first < sights.count; run.first += width<D>) {
        const GoalView<D> goal(d, sights, run);
        const auto sine = run(sights.limit_sine), cosine = run(sights.limit_cosine);
        const Vector<D> forward = direction_of(d, run(sights.forward)), up = run(sights.up);
        const Vector<D> line = direction_of(d, goal.target);
        const Quad<D> swing = limited(d, shortest_turn(d, forward, line, up), sine, cosine);
        const Quad<D> roll = roll_about(d, rotated(swing, forward), rotated(swing, up), goal.guide);
        make_turn<false>(
            d, run, sights.base, product(limited(d, roll, sine, cosine), swing),
            hn::IfThenElseZero(hn::And(has_length(d, forward), has_length(d, line)), goal.weight));
    }
}

template <class F>
constexpr IkKernels ik_kernels{descend<F>, solve_limbs<F>, solve_sights<F>};

}  // namespace orrery::detail::HWY_NAMESPACE::wide
HWY_AFTER_NAMESPACE();

#endif
