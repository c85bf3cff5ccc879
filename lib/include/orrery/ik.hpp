// Inverse kinematics, on any nodes: limbs that reach for a point, and nodes that aim at one.
#pragma once

#include <orrery/detail/ik_calls.hpp>
#include <orrery/hierarchy.hpp>

#include <cstddef>
#include <numbers>
#include <optional>
#include <span>
#include <utility>

namespace orrery {

/// Turns `base` and `middle` so that `end` comes to `target`, or as near as the bones allow. Each
/// of the three lies below the one before, as a hip, a knee and an ankle do. Nodes between them,
/// such as twist bones, are carried along.
struct TwoBoneGoal {
    Node base{};
    Node middle{};
    Node end{};
    glm::vec3 target{0.0F};  ///< A point in world space.

    /// A point in world space that the middle bends towards. Without one, the limb swings to the
    /// target the shortest way.
    std::optional<glm::vec3> pole{};

    /// From 0 to 1: how much of its turn each of the two nodes makes.
    float weight = 1;

    /// The axis, in the middle's own space, about which a positive turn folds the limb. If it is
    /// zero, the limb folds the way that it is bent already, or if that is by less than 10 degrees,
    /// more and more the way that brings the middle towards the pole.
    glm::vec3 hinge{0.0F};
};

/// Turns `node` so that one of its axes points at `target`.
struct AimGoal {
    Node node{};
    glm::vec3 target{0.0F};  ///< A point in world space.

    /// In the node's own space, of any length but zero. A glTF model faces (0, 0, 1).
    glm::vec3 forward{0, 0, -1};

    /// The node rolls about `forward` to bring `up`, in its own space, nearest to the direction
    /// `world_up`. If either is zero, or lies along the line of sight, it does not roll.
    glm::vec3 up{0, 1, 0};
    glm::vec3 world_up{0, 1, 0};

    /// From 0 to 1: how much of the limited turn the node makes.
    float weight = 1;

    /// In radians, and not negative: the most that `forward` swings from the pose that the node
    /// had, and the most that the node rolls.
    float max_angle = std::numbers::pi_v<float>;
};

/// Solves batches of goals by setting the nodes' local rotations, usually between `Rig::advance`
/// and `Hierarchy::update`. It sees the edits that are pending.
///
///     rig.advance(scene, seconds);
///     solver.reach(scene, legs);
///     solver.aim(scene, heads);
///     scene.update();
///
/// Results do not pile up. The solver remembers the rotation that it turned each node from, and
/// starts from that again for as long as the node has the rotation that it was given. So a goal
/// replaces an earlier one for the same node, and a weight of 0 puts the node back. Use one solver
/// for a node, and one hierarchy for a solver.
///
/// It keeps no pointer to the hierarchy. Its refusals go to the handler of the hierarchy that the
/// call is given. Each call is an edit, and runs on the hierarchy's threads.
class IkSolver {
public:
    IkSolver() = default;

    /// Allocates nothing yet. A null `allocator` is the C++ heap.
    explicit IkSolver(Allocator* allocator) { state_.allocator = allocator; }
    ~IkSolver() { detail::release(state_); }

    /// `other` is left as `IkSolver()`.
    IkSolver(IkSolver&& other) noexcept : state_(std::exchange(other.state_, {})) {}
    IkSolver& operator=(IkSolver&& other) noexcept {
        IkSolver taken(std::move(other));
        std::swap(state_, taken.state_);
        return *this;
    }
    IkSolver(const IkSolver&) = delete;
    IkSolver& operator=(const IkSolver&) = delete;

    /// Solves all the goals or none, those nearer the root first, whatever their order. Of two with
    /// the same base the last wins. A goal costs a step for each ancestor; past 16, goals share
    /// those steps. Allocates only for more nodes or goals than before.
    ///
    /// Fails on a dead node and on a number that is not finite. Fails with `invalid_argument` on a
    /// weight out of range, on nodes that do not lie below each other, or if an inherit flag keeps
    /// the end from following the other two. A goal under a scale of zero turns nothing.
    Status reach(Hierarchy& scene, std::span<const TwoBoneGoal> goals) {
        return detail::reach(detail::Access::scene(scene), state_,
                             {goals.data(), goals.size(), read_limb});
    }

    /// As `reach`. Also fails on a zero `forward` or a negative `max_angle`. A node that is at its
    /// target does not turn.
    Status aim(Hierarchy& scene, std::span<const AimGoal> goals) {
        return detail::aim(detail::Access::scene(scene), state_,
                           {goals.data(), goals.size(), read_aim});
    }

    /// Puts back each node that still has the rotation that this solver gave it, and forgets them
    /// all. Without this, a node that nothing else sets keeps its last result when its goals stop.
    void restore(Hierarchy& scene) { detail::restore(detail::Access::scene(scene), state_); }

    /// Makes what this remembers a copy of what `other` does, to go with `Hierarchy::copy_from`.
    /// Allocates only where it has less room than `other` uses.
    Status copy_from(const Hierarchy& scene, const IkSolver& other) {
        return detail::copy_from(detail::Access::scene(scene), state_, other.state_);
    }

private:
    friend struct detail::IkAccess;

    static detail::PlainLimbGoal read_limb(const void* goals, std::size_t position) noexcept {
        const TwoBoneGoal& goal = static_cast<const TwoBoneGoal*>(goals)[position];
        return {goal.base,
                goal.middle,
                goal.end,
                detail::plain(goal.target),
                goal.pole ? detail::plain(*goal.pole) : detail::Float3{},
                detail::plain(goal.hinge),
                goal.weight,
                goal.pole.has_value()};
    }

    static detail::PlainAimGoal read_aim(const void* goals, std::size_t position) noexcept {
        const AimGoal& goal = static_cast<const AimGoal*>(goals)[position];
        return {goal.node,
                detail::plain(goal.target),
                detail::plain(goal.forward),
                detail::plain(goal.up),
                detail::plain(goal.world_up),
                goal.weight,
                goal.max_angle};
    }

    detail::IkState state_;
};

}  // namespace orrery
