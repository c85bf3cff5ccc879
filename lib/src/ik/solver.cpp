// `IkSolver`. A batch is checked on one thread, and then solved in rounds, one for each depth that
// a goal's base has, from the root down. Solving cannot fail.
//
// A goal reads its base's ancestors, which earlier rounds have finished with, and otherwise keeps
// to its base's subtree. The subtrees of one round are apart, so its goals run in parallel and
// store straight into the scene.
#include <orrery/detail/ik_calls.hpp>

#include "binding/edits.hpp"
#include "binding/frames.hpp"
#include "ik/geometry.hpp"
#include "ik/turn_records.hpp"
#include "jobs/float_mode.hpp"
#include "maths/trigonometry.hpp"
#include "memory/heap.hpp"

#include <algorithm>
#include <new>
#include <span>

namespace orrery::detail {

struct IkData {
    TurnRecords records;

    /// Working space: for each goal, its base's depth above its position in the batch.
    Buffer<std::uint64_t> order;
};

namespace {

/// The goals in a range, for which another thread is worth waking.
constexpr std::size_t goal_grain = 128;

bool make_ik_data(IkState& state) {
    if (state.data == nullptr) {
        void* const memory = or_heap(state.allocator).allocate(sizeof(IkData), alignof(IkData));
        state.data = memory != nullptr ? new (memory) IkData : nullptr;
    }
    return state.data != nullptr;
}

Error weight_fault(float weight) {
    if (!finite(weight)) {
        return Error::not_finite;
    }
    return weight >= 0 && weight <= 1 ? Error::none : Error::invalid_argument;
}

Status check_goal(const Scene& scene, const PlainLimbGoal& goal) {
    const std::uint32_t base = find_slot(scene, goal.base), middle = find_slot(scene, goal.middle),
                        end = find_slot(scene, goal.end);
    if (base == 0 || middle == 0 || end == 0) {
        return {Error::dead_handle, no_index,
                base == 0     ? goal.base
                : middle == 0 ? goal.middle
                              : goal.end};
    }
    if (!follows(scene, base, middle, true)) {
        return {Error::invalid_argument, no_index, goal.middle};
    }
    if (!follows(scene, middle, end, false)) {
        return {Error::invalid_argument, no_index, goal.end};
    }
    const bool is_finite = finite(goal.target) && finite(goal.pole) && finite(goal.hinge);
    return {is_finite ? weight_fault(goal.weight) : Error::not_finite, no_index, goal.base};
}

Status check_goal(const Scene& scene, const PlainAimGoal& goal) {
    const auto fault = [&] {
        if (find_slot(scene, goal.base) == 0) {
            return Error::dead_handle;
        }
        if (!finite(goal.target) || !finite(goal.forward) || !finite(goal.up) ||
            !finite(goal.world_up) || !finite(goal.max_angle)) {
            return Error::not_finite;
        }
        if (largest(widen(goal.forward)) == 0) {
            return Error::zero_direction;
        }
        return goal.max_angle < 0 ? Error::invalid_argument : weight_fault(goal.weight);
    };
    return {fault(), no_index, goal.base};
}

bool add_records(TurnRecords& records, Allocator& allocator, const PlainLimbGoal& goal) {
    return records.add(allocator, goal.base.index()) && records.add(allocator, goal.middle.index());
}

bool add_records(TurnRecords& records, Allocator& allocator, const PlainAimGoal& goal) {
    return records.add(allocator, goal.base.index());
}

/// That share of a turn, the short way. Nothing if the turn is not finite.
DoubleQuat share_of(const DoubleQuat& whole, double weight) {
    const Double3 part{whole.x, whole.y, whole.z};
    const double square = dot(part, part);
    if (!finite(square + whole.w) || square < 1e-18) {
        return {};
    }
    if (weight == 1) {
        return whole;
    }
    const double size = std::sqrt(square);
    const auto [sine, cosine] =
        sine_cosine(2 * weight * arctangent(size / (1 + std::abs(whole.w))));
    const Double3 shared = part * (sine / (whole.w < 0 ? -size : size));
    return {shared.x, shared.y, shared.z, cosine};
}

/// A node that a goal turns, from the rotation that it had before any goal.
class TurnedNode {
public:
    TurnedNode(Scene& scene, TurnRecords& records, Node node)
        : scene_(scene), record_(records[node.index()]), slot_(find_slot(scene, node)) {
        const StoredRotation now = rotation_of(scene, slot_);
        if (record_.node != node || !same_bits(record_.result, now.narrow)) {
            record_.node = node;
            record_.start = now.wide;
        }
    }

    std::uint32_t slot() const { return slot_; }
    const DoubleQuat& start() const { return record_.start; }

    // With no turn the node gets its bits back.

    void turn_in_frame(const DoubleQuat& turn) {
        store(is_none(turn) ? start() : normalized(turn * start()));
    }
    void turn_in_itself(const DoubleQuat& turn) {
        store(is_none(turn) ? start() : normalized(start() * turn));
    }

private:
    static bool is_none(const DoubleQuat& turn) {
        return turn.x == 0 && turn.y == 0 && turn.z == 0;
    }

    void store(const DoubleQuat& rotation) {
        record_.result = narrow(rotation);
        store_rotation(scene_, slot_, rotation);
    }

    Scene& scene_;
    TurnRecord& record_;
    std::uint32_t slot_;
};

/// Takes world points and directions to where geometry.hpp wants them.
struct NodeView {
    Double3 position;
    Basis undo;
    DoubleQuat unturn;

    Double3 direction(const Double3& v) const { return rotated(unturn, undo * v); }
    Double3 point(const Float3& p) const { return direction(widen(p) - position); }
};

/// Empty under a scale of zero.
std::optional<NodeView> view_from(FrameReader& frames, const TurnedNode& node) {
    const Affine frame = frames.frame_of(node.slot());
    const std::optional<Basis> undo = inverse(frame.basis);
    return undo ? std::optional(NodeView{frame.position, *undo, inverse(node.start())})
                : std::nullopt;
}

void solve_goal(Scene& scene, TurnRecords& records, FrameReader& frames,
                const PlainLimbGoal& goal) {
    TurnedNode base(scene, records, goal.base), middle(scene, records, goal.middle);
    LimbTurns turns;
    if (const auto view = goal.weight > 0 ? view_from(frames, base) : std::nullopt) {
        const Double3 end = frame_below(scene, middle.slot(), find_slot(scene, goal.end)).position;
        turns = solve_limb({frame_below(scene, base.slot(), middle.slot()),
                            rotated(middle.start(), end),
                            rotated(middle.start(), widen(goal.hinge)), view->point(goal.target),
                            goal.has_pole ? std::optional(view->point(goal.pole)) : std::nullopt});
    }
    base.turn_in_itself(share_of(turns.base, goal.weight));
    middle.turn_in_frame(share_of(turns.middle, goal.weight));
}

void solve_goal(Scene& scene, TurnRecords& records, FrameReader& frames, const PlainAimGoal& goal) {
    TurnedNode node(scene, records, goal.base);
    DoubleQuat turn;
    if (const auto view = goal.weight > 0 ? view_from(frames, node) : std::nullopt) {
        // A target that was read as the node's position is off by its rounding, in any direction.
        const Double3 target = widen(goal.target);
        if (largest(target - view->position) > 0x1p-22 * largest(target)) {
            const Basis stretch = stretch_of(scene, node.slot());
            turn = solve_sight({stretch * widen(goal.forward), stretch * widen(goal.up),
                                view->point(goal.target), view->direction(widen(goal.world_up)),
                                goal.max_angle});
        }
    }
    node.turn_in_itself(share_of(turn, goal.weight));
}

/// Checks the goals, and fills in the records and the order.
template <class Goal>
Status plan_goals(const Scene& scene, IkState& state, const Goals<Goal>& goals) {
    Allocator& allocator = or_heap(state.allocator);
    if (goals.count >= no_index) {
        return {Error::invalid_argument};
    }
    if (!make_ik_data(state) || !state.data->order.make_room(allocator, goals.count)) {
        return {Error::no_memory};
    }
    auto& [records, order] = *state.data;
    order.resize_for_overwrite(goals.count);
    for (std::uint32_t position = 0; position < goals.count; ++position) {
        const Goal goal = goals[position];
        if (const Status status = check_goal(scene, goal); !status) {
            return {status.error, position, status.node};
        }
        if (!add_records(records, allocator, goal)) {
            return {Error::no_memory};
        }
        records[goal.base.index()].last_goal = position;
        order[position] = std::uint64_t{depth(scene, goal.base)} << 32 | position;
    }
    if (!std::is_sorted(order.begin(), order.end())) {
        std::sort(order.begin(), order.end());
    }
    return {};
}

template <class Goal>
struct GoalRound {
    Scene& scene;
    TurnRecords& records;
    const Goals<Goal>& goals;
    std::span<const std::uint64_t> order;

    void solve(FrameReader& frames, std::size_t first, std::size_t count) const {
        for (const std::uint64_t entry : order.subspan(first, count)) {
            const auto position = static_cast<std::uint32_t>(entry);
            if (const Goal goal = goals[position];
                records[goal.base.index()].last_goal == position) {
                solve_goal(scene, records, frames, goal);
            }
        }
    }

    static void solve_range(const void* self, std::size_t first, std::size_t count) noexcept {
        const StandardFloatMode mode;
        const auto& round = *static_cast<const GoalRound*>(self);
        FrameReader frames(round.scene);
        round.solve(frames, first, count);
    }
};

template <class Goal>
Status solve_goals(Scene& scene, IkState& state, const Goals<Goal>& goals, const char* call) {
    const StandardFloatMode mode;
    if (goals.count == 0) {
        return {};
    }
    if (const Status status = plan_goals(scene, state, goals); !status) {
        return refuse(scene, call, status);
    }
    // One reader for all the small rounds, so that goals all down a chain cost a step each.
    FrameReader frames(scene);
    const Buffer<std::uint64_t>& order = state.data->order;
    for (const std::uint64_t* first = order.begin(); first != order.end();) {
        const std::uint64_t* const last = std::upper_bound(first, order.end(), *first | no_index);
        const GoalRound<Goal> round{scene, state.data->records, goals, {first, last}};
        if (round.order.size() > 2 * goal_grain && threads(scene) > 1) {
            // Each range starts from the root, which in a deep scene has to be spread over more.
            parallel_for(scene, round.order.size(), std::max<std::size_t>(goal_grain, *first >> 32),
                         GoalRound<Goal>::solve_range, &round);
        } else {
            round.solve(frames, 0, round.order.size());
        }
        first = last;
    }
    return {};
}

}  // namespace

Status reach(Scene& scene, IkState& state, const Goals<PlainLimbGoal>& goals) noexcept {
    return solve_goals(scene, state, goals, "IkSolver::reach");
}

Status aim(Scene& scene, IkState& state, const Goals<PlainAimGoal>& goals) noexcept {
    return solve_goals(scene, state, goals, "IkSolver::aim");
}

void restore(Scene& scene, IkState& state) noexcept {
    if (state.data == nullptr) {
        return;
    }
    const StandardFloatMode mode;
    for (TurnRecord& record : state.data->records) {
        const std::uint32_t slot = find_slot(scene, std::exchange(record.node, {}));
        if (slot != 0 && same_bits(record.result, rotation_of(scene, slot).narrow)) {
            store_rotation(scene, slot, record.start);
        }
    }
}

Status copy_from(const Scene& scene, IkState& state, const IkState& other) noexcept {
    if (state.data == other.data) {
        return {};
    }
    const TurnRecords none;
    const bool copied =
        make_ik_data(state) &&
        state.data->records.copy_from(or_heap(state.allocator),
                                      other.data != nullptr ? other.data->records : none);
    return copied ? Status{} : refuse(scene, "IkSolver::copy_from", {Error::no_memory});
}

void release(IkState& state) noexcept {
    if (state.data != nullptr) {
        state.data->~IkData();
        or_heap(state.allocator).deallocate(state.data, sizeof(IkData), alignof(IkData));
    }
}

}  // namespace orrery::detail
