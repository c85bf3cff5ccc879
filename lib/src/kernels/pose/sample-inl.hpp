// Running a program: each step is sampled and mixed into the pose in registers, a property at a
// time, so that even 16 registers suffice. Highway includes this file once for each target.

#if defined(ORRERY_SAMPLE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_SAMPLE_INL
#undef ORRERY_SAMPLE_INL
#else
#define ORRERY_SAMPLE_INL
#endif

#include "kernels/pose/keys-inl.hpp"
#include "kernels/pose/pose_work.hpp"
#include "memory/prefetch.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::detail::HWY_NAMESPACE {

/// Slerps that wait, to be done side by side. Each is so long a chain that a processor would
/// otherwise not reach the next character's before it ends.
template <class D>
class SlerpQueue {
public:
    /// `from` is the first of a pose's four rows of rotations, and takes the result.
    HWY_INLINE void add(float* from, const Quad<D>& to, float weight) {
        targets_[size_] = to;
        slerps_[size_++] = {from, weight};
    }

    HWY_INLINE bool is_full() const { return size_ + run_joints / width<D> > capacity; }

    HWY_NOINLINE void finish() {
        const D d;
        const Quad<D>* to = targets_;
        for (const auto& [from, weight] : std::span(slerps_, std::exchange(size_, 0))) {
            store_four(d,
                       slerp_by_signs(d, load_four(d, from, run_joints), *to++, hn::Set(d, weight)),
                       from, run_joints);
        }
    }

private:
    static constexpr std::size_t capacity = width<D> == run_joints ? 8 : 16;

    struct Slerp {
        float* from;
        float weight;
    };

    Quad<D> targets_[capacity];  ///< Apart, or each slerp would be padded to a whole vector.
    Slerp slerps_[capacity];
    std::size_t size_ = 0;
};

/// Makes the poses of `joints` of a run.
template <class D>
struct Sampler {
    const SkeletonRun& run;
    JointSet joints;
    SlerpQueue<D>& slerps;

    HWY_INLINE bool wants(std::size_t first) const {
        return width<D> == run_joints || in_vector<D>(joints, first) != 0;
    }

    HWY_INLINE KeySampler<D> sampler_of(const ProgramStep& step, std::size_t first) const {
        return {run.index, first, step.lacks_rest ? &run.rest : nullptr};
    }

    /// The run whose main strips and constants give all of a step's pose, or null.
    HWY_INLINE const ClipRun* ready_keys(const ProgramStep& step) const {
        return run.index < step.dense_runs && step.is_before(step.runs[run.index].others_from)
                   ? &step.runs[run.index]
                   : nullptr;
    }

    /// The step's clip alone, in the vector at `first`.
    HWY_INLINE Pose<D> sample(const ProgramStep& step, std::size_t first) const {
        if (const ClipRun* const keys = ready_keys(step); HWY_LIKELY(keys != nullptr)) {
            return sampler_of(step, first).sample_main(*keys, step.main);
        }
        PoseRun spare;
        sample_in_full(step, first, spare);
        return Pose<D>::load(D(), spare, first);
    }

    HWY_NOINLINE void sample_in_full(const ProgramStep& step, std::size_t first,
                                     PoseRun& out) const {
        const D d;
        const ClipRun* const keys = find_run({step.runs, step.run_count}, run.index);
        if (keys == nullptr) {
            return Pose<D>::load(d, step.operation == Operation::add ? identity_run : run.rest,
                                 first)
                .store(d, out, first);
        }
        const KeySampler<D> sampler = sampler_of(step, first);
        sampler.sample_main(*keys, step.main).store(d, out, first);
        sampler.sample_others(keys->others, step, out);
    }

    /// Sets a property of `out`; or with `Blends`, moves it by `weight`.
    template <std::size_t Property, bool Blends>
    HWY_INLINE void apply(const KeySampler<D>& sampler, const ClipRun& keys, const RowPair& rows,
                          float weight, JointSet opposed, PoseRun& out) const {
        const D d;
        hn::Vec<D> values[4];
        const std::size_t first = sampler.first;
        sampler.template sample<Property>(keys, rows, values);
        float* const numbers = out.numbers[first_number(Property)] + first;
        if constexpr (Blends && Property == rotation_part) {
            slerps.add(numbers,
                       negated(d, {values[0], values[1], values[2], values[3]},
                               mask_of(d, opposed, first)),
                       weight);
        } else {
            constexpr std::size_t count = numbers_in(Property);
            HWY_UNROLL(4)
            for (std::size_t i = 0; i < count; ++i) {
                float* const number = numbers + i * run_joints;
                hn::Store(
                    Blends ? lerp(hn::Load(d, number), values[i], hn::Set(d, weight)) : values[i],
                    d, number);
            }
        }
    }

    template <bool Blends>
    HWY_INLINE void apply(const KeySampler<D>& sampler, const ClipRun& keys, const RowPair& rows,
                          float weight, JointSet opposed, PoseRun& out, JointSets wanted) const {
        apply<rotation_part, Blends>(sampler, keys, rows, weight, opposed, out);
        if (sampler.has(wanted[translation_part])) {
            apply<translation_part, Blends>(sampler, keys, rows, weight, opposed, out);
        }
        if (sampler.has(wanted[scale_part])) {
            apply<scale_part, Blends>(sampler, keys, rows, weight, opposed, out);
        }
    }

    template <bool Blends>
    HWY_INLINE void apply(const ProgramStep& step, const ClipRun* keys, PoseRun& out,
                          JointSet opposed = 0, JointSets wanted = in_every_property()) const {
        HWY_UNROLL(2)
        for (std::size_t first = 0; first < run_joints; first += width<D>) {
            if (!wants(first)) {
                continue;
            }
            if (HWY_LIKELY(keys != nullptr)) {
                apply<Blends>(sampler_of(step, first), *keys, step.main, step.weight, opposed, out,
                              wanted);
            } else if constexpr (Blends) {
                PoseRun spare;
                sample_in_full(step, first, spare);
                apply<true>({run.index, first}, ClipRun{spare}, step.main, step.weight, opposed,
                            out, wanted);
            } else {
                sample_in_full(step, first, out);
            }
        }
    }

    HWY_INLINE hn::Vec<D> own_weight(const ProgramStep& step, std::size_t first) const {
        const D d;
        auto weight = hn::Set(d, step.weight);
        if (step.joint_weights != nullptr) {
            const auto* const numbers = reinterpret_cast<const std::int32_t*>(run.joints + first);
            weight = weight * hn::GatherIndex(d, step.joint_weights,
                                              hn::Load(hn::RebindToSigned<D>(), numbers));
        }
        return hn::Min(weight, hn::Set(d, 1.0F));
    }

    /// `weight_at` of a plan, for each lane.
    HWY_INLINE hn::Vec<D> overlay_weight(const ProgramStep* step, std::size_t first) const {
        const D d;
        const auto one = hn::Set(d, 1.0F);
        auto weight = own_weight(*step, first);
        if (step->following != 0) {
            auto left = one;
            for (std::size_t i = 1; i <= step->following; ++i) {
                left = step[i].operation == Operation::blend ? left - own_weight(step[i], first)
                                                             : left;
            }
            weight = hn::IfThenElseZero(hn::Zero(d) < left, hn::Min(weight / left, one));
        }
        return weight;
    }

    /// For a step that adds, or has joint weights.
    HWY_NOINLINE void overlay(const ProgramStep& step, JointSet opposed, PoseRun& out) const {
        const D d;
        for (std::size_t first = 0; first < run_joints; first += width<D>) {
            const auto weight = wants(first) ? overlay_weight(&step, first) : hn::Zero(d);
            if (!hn::AllTrue(d, weight == hn::Zero(d))) {
                const Pose<D> layer = sample(step, first);
                Pose<D> pose = Pose<D>::load(d, out, first);
                step.operation == Operation::add
                    ? add_differences(d, pose, layer, mask_of(d, opposed, first), weight)
                    : lay_over(d, pose, layer, mask_of(d, opposed, first), weight);
                pose.store(d, out, first);
            }
        }
    }

    HWY_NOINLINE void sample_rotations(const ProgramStep& step, std::size_t first, JointSet opposed,
                                       float* out) const {
        store_four(D(), negated(D(), sample(step, first).rotation(), mask_of(D(), opposed, first)),
                   out);
    }

    /// `out` has the first term.
    HWY_NOINLINE void average(std::span<const ProgramStep> steps, const JointSet* signs,
                              PoseRun& out) const {
        const D d;
        for (std::size_t first = 0; first < run_joints; first += width<D>) {
            if (!wants(first)) {
                continue;
            }
            // A small stack has no room for more, so any later terms are sampled again. They are
            // floats, since GCC copies a `Quad` in pieces that a processor cannot forward.
            constexpr std::size_t kept = 8;
            alignas(64) float terms[kept + 1][4 * width<D>];
            float* const rotations = out.numbers[first_number(rotation_part)] + first;
            store_four(d, load_four(d, rotations, run_joints), terms[0]);
            float so_far = steps[0].weight;
            for (std::size_t i = 1; i < steps.size(); ++i) {
                const Pose<D> term = sample(steps[i], first);
                store_four(d, negated(d, term.rotation(), mask_of(d, signs[0] ^ signs[i], first)),
                           terms[std::min(i, kept)]);
                // A running average: each term pulls by its share of the weight so far.
                so_far += steps[i].weight;
                Pose<D> pose = Pose<D>::load(d, out, first);
                blend_vectors(pose, term, hn::Set(d, so_far > 0 ? steps[i].weight / so_far : 0));
                pose.store(d, out, first);
            }
            const auto term_at = [&](std::size_t i) HWY_ATTR {
                if (HWY_UNLIKELY(i >= kept)) {
                    sample_rotations(steps[i], first, signs[0] ^ signs[i], terms[kept]);
                }
                return load_four(d, terms[std::min(i, kept)]);
            };
            store_four(d, mean_rotation(d, term_at, steps), rotations, run_joints);
        }
    }

    /// For any program. A pose has the signs of the step that it started with.
    HWY_NOINLINE void run_in_full(const Program& program, PoseRun& out) const {
        const JointSet* const signs = program.signs_of(run.index);
        PoseRun above;
        PoseRun* pose = &out;
        for (std::size_t at = 0, start = 0; at < program.count; ++at) {
            const ProgramStep& step = program.steps[at];
            if (step.operation == Operation::start) {
                pose = at != 0 ? &above : &out;
                start = at;
                apply<false>(step, ready_keys(step), *pose);
                if (HWY_UNLIKELY(step.following != 0)) {
                    average({&step, step.following + std::size_t{1}}, signs + at, *pose);
                    at += step.following;
                }
            } else if (step.operation == Operation::add || step.joint_weights != nullptr) {
                overlay(step,
                        step.operation == Operation::add ? signs[at] : signs[at] ^ signs[start],
                        *pose);
            } else {
                if (step.operation == Operation::cover) {
                    const ClipRun covering{above};
                    apply<true>(step, &covering, out, signs[std::exchange(start, 0)] ^ signs[0]);
                    pose = &out;
                } else {
                    apply<true>(step, ready_keys(step), *pose, signs[start] ^ signs[at]);
                }
                if (at + 1 != program.count || slerps.is_full()) {
                    slerps.finish();
                }
            }
        }
    }
};

/// In two short loops, so that the long waits of one search overlap those of the next.
template <class D>
void find_keys(std::span<ProgramStep> steps) {
    std::size_t keys[max_program_steps];
    for (std::size_t i = 0; i < steps.size(); ++i) {
        if (ProgramStep& step = steps[i]; step.table != nullptr) {
            const KeySpan span = step.table->timeline.find(step.time);
            keys[i] = span.key;
            step.main.fraction = span.fraction;
            if (HWY_UNLIKELY(step.table->has_second)) {
                const KeySpan second = step.table[1].timeline.find(step.time);
                step.second_key = static_cast<std::uint32_t>(second.key);
                step.second_fraction = second.fraction;
            }
        }
    }
    for (std::size_t i = 0; i < steps.size(); ++i) {
        if (ProgramStep& step = steps[i]; step.table != nullptr) {
            step.main.set(*step.table, {keys[i], step.main.fraction});
        }
    }
}

template <class D>
void sample(std::span<const Program> programs, const SkeletonRun& run, JointSets wanted,
            PoseRun* out, BlocksToFetch later) {
    SlerpQueue<D> slerps;
    const Sampler<D> sampler{run, wanted.any(), slerps};
    for (std::size_t i = 0; i < programs.size(); ++i) {
        if (later.ids != nullptr) {
            prefetch(later.locals[later.ids[i]].rotations, sizeof later.locals->rotations);
        }
        const Program& program = programs[i];
        if (program.count == 0) {
            continue;
        }
        const ProgramStep* const steps = program.steps;
        const bool two = program.count == 2 && steps[1].operation == Operation::blend &&
                         steps[1].joint_weights == nullptr;
        if (HWY_UNLIKELY(program.count > 1 && !two)) {
            sampler.run_in_full(program, out[i]);
            continue;
        }
        sampler.template apply<false>(steps[0], sampler.ready_keys(steps[0]), out[i], 0, wanted);
        if (two) {
            const JointSet* const signs = program.signs_of(run.index);
            sampler.template apply<true>(steps[1], sampler.ready_keys(steps[1]), out[i],
                                         signs[0] ^ signs[1], wanted);
            if (slerps.is_full()) {
                slerps.finish();
            }
        }
    }
    slerps.finish();
}

}  // namespace orrery::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
