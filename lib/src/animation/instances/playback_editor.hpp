#pragma once

#include "animation/instances/rig_calls.hpp"
#include "jobs/float_mode.hpp"

namespace orrery::detail {

/// For a weight or a length of time.
Error check_amount(double amount);

/// One call that starts, fades or stops layers of an instance. Each function checks its arguments,
/// makes room, and only then edits the playback. They throw if there is no memory, and none tells
/// the handler.
class PlaybackEditor {
public:
    PlaybackEditor(Rig& rig, const Hierarchy& scene, Instance instance)
        : scene_(Access::scene(scene)),
          skeleton_(rig.skeleton()),
          table_(RigAccess::table(rig)),
          state_(state_of(table_, instance)),
          index_(instance.index()) {}

    /// What a new blend fades in over.
    enum class From : std::uint8_t { clips, joints };

    Status blend(std::span<const Layer> layers, double fade_seconds, From from);
    Status play_layer(std::size_t position, const Layer& layer, double fade_seconds);
    Status fade_layer(std::size_t position, float weight, double seconds);
    Status stop_layer(std::size_t position, double fade_seconds);

    /// Holds the pose that the fades have come to, and finishes them from there.
    void renew_fades();

private:
    Error check_call(std::size_t position, double seconds) const;
    Error check_layer(const Layer& layer) const;

    /// For a playback that will have so many layers and blends, and for the clips of `added`.
    void make_room(std::size_t layers, std::size_t blends, bool oldest_fades,
                   std::span<const Layer> added);

    /// Holds the pose of the rest of the playback.
    std::uint32_t hold_all_but(Hidden hidden);

    /// Holds the pose that shows, to fade to `layers` from.
    std::uint32_t hold_joints(std::span<const Layer> layers);

    /// Takes a pose, and gives it the curves of `plan`.
    std::uint32_t hold_curves_of(const PlanView& plan);

    Status finish(Edit edit);

    const StandardFloatMode mode_;
    const Scene& scene_;
    const Skeleton& skeleton_;
    InstanceTable* table_;
    InstanceState* state_;
    std::uint32_t index_;
};

}  // namespace orrery::detail
