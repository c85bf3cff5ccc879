#include "animation/pose/programs.hpp"

namespace orrery::detail {

namespace {

JointSet jumps_of(const Program& program, std::size_t run) {
    return program.signs[(run + 1) * program.sign_stride - 1];
}

}  // namespace

void ProgramList::blend_in(const PosePrograms& pose, const SkeletonRun& run, JointSet joints,
                           PoseRun& other, PoseRun& out) {
    if (pose.previous.count != 0) {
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

void KeyedJoints::add(const PlanView& plan, const HeldPoses& held, const SkeletonData& skeleton,
                      std::size_t run) {
    for (const Step& step : plan.steps) {
        add(step.clip, skeleton, run);
    }
    if (plan.held != no_index) {
        keyed |= held.runs(plan.held)[run].keyed;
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
