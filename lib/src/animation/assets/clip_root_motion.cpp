// Takes root motion out of a clip.
//
// Let the joint be at p in the space that the skeleton stands in, and at p0 at its first key. The
// path is c, the chosen axes of p - p0, and the yaw is the twist about the up axis, here y, of the
// joint's turn since its first key. The character is moved by T(c) * T(p0) * Ry(yaw) * T(-p0), and
// the joint keeps
//
//     p0 + Ry(-yaw) * (p - p0 - c),
//
// so the two together put it where it was. Unless a yaw has to turn what is left, that is linear in
// p, and keys and tangents are mapped one by one with no loss.
#include <orrery/animation/clip.hpp>

#include "animation/assets/posed_tracks.hpp"
#include "maths/decompose.hpp"

#include <algorithm>
#include <string>

namespace orrery {
namespace detail {
namespace {

/// The twist about an axis of a turn that goes on from key to key, and so may pass a whole turn.
class Twist {
public:
    explicit Twist(const Double3& axis) : axis_(axis) {}

    /// Goes on to a unit quaternion, the short way; or, if that has no clear twist, waits.
    std::optional<double> follow(const DoubleQuat& turn) {
        if (!is_clear(turn)) {
            return std::nullopt;
        }
        const double sine = along(turn);
        const double real = turn.w * cosine_ + sine * sine_;
        const double imaginary = (sine * cosine_ - turn.w * sine_) * (real < 0 ? -1 : 1);
        const double size = std::sqrt(real * real + imaginary * imaginary);
        const double step = 4 * arctangent(std::abs(imaginary) / (std::abs(real) + size));
        angle_ += imaginary < 0 ? -step : step;
        cosine_ = turn.w;
        sine_ = sine;
        return angle_;
    }

    /// How fast the twist of a unit quaternion grows if that changes by `tangent`.
    double rate(const DoubleQuat& turn, const DoubleQuat& tangent) const {
        return is_clear(turn)
                   ? 2 * (turn.w * along(tangent) - along(turn) * tangent.w) / square(turn)
                   : 0;
    }

private:
    double along(const DoubleQuat& q) const { return dot({q.x, q.y, q.z}, axis_); }
    double square(const DoubleQuat& q) const { return q.w * q.w + along(q) * along(q); }

    /// Past lying flat, as in a somersault, the least tilt would swing the twist far round.
    bool is_clear(const DoubleQuat& turn) const { return square(turn) > 0.45; }

    Double3 axis_;
    double angle_ = 0, cosine_ = 1, sine_ = 0;
};

/// `axis` is the one in the joint's parent about which a turn is a yaw.
Curve take_yaw(Track& track, const Double3& axis) {
    Curve yaw{RootPath::yaw, track.interpolation, track.times,
              std::vector<float>(value_count(track))};
    const DoubleQuat undo = inverse(normalized(key_value(track, 0)));
    const DoubleQuat spin{axis.x / 2, axis.y / 2, axis.z / 2, 0};
    Twist twist(axis);
    std::vector<double> angles(track.times.size());
    for (std::size_t key = 0, clear = 0; key < track.times.size(); ++key) {
        const std::optional<double> angle = twist.follow(normalized(key_value(track, key) * undo));
        angles[key] = angle.value_or(angles[clear]);
        // It turns evenly across the keys that have none.
        for (; angle && clear < key; ++clear) {
            const double seconds = double{track.times[key]} - track.times[clear];
            const double share =
                seconds > 0 && clear + 1 < key
                    ? (double{track.times[clear + 1]} - track.times[clear]) / seconds
                    : 1;
            angles[clear + 1] =
                share == 1 ? *angle : angles[clear] + (*angle - angles[clear]) * share;
        }
    }
    for (std::size_t key = 0; key < track.times.size(); ++key) {
        const std::size_t position = position_of_key(track, key);
        const DoubleQuat value = wide_value(track, position);
        const DoubleQuat since_first = normalized(value * undo);
        yaw.values[position] = static_cast<float>(angles[key]);
        const DoubleQuat back = turn(-yaw.values[position], axis);
        if (!is_cubic(track)) {
            set_value(track, position, normalized(back * value));
            continue;
        }
        set_value(track, position, back * value);
        for (const std::size_t beside : {position - 1, position + 1}) {
            const DoubleQuat tangent = wide_value(track, beside);
            const double rate = twist.rate(since_first, tangent * undo * (1 / length(value)));
            yaw.values[beside] = static_cast<float>(rate);
            set_value(track, beside, back * (tangent - spin * value * rate));
        }
    }
    return yaw;
}

/// Takes from a yaw, evenly, what it gains from its first key to its last.
void close_loop(Curve& yaw) {
    const std::size_t each = yaw.values.size() / yaw.times.size(), middle = each / 2;
    const double seconds = double{yaw.times.back()} - yaw.times.front();
    const double rate = seconds > 0 ? yaw.values[yaw.values.size() - 1 - middle] / seconds : 0;
    for (std::size_t i = 0; i < yaw.values.size(); ++i) {
        const double gone =
            i % each == middle ? rate * (double{yaw.times[i / each]} - yaw.times.front()) : rate;
        yaw.values[i] = static_cast<float>(yaw.values[i] - gone);
    }
}

/// A curve for each axis of a translation that is seen through `basis` from its first key.
std::vector<Curve> offsets_of(const Track& track, const Basis& basis) {
    std::vector<Curve> curves;
    for (const std::uint32_t axis : {RootPath::x, RootPath::y, RootPath::z}) {
        curves.push_back({axis, track.interpolation, track.times});
    }
    const Double3 first = vector_of(key_value(track, 0));
    for (std::size_t position = 0; position < value_count(track); ++position) {
        const Double3 origin = is_tangent(track, position) ? Double3{} : first;
        const Float3 offset = narrow(basis * (vector_of(wide_value(track, position)) - origin));
        curves[RootPath::x].values.push_back(offset.x);
        curves[RootPath::y].values.push_back(offset.y);
        curves[RootPath::z].values.push_back(offset.z);
    }
    return curves;
}

class MotionTaker {
public:
    /// `parent` is the world of the joint's parent, and `undo` the inverse of its basis.
    MotionTaker(const PlainRootMotionOptions& options, const Affine& parent, const Basis& undo)
        : options_(options), up_(normalized(widen(options.up))), parent_(parent), undo_(undo) {}

    /// Changes the joint's tracks, of which either may be null.
    RootPath take(Track* translation, Track* rotation, const Float3& rest) {
        if (options_.yaw && rotation != nullptr) {
            turning_ = *rotation;
            // In a mirror a turn goes the other way.
            const double sign = determinant(parent_.basis) < 0 ? -1 : 1;
            curves_.push_back(take_yaw(*rotation, normalized(undo_ * up_) * sign));
        }
        Double3 first = widen(rest);
        if (translation != nullptr) {
            first = vector_of(key_value(*translation, 0));
            take_translation(*translation, first);
        }
        if (options_.close_loop && options_.yaw && rotation != nullptr) {
            close_loop(curves_.front());
        }
        pivot_ = parent_ * first;
        return {CurveSet(curves_), pivot_, up_, options_.joint};
    }

    bool is_finite() const {
        return finite(narrow(pivot_)) &&
               std::all_of(curves_.begin(), curves_.end(),
                           [](const Curve& curve) { return all_finite(curve.values); });
    }

private:
    void take_translation(Track& track, const Double3& first) {
        const bool chosen[] = {options_.x, options_.y, options_.z};
        const Double3 kept{chosen[0] ? 0.0 : 1.0, chosen[1] ? 0.0 : 1.0, chosen[2] ? 0.0 : 1.0};
        std::vector<Curve> offsets = offsets_of(track, parent_.basis);
        const bool keeps_level_motion = dot(kept, kept) > dot(kept, times(up_, up_));
        if (!curves_.empty() && keeps_level_motion && track.times.size() > 1) {
            resample(track, first, offsets, kept);
        } else {
            for (std::size_t position = 0; position < value_count(track); ++position) {
                const Double3 origin = is_tangent(track, position) ? Double3{} : first;
                const Double3 offset =
                    parent_.basis * (vector_of(wide_value(track, position)) - origin);
                set_value(track, position, value_of(origin + undo_ * times(offset, kept)));
            }
        }
        for (Curve& curve : offsets) {
            if (chosen[curve.number]) {
                curves_.push_back(std::move(curve));
            }
        }
    }

    /// For a joint that keeps some of its horizontal motion, which the yaw then turns.
    void resample(Track& track, const Double3& first, std::vector<Curve> parts,
                  const Double3& kept) const {
        parts.push_back(curves_.front());
        const CurveSet path(parts);
        const Track* const sources[] = {&track, &turning_};
        track = resampled(track.joint, Property::translation, sources, [&](float time) {
            const auto [place, yaw] = RootPath::point_at(path, time);
            return value_of(first + undo_ * turned(times(place, kept), -yaw, up_));
        });
    }

    PlainRootMotionOptions options_;
    Double3 up_;
    Affine parent_;
    Basis undo_;
    std::vector<Curve> curves_;
    Track turning_{};  ///< The joint's rotation, before the yaw was taken from it.
    Double3 pivot_{};
};

/// The turn from one basis to another, with the scales left out.
DoubleQuat turn_between(const Basis& from, const Basis& to) {
    const auto rotation = [](const Basis& basis) {
        const Double3 x = normalized(basis.axes[0]), z = normalized(cross(x, basis.axes[1]));
        return to_quaternion({{x, cross(z, x), z}});
    };
    return rotation(to) * inverse(rotation(from));
}

/// For a joint under others that move. Its path is found in the skeleton's space, and taken out of
/// the highest of those, the last of `path`, so that all else under that one stays where it was.
/// That one's parent has the world `still`, whose basis has the inverse `undo`.
RootPath take_from_above(MotionTaker& taker, const PosedTracks& posed,
                         std::span<const std::uint32_t> path, const Affine& still,
                         const Basis& undo, std::vector<Track>& changed) {
    const std::vector<const Track*> sources = posed.moving(path, all_properties);
    const Affine first = still * posed.product(path, at_first_keys);
    Track place = resampled(0, Property::translation, sources, [&](float time) {
        return value_of(still * posed.product(path, time).position);
    });
    Track heading = resampled(0, Property::rotation, sources, [&](float time) {
        return turn_between(first.basis, still.basis * posed.product(path, time).basis);
    });
    RootPath motion = taker.take(&place, &heading, {});

    const std::uint32_t top = path.back();
    const Double3 axis = normalized(undo * motion.up) * (determinant(still.basis) < 0 ? -1 : 1);
    changed.push_back(resampled(top, Property::translation, sources, [&](float time) {
        const RootStep step = motion.between(at_first_keys, time);
        const Double3 world = still * vector_of(posed.value(top, Property::translation, time));
        return value_of(undo * (turned(world - step.translation, step.turn * -1) - still.position));
    }));
    changed.push_back(resampled(top, Property::rotation, sources, [&](float time) {
        return turn(-dot(motion.between(at_first_keys, time).turn, motion.up), axis) *
               posed.value(top, Property::rotation, time);
    }));
    return motion;
}

Clip take_root_motion(const ClipContent& clip, const SkeletonData& skeleton,
                      const PlainRootMotionOptions& options) {
    std::vector<Track> tracks = unpack_tracks(clip), changed;
    const PosedTracks posed(skeleton, tracks);
    std::vector<std::uint32_t> path;
    std::size_t moving = 1;  // The joint, and its ancestors up to the highest that moves.
    for (std::uint32_t joint = options.joint; joint != no_parent; joint = skeleton.parents[joint]) {
        path.push_back(joint);
        moving = posed.moving({&joint, 1}, all_properties).empty() ? moving : path.size();
    }
    const Affine still = posed.product(std::span(path).subspan(moving), at_first_keys);
    const std::optional<Basis> undo = inverse(still.basis);
    if (!undo) {
        fail_build("a joint above the chosen one has a scale of zero");
    }

    ClipTraits traits = clip;
    MotionTaker taker(options, moving == 1 ? still : Affine{}, moving == 1 ? *undo : Basis{});
    if (moving == 1) {
        const auto own = [&](Property property) {
            const Track* const track = posed.track(options.joint, property);
            return track != nullptr ? tracks.data() + (track - tracks.data()) : nullptr;
        };
        traits.root_motion = taker.take(own(Property::translation), own(Property::rotation),
                                        skeleton.rest[options.joint].translation);
    } else {
        traits.root_motion =
            take_from_above(taker, posed, std::span(path).first(moving), still, *undo, changed);
        std::erase_if(tracks, [&](const Track& track) {
            return track.joint == path[moving - 1] && track.property != Property::scale;
        });
        tracks.insert(tracks.end(), changed.begin(), changed.end());
    }
    fail_unless(taker.is_finite(), "the root motion is too large for a float");
    return repack_clip(std::move(tracks), std::move(traits), moving != 1);
}

}  // namespace
}  // namespace detail

Result<Clip> Clip::plain_with_root_motion(
    const Skeleton& skeleton, const detail::PlainRootMotionOptions& options) const noexcept {
    using namespace detail;
    return build_asset<Clip>({this, &skeleton}, [&] {
        fail_unless(!is_additive(), "the clip is additive: take its root motion out first");
        fail_unless(!has_root_motion(), "the clip has root motion already");
        check_skeleton_of(*this, skeleton);
        fail_unless(options.joint < skeleton.joint_count(),
                    "the chosen joint is not in the skeleton");
        fail_unless(finite(options.up) && largest(widen(options.up)) != 0,
                    "the up axis is zero or not finite");
        return take_root_motion(content_of(*this), *Assets::data(skeleton), options);
    });
}

bool Clip::has_root_motion() const noexcept {
    return detail::content_of(*this).root_motion.has_value();
}

detail::Trs Clip::plain_root_motion(double from, double to) const noexcept {
    const detail::StandardFloatMode mode;
    const detail::ClipContent& clip = detail::content_of(*this);
    if (!clip.root_motion || !detail::finite(from) || !detail::finite(to)) {
        return {};
    }
    const detail::RootStep step = clip.root_motion->between(std::clamp(from, 0.0, clip.duration),
                                                            std::clamp(to, 0.0, clip.duration));
    return {detail::narrow(step.translation), detail::narrow(detail::rotation_by(step.turn))};
}

}  // namespace orrery
