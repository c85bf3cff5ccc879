// Changing a part of what an instance plays, and fading from a pose that no clip made.
//
//     rig.play(scene, hero, {.clip = run});
//     orrery::play_layer(rig, scene, hero, 1, {.clip = slash, .joint_weights = arm}, 0.1);
//     orrery::stop_layer(rig, scene, hero, 1, 0.2);  // later; the legs never noticed
//
// These are edits of the rig, and fail as `Rig::blend` does. They may allocate as that does. A
// `position` is below `max_layers`, and is what `Rig::time` and its like call `layer`.
#pragma once

#include <orrery/animation/layer.hpp>
#include <orrery/animation/rig.hpp>
#include <orrery/detail/export.hpp>

#include <cstddef>
#include <span>

namespace orrery {

/// Plays `layer` at one position of the latest blend, fading it in and the layer that was there
/// out. The other layers, their clocks and the fades under way go on as they were. An overlay does
/// not wait for the blend to fade in. The next `Rig::play` or `Rig::blend` replaces every position.
///
/// Where layers are synchronized to position 0, a new layer there takes over the old one's fraction
/// in place of its `time`, and is refused if it has no length. A synchronized layer is refused
/// while position 0 is empty.
ORRERY_ANIMATION_API Status play_layer(Rig& rig, const Hierarchy& scene, Instance instance,
                                       std::size_t position, const Layer& layer,
                                       double fade_seconds = 0) noexcept;

/// Moves one layer's weight evenly to `weight`, until `Rig::set_weights` sets it. It takes back a
/// `stop_layer` that is under way, though not its `interrupted` event. Fails if the position is
/// empty.
ORRERY_ANIMATION_API Status fade_layer(Rig& rig, const Hierarchy& scene, Instance instance,
                                       std::size_t position, float weight, double seconds) noexcept;

/// Fades one layer out and then empties its position. What it alone keyed returns to the rest pose.
/// A position that is empty already is no error. Position 0 stays, at a weight of 0, while other
/// layers are synchronized to it.
ORRERY_ANIMATION_API Status stop_layer(Rig& rig, const Hierarchy& scene, Instance instance,
                                       std::size_t position, double fade_seconds = 0) noexcept;

/// As `Rig::blend`, but the fade starts from the locals that the joints have now, held still, and
/// the old clips stop at once: to get up from a ragdoll. Translations and rotations that no clip
/// keys return to rest, except those of roots. Scales that none keys stay. Does not end a pause.
ORRERY_ANIMATION_API Status fade_from_pose(Rig& rig, const Hierarchy& scene, Instance instance,
                                           std::span<const Layer> layers,
                                           double fade_seconds) noexcept;

inline Status fade_from_pose(Rig& rig, const Hierarchy& scene, Instance instance,
                             const Layer& layer, double fade_seconds) noexcept {
    return fade_from_pose(rig, scene, instance, std::span(&layer, 1), fade_seconds);
}

/// `Rig::set_weights` for a crowd, in parallel, and all or nothing: `Status::index` is the first
/// bad instance. `weights` is shared evenly among the instances. An instance's last entry wins.
ORRERY_ANIMATION_API Status set_weights(Rig& rig, const Hierarchy& scene,
                                        std::span<const Instance> instances,
                                        std::span<const float> weights) noexcept;

/// `Rig::set_speed` for a crowd, likewise.
ORRERY_ANIMATION_API Status set_speeds(Rig& rig, const Hierarchy& scene,
                                       std::span<const Instance> instances,
                                       std::span<const double> speeds,
                                       std::size_t position = 0) noexcept;

/// Writes the scalar curves of `instances`, as the last `advance` left them, in parallel. `values`
/// is shared evenly among them, and each one's part gets its first curves, by number. A const call.
/// Fails on a dead instance, or if `values` does not divide evenly.
///
/// Curves blend as a joint's properties do. One that a clip lacks counts as its rest value, from
/// `Skeleton::curves`, or as 0. Joint weights apply through the curve's joint; to one that has no
/// joint an overlay applies in full if it keys it, and otherwise not at all.
ORRERY_ANIMATION_API Status write_curves(const Rig& rig, const Hierarchy& scene,
                                         std::span<const Instance> instances,
                                         std::span<float> values) noexcept;

}  // namespace orrery
