#include "animation/bounds/local_range.hpp"

#include "animation/assets/track_values.hpp"
#include "maths/trigonometry.hpp"

#include <numbers>

namespace orrery::detail {
namespace {

/// What sampling, blending and composing one joint in float may add, as a share of the lengths.
constexpr double joint_rounding = 1e-5;

/// A rig rounds the fraction between two keys to a float.
constexpr double fraction_rounding = 1e-6;

/// Values whose convex hull holds a piece of a track; for rotations, once it is normalised.
using Hull = std::span<const DoubleQuat>;

/// The Bezier points of the spline after `key`, from fraction `from` to fraction `to`.
std::array<DoubleQuat, 4> bezier_points(const Track& track, std::size_t key, double from,
                                        double to) {
    const double third = (double{track.times[key + 1]} - track.times[key]) / 3;
    const DoubleQuat start = wide_value(track, 3 * key + 1), end = wide_value(track, 3 * key + 4);
    const DoubleQuat leaving = start + wide_value(track, 3 * key + 2) * third;
    const DoubleQuat arriving = end - wide_value(track, 3 * key + 3) * third;
    const auto blossom = [&](double a, double b, double c) {
        const auto between = [](const DoubleQuat& p, const DoubleQuat& q, double t) {
            return p * (1 - t) + q * t;
        };
        const DoubleQuat inner = between(leaving, arriving, a);
        return between(between(between(start, leaving, a), inner, b),
                       between(inner, between(arriving, end, a), b), c);
    };
    return {blossom(from, from, from), blossom(from, from, to), blossom(from, to, to),
            blossom(to, to, to)};
}

template <class Visit>
void visit_between_keys(const Track& track, std::size_t key, double from, double to, Visit& visit) {
    if (is_cubic(track)) {
        visit(bezier_points(track, key, from, to));
        return;
    }
    const DoubleQuat start = wide_value(track, key), end = wide_value(track, key + 1);
    if (track.property != Property::rotation) {
        visit(std::array{start + (end - start) * from, start + (end - start) * to});
    } else if (std::abs(dot(start, end)) < 1e-5) {
        // Half a turn apart, rounding chooses the way round.
        visit(std::array{start, end, end * -1});
    } else {
        const DoubleQuat a = normalized(start),
                         b = normalized(end) * (dot(start, end) < 0 ? -1 : 1);
        visit(std::array{slerp(a, b, from), slerp(a, b, to)});
    }
}

template <class Visit>
void for_each_hull(const TrackSpan& span, Visit visit) {
    const Track& track = *span.track;
    const std::vector<float>& times = track.times;
    const auto visit_key = [&](std::size_t key) { visit(std::array{key_value(track, key)}); };
    if (span.from <= times.front()) {
        visit_key(0);
    }
    if (span.to >= times.back()) {
        visit_key(times.size() - 1);
    }
    const auto first_end = std::lower_bound(times.begin() + 1, times.end(), span.from);
    for (auto key = static_cast<std::size_t>(first_end - times.begin()) - 1;
         key + 1 < times.size() && times[key] <= span.to; ++key) {
        const double seconds = double{times[key + 1]} - times[key];
        if (seconds == 0 && is_cubic(track)) {
            // A blend follows a spline's signs through a jump, and so may go the long way round.
            visit(std::array{wide_value(track, 3 * key + 1), wide_value(track, 3 * key + 4)});
        } else if (seconds == 0 || track.interpolation == Interpolation::step) {
            visit_key(key);
        } else {
            visit_between_keys(
                track, key, std::max((span.from - times[key]) / seconds - fraction_rounding, 0.0),
                std::min((span.to - times[key]) / seconds + fraction_rounding, 1.0), visit);
        }
    }
}

VectorRange range_of_vectors(std::span<const TrackSpan> spans, const std::optional<Float3>& also) {
    VectorRange range;
    if (also) {
        range.include(widen(*also));
    }
    for (const TrackSpan& span : spans) {
        for_each_hull(span, [&](Hull hull) {
            for (const DoubleQuat& value : hull) {
                range.include({value.x, value.y, value.z});
            }
        });
    }
    return range;
}

/// Visits the points of the hulls at unit length. A hull's signs change together, towards `side`.
template <class Visit>
void for_each_rotation(std::span<const TrackSpan> spans, const std::optional<Quat>& also,
                       const DoubleQuat& side, Visit visit) {
    const auto visit_hull = [&](Hull hull) {
        const double sign = dot(hull.front(), side) < 0 ? -1 : 1;
        for (const DoubleQuat& value : hull) {
            const double size = length(value);
            visit(size == 0 ? value : value * (sign / size));
        }
    };
    if (also) {
        visit_hull(std::array{widen(*also)});
    }
    for (const TrackSpan& span : spans) {
        for_each_hull(span, visit_hull);
    }
}

/// From a quarter turn on, the short way between two members may leave the set.
double convex_nearness(double nearness) {
    return nearness > std::numbers::sqrt2 / 2 + 1e-4 ? std::min(nearness, 1.0) : 0;
}

double nearness_to(const DoubleQuat& middle, std::span<const TrackSpan> spans,
                   const std::optional<Quat>& also) {
    double nearness = 1;
    for_each_rotation(spans, also, middle,
                      [&](const DoubleQuat& q) { nearness = std::min(nearness, dot(q, middle)); });
    return convex_nearness(nearness);
}

RotationRange range_of_rotations(std::span<const TrackSpan> spans,
                                 const std::optional<Quat>& also) {
    // Any middle is safe. That of the members' box is near the best, once their signs agree.
    DoubleQuat side;
    for_each_rotation(spans.first(1), {}, DoubleQuat{}, [&](const DoubleQuat& q) { side = q; });
    VectorRange axes, scalars;
    for_each_rotation(spans, also, side, [&](const DoubleQuat& q) {
        axes.include({q.x, q.y, q.z});
        scalars.include({q.w, 0, 0});
    });
    const Double3 axis = axes.middle();
    const DoubleQuat middle = normalized(DoubleQuat{axis.x, axis.y, axis.z, scalars.middle().x});
    return {middle, nearness_to(middle, spans, also)};
}

double sine_from(double cosine) { return std::sqrt(1 - cosine * cosine); }

/// No vector grows by more than this. It is exact for axes at right angles.
double greatest_stretch(const Basis& basis) {
    double most = 0;
    for (const Double3& row : (transposed(basis) * basis).axes) {
        most = std::max(most, std::abs(row.x) + std::abs(row.y) + std::abs(row.z));
    }
    return std::sqrt(most);
}

}  // namespace

LocalRange::LocalRange(const Trs& rest, const Basis& remainder)
    : rest_(rest),
      remainder_(remainder),
      remainder_stretch_(greatest_stretch(remainder)),
      translation_{widen(rest.translation), widen(rest.translation)},
      scale_{widen(rest.scale), widen(rest.scale)},
      rotation_{normalized(widen(rest.rotation))} {}

void LocalRange::set(Property property, std::span<const TrackSpan> spans, bool with_rest) {
    const auto also = [&](const auto& value) {
        return with_rest ? std::optional(value) : std::nullopt;
    };
    switch (property) {
        case Property::translation:
            translation_ = range_of_vectors(spans, also(rest_.translation));
            break;
        case Property::rotation: rotation_ = range_of_rotations(spans, also(rest_.rotation)); break;
        case Property::scale: scale_ = range_of_vectors(spans, also(rest_.scale)); break;
    }
}

void LocalRange::add(const TrackSpan& span) {
    if (span.track->property == Property::translation) {
        const VectorRange moves = range_of_vectors({&span, 1}, Float3{});
        translation_ = {translation_.low + moves.low, translation_.high + moves.high};
    } else if (span.track->property == Property::scale) {
        const VectorRange factors = range_of_vectors({&span, 1}, Float3{1, 1, 1});
        for (const Double3& scale : {scale_.low, scale_.high}) {
            scale_.include(times(scale, factors.low));
            scale_.include(times(scale, factors.high));
        }
    } else {
        // The two angles add up.
        const double own = rotation_.nearness, added = nearness_to({}, {&span, 1}, {});
        rotation_.nearness = convex_nearness(own * added - sine_from(own) * sine_from(added));
    }
}

Ball LocalRange::carry(Ball ball) const {
    const double most_scale = std::max(largest(scale_.low), largest(scale_.high));
    const double lengths = (length(ball.centre) + ball.radius) * remainder_stretch_ * most_scale +
                           length(translation_.middle()) + length(translation_.extent());

    ball = {remainder_ * ball.centre, ball.radius * remainder_stretch_};
    ball = {times(ball.centre, scale_.middle()),
            ball.radius * most_scale + length(times(ball.centre, scale_.extent()))};

    // The centre sweeps a cap of a sphere, which fits in the ball that has the cap's rim as
    // equator.
    const double cosine = std::max(2 * rotation_.nearness * rotation_.nearness - 1, 0.0);
    ball = {to_basis(rotation_.middle) * ball.centre * cosine,
            ball.radius + length(ball.centre) * sine_from(cosine)};

    return {ball.centre + translation_.middle(),
            ball.radius + length(translation_.extent()) + joint_rounding * lengths};
}

}  // namespace orrery::detail
