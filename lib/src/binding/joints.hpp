// Keeping the slots of a character's joints, and writing poses straight into them.

#pragma once

#include "binding/edits.hpp"
#include "hierarchy/scene.hpp"

#include <cstdint>
#include <optional>
#include <span>

namespace orrery::detail {

/// How many of a scene's ticks and frames have ended.
struct SceneTime {
    std::uint64_t ticks = 0;  ///< 0 in a scene that does not interpolate.
    LastFrame::Moment frame{};
};

inline SceneTime time_of(const Scene& scene) {
    return {scene.storage.history.ticks(), scene.storage.last_frame.moment};
}

inline const PoseKernels& pose_kernels_of(const Scene& scene) { return *scene.host.kernels.poses; }

inline bool is_alive(const Scene& scene, Node node) { return scene.nodes.slot_of(node) != 0; }

/// Changes whenever a node dies.
inline std::uint64_t destruction_count(const Scene& scene) { return scene.state.destructions; }

/// What holds for a character's joints until its watch breaks.
struct BoundJoints {
    Node anchor{};  ///< The parent of the first root that lives.
    std::uint32_t leader = no_index;
    bool contested = false;  ///< It took a node from a watch that was whole, or cannot be kept.
    bool any_dead = false, any_root_alive = false;
    bool any_off = false, any_on = false;  ///< An inactive joint's stored world means nothing.
    /// They all live, are linked as in the skeleton under one anchor, and have plain float locals.
    bool regular = true;
};

enum class WatchState : std::uint8_t {
    untouched,
    edited,  ///< The slots hold, but somebody else has set a local.
    broken,  ///< The joints have to be bound again.
};

/// Finds the slots of `nodes`, 0 for a dead or null one, and watches them for `owner`: an address
/// that is a multiple of 4. Without memory the watch is broken from the start.
ORRERY_API BoundJoints bind_joints(Scene& scene, const void* owner, std::span<const Node> nodes,
                                   std::span<const std::uint32_t> parents,
                                   std::span<std::uint32_t> slots) noexcept;

inline WatchState watch_state(const Scene& scene, const void* owner, const BoundJoints& joints) {
    const std::uintptr_t news =
        scene.watches.state(joints.leader) ^ reinterpret_cast<std::uintptr_t>(owner);
    if (news <= Watches::edited && !joints.contested) [[likely]] {
        return news == 0 ? WatchState::untouched : WatchState::edited;
    }
    return joints.leader == no_index ? WatchState::untouched : WatchState::broken;
}

inline void prefetch_watch(const Scene& scene, const BoundJoints& joints) {
    scene.watches.prefetch_state(joints.leader);
}

/// Before the owner binds the same nodes again, so that it does not contest them with itself.
inline void end_watch(Scene& scene, const void* owner, const BoundJoints& joints) {
    if (joints.leader != no_index && watch_state(scene, owner, joints) != WatchState::broken) {
        scene.watches.set_state(joints.leader, Watches::broken);
    }
}

/// Makes an edited watch untouched again.
inline void forget_edits(Scene& scene, const void* owner, const BoundJoints& joints) {
    scene.watches.set_state(joints.leader, reinterpret_cast<std::uintptr_t>(owner));
}

/// A living node is claimed while some instance is to destroy it, so that no other will.
inline bool is_claimed(const Scene& scene, Node node) {
    return scene.nodes.links[node.index()].is(Links::claimed);
}

inline void set_claimed(const Scene& scene, Node node, bool claimed) {
    if (is_alive(scene, node)) {
        scene.nodes.links[node.index()].claim(claimed);
    }
}

/// With no locked instruction, for the calls that have the hierarchy to themselves.
inline void claim(Scene& scene, Node node) {
    if (is_alive(scene, node)) {
        scene.nodes.links[node.index()].set(Links::claimed, true);
    }
}

using Dependent = Links::Dependent;

/// A scene's nodes, until `copy_from` or `load` replaces them and their counts of dependents.
struct NodeSet {
    const Scene* scene = nullptr;  ///< Never followed.
    std::uint64_t replacements = 0;

    friend bool operator==(const NodeSet&, const NodeSet&) = default;
};

inline NodeSet node_set_of(const Scene& scene) { return {&scene, scene.state.replacements}; }

inline bool has_dependent(const Scene& scene, Node node, Dependent kind) {
    return is_alive(scene, node) && scene.nodes.links[node.index()].has(kind);
}

inline void count_dependent(const Scene& scene, Node node, Dependent kind, bool in) {
    if (is_alive(scene, node)) {
        scene.nodes.links[node.index()].count(kind, in);
    }
}

/// Such a joint needs `store_checked`.
inline bool is_precise_slot(const Scene& scene, std::uint32_t slot) {
    return (scene.traits_at(slot) & traits::precise) != 0;
}

/// The lanes of the block that have nodes, if it is lined; otherwise none.
inline Lanes lined_lanes(const Scene& scene, std::uint32_t block) {
    const Block& found = scene.storage.layout.blocks[block];
    return found.lined ? found.live : 0;
}

inline std::uint32_t tile_of_block(const Scene& scene, std::uint32_t block) {
    return scene.storage.layout.tile_of(block * block_size);
}

inline BlocksToFetch blocks_to_fetch(const Scene& scene, const std::uint32_t* ids) {
    return {scene.storage.locals.data(), ids};
}

/// Whether a group of characters can be lined up now. Within a reserve it may have to wait until
/// `update` has closed the holes that other groups have left.
ORRERY_API bool has_room_to_line_up(const Scene& scene, std::size_t joints) noexcept;

/// False if lining up a character whose joints are regular would cost more than it gains.
ORRERY_API bool can_line_up(const Scene& scene, std::span<const Node> nodes,
                            std::span<const std::uint32_t> parents) noexcept;

/// Lining up hoists the anchor, and so moves all of its tile that shares an ancestor with it. In a
/// level that was built node by node, that may be everything. Then this has the next update cut the
/// tile, which hoists in place, and returns true: the anchor's characters are to wait for that.
ORRERY_API bool cut_before_lining_up(Scene& scene, Node anchor) noexcept;

/// Moves a character whose joints are regular, and not all null, to one lane of `blocks`, with what
/// it carries. They go by place, and are lined, or 0 where one is to be added. It does nothing
/// unless it `can_line_up` and there is memory, within the scene's reserve. It may break other
/// watches.
ORRERY_API void line_up(Scene& scene, std::span<const Node> nodes,
                        std::span<const std::uint32_t> parents, std::span<const SkeletonRun> runs,
                        std::uint32_t lane, std::span<std::uint32_t> blocks) noexcept;

// These two store valid values in living joints that are not precise, and mark what differs. No
// watch is told. Threads may store to distinct nodes at once. `slots` go by joint.

ORRERY_API void store_pose(Scene& scene, const PoseRun& pose, const SkeletonRun& run,
                           const JointSets& joints, const std::uint32_t* slots) noexcept;

/// The blocks lie in `tile`, and no other thread may touch them.
ORRERY_API void store_in_blocks(Scene& scene, const BlockPoses& poses, std::uint32_t tile) noexcept;

/// As `Hierarchy::teleport`, between ticks alone.
ORRERY_API void skip_tick_blend(Scene& scene, std::uint32_t slot) noexcept;

/// Stores one value with all the checks of a setter, but tells no handler.
ORRERY_API Error store_checked(Scene& scene, Node node, std::size_t property,
                               const Quat& value) noexcept;

/// Whether a living node has just this local and remainder, which may be null, and no other
/// setting.
ORRERY_API bool has_only(const Scene& scene, Node node, const Trs& local,
                         const Basis* remainder) noexcept;

/// Whether a living node inherits all and is enabled.
ORRERY_API bool follows_parent(const Scene& scene, Node node) noexcept;

/// A joint that is to become a node, with the past that it has had as none.
struct NewJoint {
    Trs local;
    const Basis* remainder;
    std::optional<Trs> previous_tick, latest_tick;  ///< Both or neither.
    std::optional<Trs> last_frame;
    bool jumps;  ///< In the tick that is under way.
};

/// Makes sure that `count` joints can be created, under any parents, and `remainders` of them be
/// given a remainder. `deepest` is the greatest depth that one will have.
ORRERY_API Error make_room_for_joints(Scene& scene, std::size_t count, std::size_t deepest,
                                      std::size_t remainders) noexcept;

/// There is room for it. The caller sets the floating-point mode.
ORRERY_API Node create_joint(Scene& scene, Node parent, const NewJoint& joint) noexcept;

}  // namespace orrery::detail
