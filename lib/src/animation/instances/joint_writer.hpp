#pragma once

#include "animation/instances/instance_table.hpp"
#include "animation/pose/programs.hpp"

namespace orrery::detail {

/// How an instance's plan has changed in one `advance`.
enum class PlanChange : std::uint8_t { none, times, weights, layers };

/// Writes the poses of a group of rows to their nodes, and no more of each than may have changed.
/// It is one thread's working space.
class JointWriter {
public:
    /// With `alone`, no other thread is posing, and rows may share nodes.
    JointWriter(Scene& scene, InstanceTable& table, ProgramList& programs, std::size_t group,
                bool alone)
        : scene_(scene),
          table_(table),
          rows_(table.rows),
          skeleton_(table.skeleton()),
          programs_(programs),
          group_(group),
          alone_(alone) {}

    /// Writes the row now, or by the end of `finish`. It leaves the programs room for another plan.
    /// `ticked` says that a tick has ended since the instance last advanced.
    void add(std::uint32_t row, const PlanRecord& plans, PlanChange change, bool ticked) {
        const RowHead& head = rows_.head(row);
        if (change == PlanChange::times && head.steady && !plans.current().has_jumps &&
            watch_state(scene_, &rows_, head.bound) == WatchState::untouched) [[likely]] {
            lanes_[lane_of(row)] = {change, false};
            steady_ |= head.lined ? lane_bit(row) : Lanes{0};
        } else if (!take_in_news(row, change, ticked)) {
            return;
        }
        lane_programs_[lane_of(row)] = programs_.add(plans.current(), table_.held);
        waiting_ |= lane_bit(row);
        // Binding one row may take nodes from another, and the later of the two is to win.
        if (!programs_.has_room(max_steps) || alone_) {
            write_waiting();
        }
    }

    /// Returns the first refusal. The handler has been told of each.
    Status finish();

private:
    struct Lane {
        PlanChange change;
        bool checked;  ///< Each value has to go through a setter's checks.
    };

    /// Says whether the row is to be written.
    bool take_in_news(std::uint32_t row, PlanChange change, bool ticked);
    bool may_overflow(const KeptPlan& plan) const;
    void write_waiting();
    JointSets joints_to_write(std::uint32_t lane, std::size_t run);

    /// Moves the joints that go in whole blocks from `strays` to `poses_`, and says which they are.
    JointSets pick_lined(const SkeletonRun& run, JointSets (&strays)[block_size]);
    void write_run(const SkeletonRun& run, bool in_blocks);
    void write_checked(std::uint32_t lane, const SkeletonRun& run, const JointSets& joints);

    Scene& scene_;
    InstanceTable& table_;
    JointRows& rows_;
    const SkeletonData& skeleton_;
    ProgramList& programs_;
    std::size_t group_;
    bool alone_;
    Lanes waiting_ = 0, lost_ = 0;
    Lanes steady_ = 0;  ///< Those that wait, are lined, and have only moved their clocks.
    Status status_{};
    Lane lanes_[block_size];
    Program lane_programs_[block_size];
    BlockPoses poses_;
};

}  // namespace orrery::detail
