#pragma once

#include <orrery/allocator.hpp>
#include <orrery/animation/layer.hpp>
#include <orrery/animation/skeleton.hpp>
#include <orrery/animation/skin.hpp>
#include <orrery/detail/export.hpp>
#include <orrery/detail/owned.hpp>
#include <orrery/hierarchy.hpp>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

namespace orrery {

namespace detail {
class InstanceTable;
struct RigAccess;
}  // namespace detail

/// The most joints that the skeleton of a compact instance may have.
inline constexpr std::size_t max_compact_joints = 1024;

/// A checked handle to an instance of one `Rig`, or of a copy of it.
class Instance {
public:
    constexpr Instance() = default;

    /// A small number, unique among the rig's living instances, and later reused. It is below
    /// `Rig::index_count()`.
    constexpr std::uint32_t index() const { return static_cast<std::uint32_t>(bits_); }

    /// False for the null handle, which is also what a refused call gives. To tell whether an
    /// instance still lives, ask `Rig::alive`.
    constexpr explicit operator bool() const { return bits_ != 0; }

    constexpr std::uint64_t bits() const { return bits_; }
    static constexpr Instance from_bits(std::uint64_t bits) {
        Instance instance;
        instance.bits_ = bits;
        return instance;
    }

    friend constexpr auto operator<=>(const Instance&, const Instance&) = default;

private:
    std::uint64_t bits_ = 0;
};

/// Which matrices `Rig::write_palettes` starts from. By default, the current worlds.
struct PaletteView {
    /// As `WorldView::fraction`.
    std::optional<float> fraction{};

    /// For each instance, the node in whose space to give its palette, which is then accurate at
    /// any distance from the origin. Its own anchor is as fast as world space, and any other node
    /// many times slower. An empty span, or a null node, means world space.
    std::span<const Node> relative_to{};

    /// The palettes as of the last `Hierarchy::end_frame`, for motion vectors. Not with
    /// `relative_to`.
    bool previous = false;
};

/// Any number of instances of one skeleton, and what each is playing.
///
///     orrery::Rig rig(skeleton);
///     const orrery::Instance hero = rig.spawn(scene);
///     rig.play(scene, hero, {.clip = walk});
///     rig.advance(scene, 1.0 / 60);  // each frame, before scene.update()
///
/// The joints of an ordinary instance are nodes. `advance` writes only the properties that an
/// instance's clips key, so the others are yours to set; those that it does write, you can override
/// until the next call.
///
/// **The hierarchy.** A rig keeps no pointer to it: give every call the same one, or a copy. You
/// may destroy joints through it, and the other joints play on. An instance whose anchor or roots
/// are destroyed ends at the next `advance`. The nodes outlive the rig.
///
/// **Failure.** As in `Hierarchy`, whose handler is told of each refusal.
///
/// **Threads.** Const calls may overlap each other. `set_speed` and `set_weights` may overlap each
/// other and const calls, as long as they concern different instances. Nothing else may overlap.
class Rig {
public:
    Rig() = default;

    /// Allocates nothing yet. A null `allocator` is the C++ heap.
    explicit Rig(Skeleton skeleton, Allocator* allocator = nullptr) noexcept
        : skeleton_(std::move(skeleton)), table_(allocator) {}

    // Handles follow a move, which leaves the other rig as `Rig()`. To copy, use `copy_from`.

    /// @name Instances
    /// @{

    /// Makes a node for each joint, in the rest pose, with the skeleton's roots under `parent`. A
    /// refusal gives a null handle.
    ORRERY_ANIMATION_API Instance spawn(Hierarchy& scene, Node parent = {}) noexcept;

    /// Makes an instance from existing nodes, one for each joint, and leaves them as they are. A
    /// joint whose node is null is posed for palettes alone, as a compact instance's are. Fails
    /// with `Error::node_in_use` on a node that repeats or is a joint of another instance of this
    /// rig.
    ORRERY_ANIMATION_API Instance adopt(const Hierarchy& scene,
                                        std::span<const Node> joints) noexcept;

    /// Ends the instance, and destroys those of its joints that are left, adopted ones too, with
    /// all that they carry. If it adopted joints of another rig's instance, it destroys only
    /// the nodes that were made for it.
    ORRERY_ANIMATION_API Status despawn(Hierarchy& scene, Instance instance) noexcept;

    /// Ends the instance, and leaves its nodes as they are.
    ORRERY_ANIMATION_API Status release(Hierarchy& scene, Instance instance) noexcept;

    /// Makes room for `count` instances in all, each with `max_layers` layers, counting those that
    /// are fading out, and for one in 16 to hold a pose. Their nodes need `Hierarchy::reserve`.
    ORRERY_ANIMATION_API Status reserve(const Hierarchy& scene, std::size_t count) noexcept;

    ORRERY_ANIMATION_API bool alive(Instance instance) const noexcept;
    ORRERY_ANIMATION_API std::size_t size() const noexcept;  ///< The number of living instances.
    ORRERY_ANIMATION_API std::size_t index_count() const noexcept;
    const Skeleton& skeleton() const { return skeleton_; }

    /// A dead node, not a null one, if there is no such instance or joint.
    ORRERY_ANIMATION_API Node joint(Instance instance, std::size_t joint) const noexcept;

    /// In the skeleton's order; empty for a dead instance, and null for a joint that it lacks.
    /// Valid until a call that is not const.
    ORRERY_ANIMATION_API std::span<const Node> joints(Instance instance) const noexcept;

    /// @}
    /// @name Compact instances
    /// Of a compact instance's joints only the sockets are nodes, so `joints` is empty for it and
    /// `joint` is dead. It is posed only when a palette or `joint_world` asks, to the bits that an
    /// ordinary one would have.
    /// @{

    /// Makes a compact instance that stands at the world of `anchor`, or at the world's zero if
    /// that is null. The anchor stays yours, to move and to destroy. Fails as
    /// `spawn` does, and on a skeleton of more than `max_compact_joints` joints.
    ORRERY_ANIMATION_API Instance spawn_compact(const Hierarchy& scene, Node anchor = {}) noexcept;

    /// Makes room for `count` instances in all, if they are compact, have no sockets, and play no
    /// more than `layers` layers each, counting those that are fading out. One in 64 may hold a
    /// pose.
    ORRERY_ANIMATION_API Status reserve_compact(const Hierarchy& scene, std::size_t count,
                                                std::size_t layers = 4) noexcept;

    ORRERY_ANIMATION_API bool is_compact(Instance instance) const noexcept;

    /// The joint as a node, to carry things or to be edited; the same one in every call, and
    /// through `expand` and `compact`. For a compact instance it is made on demand, with a node for
    /// each joint above it. Those are then as an ordinary instance's joints: `advance` poses them,
    /// and palettes show what you or an `IkSolver` make of them. A refusal gives a dead node,
    /// as for a joint that has been destroyed.
    ORRERY_ANIMATION_API Node socket(Hierarchy& scene, Instance instance,
                                     std::size_t joint) noexcept;

    /// Gives a socket up. A compact instance then loses the joint nodes that no other socket needs,
    /// unless they carry a node or an instance, are shared with another rig, or were destroyed,
    /// reparented, disabled or given an inherit flag.
    ORRERY_ANIMATION_API Status drop_socket(Hierarchy& scene, Instance instance,
                                            std::size_t joint) noexcept;

    /// The current world of a joint, for either kind; identity if there is no such joint. For a
    /// compact instance each call samples the clips, so read many joints with `write_palettes`.
    glm::mat4 joint_world(const Hierarchy& scene, Instance instance, std::size_t joint) const {
        return detail::to_glm(plain_joint_world(scene, instance, joint));
    }

    /// Makes a compact instance ordinary, with its joints as nodes under its anchor, in the pose
    /// that it has. Its handle, clocks and sockets stay. Fails on an ordinary one, with
    /// `Error::wrong_kind`.
    ORRERY_ANIMATION_API Status expand(Hierarchy& scene, Instance instance) noexcept;

    /// The reverse, which moves nothing. The parent of the roots becomes the anchor. Joints that
    /// are not as the clips have them become sockets. Sockets stay, and so do the joints that carry
    /// a node or an instance or that it shares with another rig, with those above them. The others
    /// are destroyed.
    ORRERY_ANIMATION_API Status compact(Hierarchy& scene, Instance instance) noexcept;

    /// @}
    /// @name Playing
    /// Each shows at the next `advance`. `layer` is a position in the latest blend; after `play`
    /// there is only layer 0. `play` and `blend` allocate for more layers than the instance has had
    /// or was reserved for, and for a fade over more than 3 blends.
    /// <orrery/animation/playing.hpp> has the calls that change one layer.
    /// @{

    /// Plays one clip in place of whatever was playing. During the fade the old clips play on under
    /// it. A property that only the old clips keyed returns to the rest pose. A fade never moves
    /// the pose as it starts. Fails if the clip has a joint that the skeleton lacks, or, with
    /// `Error::wrong_skeleton`, if its names show that it needs `Clip::bound_to`. Does not end a
    /// pause.
    ORRERY_ANIMATION_API Status play(const Hierarchy& scene, Instance instance, const Layer& layer,
                                     double fade_seconds = 0) noexcept;

    /// As `play`, for 1 to `max_layers` clips at once. Where one keys a property and another does
    /// not, the other counts as the rest pose. `Status::index` is the first bad layer.
    ORRERY_ANIMATION_API Status blend(const Hierarchy& scene, Instance instance,
                                      std::span<const Layer> layers,
                                      double fade_seconds = 0) noexcept;

    /// One weight for each layer, though those that `play_layer` has added at the end may be left
    /// out. playing.hpp has this and `set_speed` as batches.
    ORRERY_ANIMATION_API Status set_weights(const Hierarchy& scene, Instance instance,
                                            std::span<const float> weights) noexcept;

    /// These two fail on a layer that is synchronized to the first, and so has no clock.
    ORRERY_ANIMATION_API Status set_speed(const Hierarchy& scene, Instance instance, double speed,
                                          std::size_t layer = 0) noexcept;
    ORRERY_ANIMATION_API Status set_time(const Hierarchy& scene, Instance instance, double time,
                                         std::size_t layer = 0) noexcept;

    /// A paused instance costs nothing and its joints are left alone, except that it is posed once
    /// after `play`, `blend` or `set_time`, or if it was disabled in the last `advance`.
    ORRERY_ANIMATION_API Status set_paused(const Hierarchy& scene, Instance instance,
                                           bool paused) noexcept;
    ORRERY_ANIMATION_API bool paused(Instance instance) const noexcept;

    /// The place in the clip, from 0 to its duration. 0 if there is no such instance or layer.
    ORRERY_ANIMATION_API double time(Instance instance, std::size_t layer = 0) const noexcept;

    /// Whether a layer with `Wrap::clamp` has reached the end that it runs towards. It goes on
    /// holding that pose.
    ORRERY_ANIMATION_API bool finished(Instance instance, std::size_t layer = 0) const noexcept;

    /// @}
    /// @name Each frame
    /// @{

    /// Moves time on by `seconds`, which may be 0 but not negative, and writes the locals of the
    /// playing instances, in parallel. A value that cannot be written is skipped and reported, as
    /// in `Hierarchy::apply`. A destroyed joint is reported once at most. `Status::index` is the
    /// joint. Of a compact instance it poses only the sockets. For events and root motion, see
    /// <orrery/animation/report.hpp>.
    ORRERY_ANIMATION_API Status advance(Hierarchy& scene, double seconds) noexcept;

    /// Writes the palette of `instances[i]` from place `i * skin.joint_count()` of `out` on, in
    /// parallel. It takes instances of both kinds, and poses the compact ones. Like
    /// `Hierarchy::write_worlds`, it is always current, and much faster after `update`. Fails on a
    /// dead instance, on a skin that needs `Skin::bound_to`, and on a node of `view` that is dead
    /// or has no inverse. A destroyed joint shrinks to a point, at its nearest living ancestor.
    /// For several skins, views or rigs, `Poser` is faster.
    ORRERY_ANIMATION_API Status write_palettes(const Hierarchy& scene, const Skin& skin,
                                               std::span<const Instance> instances,
                                               const MatrixBuffer& out,
                                               const PaletteView& view = {}) const noexcept;

    /// @}

    /// Makes this rig a copy of `other`, to go with `Hierarchy::copy_from`. It keeps its own
    /// allocator, and allocates only where it has less room than `other` uses.
    ORRERY_ANIMATION_API Status copy_from(const Hierarchy& scene, const Rig& other) noexcept;

private:
    friend struct detail::RigAccess;
    friend struct detail::PlainCalls;

    bool make_table() noexcept;
    Status make_room(const Hierarchy& scene, std::size_t count, std::size_t rows,
                     std::size_t layers) noexcept;
    ORRERY_ANIMATION_API detail::Matrix4 plain_joint_world(const Hierarchy& scene,
                                                           Instance instance,
                                                           std::size_t joint) const noexcept;

    Skeleton skeleton_;
    detail::Owned<detail::InstanceTable> table_;
};

}  // namespace orrery

template <>
struct std::hash<orrery::Instance> {
    std::size_t operator()(orrery::Instance instance) const noexcept {
        return std::hash<std::uint64_t>{}(instance.bits());
    }
};
