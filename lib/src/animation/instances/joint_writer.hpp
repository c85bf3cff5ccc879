#pragma once

#include "animation/instances/instance_table.hpp"
#include "animation/pose/mixer.hpp"

namespace orrery::detail {

/// Finds the slots of a row's joints. They will next be written in full.
void bind_row(Scene& scene, const SkeletonData& skeleton, InstanceTable& table, std::uint32_t row);

/// Whether the row's slots hold, in a scene of the table's era.
inline WatchState row_state(const Scene& scene, const InstanceTable& table, std::uint32_t row) {
    const RowHead& head = table.rows.head(row);
    return head.bound ? watch_state(scene, &table.state(head.instance), head.watch)
                      : WatchState::broken;
}

/// How an instance's mix has changed in one `advance`.
enum class MixChange : std::uint8_t {
    none,
    times,
    amounts,  ///< Weights or fades.
    layers,
};

/// Writes poses to joint nodes, and no more of each than may have changed. It is one thread's work
/// space.
class JointWriter {
public:
    /// With `alone`, no other thread is posing, and rows may share nodes.
    JointWriter(Scene& scene, Mixer& mixer, const SkeletonData& skeleton, InstanceTable& table,
                bool alone)
        : scene_(scene), mixer_(mixer), skeleton_(skeleton), table_(table), alone_(alone) {}

    /// Returns the first refusal. The handler is told of each.
    Status write(const InstanceState& instance, MixChange change);

private:
    /// What moves, and every keyed rotation.
    void write_turned(std::uint32_t row, const SignedMix& mix);

    void write_keyed(std::uint32_t row, const SignedMix& mix);
    void store(std::uint32_t row, std::size_t page, JointSets joints);

    Scene& scene_;
    Mixer& mixer_;
    const SkeletonData& skeleton_;
    InstanceTable& table_;
    bool alone_;
    bool checks_all_ = false;
    bool lost_joint_ = false;
    Status status_{};
    PosePage pose_;
};

}  // namespace orrery::detail
