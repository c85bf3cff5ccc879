// Running a program: its layers are sampled and blended in registers, a vector of joints at a time,
// and the result is stored once. Highway includes this file once for each target.

#if defined(ORRERY_SAMPLE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_SAMPLE_INL
#undef ORRERY_SAMPLE_INL
#else
#define ORRERY_SAMPLE_INL
#endif

#include "kernels/pose/mix-inl.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

/// The tracks that a strip has in one vector of joints. They are loaded side by side, and what
/// follows them in the row fills the other lanes.
template <class D>
class StripLanes {
public:
    HWY_INLINE StripLanes(const Strip& strip, std::size_t first)
        : strip_(strip),
          first_(first),
          skipped_(width<D> == run_joints ? 0 : hwy::PopCount(strip.joints & ((1U << first) - 1))) {
    }

    HWY_INLINE hn::Vec<D> load(const float* row, std::size_t number) const {
        return hn::LoadU(D(), row + strip_.offset + skipped_ + number * strip_.size);
    }

    HWY_INLINE Quad<D> load_rotations(const float* row) const {
        return {load(row, 0), load(row, 1), load(row, 2), load(row, 3)};
    }

    /// Moves values to the lanes of their joints in `out`.
    template <std::size_t Count>
    HWY_INLINE void spread(const hn::Vec<D> (&values)[Count], hn::Vec<D>* out) const {
        if (width<D> == 1 || in_vector<D>(~std::uint32_t{strip_.joints}, first_) == 0) {
            HWY_UNROLL(4)
            for (std::size_t i = 0; i < Count; ++i) {
                out[i] = values[i];
            }
        } else if constexpr (width<D> != 1) {
            const hn::RebindToSigned<D> numbers;
            const auto tracks = hn::PromoteTo(
                numbers, hn::LoadU(hn::Rebind<std::int8_t, D>(), strip_.tracks + first_));
            const auto absent = hn::RebindMask(D(), tracks < hn::Zero(numbers));
            const auto sources = hn::IndicesFromVec(
                D(), hn::And(tracks - hn::Set(numbers, static_cast<std::int32_t>(skipped_)),
                             hn::Set(numbers, width<D> - 1)));
            HWY_UNROLL(4)
            for (std::size_t i = 0; i < Count; ++i) {
                out[i] = hn::IfThenElse(absent, out[i], hn::TableLookupLanes(values[i], sources));
            }
        }
    }

private:
    const Strip& strip_;
    std::size_t first_, skipped_;
};

/// Samples one vector of a run's joints.
template <class D>
struct Sampler {
    const SkeletonRun& run;
    std::size_t first;

    HWY_INLINE bool has(JointSet joints) const { return in_vector<D>(joints, first) != 0; }

    HWY_INLINE void lerp_rows(const Strip& strip, const RowPair& rows, hn::Vec<D>* out) const {
        const StripLanes<D> lanes(strip, first);
        const auto value = [&](std::size_t i) HWY_ATTR {
            return lerp(lanes.load(rows.before, i), lanes.load(rows.after, i),
                        hn::Set(D(), rows.fraction));
        };
        lanes.spread({value(0), value(1), value(2)}, out);
    }

    HWY_INLINE void slerp_rows(const Strip& strip, const RowPair& rows, hn::Vec<D>* out) const {
        const D d;
        const StripLanes<D> lanes(strip, first);
        const Quad<D> a = lanes.load_rotations(rows.before);
        const Quad<D> gap = minus(a, lanes.load_rotations(rows.after));
        const auto square = dot(gap, gap), fraction = hn::Set(d, rows.fraction);
        Quad<D> q =
            minus(scaled(a, hn::Set(d, 1.0F) + square * power_series(d, square, rows.of_both)),
                  scaled(gap, fraction + square * power_series(d, square, rows.of_after)));
        if (HWY_UNLIKELY((rows.far_runs >> run.index % 32 & 1) != 0)) {
            q = either(hn::Set(d, close_square) < square, slerp_across(d, a, gap, square, fraction),
                       q);
        }
        lanes.spread({q.x, q.y, q.z, q.w}, out);
    }

    /// Of any length but zero, which gives `otherwise`.
    static HWY_INLINE Quad<D> to_unit(const Quad<D>& q, const Quad<D>& otherwise) {
        const D d;
        // Divided by its size first, so that no square overflows or vanishes.
        const auto size =
            hn::Max(hn::Max(hn::Abs(q.x), hn::Abs(q.y)), hn::Max(hn::Abs(q.z), hn::Abs(q.w)));
        const Quad<D> small{q.x / size, q.y / size, q.z / size, q.w / size};
        const auto square = dot(small, small);
        return either(hn::Set(d, 0.5F) < square, scaled(small, hn::Set(d, 1.0F) / hn::Sqrt(square)),
                      otherwise);
    }

    HWY_INLINE void spline_rows(const OtherStrip& strip, KeySpan span, hn::Vec<D>* out) const {
        const D d;
        const StripLanes<D> lanes(strip, first);
        const std::size_t size = strip.table->row_size;
        const float* const before = strip.table->rows.data() + (3 * span.key + 1) * size;
        const float* const after = span.fraction != 0 ? before + 3 * size : before;
        const double t = span.fraction, u = 1 - t;
        const double reach = t != 0 ? strip.table->timeline.seconds_after(span.key) * t * u : 0;
        const auto share = [](double amount)
                               HWY_ATTR { return hn::Set(D(), static_cast<float>(amount)); };
        const auto of_after = share(t * t * (3 - 2 * t));
        const auto of_leaving = share(reach * u), of_arriving = share(reach * t);
        const auto value = [&](std::size_t i) HWY_ATTR {
            return lerp(lanes.load(before, i), lanes.load(after, i), of_after) -
                   (lanes.load(after - size, i) * of_arriving -
                    lanes.load(before + size, i) * of_leaving);
        };
        if (strip.property != rotation_part) {
            return lanes.spread({value(0), value(1), value(2)}, out);
        }
        // No sign is flipped, so the spline from q to -q passes through zero.
        const Quad<D> zero{hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
        Quad<D> q = to_unit({value(0), value(1), value(2), value(3)}, zero);
        if (const auto vanished = dot(q, q) == hn::Zero(d); !hn::AllFalse(d, vanished)) {
            q = either(vanished, to_unit(lanes.load_rotations(t > 0.5 ? after : before), zero), q);
        }
        lanes.spread({q.x, q.y, q.z, q.w}, out);
    }

    /// The tracks that have other times than the main table's, or are splines.
    HWY_NOINLINE void sample_others(const ClipRun& keys, double time, Pose<D>& pose) const {
        const KeyTable* searched = nullptr;
        KeySpan span;
        RowPair rows{};
        for (const OtherStrip& strip : keys.others) {
            if (!has(strip.joints)) {
                continue;
            }
            const bool cubic = strip.table->kind == KeyKind::cubic;
            if (std::exchange(searched, strip.table) != strip.table) {
                cubic ? void(span = searched->timeline.find(time)) : void(rows = {*searched, time});
            }
            hn::Vec<D>* const out = pose.numbers + first_number(strip.property);
            if (cubic) {
                spline_rows(strip, span, out);
            } else {
                strip.property == rotation_part ? slerp_rows(strip, rows, out)
                                                : lerp_rows(strip, rows, out);
            }
        }
    }

    HWY_INLINE Pose<D> sample(const ProgramStep& step) const {
        const D d;
        const ClipRun* const keys = find_run({step.runs, step.run_count}, run.index);
        if (keys == nullptr) {
            return Pose<D>::load(d, step.operation == Operation::add ? identity_run : run.rest,
                                 first);
        }
        Pose<D> pose = Pose<D>::load(d, keys->constants, first);
        if (step.lacks_rest) {
            HWY_UNROLL(10)
            for (std::size_t i = 0; i < local_numbers; ++i) {
                pose.numbers[i] =
                    hn::IfThenElse(mask_of(d, keys->keyed[(i + 1) / 4], first), pose.numbers[i],
                                   hn::Load(d, run.rest.numbers[i] + first));
            }
        }
        if (has(keys->main[rotation_part].joints)) {
            slerp_rows(keys->main[rotation_part], step.main,
                       pose.numbers + first_number(rotation_part));
        }
        if (has(keys->main[translation_part].joints)) {
            lerp_rows(keys->main[translation_part], step.main, pose.numbers);
        }
        if (has(keys->main[scale_part].joints)) {
            lerp_rows(keys->main[scale_part], step.main, pose.numbers + first_number(scale_part));
        }
        if (HWY_UNLIKELY(!keys->others.empty())) {
            Pose<D> spilt = pose;
            sample_others(*keys, step.time, spilt);
            pose = spilt;
        }
        return pose;
    }

    HWY_INLINE hn::Vec<D> own_weight(const ProgramStep& step) const {
        const D d;
        auto weight = hn::Set(d, step.weight);
        if (step.joint_weights != nullptr) {
            const auto* const joints = reinterpret_cast<const std::int32_t*>(run.joints + first);
            weight = weight * hn::GatherIndex(d, step.joint_weights,
                                              hn::Load(hn::RebindToSigned<D>(), joints));
        }
        return hn::Min(weight, hn::Set(d, 1.0F));
    }

    /// `weight_at` of a plan, for each lane.
    HWY_INLINE hn::Vec<D> overlay_weight(const ProgramStep* step) const {
        const D d;
        const auto one = hn::Set(d, 1.0F);
        auto weight = own_weight(*step);
        if (step->following != 0) {
            auto left = one;
            for (std::size_t i = 1; i <= step->following; ++i) {
                left = step[i].operation == Operation::blend ? left - own_weight(step[i]) : left;
            }
            weight = hn::IfThenElseZero(hn::Zero(d) < left, hn::Min(weight / left, one));
        }
        return weight;
    }

    /// `pose` is the first term.
    HWY_NOINLINE void average(std::span<const ProgramStep> steps, const JointSet* signs,
                              Pose<D>& pose) const {
        const D d;
        Quad<D> rotations[max_terms];
        rotations[0] = pose.rotation();
        float so_far = steps[0].weight;
        for (std::size_t i = 1; i < steps.size(); ++i) {
            const Pose<D> term = sample(steps[i]);
            rotations[i] = negated(d, term.rotation(), mask_of(d, signs[0] ^ signs[i], first));
            // A running average: each term pulls by its share of the weight so far.
            so_far += steps[i].weight;
            blend_vectors(pose, term, hn::Set(d, so_far > 0 ? steps[i].weight / so_far : 0));
        }
        pose.set_rotation(mean_rotation(d, rotations, steps));
    }

    /// Runs the steps from the `start` at `at` up to the next `start` or `cover`. The pose has the
    /// signs of the step that it started with.
    HWY_INLINE Pose<D> run_blend(const Program& program, const JointSet* signs,
                                 std::size_t& at) const {
        const std::size_t start = at++;
        Pose<D> pose = sample(program.steps[start]);
        if (const std::size_t terms = program.steps[start].following; HWY_UNLIKELY(terms != 0)) {
            Pose<D> spilt = pose;
            average({program.steps + start, terms + 1}, signs + start, spilt);
            pose = spilt;
            at += terms;
        }
        mix_in(program, signs, signs[start], at, pose);
        return pose;
    }

    HWY_INLINE void mix_in(const Program& program, const JointSet* signs, JointSet own_signs,
                           std::size_t& at, Pose<D>& pose) const {
        const D d;
        for (; at < program.count; ++at) {
            const ProgramStep& step = program.steps[at];
            if (step.operation != Operation::blend && step.operation != Operation::add) {
                return;
            }
            const bool adds = step.operation == Operation::add;
            const bool even = !adds && step.joint_weights == nullptr;
            const auto weight = even ? hn::Set(d, step.weight) : overlay_weight(&step);
            if (!even && hn::AllTrue(d, weight == hn::Zero(d))) {
                continue;
            }
            const Pose<D> layer = sample(step);
            const auto opposed = mask_of(d, adds ? signs[at] : signs[at] ^ own_signs, first);
            if (even) {
                blend_poses(d, pose, layer, opposed, weight);
            } else if (adds) {
                add_differences(d, pose, layer, opposed, weight);
            } else {
                lay_over(d, pose, layer, opposed, weight);
            }
        }
    }

    /// Fades the later blends in over `out`, which has the first.
    HWY_NOINLINE void run_fades(const Program& program, const JointSet* signs, std::size_t at,
                                PoseRun& out) const {
        const D d;
        while (at < program.count) {
            const JointSet above_signs = signs[at];
            const Pose<D> above = run_blend(program, signs, at);
            Pose<D> pose = Pose<D>::load(d, out, first);
            blend_poses(d, pose, above, mask_of(d, above_signs ^ signs[0], first),
                        hn::Set(d, program.steps[at++].weight));
            mix_in(program, signs, signs[0], at, pose);
            pose.store(d, out, first);
        }
    }
};

template <class D>
void sample(std::span<const Program> programs, const SkeletonRun& run, JointSet joints,
            PoseRun* out) {
    for (std::size_t first = 0; first < run_joints; first += width<D>) {
        const Sampler<D> sampler{run, first};
        if (!sampler.has(joints)) {
            continue;
        }
        for (std::size_t i = 0; i < programs.size(); ++i) {
            const Program program = programs[i];
            const JointSet* const signs =
                program.signs + std::size_t{run.index} * program.sign_stride;
            std::size_t at = 0;
            sampler.run_blend(program, signs, at).store(D(), out[i], first);
            if (at != program.count) {
                Sampler<D>{run, first}.run_fades(program, signs, at, out[i]);
            }
        }
    }
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
