// `IkSolver`. A batch is checked on one thread, and then solved in rounds, one for each depth that
// a goal's base has, from the root down. Solving cannot fail.
//
// A goal reads its base's ancestors, which earlier rounds have finished with, and otherwise keeps
// to its base's subtree. The subtrees of one round are apart, so its goals run in parallel and
// store straight into the scene.
#include <orrery/detail/ik_calls.hpp>

#include "binding/edits.hpp"
#include "binding/frames.hpp"
#include "ik/turn_records.hpp"
#include "jobs/float_mode.hpp"
#include "jobs/zone.hpp"
#include "maths/trigonometry.hpp"
#include "memory/heap.hpp"

#include <algorithm>
#include <span>
#include <type_traits>

namespace orrery::detail {

namespace {

/// The goals in a range, for which another thread is worth waking.
constexpr std::size_t goal_grain = 128;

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

/// The nodes that the lanes of some goals turn.
class TurnedNodes {
public:
    /// Returns the rotation that the node had before any goal.
    const DoubleQuat& take(const Scene& scene, TurnRecords& records, std::size_t lane, Node node) {
        const std::uint32_t slot = slots_[lane] = find_slot(scene, node);
        TurnRecord& record = *(records_[lane] = &records[node.index()]);
        if (record.node != node || !same_bits(record.result, float_rotation(scene, slot))) {
            record.node = node;
            record.start = wide_rotation(scene, slot);
        }
        return record.start;
    }

    void store(Scene& scene, const LaneRotations& results, std::size_t count) {
        for (std::size_t lane = 0; lane < count; ++lane) {
            store_rotation(scene, slots_[lane], results.get(lane));
            records_[lane]->result = float_rotation(scene, slots_[lane]);
        }
    }

    const std::uint32_t* slots() const { return slots_; }

private:
    std::uint32_t slots_[block_size];
    TurnRecord* records_[block_size];
};

/// Gathers goals of one round, and solves them 16 at a time.
template <class Work>
class GoalGroup {
public:
    GoalGroup(Scene& scene, TurnRecords& records)
        : frames_(scene), scene_(scene), records_(records) {}

    void add(const PlainLimbGoal& goal) {
        const std::size_t lane = start_lane(goal, goal.pole);
        lanes_.guide_is_point = true;
        lanes_.has_pole.of[lane] = goal.has_pole ? 1 : 0;
        lanes_.hinge.set(lane, widen(goal.hinge));
        lanes_.middle.set(lane, middles_.take(scene_, records_, lane, goal.middle));
        const std::uint32_t middle = middles_.slots()[lane];
        const Affine frame = frame_below(scene_, bases_.slots()[lane], middle);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            lanes_.axes[axis].set(lane, frame.basis.axes[axis]);
        }
        lanes_.upper.set(lane, frame.position);
        lanes_.lower.set(lane, frame_below(scene_, middle, find_slot(scene_, goal.end)).position);
    }

    void add(const PlainAimGoal& goal) {
        const std::size_t lane = start_lane(goal, goal.world_up);
        lanes_.forward.set(lane, stretched(scene_, bases_.slots()[lane], widen(goal.forward)));
        lanes_.up.set(lane, stretched(scene_, bases_.slots()[lane], widen(goal.up)));
        if (goal.max_angle != max_angle_) {
            max_angle_ = goal.max_angle;
            half_limit_ = sine_cosine(std::min<double>(max_angle_, std::numbers::pi) / 2);
        }
        lanes_.limit_sine.of[lane] = half_limit_.sine;
        lanes_.limit_cosine.of[lane] = half_limit_.cosine;
    }

    bool is_full() const { return lanes_.count == block_size; }

    /// Leaves the group empty.
    void solve() {
        frames_.to_frames(lanes_, bases_.slots());
        if constexpr (std::is_same_v<Work, LimbLanes>) {
            ik_kernels_of(scene_).solve_limbs(lanes_);
            middles_.store(scene_, lanes_.middle, lanes_.count);
        } else {
            ik_kernels_of(scene_).solve_sights(lanes_);
        }
        bases_.store(scene_, lanes_.base, std::exchange(lanes_.count, 0));
    }

private:
    template <class Goal>
    std::size_t start_lane(const Goal& goal, const Float3& guide) {
        const std::size_t lane = lanes_.count++;
        lanes_.target.set(lane, widen(goal.target));
        lanes_.guide.set(lane, widen(guide));
        lanes_.blur.of[lane] = 0x1p-22 * largest(widen(goal.target));
        lanes_.weight.of[lane] = goal.weight;
        lanes_.base.set(lane, bases_.take(scene_, records_, lane, goal.base));
        return lane;
    }

    Work lanes_;
    FrameReader frames_;
    Scene& scene_;
    TurnRecords& records_;
    TurnedNodes bases_, middles_;

    /// The last aim's, which the next most often shares.
    float max_angle_ = 0;
    SineCosine half_limit_{0, 1};
};

template <class Goal>
using GroupFor =
    GoalGroup<std::conditional_t<std::is_same_v<Goal, PlainLimbGoal>, LimbLanes, SightLanes>>;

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

/// Goals of one round, or of several that follow each other.
template <class Goal>
struct GoalRounds {
    Scene& scene;
    TurnRecords& records;
    const Goals<Goal>& goals;
    std::span<const std::uint64_t> order;

    /// The group takes most of a small stack, so only a task has one.
    static void solve_range(const void* self, std::size_t first, std::size_t count) noexcept {
        const StandardFloatMode mode;
        const auto& [scene, records, goals, order] = *static_cast<const GoalRounds*>(self);
        GroupFor<Goal> group(scene, records);
        for (std::size_t i = first; i < first + count; ++i) {
            const auto position = static_cast<std::uint32_t>(order[i]);
            if (const Goal goal = goals[position];
                records[goal.base.index()].last_goal == position) {
                group.add(goal);
            }
            if (group.is_full() || i + 1 == first + count || order[i + 1] >> 32 != order[i] >> 32) {
                group.solve();
            }
        }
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
    const auto solve = [&](std::span<const std::uint64_t> some, std::size_t grain) {
        const GoalRounds<Goal> rounds{scene, state.data->records, goals, some};
        parallel_for(scene, some.size(), std::min(grain, std::max<std::size_t>(some.size(), 1)),
                     GoalRounds<Goal>::solve_range, &rounds);
    };
    // Small rounds go as one range, so that goals all down a chain cost a step each.
    const Buffer<std::uint64_t>& order = state.data->order;
    const std::uint64_t* unsolved = order.begin();
    for (const std::uint64_t* first = order.begin();
         first != order.end() && goals.count > 2 * goal_grain && threads(scene) > 1;) {
        const std::uint64_t* const last = std::upper_bound(first, order.end(), *first | no_index);
        if (static_cast<std::size_t>(last - first) > 2 * goal_grain) {
            solve({unsolved, first}, SIZE_MAX);
            // Each range starts from the root, which in a deep scene has to be spread over more.
            solve({first, last}, std::max<std::size_t>(goal_grain, *first >> 32));
            unsolved = last;
        }
        first = last;
    }
    solve({unsolved, order.end()}, SIZE_MAX);
    return {};
}

}  // namespace

Status reach(Scene& scene, IkState& state, const Goals<PlainLimbGoal>& goals) noexcept {
    const Zone zone(profiler(scene), "Orrery IkSolver::reach");
    return solve_goals(scene, state, goals, "IkSolver::reach");
}

Status aim(Scene& scene, IkState& state, const Goals<PlainAimGoal>& goals) noexcept {
    const Zone zone(profiler(scene), "Orrery IkSolver::aim");
    return solve_goals(scene, state, goals, "IkSolver::aim");
}

void restore(Scene& scene, IkState& state) noexcept {
    if (state.data == nullptr) {
        return;
    }
    const StandardFloatMode mode;
    for (TurnRecord& record : state.data->records) {
        const std::uint32_t slot = find_slot(scene, std::exchange(record.node, {}));
        if (slot != 0 && same_bits(record.result, float_rotation(scene, slot))) {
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
