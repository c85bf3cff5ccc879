#pragma once

#include <orrery/detail/calls.hpp>
#include <orrery/matrix_buffer.hpp>
#include <orrery/modes.hpp>
#include <orrery/node.hpp>
#include <orrery/node_range.hpp>
#include <orrery/options.hpp>
#include <orrery/reports.hpp>
#include <orrery/source.hpp>
#include <orrery/status.hpp>
#include <orrery/strided.hpp>
#include <orrery/transform.hpp>
#include <orrery/version.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace orrery {

namespace detail {

template <class T>
concept Vector3 = std::same_as<T, glm::vec3> || std::same_as<T, glm::dvec3>;

template <class T>
concept PassesForQuat = Vector3<T> || std::same_as<T, glm::dquat>;

}  // namespace detail

/// Which matrices `Hierarchy::write_worlds` writes. By default, the current worlds.
struct WorldView {
    /// The worlds at this fraction between the last two ticks. Fastest after `interpolate`.
    std::optional<float> fraction{};

    /// Gives the matrices in this node's space, as `Hierarchy::relative` does: accurate at any
    /// distance from the origin, but slower. Null is world space.
    Node relative_to{};

    /// Multiplies each matrix from the left. Needs `MatrixFormat::columns_4x4`.
    std::optional<glm::mat4> view_projection{};

    /// Gives `Hierarchy::previous_world`, for motion vectors. Not with `relative_to`.
    bool previous = false;
};

/// A forest of transforms, in which each node's world is its parent's world times its own local.
///
///     orrery::Hierarchy scene;
///     const orrery::Node tank = scene.create({.translation = {10, 0, 0}});
///     const orrery::Node turret = scene.create(tank, {.translation = {0, 1, 0}});
///     scene.set_rotation(turret, glm::angleAxis(glm::radians(90.0F), glm::vec3(0, 1, 0)));
///     scene.update();
///     const glm::mat4 world = scene.world(turret);
///
/// **Failure.** Nothing throws. A refused call changes nothing, and gives its cause to the caller
/// and to the handler in `Options`. A read through a dead handle gives identity, null or zero.
///
/// **Threads.** Const calls may overlap each other. The calls under "Locals of one node" may
/// overlap each other if their nodes differ, and may overlap `last_world`. Nothing else may overlap
/// an edit: jobs record structural edits in `Commands`.
class Hierarchy {
public:
    Hierarchy() : Hierarchy(Options{}) {}
    explicit Hierarchy(Options options);
    ~Hierarchy();

    /// Handles and ranges of `other` now belong to this hierarchy. `other` is left empty. Until it
    /// is assigned to, it refuses edits with `Error::no_memory` and reports them on stderr. To
    /// copy, use `copy_from`.
    Hierarchy(Hierarchy&& other) noexcept;
    Hierarchy& operator=(Hierarchy&& other) noexcept;
    Hierarchy(const Hierarchy&) = delete;
    Hierarchy& operator=(const Hierarchy&) = delete;

    /// @name Creating and destroying
    /// @{

    /// Makes a root, or the last child of `parent`, in constant time. A refusal gives a dead handle
    /// that converts to false. It is not the null handle, so a child made under it is refused too
    /// and does not become a root.
    Node create(const Transform& local = {});
    Node create(Node parent, const Transform& local = {});

    /// Makes a whole tree in linear time. `parents[i]` is the position of entry i's parent in these
    /// arrays, before or after it; entries with `no_parent` go under `parent`. Siblings keep the
    /// order of the arrays. `nodes` receives the handles, which after a refusal are all dead. A
    /// tree of 4,096 nodes or more is made in parallel, and needs no laying out afterwards.
    Status create_many(Node parent, std::span<const std::uint32_t> parents,
                       Strided<Transform> locals, std::span<Node> nodes);

    /// Copies `node` and its subtree, user values included, under `parent`, or as a root if that is
    /// null. `descendants` lists the copies in the order of their originals. Fails as `create`
    /// does.
    Node clone(Node node, Node parent);

    /// Copies all of `other`, with user values and every setting of its nodes, under `parent`, or
    /// as roots if that is null. `nodes` needs room for `other.index_count()` handles. Entry i
    /// receives the copy of the node whose index is i, or else a dead handle, as all do after a
    /// refusal. The origin of `other` plays no part, and it must not be this hierarchy.
    ///
    /// It only reads `other`, which a loader thread may have built. If that thread has updated it
    /// too, the copy is already laid out, and costs a few full updates of it.
    Status graft(const Hierarchy& other, Node parent, std::span<Node> nodes);

    /// Destroys `node` and its subtree, in constant time for each.
    Status destroy(Node node);

    /// Makes room for `count` nodes in all, of any shapes within 64 levels, so that the storage
    /// need not grow, under churn either. It counts on an `update` after about a fiftieth of the
    /// nodes have been replaced or reparented, since that is what closes the holes. It touches the
    /// memory, so that no later frame waits for its pages.
    Status reserve(std::size_t count);

    /// Lays the scene out afresh and gives back the memory that it does not need, what was reserved
    /// too. Nothing that can be read changes, except the order of `changes().changed`. It takes
    /// linear time and room for a second copy of the nodes, so call it after unloading a level. The
    /// index of the last living node still costs 42 bytes for each index below it.
    Status shrink_to_fit();

    /// @}
    /// @name Structure
    /// @{

    /// Moves `node` and its subtree to the end of `parent`'s children, or makes it a root if
    /// `parent` is null. Does nothing if that is its parent already. Fails if `parent` lies in the
    /// subtree, or, with `Keep::world`, if `parent`'s world has no inverse. Costs O(subtree) at
    /// most, plus O(depth) with `Keep::world`. At the same depth, a subtree that has been through
    /// an `update` costs no more than a few thousand nodes do, however large it is.
    Status set_parent(Node node, Node parent, Keep keep = Keep::local);

    /// Puts `node` just before `sibling` among the children of their parent, or among the roots. A
    /// null `sibling` puts it last. It takes constant time and changes no world.
    Status move_before(Node node, Node sibling);

    /// A disabled node and all below it are not `active`. They cost nothing in `update`, are left
    /// out of culling, are listed in `Changes::disabled`, and their rigs are not posed. They can
    /// still be edited, and `world` is current for them, at O(depth); `last_world` stays as it was.
    /// Nodes that become active again are reported as changed. Costs O(subtree), and 64 bytes for
    /// each inactive node.
    Status set_enabled(Node node, bool enabled);
    bool enabled(Node node) const;  ///< The node's own switch.
    bool active(Node node) const;   ///< Whether it and all its ancestors are enabled. One lookup.

    bool alive(Node node) const;
    Node parent(Node node) const;        ///< Null for a root.
    std::size_t depth(Node node) const;  ///< 0 for a root. One lookup.

    NodeRange roots() const;                 ///< A new root comes last.
    NodeRange children(Node node) const;     ///< A new child comes last.
    NodeRange ancestors(Node node) const;    ///< From the parent up to the root.
    NodeRange descendants(Node node) const;  ///< Depth first, parents first, without `node`.

    std::size_t size() const;         ///< The number of living nodes.
    std::size_t level_count() const;  ///< The greatest depth plus one; 0 when empty.
    std::size_t index_count() const;  ///< Every `Node::index()` is below this.

    /// A value for your own use, such as the node's entity or mesh. It starts as 0.
    Status set_user_value(Node node, std::uint64_t value);
    std::uint64_t user_value(Node node) const;

    /// A node that does not inherit everything is computed in double precision, and so are its
    /// ancestors. Each costs several times what another node does, at any depth. For that, `update`
    /// and `interpolate` each keep up to 150 bytes for each node, or more if the levels are narrow.
    Status set_inherit(Node node, Inherit inherit);
    Inherit inherit(Node node) const;

    /// @}
    /// @name Locals of one node
    /// Values are stored as given, except that a rotation more than 5e-7 from unit length is
    /// normalised. Writing the value that a node has, or that was read from it, changes nothing.
    /// For many nodes the batch calls below are faster.
    /// @{

    Status set_translation(Node node, const glm::vec3& translation);
    Status set_rotation(Node node, const glm::quat& rotation);
    Status set_scale(Node node, const glm::vec3& scale);

    /// Replaces the whole local, unless it equals `local(node)`, and the node loses any remainder.
    /// A precise node stays so, with all its digits, if the translation or the rotation is the one
    /// that `local` gives. To drop a remainder in place, set `to_matrix(local(node))`.
    Status set_local(Node node, const Transform& local);

    /// Takes any affine matrix. If its axes are more than 4e-6 radians from perpendicular, the node
    /// keeps what TRS cannot hold: local = T * R * S * remainder. The three setters above,
    /// animation and interpolation leave the remainder alone.
    template <std::same_as<glm::mat4> Matrix>
    Status set_local(Node node, const Matrix& local);

    /// These make the node precise (see `set_precise`).
    Status set_precise_translation(Node node, const glm::dvec3& translation);
    Status set_precise_rotation(Node node, const glm::dquat& rotation);

    Transform local(Node node) const;         ///< Without the remainder.
    glm::mat4 local_matrix(Node node) const;  ///< With the remainder.
    glm::dvec3 precise_translation(Node node) const;
    glm::dquat precise_rotation(Node node) const;

    /// @}
    /// @name Locals of many nodes
    /// In parallel, and all or nothing: `Status::index` is the first bad entry. If a node is listed
    /// twice, its last value wins. Nodes listed in the order of their creation are fastest.
    /// @{

    Status set_translations(std::span<const Node> nodes, Strided<glm::vec3> translations);
    Status set_rotations(std::span<const Node> nodes, Strided<glm::quat> rotations);
    Status set_scales(std::span<const Node> nodes, Strided<glm::vec3> scales);
    Status set_locals(std::span<const Node> nodes, Strided<Transform> locals);
    Status set_locals(std::span<const Node> nodes, Strided<glm::mat4> locals);
    Status set_precise_translations(std::span<const Node> nodes, Strided<glm::dvec3> translations);
    Status set_precise_rotations(std::span<const Node> nodes, Strided<glm::dquat> rotations);

    /// Writes what `source` supplies. Unlike in a batch, a bad value stops nothing: its node is
    /// left as it was and the handler is told. Returns the refusal with the lowest position.
    Status apply(const Source& source);

    /// @}
    /// @name Worlds
    /// @{

    /// Computes the worlds of the changed nodes and their descendants, in parallel where that pays.
    /// It cannot fail, and its cost follows the number of those nodes. It also lays out in memory
    /// the nodes that were made one by one, on one thread: call it once at the end of a load. If it
    /// is refused memory for that, later updates are slower, and the handler is told once.
    Statistics update();

    /// Always current, with the bits that the next `update` will give. It composes only from the
    /// highest edited ancestor down; edits elsewhere cost it a few nanoseconds at most.
    glm::mat4 world(Node node) const;

    /// The world as of the last `update`, in one lookup. Identity for a node made since then.
    glm::mat4 last_world(Node node) const;

    /// The translation of `world`.
    glm::vec3 world_position(Node node) const;

    /// The product of the local rotations from the root down to `node`. A negative scale mirrors
    /// the rotations below it. The sizes of the scales have no effect, even if they are zero.
    /// O(depth).
    glm::quat world_rotation(Node node) const;

    /// Whether the world's determinant is negative, so that triangles wind the other way.
    bool mirrored(Node node) const;

    /// The matrix from `node`'s space to that of `to`, worked out in double precision at O(depth).
    /// Empty if the world of `to` has no inverse. A null or dead `to` stands for world space.
    std::optional<glm::mat4> relative(Node node, Node to) const;

    /// A direction is turned and scaled. A normal stays perpendicular to its surface, and comes out
    /// of unit length, or zero if that surface has collapsed.
    glm::vec3 point_to_world(Node node, const glm::vec3& point) const;
    glm::vec3 direction_to_world(Node node, const glm::vec3& direction) const;
    glm::vec3 normal_to_world(Node node, const glm::vec3& normal) const;

    /// Empty if the node's world has no inverse. As accurate as `world`, or in double precision at
    /// O(depth) under an origin, a precise node or an inherit flag.
    std::optional<glm::vec3> point_to_local(Node node, const glm::vec3& point) const;
    std::optional<glm::vec3> direction_to_local(Node node, const glm::vec3& direction) const;
    std::optional<glm::vec3> normal_to_local(Node node, const glm::vec3& normal) const;

    /// @}
    /// @name Moving nodes in world terms
    /// Each solves for the local, at O(depth) at most, as accurately as `point_to_local`. It fails
    /// if it has to invert the parent's world and that has no inverse.
    /// @{

    Status set_world(Node node, const glm::mat4& world);
    Status set_world_position(Node node, const glm::vec3& position);
    Status set_world_rotation(Node node, const glm::quat& rotation);

    /// For poses from physics: sets positions and rotations and keeps scales, all or nothing.
    /// Parents are placed before their children, whatever their order in `nodes`, and a node's last
    /// entry wins. It runs in parallel, at a cost that follows the number of the nodes and their
    /// ancestors. It is as fast as a batch of locals if every node is a root and the hierarchy has
    /// never had an origin or a precise node. Otherwise it keeps working space for the next call.
    Status set_world_poses(std::span<const Node> nodes, Strided<glm::vec3> positions,
                           Strided<glm::quat> rotations);

    /// `Space::local` moves along the node's own axes; its own scale does not stretch the step.
    Status translate(Node node, const glm::vec3& offset, Space space = Space::local);

    /// Turns the node where it stands. `axis` may have any length but zero.
    Status rotate(Node node, const glm::quat& rotation, Space space = Space::local);
    Status rotate(Node node, float angle, const glm::vec3& axis, Space space = Space::local);

    /// Turns the node and carries it round `point`. Both arguments are in world space.
    Status rotate_about(Node node, const glm::vec3& point, const glm::quat& rotation);

    /// Points the node's -z axis at the world point `target`, with its y axis towards `up`. If the
    /// direction to `target` is parallel to `up`, the x axis stays as near as it can to where it
    /// was.
    Status look_at(Node node, const glm::vec3& target, const glm::vec3& up = {0, 1, 0});

    /// @}
    /// @name Output
    /// @{

    /// Writes the matrix of `nodes[i]` at place i of `out`, in parallel. Like `world`, it is always
    /// current: the nodes under a pending edit are composed, and the others copied. A dead
    /// node gets a scale of 0, so that nothing is drawn. Fails on a buffer or a stride that is too
    /// small, and on a `relative_to` that is dead or has no inverse.
    Status write_worlds(std::span<const Node> nodes, const MatrixBuffer& out,
                        const WorldView& view = {}) const;

    /// Writes `last_world` of each node in `changes().changed` at place `Node::index()` of `out`,
    /// in parallel, to keep a mirror current. `out` must hold `index_count()` matrices. The place
    /// of a destroyed node keeps its old matrix. It does not build that list.
    Status write_changed_worlds(const MatrixBuffer& out) const;

    /// Records the worlds that this frame was drawn with: the current ones, or those at `fraction`
    /// between the last two ticks. It first updates and interpolates, if that is still to do. The
    /// first call allocates 48 bytes for each node, and later ones copy only what has changed.
    Status end_frame(std::optional<float> fraction = {});

    /// The world that the last `end_frame` recorded, relative to the origin as it is now. A node
    /// that is not active, or has since been made, enabled or teleported, has not moved: it gives
    /// its current world, at `fraction` if there is one.
    glm::mat4 previous_world(Node node, std::optional<float> fraction = {}) const;

    /// What has changed since `clear_changes`. The arrays are valid until the next call that is not
    /// const. The first call after an update builds them, in parallel, which reads two bytes for
    /// every 16 nodes of the hierarchy.
    ///
    /// Destroyed nodes are recorded from the first call of `changes` or `clear_changes`. Before
    /// that, entries older than the last `update` may be dropped. `destroyed` has room for as many
    /// entries as the hierarchy has for nodes, and for at least 65,536. `Changes::complete` is
    /// false if any entry was lost.
    Changes changes() const;

    /// Empties the lists of `changes`. Pending edits stay pending.
    void clear_changes();

    /// @}
    /// @name Large worlds
    /// Float worlds, and float arguments in world space, are relative to the origin. World
    /// positions in double precision are absolute. Once a hierarchy has an origin or a precise
    /// node, the world setters and `Keep::world` make a node precise when they put it over 1,024
    /// units from its parent.
    /// @{

    /// A precise node's world is composed from its root in double precision, and rounded to floats
    /// after the origin is subtracted. It is meant for the few nodes that lie far from their
    /// parents, and for the ancestors that rotate those. Their descendants are still computed in
    /// floats, with SIMD. `false` rounds the local to floats.
    Status set_precise(Node node, bool precise);
    bool precise(Node node) const;

    /// Every world changes with the origin; no local does.
    Status set_origin(const glm::dvec3& origin);
    glm::dvec3 origin() const;

    /// In double precision for any node, at O(depth).
    glm::dvec3 precise_world_position(Node node) const;

    /// Makes the node precise.
    Status set_precise_world_position(Node node, const glm::dvec3& position);

    /// @}
    /// @name Fixed-step interpolation
    /// Locals are blended between the last two ticks and then composed. An edit shows once its tick
    /// has ended, but a new or teleported node shows at once, as does a new parent, remainder or
    /// `Inherit`. A scale that changes sign jumps to its new value. Rotations are within 5e-6
    /// radians of true slerp.
    /// @{

    /// Records the locals as the end of a simulation tick. The first call allocates the history.
    Status end_tick();

    /// Makes `node` jump, with no blend from where it was: until this tick has ended, its current
    /// local counts as the local of both ticks. Until the next `end_frame` it and its subtree have
    /// not moved since the last frame; once frames are ended, that costs O(subtree).
    Status teleport(Node node);

    /// Computes the interpolated worlds of the nodes that moved, in parallel. `fraction` runs from
    /// 0 (the tick before last) to 1 (the last tick), and is clamped. It changes no local, world or
    /// change list.
    Statistics interpolate(float fraction);

    /// Costs one lookup after `interpolate` with the same fraction. Otherwise it composes what has
    /// changed since, and gives the same bits. Before the first `end_tick` it equals `world`.
    glm::mat4 interpolated_world(Node node, float fraction) const;

    /// @}
    /// @name Rollback
    /// @{

    /// Makes this hierarchy a copy of `other`, at the speed of a parallel memory copy. It keeps its
    /// own `Options`, and allocates only where it has less room than `other`. Every node is
    /// reported as changed.
    ///
    /// Handles now mean what they do in `other`. Drop any that `other` never gave out: the same
    /// edits give the same new handles, so such a handle may come to name another node.
    Status copy_from(const Hierarchy& other);

    /// @}
    /// @name Threads and checks
    /// @{

    /// As `Options::threads`.
    void set_threads(std::size_t threads);

    /// The most threads that a call would use now.
    std::size_t threads() const;

    /// The instruction set in use; never `InstructionSet::best`.
    InstructionSet instruction_set() const;

    /// Calls `body(first, count)` on this hierarchy's threads, for ranges of `grain` items that
    /// cover `[0, size)`. The ranges do not depend on the threads. `body` must not throw.
    template <class Body>
    void parallel_for(std::size_t size, std::size_t grain, const Body& body) const;

    /// Checks every invariant of the storage, in linear time, for tests and bug reports. Returns
    /// null, or static text that names the first broken one.
    const char* validate() const;

    /// @}

    // glm would convert these silently, and so lose precision, confuse a position with one that is
    // relative to the origin, or take a vector for Euler angles.
    Status set_translation(Node, const std::same_as<glm::dvec3> auto&) = delete;
    Status set_rotation(Node, const detail::PassesForQuat auto&) = delete;
    Status set_precise_rotation(Node, const detail::Vector3 auto&) = delete;
    void point_to_local(Node, const std::same_as<glm::dvec3> auto&) const = delete;
    Status set_world(Node, const std::same_as<glm::dmat4> auto&) = delete;
    Status set_world_position(Node, const std::same_as<glm::dvec3> auto&) = delete;
    Status set_world_rotation(Node, const detail::PassesForQuat auto&) = delete;
    Status translate(Node, const std::same_as<glm::dvec3> auto&, Space = {}) = delete;
    Status rotate(Node, const detail::PassesForQuat auto&, Space = {}) = delete;
    Status rotate_about(Node, const std::same_as<glm::dvec3> auto&, const glm::quat&) = delete;
    Status rotate_about(Node, const glm::vec3&, const detail::PassesForQuat auto&) = delete;
    Status look_at(Node, const std::same_as<glm::dvec3> auto&, const glm::vec3& = {}) = delete;
    Status set_origin(const std::same_as<glm::vec3> auto&) = delete;
    Status set_precise_world_position(Node, const std::same_as<glm::vec3> auto&) = delete;

private:
    friend struct detail::Access;

    detail::Scene* scene_;
};

}  // namespace orrery

#include <orrery/detail/hierarchy_inline.hpp>
