#include "animation/pose/programs.hpp"

namespace orrery::detail {

namespace {

JointSet jumps_of(const Program& program, std::size_t run) {
    return program.signs[(run + 1) * program.sign_stride - 1];
}

}  // namespace

ShownPlans::ShownPlans(const PlanRecord& plans, const SceneTime& time, std::optional<float> between,
                       bool last_frame)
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

Program ProgramList::add(const ShownPlans& plans, const HeldPoses& held, PosePrograms& out) {
    const auto program = [&](std::uint8_t slot) {
        return slot != PlanRecord::absent ? add(plans.record.plan(slot), held) : Program{};
    };
    const Program latest = out.latest = program(plans.latest);
    out.previous = program(plans.previous);
    out.pending = program(plans.pending);
    out.fraction = plans.fraction;
    out.latest_jumps = plans.record.plan(plans.latest).has_jumps;
    return latest;
}

void ProgramList::blend_in(const PosePrograms& pose, const SkeletonRun& run, JointSet joints,
                           PoseRun& out) {
    PoseRun other;
    if (pose.previous.count != 0) {
        sample(pose.previous, run, joints, other);
        kernels_.blend_ticks(other, out, pose.fraction, joints,
                             pose.latest_jumps ? jumps_of(pose.latest, run.index) : 0);
    }
    if (pose.pending.count != 0) {
        sample(pose.pending, run, joints, other);
        for_each_bit(jumps_of(pose.pending, run.index) & joints,
                     [&](std::size_t lane) { out.set_local(lane, other.local(lane)); });
    }
}

KeyedJoints::KeyedJoints(const Playback& playback, const HeldPoses& held,
                         const SkeletonData& skeleton, std::size_t run, std::size_t first_layer) {
    for (const PlayingLayer& layer : std::span(playback.layers).subspan(first_layer)) {
        add(layer.clip.get(), skeleton, run);
    }
    if (playback.held != no_index) {
        keyed |= held.runs(playback.held)[run].keyed;
    }
}

void KeyedJoints::add(const ClipData* clip, const SkeletonData& skeleton, std::size_t run) {
    if (const ClipRun* keys =
            clip != nullptr ? find_run(clip->rows->in_order_of(skeleton)->runs, run) : nullptr) {
        keyed |= keys->keyed;
        moving |= keys->moving;
    }
}

}  // namespace orrery::detail
