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
    void add(std::uint32_t row, PlanChange change);

    /// Returns the first refusal. The handler has been told of each.
    Status finish();

private:
    struct Lane {
        PlanChange change;
        bool checked;  ///< Each value has to go through a setter's checks.
    };

    bool may_overflow(const KeptPlan& plan) const;
    void write_waiting();
    JointSets joints_to_write(std::uint32_t lane, std::size_t run);
    void write_run(const SkeletonRun& run);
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
