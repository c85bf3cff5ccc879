// Makes a clip additive. Each difference is linear in the value, so it is taken key by key, and of
// a spline's tangents too.
#include <orrery/animation/clip.hpp>

#include "animation/assets/clip_data.hpp"
#include "animation/assets/track_values.hpp"

#include <algorithm>
#include <string>

namespace orrery {
namespace detail {
namespace {

/// A reference for a translation or a scale has 0 as its w.
DoubleQuat difference_from(const DoubleQuat& reference, const Track& track, std::size_t position) {
    const DoubleQuat value = wide_value(track, position);
    const bool tangent = is_tangent(track, position);
    if (track.property == Property::translation) {
        return tangent ? value : value - reference;
    }
    if (track.property == Property::rotation) {
        const DoubleQuat turn = inverse(reference) * value;
        return is_cubic(track) ? turn * (1 / length(reference)) : normalized(turn);
    }
    const auto ratio = [&](double of, double to) { return to != 0 ? of / to : tangent ? 0 : 1; };
    return {ratio(value.x, reference.x), ratio(value.y, reference.y), ratio(value.z, reference.z),
            0};
}

bool adds_nothing(const Track& track) {
    for (std::size_t position = 0; position < value_count(track); ++position) {
        const bool is_ratio = track.property == Property::scale && !is_tangent(track, position);
        const double none = is_ratio ? 1 : 0;
        if (largest(vector_of(wide_value(track, position)) - Double3{none, none, none}) != 0) {
            return false;
        }
    }
    return true;
}

/// `reference_of(track)` gives the value to take from a track.
template <class ReferenceOf>
Clip subtract(const ClipContent& clip, ClipTraits traits, const ReferenceOf& reference_of) {
    fail_unless(!clip.additive, "the clip is additive already");
    std::vector<Track> tracks = unpack_tracks(clip);
    for (Track& track : tracks) {
        const DoubleQuat reference = reference_of(track);
        for (std::size_t position = 0; position < value_count(track); ++position) {
            set_value(track, position, difference_from(reference, track, position));
        }
    }
    std::erase_if(
        tracks, [](const Track& track) { return all_finite(track.values) && adds_nothing(track); });
    traits.additive = true;
    return repack_clip(std::move(tracks), std::move(traits));
}

void check_reference(const Clip& clip, const Values& reference) {
    if (reference.count < clip.joint_count()) {
        fail_build("the clip needs " + std::to_string(clip.joint_count()) +
                   " joints, but the reference pose has " + std::to_string(reference.count));
    }
    for (const std::uint32_t joint : clip.keyed_joints()) {
        const auto [t, r, s] = read_transform(reference, joint);
        if (!finite(t) || !finite(r) || !finite(s) || length(widen(r)) == 0) {
            fail_build("joint " + std::to_string(joint) +
                       ": its reference is not finite, or has a zero quaternion");
        }
    }
}

}  // namespace
}  // namespace detail

Result<Clip> Clip::plain_as_additive(const detail::Values& reference) const noexcept {
    using namespace detail;
    return build_asset<Clip>({this}, [&] {
        check_reference(*this, reference);
        return subtract(content_of(*this), content_of(*this), [&](const Track& track) {
            const Trs local = read_transform(reference, track.joint);
            const Float3 v = track.property == Property::scale ? local.scale : local.translation;
            return track.property == Property::rotation ? widen(local.rotation)
                                                        : DoubleQuat{v.x, v.y, v.z, 0};
        });
    });
}

Result<Clip> Clip::as_additive() const noexcept {
    using namespace detail;
    return build_asset<Clip>({this}, [&] {
        ClipTraits traits = content_of(*this);
        std::vector<Curve> curves = traits.curves.unpack();
        for (Curve& curve : curves) {
            const std::size_t per_key = values_per_key(curve.interpolation);
            const float first = curve.values[per_key / 2];
            for (std::size_t i = per_key / 2; i < curve.values.size(); i += per_key) {
                curve.values[i] -= first;
            }
            if (!all_finite(curve.values)) {
                fail_build("curve " + std::to_string(curve.number) +
                           ": a difference is too large for a float");
            }
        }
        traits.curves = CurveSet(curves);
        return subtract(content_of(*this), std::move(traits),
                        [](const Track& track) { return key_value(track, 0); });
    });
}

bool Clip::is_additive() const noexcept { return detail::content_of(*this).additive; }

}  // namespace orrery
