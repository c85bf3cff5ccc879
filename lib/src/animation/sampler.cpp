#include "animation/sampler.hpp"

#include "maths/algebra.hpp"

#include <algorithm>

namespace orrery::detail {
namespace {

/// The part of a cubic spline between two keys, at one time. In double precision, where no product
/// of floats overflows.
class SplinePoint {
public:
    explicit SplinePoint(const KeySpan& keys) : past_middle_(keys.fraction > 0.5F) {
        const double t = keys.fraction;
        const double u = 1 - t;
        to_ = t * t * (3 - 2 * t);
        from_ = 1 - to_;
        leaving_ = keys.seconds * t * u * u;
        arriving_ = -keys.seconds * t * t * u;
    }

    Float3 operator()(const Float3& from, const Float3& leaving, const Float3& arriving,
                      const Float3& to) const {
        return {static_cast<float>(sum(from.x, leaving.x, arriving.x, to.x)),
                static_cast<float>(sum(from.y, leaving.y, arriving.y, to.y)),
                static_cast<float>(sum(from.z, leaving.z, arriving.z, to.z))};
    }

    Quat operator()(const Quat& from, const Quat& leaving, const Quat& arriving,
                    const Quat& to) const {
        const DoubleQuat q{
            sum(from.x, leaving.x, arriving.x, to.x), sum(from.y, leaving.y, arriving.y, to.y),
            sum(from.z, leaving.z, arriving.z, to.z), sum(from.w, leaving.w, arriving.w, to.w)};
        // No sign is flipped, so the spline from q to -q passes through zero.
        return narrow(normalized(dot(q, q) > 0 ? q : widen(past_middle_ ? to : from)));
    }

private:
    double sum(double from, double leaving, double arriving, double to) const {
        return from_ * from + leaving_ * leaving + arriving_ * arriving + to_ * to;
    }

    double from_, leaving_, arriving_, to_;
    bool past_middle_;
};

template <class Value>
const Value* key_row(const std::vector<Value>& values, const Bundle& bundle, std::size_t row) {
    return values.data() + bundle.first_value + row * bundle.width;
}

template <class Value>
void sample_step_or_spline(const std::vector<Value>& values, const Bundle& bundle,
                           const KeySpan& keys, Value* out) {
    if (bundle.interpolation == Interpolation::step) {
        const Value* held = key_row(values, bundle, keys.before);
        for_each_joint(bundle.joints, [&](std::size_t joint) { out[joint] = *held++; });
        return;
    }
    const SplinePoint point(keys);
    const Value* from = key_row(values, bundle, 3 * keys.before + 1);
    const Value* leaving = key_row(values, bundle, 3 * keys.before + 2);
    const Value* arriving = key_row(values, bundle, 3 * keys.after);
    const Value* to = key_row(values, bundle, 3 * keys.after + 1);
    for_each_joint(bundle.joints, [&](std::size_t joint) {
        out[joint] = point(*from++, *leaving++, *arriving++, *to++);
    });
}

}  // namespace

void Sampler::sample_linear(const ClipData& clip, std::span<const Bundle> bundles, double time,
                            Quat* out) {
    JointSet gathered = 0;
    for (const Bundle& bundle : bundles) {
        const KeySpan keys = clip.timelines[bundle.timeline].find(time);
        const Quat* before = key_row(clip.rotations, bundle, keys.before);
        const Quat* after = key_row(clip.rotations, bundle, keys.after);

        // The usual clip: its rows are in the order of the joints already.
        if (bundles.size() == 1) {
            if (const JointRun run = extent_of(bundle.joints); run.count == bundle.width) {
                slerp(set_, before, after, {.all = keys.fraction}, &out[run.first], run.count);
                return;
            }
        }
        gathered |= bundle.joints;
        for_each_joint(bundle.joints, [&](std::size_t joint) {
            before_[joint] = *before++;
            after_[joint] = *after++;
            fractions_[joint] = keys.fraction;
        });
    }
    const auto [first, count] = extent_of(gathered);
    slerp(set_, &before_[first], &after_[first], {&fractions_[first]}, &out[first], count);
}

void Sampler::sample(const ClipData& clip, const Section& section, double time, Quat* out) {
    // First, because it writes to the gaps between its joints too.
    if (!section.linear.empty()) {
        sample_linear(clip, section.linear, time, out);
    }
    for (const Bundle& bundle : section.others) {
        sample_step_or_spline(clip.rotations, bundle, clip.timelines[bundle.timeline].find(time),
                              out);
    }
}

void Sampler::sample(const ClipData& clip, const Section& section, double time, Float3* out) {
    for (const Bundle& bundle : section.linear) {
        const KeySpan keys = clip.timelines[bundle.timeline].find(time);
        const Float3* before = key_row(clip.vectors, bundle, keys.before);
        const Float3* after = key_row(clip.vectors, bundle, keys.after);
        for_each_run(bundle.joints, [&, fraction = keys.fraction](JointRun run) {
            for (std::size_t joint = run.first; joint < run.first + run.count; ++joint) {
                out[joint] = lerp_vector(*before++, *after++, fraction);
            }
        });
    }
    for (const Bundle& bundle : section.others) {
        sample_step_or_spline(clip.vectors, bundle, clip.timelines[bundle.timeline].find(time),
                              out);
    }
}

}  // namespace orrery::detail
