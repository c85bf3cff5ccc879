// Directions, and the turns between them, in doubles and with no trigonometry. Highway includes
// this file once for each target.
//
// Any lane may hold a NaN. So there is no Min or Max, whose results would then differ by target.

#if defined(ORRERY_TURNS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_TURNS_INL
#undef ORRERY_TURNS_INL
#else
#define ORRERY_TURNS_INL
#endif

#include "kernels/simd/wide-inl.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE::wide {

/// Two directions with a smaller square of the sine between them count as in line: the plane that
/// they span would be set by the rounding of floats.
inline constexpr double in_line = 1e-8;

template <class D>
HWY_INLINE Vector<D> minus(const Vector<D>& a, const Vector<D>& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class D>
HWY_INLINE Vector<D> opposite(const Vector<D>& v) {
    return {hn::Neg(v.x), hn::Neg(v.y), hn::Neg(v.z)};
}

template <class D>
HWY_INLINE Quad<D> with_w(const Vector<D>& v, hn::Vec<D> w) {
    return {v.x, v.y, v.z, w};
}

template <class D>
HWY_INLINE Quad<D> no_turn(D d) {
    return {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Set(d, 1.0)};
}

template <class D>
HWY_INLINE Vector<D> rotated(const Quad<D>& q, const Vector<D>& v) {
    const Vector<D> half = cross(xyz(q), v), twice = plus(half, half);
    return plus(plus(v, scaled(twice, q.w)), cross(xyz(q), twice));
}

template <class D>
HWY_INLINE hn::Mask<D> has_length(D d, const Vector<D>& v) {
    return hn::Zero(d) < inner(v, v);
}

/// Zero stays zero.
template <class D>
HWY_INLINE Vector<D> direction_of(D d, const Vector<D>& v) {
    const auto square = inner(v, v);
    return scaled(v, hn::IfThenElseZero(hn::Zero(d) < square, hn::Set(d, 1.0) / hn::Sqrt(square)));
}

/// The part of a vector that is perpendicular to a unit axis.
template <class D>
struct Across {
    HWY_INLINE Across(D d, const Vector<D>& v, const Vector<D>& axis)
        : part(minus(v, scaled(axis, inner(v, axis)))),
          clear(hn::Set(d, in_line) * inner(v, v) < inner(part, part)) {}

    /// Takes `other` in the lanes that are not clear.
    HWY_INLINE void fall_back_on(const Across& other) {
        part = choose(clear, part, other.part);
        clear = hn::Or(clear, other.clear);
    }

    /// Of unit length, and arbitrary where it is not clear.
    HWY_INLINE Vector<D> direction(D d, const Vector<D>& axis) {
        if (!hn::AllTrue(d, clear)) {
            const auto zero = hn::Zero(d), one = hn::Set(d, 1.0);
            fall_back_on({d, {zero, one, zero}, axis});
            fall_back_on({d, {one, zero, zero}, axis});
        }
        return direction_of(d, part);
    }

    Vector<D> part;
    hn::Mask<D> clear;  ///< The two are not in line.
};

/// The turn about a unit axis whose cosine and sine are in this proportion. Its w is not negative.
template <class D>
HWY_INLINE Quad<D> turn_about(D d, const Vector<D>& axis, hn::Vec<D> cosine, hn::Vec<D> sine) {
    // Each form of the half angle's tangent cancels where the other does not.
    const auto sum = hn::Sqrt(cosine * cosine + sine * sine) + hn::Abs(cosine);
    const auto obtuse = cosine < hn::Zero(d);
    const auto rise =
        hn::IfThenElse(obtuse, hn::IfThenElse(sine < hn::Zero(d), hn::Neg(sum), sum), sine);
    const auto run = hn::IfThenElse(obtuse, hn::Abs(sine), sum);
    const auto factor = hn::Set(d, 1.0) / hn::Sqrt(rise * rise + run * run);
    return choose(hn::Zero(d) < sum, with_w(scaled(axis, rise * factor), run * factor), no_turn(d));
}

/// The shortest turn between unit vectors. Opposite ones turn about what `spare` has across them.
template <class D>
Quad<D> shortest_turn(D d, const Vector<D>& from, const Vector<D>& to, const Vector<D>& spare) {
    const auto one = hn::Set(d, 1.0), cosine = inner(from, to);
    const Vector<D> normal = cross(from, to);
    Quad<D> turn = with_w(normal, one + cosine);
    const auto opposed = hn::And(cosine < hn::Zero(d), inner(normal, normal) < hn::Set(d, in_line));
    if (!hn::AllFalse(d, opposed)) {
        const Quad<D> half_turn = with_w(Across<D>(d, spare, from).direction(d, from), hn::Zero(d));
        turn = choose(opposed, product(with_w(opposite(normal), one - cosine), half_turn), turn);
    }
    return normalized(d, turn);
}

/// The turn about a unit axis that takes `from` towards `to`; none if either is in line with it.
template <class D>
HWY_INLINE Quad<D> roll_about(D d, const Vector<D>& axis, const Vector<D>& from,
                              const Vector<D>& to) {
    const Across<D> start(d, from, axis), end(d, to, axis);
    const Quad<D> roll =
        turn_about(d, axis, inner(start.part, end.part), inner(cross(start.part, end.part), axis));
    return choose(hn::And(start.clear, end.clear), roll, no_turn(d));
}

/// Cuts a turn down to the angle whose half has this sine and cosine.
template <class D>
HWY_INLINE Quad<D> limited(D d, const Quad<D>& turn, hn::Vec<D> sine, hn::Vec<D> cosine) {
    const auto towards = hn::IfThenElse(turn.w < hn::Zero(d), hn::Neg(sine), sine);
    return choose(hn::Abs(turn.w) < cosine,
                  with_w(scaled(direction_of(d, xyz(turn)), towards), cosine), turn);
}

}  // namespace orrery::detail::HWY_NAMESPACE::wide
HWY_AFTER_NAMESPACE();

#endif
