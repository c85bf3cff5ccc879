#include "ik/geometry.hpp"

#include "maths/decompose.hpp"
#include "maths/trigonometry.hpp"

namespace orrery::detail {
namespace {

/// Two directions with a smaller sine between them count as in line: the plane that they span would
/// be set by the rounding of floats.
constexpr double in_line = 1e-4;

/// Zero stays zero.
inline Double3 direction_of(const Double3& v) {
    const double square = dot(v, v);
    return square > 0 ? v * (1 / std::sqrt(square)) : v;
}

/// The part of `v` that is perpendicular to a unit axis, or nothing if it is in line with that.
inline std::optional<Double3> across(const Double3& v, const Double3& axis) {
    const Double3 part = v - axis * dot(v, axis);
    return dot(part, part) > in_line * in_line * dot(v, v) ? std::optional(part) : std::nullopt;
}

Double3 any_across(const Double3& axis) {
    return perpendicular(axis, {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}});
}

/// The turn about a unit axis whose cosine and sine are in this proportion. Its w is not negative.
inline DoubleQuat turn_about(const Double3& axis, double cosine, double sine) {
    const double radius = std::sqrt(cosine * cosine + sine * sine);
    // Each form of the half angle's tangent cancels where the other does not.
    const double rise = cosine >= 0 ? sine : sine < 0 ? cosine - radius : radius - cosine;
    const double run = cosine >= 0 ? radius + cosine : std::abs(sine);
    const double size = std::sqrt(rise * rise + run * run);
    const Double3 part = axis * (rise / size);
    return size > 0 ? DoubleQuat{part.x, part.y, part.z, run / size} : DoubleQuat{};
}

/// The shortest turn between unit vectors. Opposite ones turn about what `spare` has across them.
inline DoubleQuat shortest_turn(const Double3& from, const Double3& to, const Double3& spare) {
    const Double3 normal = cross(from, to);
    const double cosine = dot(from, to);
    if (cosine > 0 || dot(normal, normal) > in_line * in_line) {
        return normalized(DoubleQuat{normal.x, normal.y, normal.z, 1 + cosine});
    }
    const Double3 axis = direction_of(across(spare, from).value_or(any_across(from)));
    return normalized(DoubleQuat{-normal.x, -normal.y, -normal.z, 1 - cosine}) *
           DoubleQuat{axis.x, axis.y, axis.z, 0};
}

/// The turn about a unit axis that takes `from` towards `to`; none if either is in line with it.
inline DoubleQuat roll_about(const Double3& axis, const Double3& from, const Double3& to) {
    const std::optional<Double3> start = across(from, axis), end = across(to, axis);
    return start && end ? turn_about(axis, dot(*start, *end), dot(cross(*start, *end), axis))
                        : DoubleQuat{};
}

/// The cosine of the angle at the middle that puts the end at `distance` from the base, where
///
///     end = upper + back * cosine + side * sine,
///
/// and `back` points along `-upper`. Out of reach it is that of the straight or the folded limb.
double cosine_at_middle(const Double3& upper, const Double3& back, const Double3& side,
                        double distance_squared) {
    const double square = dot(back, back);
    if (std::abs(dot(side, side) - square) + 2 * std::abs(dot(back, side)) <= 1e-5 * square) {
        return std::clamp((distance_squared - dot(upper, upper) - square) / (2 * dot(upper, back)),
                          -1.0, 1.0);
    }
    // A base that is scaled unevenly makes the end's circle an ellipse, with no law of cosines.
    const auto falls_short = [&](double cosine) {
        const Double3 end = upper + back * cosine + side * std::sqrt(1 - cosine * cosine);
        return dot(end, end) <= distance_squared;
    };
    double straighter = -1, tighter = 1;
    if (falls_short(straighter) || !falls_short(tighter)) {
        return falls_short(straighter) ? straighter : tighter;
    }
    for (int halving = 0; halving < 48; ++halving) {
        const double cosine = (straighter + tighter) / 2;
        (falls_short(cosine) ? tighter : straighter) = cosine;
    }
    return straighter;
}

/// The unit vector, across `back`, towards which the end goes as the limb folds.
Double3 folding_side(const Limb& limb, const Basis& undo, const Double3& back) {
    std::optional<Double3> side = across(cross(back, limb.hinge), back);
    if (!side) {
        side = across(limb.lower, back);
    }
    if (!side && limb.pole) {
        // A straight limb folds its end away from the pole, so that the base need not roll.
        side = across(undo * *limb.pole * -1, back);
    }
    return side ? direction_of(*side) : any_across(back);
}

/// Takes a turn whose w is not negative, and half the greatest angle.
DoubleQuat limited(const DoubleQuat& turn, const SineCosine& half) {
    if (turn.w >= half.cosine) {
        return turn;
    }
    const Double3 part = direction_of({turn.x, turn.y, turn.z}) * half.sine;
    return {part.x, part.y, part.z, half.cosine};
}

}  // namespace

LimbTurns solve_limb(const Limb& limb) {
    const Basis& axes = limb.middle.basis;
    const Double3& upper = limb.middle.position;
    const Double3 line = direction_of(limb.target);
    const double reach = length(limb.lower);
    const std::optional<Basis> undo = inverse(axes);
    if (!undo || reach == 0 || dot(upper, upper) == 0) {
        // There is one bone at most, which can only point.
        const Double3 bone = direction_of(limb.middle * limb.lower);
        return {
            dot(bone, bone) * dot(line, line) > 0 ? shortest_turn(bone, line, {}) : DoubleQuat{},
            {}};
    }

    // The middle folds in a plane of its own frame, which these two span.
    const Double3 back = direction_of(*undo * upper) * -1, side = folding_side(limb, *undo, back);
    const Double3 hinge = cross(back, side);
    const Double3 seen_back = axes * back * reach, seen_side = axes * side * reach;
    const double cosine =
        cosine_at_middle(upper, seen_back, seen_side, dot(limb.target, limb.target));
    const double sine = std::sqrt(1 - cosine * cosine);

    const double was_back = dot(limb.lower, back), was_side = dot(limb.lower, side);
    DoubleQuat fold =
        turn_about(hinge, cosine * was_back + sine * was_side, sine * was_back - cosine * was_side);
    if (std::abs(dot(limb.lower, hinge)) > 1e-9 * reach) {
        // The lower bone does not lie in that plane.
        fold = shortest_turn(rotated(fold, limb.lower * (1 / reach)), back * cosine + side * sine,
                             hinge) *
               fold;
    }

    // Bones of one length fold the end onto the base, which it comes to from the side.
    const Double3 end = upper + seen_back * cosine + seen_side * sine;
    const Double3 was_line =
        direction_of(dot(end, end) > 1e-12 * dot(upper, upper) ? end : seen_side);
    const Double3 new_line = dot(line, line) > 0 ? line : was_line;
    const Double3 normal = cross(seen_back, seen_side);
    const DoubleQuat swing = shortest_turn(was_line, new_line, normal);
    if (!limb.pole) {
        return {swing, fold};
    }
    // Taken from the plane and not from the middle, which has no side when the limb is straight.
    const Double3 bulge = rotated(swing, cross(normal, was_line));
    return {roll_about(new_line, bulge, *limb.pole) * swing, fold};
}

DoubleQuat solve_sight(const Sight& sight) {
    const Double3 forward = direction_of(sight.forward), line = direction_of(sight.target);
    if (dot(forward, forward) == 0 || dot(line, line) == 0) {
        return {};
    }
    const DoubleQuat swing = shortest_turn(forward, line, sight.up);
    if (sight.max_angle >= std::numbers::pi) {
        return roll_about(line, rotated(swing, sight.up), sight.wanted_up) * swing;
    }
    const SineCosine half = sine_cosine(sight.max_angle / 2);
    const DoubleQuat allowed = limited(swing.w < 0 ? swing * -1 : swing, half);
    const DoubleQuat roll =
        roll_about(rotated(allowed, forward), rotated(allowed, sight.up), sight.wanted_up);
    return limited(roll, half) * allowed;
}

}  // namespace orrery::detail
