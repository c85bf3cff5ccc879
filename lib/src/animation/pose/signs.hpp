// The way round by which rotations are blended.
//
// No rule that looks only at two rotations can blend them without a jump somewhere: the short way
// changes sides as they pass half a turn apart. So each step of a plan has a bit for each joint,
// which says whether its quaternion counts as the opposite one. The bits are chosen when the step's
// layer comes to count, so that it starts on the short way, and then go from plan to plan. A clip's
// keys never change sides, so keeping them needs no sample.

#pragma once

#include "animation/pose/programs.hpp"

namespace orrery::detail {

/// Gives the steps of a new plan their signs, a run at a time.
class SignChooser {
public:
    /// `settled` are the ids that keep the signs which they have in `shown`.
    SignChooser(ProgramList& programs, const HeldPoses& held, const PlanView& plan,
                const KeptPlan& shown, IdSet settled);
    ~SignChooser() { programs_.truncate(programs_size_); }
    SignChooser(const SignChooser&) = delete;
    SignChooser& operator=(const SignChooser&) = delete;

    /// Whether every step has the signs that its place has in `shown`.
    bool changes_nothing() const { return unmoved_ && newcomers_ == 0; }

    /// By step. Valid until the next call.
    std::span<const JointSet> choose(const SkeletonRun& run);

    /// The plan's pose with those signs, and with the quaternions that they make of its own.
    PoseRun signed_pose(const SkeletonRun& run);

private:
    bool is_new(std::size_t step) const { return (newcomers_ >> step & 1) != 0; }
    std::size_t end_of_average(std::size_t start) const;
    void choose_for_average(std::size_t start, const SkeletonRun& run);

    /// Of the steps from `first` up to `end`; or, if `end` is 0, of that step's clip alone.
    PoseRun pose_of(std::size_t first, std::size_t end, const SkeletonRun& run);

    ProgramList& programs_;
    const HeldPoses& held_;
    PlanView plan_;
    KeptPlan shown_;
    std::size_t programs_size_;
    Program program_{};
    std::uint64_t newcomers_ = 0;  ///< A bit for each step.
    bool unmoved_ = true;
    std::uint8_t sources_[max_steps];  ///< Of each settled step, its place in `shown_`.
    JointSet signs_[max_steps];
};

/// After the loops of some layers have started again. A joint that ends a lap a whole turn on goes
/// on from there, and, if `ticks`, one that ends it somewhere else jumps.
void follow_laps(PlanRecord& plans, const Playback& playback, const Playback::Progress& progress,
                 const SkeletonData& skeleton, bool ticks);

/// Makes the current plan that of the playback.
void replan(PlanRecord& plans, Playback& playback, const HeldPoses& held,
            const SkeletonData& skeleton, ProgramList& programs);

}  // namespace orrery::detail
