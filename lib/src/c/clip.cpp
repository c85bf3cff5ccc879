#include "c/objects.hpp"
#include "c/plain_calls.hpp"

using namespace orrery;
using namespace orrery::c;
using detail::PlainCalls;

namespace {

/// Gives a track or a curve the keys of its C namesake.
template <class Keys, class Given>
Keys with_keys(Call& call, Keys keys, const Given& given) {
    using enum Interpolation;
    const std::span<const float> times = call.array(given.times, given.time_count);
    const std::span<const float> values = call.array(given.values, given.value_count);
    keys.interpolation = call.choice(given.interpolation, {linear, step, cubic_spline});
    keys.times.assign(times.begin(), times.end());
    keys.values.assign(values.begin(), values.end());
    return keys;
}

}  // namespace

OrreryStatus orrery_clip_create(const OrreryTrack* tracks, size_t count,
                                const OrreryClipOptions* options, OrreryClip** clip,
                                OrreryRefusal* refusal) {
    Call call(__func__, refusal);
    const ClipOptions wanted{.tolerance = call.output(clip).read(options).tolerance};
    const std::vector<Track> all = call.converted(tracks, count, [&](const OrreryTrack& track) {
        const Property property = call.choice(
            track.property, {Property::translation, Property::rotation, Property::scale});
        return with_keys(call, Track{.joint = track.joint, .property = property}, track);
    });
    return call.run([&] { return call.give(Clip::create(all, wanted), clip); });
}

OrreryStatus orrery_clip_copy(const OrreryClip* clip, OrreryClip** copy) {
    return copy_asset(__func__, clip, copy);
}

void orrery_clip_destroy(OrreryClip* clip) { delete clip; }

// Reading

double orrery_clip_duration(const OrreryClip* clip) {
    return clip != nullptr ? clip->value.duration() : 0;
}

double orrery_clip_first_key_time(const OrreryClip* clip) {
    return clip != nullptr ? clip->value.first_key_time() : 0;
}

size_t orrery_clip_joint_count(const OrreryClip* clip) {
    return clip != nullptr ? clip->value.joint_count() : 0;
}

OrreryStatus orrery_clip_sample(const OrreryClip* clip, double time, OrreryTransform* locals,
                                size_t count, OrreryRefusal* refusal) {
    Call call(__func__, refusal);
    const detail::Values layout = call.need(clip).values(detail::Channel::transform, locals, count);
    return call.run([&] { return PlainCalls::sample(clip->value, time, locals, layout); });
}

// Names

OrreryStatus orrery_clip_named_after(const OrreryClip* clip, const OrrerySkeleton* skeleton,
                                     OrreryClip** result, OrreryRefusal* refusal) {
    return derive_by_names(Call(__func__, refusal), clip, &Clip::named_after, skeleton, result);
}

OrreryStatus orrery_clip_bound_to(const OrreryClip* clip, const OrrerySkeleton* skeleton,
                                  OrreryClip** result, OrreryRefusal* refusal) {
    Result<Clip> (Clip::*const bind)(const Skeleton&) const noexcept = &Clip::bound_to;
    return derive_by_names(Call(__func__, refusal), clip, bind, skeleton, result);
}

OrreryStatus orrery_clip_bound_with(const OrreryClip* clip, const OrrerySkeleton* skeleton,
                                    const OrreryBindOptions* options, OrreryClip** result,
                                    OrreryRefusal* refusal) {
    Call call(__func__, refusal);
    const OrreryBindOptions given = call.output(result).need(clip, skeleton).read(options);
    const std::vector<NamePair> pairs =
        call.converted(given.pairs, given.pair_count, [&](const OrreryNamePair& pair) {
            return call.need(pair.from).refused()
                       ? NamePair{}
                       : NamePair{pair.from, pair.to != nullptr ? pair.to : ""};
        });
    const BindOptions wanted{pairs, given.allow_poor_match != 0, given.keep_values == 0};
    return call.run(
        [&] { return call.give(clip->value.bound_to(skeleton->value, wanted), result); });
}

OrreryStatus orrery_clip_compressed(const OrreryClip* clip, const OrrerySkeleton* skeleton,
                                    float tolerance, const float* skin_distance,
                                    OrreryClip** result, OrreryRefusal* refusal) {
    Call call(__func__, refusal);
    const std::optional<float> reach =
        skin_distance != nullptr ? std::optional(*skin_distance) : std::nullopt;
    return call.output(result).need(clip, skeleton).run([&] {
        return call.give(clip->value.compressed(skeleton->value, tolerance, reach), result);
    });
}

size_t orrery_clip_byte_count(const OrreryClip* clip) {
    return clip != nullptr ? clip->value.byte_count() : 0;
}

OrreryStatus orrery_clip_unmatched(const OrreryClip* clip, const char** names, size_t capacity,
                                   size_t* count) {
    return Call(__func__).need(clip).list(names, capacity, count).run([&] {
        write_list(clip->value.unmatched(), names, capacity, count);
    });
}

// Markers

OrreryStatus orrery_clip_with_markers(const OrreryClip* clip, const OrreryMarker* markers,
                                      size_t count, OrreryClip** result, OrreryRefusal* refusal) {
    Call call(__func__, refusal);
    call.output(result).need(clip);
    const std::vector<Marker> all = call.converted(markers, count, [](const OrreryMarker& marker) {
        return Marker{marker.time, marker.id};
    });
    return call.run([&] { return call.give(clip->value.with_markers(all), result); });
}

OrreryStatus orrery_clip_markers(const OrreryClip* clip, OrreryMarker* markers, size_t capacity,
                                 size_t* count) {
    return Call(__func__).need(clip).list(markers, capacity, count).run([&] {
        write_list(clip->value.markers(), markers, capacity, count, [](const Marker& marker) {
            return OrreryMarker{marker.time, marker.id};
        });
    });
}

// Additive clips

OrreryStatus orrery_clip_as_additive(const OrreryClip* clip, const OrreryTransform* reference,
                                     size_t count, OrreryClip** result, OrreryRefusal* refusal) {
    Call call(__func__, refusal);
    call.output(result).need(clip);
    const detail::Values pose = call.values(detail::Channel::transform, reference, count);
    return call.run([&] {
        return call.give(
            count != 0 ? PlainCalls::as_additive(clip->value, pose) : clip->value.as_additive(),
            result);
    });
}

OrreryBool orrery_clip_is_additive(const OrreryClip* clip) {
    return clip != nullptr && clip->value.is_additive();
}

// Root motion

OrreryStatus orrery_clip_with_root_motion(const OrreryClip* clip, const OrrerySkeleton* skeleton,
                                          uint32_t joint, OrreryMotionAxes axes,
                                          OrreryClip** result, OrreryRefusal* refusal) {
    Call call(__func__, refusal);
    const auto has = [&](OrreryMotionAxes flag) { return (axes & flag) != 0; };
    const bool x_up = has(ORRERY_MOTION_X_UP), z_up = has(ORRERY_MOTION_Z_UP);
    call.flags(axes, 2 * ORRERY_MOTION_CLOSE_LOOP - 1)
        .check(!x_up || !z_up, ORRERY_ERROR_BAD_ENUMERATOR);
    const detail::PlainRootMotionOptions options{
        joint,
        has(ORRERY_MOTION_X),
        has(ORRERY_MOTION_Y),
        has(ORRERY_MOTION_Z),
        has(ORRERY_MOTION_YAW),
        has(ORRERY_MOTION_CLOSE_LOOP),
        {x_up ? 1.0F : 0, x_up || z_up ? 0 : 1.0F, z_up ? 1.0F : 0}};
    return call.output(result).need(clip, skeleton).run([&] {
        return call.give(
            detail::PlainCalls::with_root_motion(clip->value, skeleton->value, options), result);
    });
}

OrreryBool orrery_clip_has_root_motion(const OrreryClip* clip) {
    return clip != nullptr && clip->value.has_root_motion();
}

OrreryStatus orrery_clip_root_motion(const OrreryClip* clip, double from, double to,
                                     OrreryTransform* motion) {
    return Call(__func__).need(clip, motion).run([&] {
        store(motion, PlainCalls::root_motion(clip->value, from, to));
    });
}

// Scalar curves

OrreryStatus orrery_clip_with_curves(const OrreryClip* clip, const OrreryCurve* curves,
                                     size_t count, OrreryClip** result, OrreryRefusal* refusal) {
    Call call(__func__, refusal);
    call.output(result).need(clip);
    const std::vector<Curve> all = call.converted(curves, count, [&](const OrreryCurve& curve) {
        return with_keys(call, Curve{.number = curve.number}, curve);
    });
    return call.run([&] { return call.give(clip->value.with_curves(all), result); });
}

size_t orrery_clip_curve_count(const OrreryClip* clip) {
    return clip != nullptr ? clip->value.curve_count() : 0;
}

OrreryStatus orrery_clip_sample_curves(const OrreryClip* clip, double time, float* values,
                                       size_t count, OrreryRefusal* refusal) {
    Call call(__func__, refusal);
    const std::span<float> out = call.need(clip).array(values, count);
    return call.run([&] { return clip->value.sample_curves(time, out); });
}
