// From the plans that an instance shows to its locals.

#pragma once

#include "animation/playback/held_poses.hpp"
#include "animation/playback/plan_record.hpp"
#include "memory/inline.hpp"

#include <optional>

namespace orrery::detail {

/// The programs of an instance's pose at one moment.
struct PosePrograms {
    /// Whether `latest` is not all there is to it.
    bool blends() const { return previous.count != 0 || pending.count != 0; }

    Program latest;
    Program previous;  ///< If it has steps, the pose is `fraction` of the way from this one.
    Program pending;   ///< If it has steps, that of a tick which has not ended, for its jumps.
    float fraction;
    bool latest_jumps;
};

/// Which of an instance's plans to show.
struct ShownPlans {
    /// At `fraction` between the last two ticks, or else now; or, with `last_frame`, as it was
    /// drawn then if it lived.
    ShownPlans(const PlanRecord& plans, const SceneTime& time, std::optional<float> between,
               bool last_frame);

    const PlanRecord& record;
    std::uint8_t latest, previous = PlanRecord::absent, pending = PlanRecord::absent;
    float fraction = 1;
};

/// Room on the stack for the programs of some poses of one skeleton.
class ProgramList {
public:
    /// Enough for one instance at any moment.
    static constexpr std::size_t capacity = max_program_steps;
    static_assert(capacity >= 3 * (max_steps + 1));

    ProgramList(const PoseKernels& kernels, const SkeletonData& skeleton)
        : kernels_(kernels), skeleton_(skeleton) {}

    std::size_t size() const { return size_; }
    bool has_room(std::size_t steps) const { return size_ + steps <= capacity; }

    /// Drops the programs that were added since it had this size.
    void truncate(std::size_t size = 0) {
        size_ = size;
        found_ = std::min(found_, size);
    }

    /// The program's signs are those of no run, and all 0.
    Program add(const PlanView& plan, const HeldPoses& held) {
        static constexpr JointSet no_signs[max_steps] = {};
        static constexpr Step at_rest{nullptr, nullptr,        0,      1, Operation::start,
                                      0,       Step::no_layer, base_id};
        const std::span<const Step> steps =
            plan.steps.empty() ? std::span(&at_rest, 1) : plan.steps;
        ProgramStep* const first = append(steps);
        if (plan.held != no_index) {
            first->runs = held.runs(plan.held).data();
            first->run_count = first->dense_runs =
                static_cast<std::uint32_t>(skeleton_.runs.size());
        }
        return {first, static_cast<std::uint32_t>(steps.size()), 0, no_signs};
    }

    Program add(const KeptPlan& plan, const HeldPoses& held) {
        const Program program = add(static_cast<const PlanView&>(plan), held);
        return plan.steps.empty()
                   ? program
                   : Program{program.steps, program.count, plan.row_size, plan.signs};
    }

    void add(const ShownPlans& plans, const HeldPoses& held, PosePrograms& out);

    /// Finds the keys of the steps that were added since the last call.
    void find_keys() {
        if (found_ != size_) {
            kernels_.find_keys({steps_ + found_, steps_ + size_});
            found_ = size_;
        }
    }

    /// These set `joints` of a run, and perhaps others.
    void sample(std::span<const Program> programs, const SkeletonRun& run, JointSets joints,
                PoseRun* out, BlocksToFetch later = {}) {
        find_keys();
        kernels_.sample(programs, run, joints, out, later);
    }

    void sample(const Program& program, const SkeletonRun& run, JointSet joints, PoseRun& out) {
        sample({&program, 1}, run, in_every_property(joints), &out);
    }

    void sample(const PosePrograms& pose, const SkeletonRun& run, JointSet joints, PoseRun& out) {
        sample(pose.latest, run, joints, out);
        PoseRun other;
        sample(pose.previous, run, joints, other);
        blend_in(pose, run, joints, other, out);
    }

    /// Turns a sample of `pose.latest` into the pose. It uses up `other`, a sample of `previous`.
    void blend_in(const PosePrograms& pose, const SkeletonRun& run, JointSet joints, PoseRun& other,
                  PoseRun& out);

private:
    ProgramStep* append(std::span<const Step> steps);

    const PoseKernels& kernels_;
    const SkeletonData& skeleton_;
    std::size_t size_ = 0, found_ = 0;
    ProgramStep steps_[capacity];
};

ORRERY_INLINE ShownPlans::ShownPlans(const PlanRecord& plans, const SceneTime& time,
                                     std::optional<float> between, bool last_frame)
    : record(plans) {
    const PlanRecord::Slots slots = record.slots_at(time);
    latest = slots[PlanRecord::now];
    if (last_frame && slots[PlanRecord::frame_latest] != PlanRecord::absent) {
        latest = slots[PlanRecord::frame_latest];
        previous = slots[PlanRecord::frame_previous];
        fraction = time.frame.fraction.value_or(1);
    } else if (between && slots[PlanRecord::latest_tick] != PlanRecord::absent) {
        // As with a teleported node, a jump shows before its tick has ended.
        pending = latest != slots[PlanRecord::latest_tick] && record.plan(latest).has_jumps
                      ? latest
                      : pending;
        latest = slots[PlanRecord::latest_tick];
        previous = slots[PlanRecord::previous_tick];
        fraction = *between;
    }
    previous = fraction == 1 || previous == latest ? PlanRecord::absent : previous;
}

ORRERY_INLINE void ProgramList::add(const ShownPlans& plans, const HeldPoses& held,
                                    PosePrograms& out) {
    const auto program = [&](std::uint8_t slot) {
        return slot != PlanRecord::absent ? add(plans.record.plan(slot), held) : Program{};
    };
    out.latest = program(plans.latest);
    out.previous = program(plans.previous);
    out.pending = program(plans.pending);
    out.fraction = plans.fraction;
    out.latest_jumps = plans.record.plan(plans.latest).has_jumps;
}

inline ProgramStep* ProgramList::append(std::span<const Step> steps) {
    assert(has_room(steps.size()));
    ProgramStep* const first = steps_ + size_;
    ProgramStep* out = first;
    size_ += steps.size();
    for (const Step& step : steps) {
        StepKeys& keys = *out;
        out->lacks_rest = false;
        if (step.clip != nullptr) [[likely]] {
            const ClipRows& rows = *step.clip->rows->in_order_of(skeleton_);
            keys = rows.keys;
            out->lacks_rest =
                rows.rest_digest != skeleton_.rest_digest && step.operation != Operation::add;
        } else {
            keys = {};
        }
        out->weight = step.weight;
        out->joint_weights =
            step.joint_weights != nullptr ? step.joint_weights->values.data() : nullptr;
        out->time = step.time;
        out->operation = step.operation;
        out->following = step.following;
        ++out;
    }
    return first;
}

/// What the layers and the held pose of a playback key in a run, whatever their weights.
struct KeyedJoints {
    KeyedJoints() = default;
    KeyedJoints(const Playback& playback, const HeldPoses& held, const SkeletonData& skeleton,
                std::size_t run, std::size_t first_layer = 0);

    void add(const ClipData* clip, const SkeletonData& skeleton, std::size_t run);
    void add(const PlanView& plan, const HeldPoses& held, const SkeletonData& skeleton,
             std::size_t run);

    JointSets keyed{}, moving{};
};

}  // namespace orrery::detail
