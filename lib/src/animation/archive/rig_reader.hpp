// Reading the parts of a rig's archive that its instances share. A fault throws `ArchiveFault`, and
// a lack of memory what the standard library does; `load` catches both.
#pragma once

#include "animation/archive/rig_format.hpp"
#include "animation/playback/held_poses.hpp"
#include "animation/playback/plan.hpp"

#include <vector>

namespace orrery::detail {

struct ArchiveFault {
    Error error;
    std::uint32_t index = no_index;
};

/// A plan that an instance shows or has shown. The reader and the caller's table own its assets.
struct LoadedPlan {
    std::vector<Step> steps;
    std::uint32_t held = no_index;
    /// For each step, and then for the joints that have jumped: a set for each run, or nothing.
    std::vector<std::vector<JointSet>> sets;
};

class RigReader {
public:
    RigReader(ArchiveReader& in, const Skeleton& skeleton, std::span<const Clip> clips,
              HeldPoses& held);

    static void require(bool holds, Error error = Error::damaged_archive) {
        if (!holds) {
            throw ArchiveFault{error};
        }
    }

    /// A weight or a length of time.
    static void require_amount(double amount) {
        require(finite(amount), Error::not_finite);
        require(amount >= 0, Error::invalid_argument);
    }

    template <class T>
    Column<T> column(std::size_t size) {
        const Column<T> found = in_.column<T>(size);
        require(!in_.overrun());
        return found;
    }
    template <class T>
    T take() {
        return column<T>(1)[0];
    }

    /// A struct that has no `flags` but those of its `all`.
    template <class T>
    T take_flagged() {
        const T value = take<T>();
        require(value.flags <= T::all);
        return value;
    }

    /// Calls `visit(run, bit)` for each joint in a set of one page.
    template <class Visit>
    void take_joints(std::size_t page, const Visit& visit) {
        for (auto joints = take<std::uint64_t>(); joints != 0; joints &= joints - 1) {
            const std::size_t joint = page * page_joints + std::countr_zero(joints);
            require(joint < skeleton_.joint_count());
            const std::uint32_t place = Assets::data(skeleton_)->places[joint];
            visit(place / run_joints, joint_bit(place));
        }
    }

    bool is_version_1() const { return in_.version() == 1; }

    /// Also compares the skeleton that follows it with the rig's.
    RigSummary take_summary();

    /// The held poses that are read from now on are this instance's.
    void begin_instance(std::uint32_t index);

    /// Gives a blank playback its blends, their layers at their defaults, and its held pose.
    void take_blends(Playback& playback);

    /// What a layer is, apart from its clock. The earlier ones have been read.
    void take_layer(Playback& playback, std::size_t layer);

    /// Version 1 has one id for the rest pose of each blend straight after those of its 12 layers.
    IdSet to_ids(std::uint32_t saved) const;

    // In plan_reading.cpp.

    LoadedPlan take_plan();

    /// For version 1, which saves layers in place of steps, and their signs by id.
    LoadedPlan take_mix();
    LoadedPlan take_signs_for(const Playback& playback);

private:
    static constexpr std::size_t version_1_layers = 12;

    const ClipData* take_clip();
    const WeightsData* take_weights();
    std::uint32_t take_held();
    void take_held_joints(std::uint32_t held);
    std::vector<JointSet> take_set();

    ArchiveReader& in_;
    const Skeleton& skeleton_;
    std::span<const Clip> clips_;
    HeldPoses& held_;

    std::vector<bool> described_;  ///< By position in `clips_`.
    std::vector<JointWeights> weights_;
    std::uint32_t held_curves_ = 0;
    std::uint32_t instance_ = 0;
    std::uint32_t held_count_ = 0, first_own_held_ = 0;
};

}  // namespace orrery::detail
