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

#include "animation/assets/clip_data.hpp"
#include "animation/assets/fit.hpp"
#include "animation/assets/skeleton_data.hpp"
#include "animation/assets/track_values.hpp"

#include <algorithm>
#include <string>

namespace orrery {
namespace detail {
namespace {

/// Takes tracks by joint and property.
Track* find_track(std::vector<Track>& tracks, std::uint32_t joint, Property property) {
    const auto found = std::partition_point(tracks.begin(), tracks.end(), [&](const Track& track) {
        return std::pair(track.joint, track.property) < std::pair(joint, property);
    });
    const bool exists =
        found != tracks.end() && found->joint == joint && found->property == property;
    return exists ? &*found : nullptr;
}

/// Whether it moves by more than the noise that exporters leave.
bool really_moves(const Track& track) {
    const bool rotation = track.property == Property::rotation;
    const auto value = [&](std::size_t key) {
        const DoubleQuat given = wide_value(track, position_of_key(track, key));
        return rotation ? normalized(given) : given;
    };
    const DoubleQuat first = value(0);
    for (std::size_t key = 1; key < track.times.size(); ++key) {
        const DoubleQuat now = value(key);
        const double sign = rotation && dot(now, first) < 0 ? -1 : 1;
        if (length(now * sign - first) > 1e-4 * (1 + length(first))) {
            return true;
        }
    }
    return false;
}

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
    const DoubleQuat undo = inverse(normalized(wide_value(track, position_of_key(track, 0))));
    const DoubleQuat spin{axis.x / 2, axis.y / 2, axis.z / 2, 0};
    Twist twist(axis);
    std::vector<double> angles(track.times.size());
    for (std::size_t key = 0, clear = 0; key < track.times.size(); ++key) {
        const std::optional<double> angle =
            twist.follow(normalized(wide_value(track, position_of_key(track, key)) * undo));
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
    const Double3 first = wide_vector(track, position_of_key(track, 0));
    for (std::size_t position = 0; position < value_count(track); ++position) {
        const Double3 origin = is_tangent(track, position) ? Double3{} : first;
        const Float3 offset = narrow(basis * (wide_vector(track, position) - origin));
        curves[RootPath::x].values.push_back(offset.x);
        curves[RootPath::y].values.push_back(offset.y);
        curves[RootPath::z].values.push_back(offset.z);
    }
    return curves;
}

/// The times of both, and three more between each two, for what neither's interpolation follows.
std::vector<float> finer_times(const std::vector<float>& a, const std::vector<float>& b) {
    std::vector<float> merged, times;
    std::merge(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(merged));
    for (std::size_t key = 0; key + 1 < merged.size(); ++key) {
        for (const double share : {0.0, 0.25, 0.5, 0.75}) {
            const double start = merged[key];
            times.push_back(static_cast<float>(start + (merged[key + 1] - start) * share));
        }
    }
    times.push_back(merged.back());
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
}

class MotionTaker {
public:
    /// `parent` is the world of the joint's parent, and `undo` the inverse of its basis.
    MotionTaker(const PlainRootMotionOptions& options, const Affine& parent, const Basis& undo)
        : options_(options), up_(normalized(widen(options.up))), parent_(parent), undo_(undo) {}

    /// Changes the joint's tracks, of which either may be null.
    RootPath take(Track* translation, Track* rotation, const Float3& rest) {
        if (options_.yaw && rotation != nullptr) {
            // In a mirror a turn goes the other way.
            const double sign = determinant(parent_.basis) < 0 ? -1 : 1;
            curves_.push_back(take_yaw(*rotation, normalized(undo_ * up_) * sign));
        }
        Double3 first = widen(rest);
        if (translation != nullptr) {
            first = wide_vector(*translation, position_of_key(*translation, 0));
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
                const Double3 offset = parent_.basis * (wide_vector(track, position) - origin);
                set_vector(track, position, origin + undo_ * times(offset, kept));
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
        const Curve& yaw = curves_.front();
        parts.push_back(yaw);
        const CurveSet path(parts);
        if (is_cubic(track) || track.interpolation != yaw.interpolation) {
            track.interpolation = Interpolation::linear;
        }
        track.times = finer_times(track.times, yaw.times);
        track.values.resize(3 * track.times.size());
        for (std::size_t key = 0; key < track.times.size(); ++key) {
            double at[RootPath::part_count] = {};
            path.sample(track.times[key], [&](std::uint32_t i, double value) { at[i] = value; });
            const Double3 left = times({at[RootPath::x], at[RootPath::y], at[RootPath::z]}, kept);
            set_vector(track, key, first + undo_ * turned(left, up_ * -at[RootPath::yaw]));
        }
    }

    PlainRootMotionOptions options_;
    Double3 up_;
    Affine parent_;
    Basis undo_;
    std::vector<Curve> curves_;
    Double3 pivot_{};
};

/// The world of a joint's parent at the clip's first keys. Fails if that moves.
Result<Affine> parent_world(const SkeletonData& skeleton, std::vector<Track>& tracks,
                            std::uint32_t joint) {
    Affine world;
    for (joint = skeleton.parents[joint]; joint != no_parent; joint = skeleton.parents[joint]) {
        Trs local = skeleton.rest_local(joint);
        for (const Property part : {Property::translation, Property::rotation, Property::scale}) {
            const Track* const track = find_track(tracks, joint, part);
            if (track == nullptr) {
                continue;
            }
            if (really_moves(*track)) {
                return Result<Affine>::failure(
                    name_or_number(skeleton.joint_names, "joint", joint) +
                    ", which lies above the chosen joint, moves in this clip: choose that one");
            }
            const std::size_t first = position_of_key(*track, 0);
            if (part == Property::rotation) {
                local.rotation = narrow(normalized(wide_value(*track, first)));
            } else {
                (part == Property::scale ? local.scale : local.translation) =
                    narrow(wide_vector(*track, first));
            }
        }
        world = to_affine(local, skeleton.remainder_of(joint)) * world;
    }
    return world;
}

const char* root_motion_fault(const Clip& clip, const Skeleton& skeleton, std::uint32_t joint) {
    if (clip.is_additive() || clip.has_root_motion()) {
        return clip.is_additive() ? "the clip is additive: take its root motion out first"
                                  : "the clip has root motion already";
    }
    if (!names_fit(clip, skeleton)) {
        return describe(Error::wrong_skeleton);
    }
    if (clip.joint_count() > skeleton.joint_count()) {
        return "the clip has joints that are not in the skeleton";
    }
    return joint < skeleton.joint_count() ? nullptr : "the chosen joint is not in the skeleton";
}

}  // namespace
}  // namespace detail

Result<Clip> Clip::plain_with_root_motion(
    const Skeleton& skeleton, const detail::PlainRootMotionOptions& options) const noexcept {
    using namespace detail;
    return build_asset<Clip>({this, &skeleton}, [&]() -> Result<Clip> {
        if (const char* fault = root_motion_fault(*this, skeleton, options.joint)) {
            return Result<Clip>::failure(fault);
        }
        if (!finite(options.up) || largest(widen(options.up)) == 0) {
            return Result<Clip>::failure("the up axis is zero or not finite");
        }
        const SkeletonData& joints = *Assets::data(skeleton);
        std::vector<Track> tracks = unpack_tracks(content_of(*this));
        const Result<Affine> parent = parent_world(joints, tracks, options.joint);
        if (!parent) {
            return Result<Clip>::failure(parent.message());
        }
        const std::optional<Basis> undo = inverse(parent->basis);
        if (!undo) {
            return Result<Clip>::failure("a joint above the chosen one has a scale of zero");
        }
        MotionTaker taker(options, *parent, *undo);
        ClipTraits traits = content_of(*this);
        traits.root_motion = taker.take(find_track(tracks, options.joint, Property::translation),
                                        find_track(tracks, options.joint, Property::rotation),
                                        joints.rest[options.joint].translation);
        if (!taker.is_finite()) {
            return Result<Clip>::failure("the root motion is too large for a float");
        }
        return repack_clip(std::move(tracks), std::move(traits));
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
