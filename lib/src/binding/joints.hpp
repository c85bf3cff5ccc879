// Keeping the slots of a character's joints, and writing poses straight into them.
#pragma once

#include "kernels/kernels.hpp"
#include "maths/algebra.hpp"

#include <orrery/detail/calls.hpp>

#include <cstdint>
#include <optional>
#include <span>

namespace orrery::detail {

/// Slots that were found in one era of a scene mean nothing in another. The address is never
/// followed.
struct SceneEra {
    const void* scene = nullptr;
    std::uint32_t number = 0;

    friend bool operator==(const SceneEra&, const SceneEra&) = default;
};

/// What holds for a scene throughout one call of a rig.
struct SceneFacts {
    const Kernels* kernels = nullptr;
    SceneEra era{};
    std::uint32_t breaks = 0;  ///< Changes when any watch breaks.
    std::uint64_t ticks = 0;   ///< Those that have ended. 0 in a scene that does not interpolate.
    bool has_origin = false;

    // Of the last `end_frame`: the frames and the ticks that had then ended, and its fraction.
    std::uint64_t frames = 0, frame_ticks = 0;
    std::optional<float> frame_fraction{};
};

ORRERY_API SceneFacts scene_facts(const Scene& scene) noexcept;

/// What is known of one page of bound joints.
struct BoundPage {
    JointSet alive = 0;
    JointSet precise = 0;  ///< These need `store_checked`.
};

/// A character's hold on its joints.
struct Watch {
    std::uint32_t leader = no_index;
    bool contested = false;   ///< It took a node from a watch that was whole, or cannot be kept.
    bool partly_off = false;  ///< A joint is not active, so its stored world means nothing.
    bool wholly_off = false;
};

enum class WatchState : std::uint8_t {
    untouched,
    turned,  ///< The slots hold, but somebody else has set a rotation.
    edited,  ///< The same, for any part of a local.
    broken,  ///< The joints have to be bound again.
};

/// Finds the slots of `nodes`, 0 for a dead one, and the `WorldBlock::offset` of each. It watches
/// them for `owner`: an address that is a multiple of 8 and that no other character has. Without
/// memory the watch is broken from the start.
ORRERY_API Watch bind_joints(Scene& scene, const void* owner, std::span<const Node> nodes,
                             std::span<std::uint32_t> slots, std::span<std::uint32_t> world_offsets,
                             std::span<BoundPage> pages) noexcept;

/// For a watch of this era.
ORRERY_API WatchState watch_state(const Scene& scene, const void* owner, Watch watch) noexcept;

/// Makes a turned or edited watch untouched again.
ORRERY_API void forget_edits(Scene& scene, const void* owner, Watch watch) noexcept;

/// Stores the given values of a page, which are valid, and marks what differs. `slots` are the
/// page's. The joints are alive and not precise. No watch is told. Threads may store to distinct
/// nodes at once.
ORRERY_API void store_pose(Scene& scene, const PosePage& pose, const JointSets& joints,
                           const std::uint32_t* slots) noexcept;

/// Stores one value with all the checks of a setter, but tells no handler.
ORRERY_API Error store_checked(Scene& scene, Node node, std::size_t property,
                               const Float4& value) noexcept;

/// For a living node.
ORRERY_API bool has_remainder(const Scene& scene, Node node) noexcept;

/// Leaves a living node its TRS in floats, with `remainder` or, if that is null, none. There is
/// room for the remainder.
ORRERY_API void reset_extras(Scene& scene, Node node, const Basis* remainder) noexcept;

/// Gives a node that is not precise locals for the last two ticks, so that it does not jump.
ORRERY_API void backdate(Scene& scene, Node node, const Trs& previous, const Trs& latest) noexcept;

/// Makes sure that `count` nodes can be created, under any parents, and `remainders` of them be
/// given a remainder. `deepest` is the greatest depth that one will have.
ORRERY_API Error make_room_for_nodes(Scene& scene, std::size_t count, std::size_t deepest,
                                     std::size_t remainders) noexcept;

}  // namespace orrery::detail
