#include "animation/pose/signs.hpp"

#include <algorithm>
#include <tuple>

namespace orrery::detail {

namespace {

/// The joints at which two poses have quaternions on opposite sides.
JointSet opposed(const PoseRun& a, const PoseRun& b) {
    JointSet found = 0;
    for (std::size_t lane = 0; lane < run_joints; ++lane) {
        const Quat p = a.value(rotation_part, lane), q = b.value(rotation_part, lane);
        found |=
            (p.x * q.x + p.y * q.y) + (p.z * q.z + p.w * q.w) < 0 ? joint_bit(lane) : JointSet{0};
    }
    return found;
}

bool is_averaged(const Step& step) {
    return step.operation == Operation::term ||
           (step.operation == Operation::blend && step.joint_weights == nullptr);
}

}  // namespace

SignChooser::SignChooser(ProgramList& programs, const HeldPoses& held, const PlanView& plan,
                         const KeptPlan& shown, IdSet settled)
    : programs_(programs),
      held_(held),
      plan_(plan),
      shown_(shown),
      programs_size_(programs.size()) {
    const std::span<const Step> steps = plan.steps;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const auto has_id = [&](const Step& step) { return step.id == steps[i].id; };
        const bool in_place = i < shown.steps.size() && has_id(shown.steps[i]);
        const std::size_t source =
            in_place ? i
                     : std::find_if(shown.steps.begin(), shown.steps.end(), has_id) -
                           shown.steps.begin();
        sources_[i] = static_cast<std::uint8_t>(source);
        unmoved_ = unmoved_ && in_place;
        const bool keeps = steps[i].id == base_id ||
                           ((settled & id_bit(steps[i].id)) != 0 && source != shown.steps.size());
        newcomers_ |= std::uint64_t{!keeps} << i;
    }
    // Signs are chosen against what lies beneath, so they go when all of that is new.
    for (std::size_t i = 0; newcomers_ != 0 && i < steps.size(); ++i) {
        if (steps[i].operation == Operation::start &&
            std::countr_one(newcomers_ >> i) >= static_cast<int>(end_of_average(i) - i)) {
            // The overlays after a blend's cover have the whole pose beneath them.
            for (std::size_t own = i; own < steps.size(); ++own) {
                newcomers_ |= std::uint64_t{1} << own;
                if (i != 0 && steps[own].operation == Operation::cover) {
                    break;
                }
            }
        }
    }
}

std::size_t SignChooser::end_of_average(std::size_t start) const {
    const auto steps = plan_.steps;
    return std::find_if_not(steps.begin() + static_cast<std::ptrdiff_t>(start) + 1, steps.end(),
                            is_averaged) -
           steps.begin();
}

std::span<const JointSet> SignChooser::choose(const SkeletonRun& run) {
    const std::span<const Step> steps = plan_.steps;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        signs_[i] = is_new(i) || steps[i].id == base_id ? 0 : shown_.row(run.index)[sources_[i]];
    }
    std::size_t start = 0;  // Of the steps that make the pose so far.
    for (std::size_t i = 0; newcomers_ != 0 && i < steps.size(); ++i) {
        const Step& step = steps[i];
        if (step.operation == Operation::start) {
            choose_for_average(start = i, run);
        } else if (step.operation == Operation::cover) {
            // A blend that is all new turns to face what it covers.
            if (is_new(start) && is_new(i)) {
                const JointSet wrong = signs_[0] ^ signs_[start] ^
                                       opposed(pose_of(0, start, run), pose_of(start, i, run));
                for (std::size_t own = start; own < i; ++own) {
                    signs_[own] ^= steps[own].operation == Operation::add ? JointSet{0} : wrong;
                }
            }
            start = 0;
        } else if (is_new(i) && step.operation == Operation::add) {
            signs_[i] = opposed(identity_run, pose_of(i, 0, run));
        } else if (is_new(i) && !is_averaged(step)) {
            signs_[i] = signs_[start] ^ opposed(pose_of(start, i, run), pose_of(i, 0, run));
        }
    }
    return {signs_, steps.size()};
}

void SignChooser::choose_for_average(std::size_t start, const SkeletonRun& run) {
    // They all face one of them, which is chosen so that their order does not matter.
    const auto rank = [&](std::size_t i) {
        const Step& step = plan_.steps[i];
        return std::tuple(!is_new(i), step.layer != Step::no_layer, step.weight,
                          step.clip != nullptr ? step.clip->digest : 0, step.time);
    };
    const std::size_t end = end_of_average(start);
    std::size_t leader = start;
    for (std::size_t i = start; i < end; ++i) {
        leader = rank(leader) < rank(i) ? i : leader;
    }
    for (std::size_t i = start; i < end; ++i) {
        if (is_new(i) && i != leader) {
            signs_[i] = signs_[leader] ^ opposed(pose_of(leader, 0, run), pose_of(i, 0, run));
        }
    }
}

PoseRun SignChooser::pose_of(std::size_t first, std::size_t end, const SkeletonRun& run) {
    if (program_.count == 0) {
        program_ = programs_.add(plan_, held_);
        programs_.find_keys();
    }
    ProgramStep alone = program_.steps[first];
    const bool adds = std::exchange(alone.operation, Operation::start) == Operation::add;
    alone.following = 0;
    PoseRun pose = identity_run;
    if (!adds || find_run({alone.runs, alone.run_count}, run.index) != nullptr) {
        const Program part{end != 0 ? program_.steps + first : &alone,
                           static_cast<std::uint32_t>(end != 0 ? end - first : 1), 0,
                           signs_ + first};
        programs_.sample(part, run, 0xFFFF, pose);
    }
    return pose;
}

PoseRun SignChooser::signed_pose(const SkeletonRun& run) {
    choose(run);
    PoseRun pose = pose_of(0, plan_.steps.size(), run);
    for_each_bit(signs_[0], [&](std::size_t lane) {
        const Quat q = pose.value(rotation_part, lane);
        pose.set_value(rotation_part, lane, {-q.x, -q.y, -q.z, -q.w});
    });
    return pose;
}

void follow_laps(PlanRecord& plans, const Playback& playback, const Playback::Progress& progress,
                 const SkeletonData& skeleton, bool ticks) {
    const std::span<const Step> steps = plans.steps();
    if (steps.size() == 1 && !ticks) {
        return;
    }
    for (const PlayingLayer& layer : playback.layers) {
        const auto step = std::find_if(steps.begin(), steps.end(),
                                       [&](const Step& own) { return own.id == layer.id; });
        const ClipData* const clip = layer.clip.get();
        if ((progress.lapped & playback.settled & id_bit(layer.id)) == 0 || step == steps.end() ||
            clip == nullptr) {
            continue;
        }
        const ClipRows& rows = *clip->rows->in_order_of(skeleton);
        const bool whole =
            layer.start == clip->loop_start && layer.length == clip->duration - layer.start;
        for (std::size_t i = 0; i < rows.runs.size(); ++i) {
            const ClipRun& run = rows.runs[i];
            LoopEnds ends = whole
                                ? rows.whole_loop[i]
                                : compare_ends(rows, run, layer.start, layer.start + layer.length);
            for_each_bit(
                layer.joint_weights.get() != nullptr ? ends.apart : 0, [&](std::size_t lane) {
                    ends.apart ^=
                        layer.joint_weights.get()->values[skeleton.runs[run.index].joints[lane]] ==
                                0
                            ? joint_bit(lane)
                            : JointSet{0};
                });
            plans.signs(run.index)[step - steps.begin()] ^=
                (progress.oddly & id_bit(layer.id)) != 0 ? ends.opposed : JointSet{0};
            plans.add_jumps(run.index, ticks ? ends.apart : 0);
        }
    }
}

void replan(PlanRecord& plans, Playback& playback, const HeldPoses& held,
            const SkeletonData& skeleton, ProgramList& programs) {
    const Plan plan(playback);
    SignChooser chooser(programs, held, plan.view(), plans.current(), playback.settled);
    for (std::size_t run = 0; !chooser.changes_nothing() && run < skeleton.runs.size(); ++run) {
        const std::span<const JointSet> signs = chooser.choose(skeleton.runs[run]);
        std::copy(signs.begin(), signs.end(), plans.signs(run));
    }
    plans.replace(plan.view());
    playback.settled = 0;
    for (const Step& step : plan.view().steps) {
        playback.settled |= id_bit(step.id);
    }
}

}  // namespace orrery::detail
