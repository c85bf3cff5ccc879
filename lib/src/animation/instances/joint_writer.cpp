#include "animation/instances/joint_writer.hpp"

#include <algorithm>

namespace orrery::detail {

namespace {

/// With fewer rows than this, single lanes cost less than whole blocks.
constexpr std::uint32_t least_block_rows = 4;

}  // namespace

bool JointWriter::take_in_news(std::uint32_t row, PlanChange change, bool ticked) {
    RowHead& head = rows_.head(row);
    const InstanceState& instance = table_.state(head.instance);
    const WatchState watch = rows_.state_of(scene_, row);
    if (watch == WatchState::broken) {
        assert(alone_);
        rows_.bind_row(scene_, row);
    } else if (watch == WatchState::edited) {
        forget_edits(scene_, &rows_, head.bound);
        change = std::max(change, PlanChange::weights);
    }
    change = head.written ? change : PlanChange::layers;
    // Enabling the joints breaks the watch. A paused instance has only this one chance.
    const bool wakes = head.skipped && ticked;
    head.skipped = head.bound.any_off && !head.bound.any_on && !instance.own.paused;
    head.written = !head.skipped;
    if (change == PlanChange::none || !head.written) {
        return false;
    }
    const KeptPlan plan = instance.plans.current();
    lanes_[lane_of(row)] = {change, (alone_ && head.bound.contested) || may_overflow(plan)};
    head.steady = !head.bound.any_off && !lanes_[lane_of(row)].checked;
    // Joints that wake do not sweep from the pose in which they were disabled.
    for (std::size_t run = 0; (plan.has_jumps || wakes) && run < skeleton_.runs.size(); ++run) {
        const RowRun& sets = rows_.runs(row)[run];
        JointSet jumps = plan.jumps(run);
        if (wakes) {
            jumps |= sets.driven.any();
            jumps |= KeyedJoints(instance.playback, table_.held, skeleton_, run).keyed.any();
        }
        for_each_bit(jumps & sets.alive, [&](std::size_t lane) {
            skip_tick_blend(scene_, rows_.slots(row)[skeleton_.runs[run].joints[lane]]);
        });
    }
    return true;
}

Status JointWriter::finish() {
    write_waiting();
    return status_;
}

bool JointWriter::may_overflow(const KeptPlan& plan) const {
    return skeleton_.may_overflow ||
           (plan.held != no_index && table_.held.head(plan.held).may_overflow) ||
           std::any_of(plan.steps.begin(), plan.steps.end(), [](const Step& step) {
               return step.clip != nullptr && step.clip->may_overflow;
           });
}

void JointWriter::write_waiting() {
    if (waiting_ == 0) {
        return;
    }
    const bool in_blocks = count_lanes(waiting_ & rows_.groups()[group_].lined) >= least_block_rows;
    steady_ = in_blocks ? steady_ : 0;
    for (const SkeletonRun& run : skeleton_.runs) {
        write_run(run, in_blocks);
    }
    for_each_slot(static_cast<std::uint32_t>(group_), std::exchange(lost_, 0),
                  [&](std::uint32_t row) { rows_.head(row).loss_reported = true; });
    waiting_ = steady_ = 0;
    programs_.truncate();
}

inline JointSets JointWriter::joints_to_write(std::uint32_t lane, std::size_t run) {
    const std::size_t row = group_ * block_size + lane;
    RowRun& sets = rows_.runs(row)[run];
    LaneJoints& moving = rows_.moving(group_, run);
    JointSets joints = lanes_[lane].change == PlanChange::times ? moving.get(lane) : sets.driven;
    if (lanes_[lane].change == PlanChange::layers) {
        // What is no longer keyed is written one last time, and so at rest.
        const KeyedJoints now(table_.state(rows_.head(row).instance).playback, table_.held,
                              skeleton_, run);
        joints |= sets.driven = now.keyed;
        moving.set(lane, now.moving & sets.nodes);
    }
    return joints & sets.nodes;
}

JointSets JointWriter::pick_lined(const SkeletonRun& run, JointSets (&strays)[block_size]) {
    poses_.joints = rows_.moving(group_, run.index);
    for_each_slot(0, without(all_lanes, steady_), [&](std::uint32_t lane) {
        if ((waiting_ & lane_bit(lane)) == 0 || lanes_[lane].checked) {
            return poses_.joints.set(lane, {});
        }
        const JointSet lined = rows_.runs(group_ * block_size + lane)[run.index].lined;
        poses_.joints.set(lane, strays[lane] & lined);
        strays[lane] = strays[lane] & static_cast<JointSet>(~lined);
    });
    poses_.any = poses_.joints.any();
    // The joints that are seldom posed come last, and after them the next group's.
    const std::size_t next = run.index + 1, runs = skeleton_.runs.size();
    const bool goes_on = next < runs && rows_.moving(group_, next).any().any() != 0;
    poses_.blocks = rows_.blocks(group_) + run.index * run_joints;
    poses_.later_blocks = rows_.blocks(group_) + (goes_on ? next : runs) * run_joints;
    return poses_.any;
}

void JointWriter::write_run(const SkeletonRun& run, bool in_blocks) {
    JointSets strays[block_size];
    JointSets needed{};
    const Lanes unsteady = without(waiting_, steady_);
    for_each_slot(0, unsteady, [&](std::uint32_t lane) {
        needed |= strays[lane] = joints_to_write(lane, run.index);
    });
    const JointSets lined = in_blocks ? pick_lined(run, strays) : JointSets{};
    if ((needed |= lined).any() == 0) {
        return;
    }
    // One call for each stretch of successive lanes.
    for (std::uint32_t left = waiting_; left != 0;) {
        const int lane = std::countr_zero(left), count = std::countr_one(left >> lane);
        programs_.sample(
            std::span(lane_programs_ + lane, count), run, needed, poses_.poses + lane,
            in_blocks ? blocks_to_fetch(scene_, poses_.later_blocks + lane) : BlocksToFetch{});
        left &= ~0U << (lane + count);
    }
    if (lined.any() != 0) {
        store_in_blocks(scene_, poses_, rows_.groups()[group_].tile);
    }
    for_each_slot(0, unsteady, [&](std::uint32_t lane) {
        const std::size_t row = group_ * block_size + lane;
        const JointSet joints = strays[lane].any(),
                       direct = lanes_[lane].checked ? 0 : rows_.runs(row)[run.index].direct;
        if ((joints & direct) != 0) {
            store_pose(scene_, poses_.poses[lane], run, strays[lane] & direct,
                       rows_.slots(row).data());
        }
        if (without(joints, direct) != 0) {
            write_checked(lane, run, strays[lane] & static_cast<JointSet>(~direct));
        }
    });
}

void JointWriter::write_checked(std::uint32_t lane, const SkeletonRun& run,
                                const JointSets& joints) {
    const std::size_t row = group_ * block_size + lane;
    const JointSet attempted =
        rows_.head(row).loss_reported ? rows_.runs(row)[run.index].alive : 0xFFFF;
    for (std::size_t property = 0; property < property_count; ++property) {
        for_each_bit(joints[property] & attempted, [&](std::size_t place) {
            const std::uint32_t joint = run.joints[place];
            const Node node = rows_.nodes(row)[joint];
            if (const Error error = store_checked(scene_, node, property,
                                                  poses_.poses[lane].value(property, place));
                error != Error::none) {
                const Status refusal = refuse(scene_, "Rig::advance", {error, joint, node});
                status_ = status_ || refusal.index < status_.index ? refusal : status_;
                lost_ |= error == Error::dead_handle ? lane_bit(lane) : Lanes{0};
            }
        });
    }
}

}  // namespace orrery::detail
