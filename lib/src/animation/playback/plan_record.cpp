#include "animation/playback/plan_record.hpp"

#include <algorithm>

namespace orrery::detail {

namespace {

void assign(Step& kept, const Step& step) {
    SharedData::hold(kept.clip, step.clip);
    SharedData::hold(kept.joint_weights, step.joint_weights);
    kept = step;
}

/// Lets the rows of an array, which has room, grow from `from` entries to `to`. With `KeepLast`,
/// each row's last entry stays its last.
template <bool KeepLast, class T>
void widen_rows(HostArray<T>& array, std::size_t from, std::size_t to, std::size_t rows) {
    const std::size_t old_rows = from != 0 ? array.size() / from : 0;
    array.resize(rows * to);
    for (std::size_t i = old_rows * from; from != to && i-- > 0;) {
        const std::size_t column = KeepLast && i % from == from - 1 ? to - 1 : i % from;
        array[i / from * to + column] = std::exchange(array[i], T{});
    }
}

}  // namespace

void PlanRecord::reserve(const Shape& shape) {
    steps_.reserve(shape.plans * shape.steps);
    signs_.reserve(shape.plans * (shape.steps + 1) * shape.runs);
}

void PlanRecord::grow(Shape shape) {
    shape.steps = std::max(shape.steps, step_room());
    shape.plans = std::max(shape.plans, step_room() != 0 ? steps_.size() / step_room() : 0);
    if (shape.plans * shape.steps != steps_.size()) {
        reserve(shape);
        widen_rows<false>(steps_, step_room(), shape.steps, shape.plans);
        widen_rows<true>(signs_, step_room() + 1, shape.steps + 1, shape.plans * shape.runs);
        state_.step_room = static_cast<std::uint8_t>(shape.steps);
        state_.runs = static_cast<std::uint32_t>(shape.runs);
    }
}

void PlanRecord::reserve_to_copy(const PlanRecord& other) {
    steps_.reserve(other.steps_.capacity());
    signs_.reserve(other.signs_.capacity());
}

void PlanRecord::copy_from(const PlanRecord& other) noexcept {
    steps_.resize(std::max(steps_.size(), other.steps_.size()));
    for (std::size_t i = 0; i < steps_.size(); ++i) {
        assign(steps_[i], i < other.steps_.size() ? other.steps_[i] : Step{});
    }
    steps_.resize(other.steps_.size());
    signs_ = other.signs_;
    state_ = other.state_;
}

void PlanRecord::clear(const SceneTime& time) noexcept {
    for (Step& step : steps_) {
        assign(step, {});
    }
    steps_.clear();
    signs_.clear();
    state_ = {.tick = time.ticks, .frame = time.frame.frames};
    state_.held.fill(no_index);
}

bool PlanRecord::shows_held_pose(std::uint32_t pose) const {
    return std::any_of(state_.slots.begin(), state_.slots.end(), [&](std::uint8_t slot) {
        return slot != absent && state_.held[slot] == pose;
    });
}

void PlanRecord::leave_past_behind(const SceneTime& time) {
    Slots& slots = state_.slots = later_slots(time);
    const bool same_tick = std::exchange(state_.tick, time.ticks) == time.ticks;
    state_.frame = time.frame.frames;
    unsigned past = 0;
    for (std::size_t moment = latest_tick; moment < moment_count; ++moment) {
        past |= 1U << slots[moment];
    }
    if ((past & 1) == 0) {
        return;
    }
    const KeptPlan shown = current();
    const auto slot = static_cast<std::uint8_t>(std::countr_one(past));
    for (std::size_t moment = latest_tick; moment < moment_count; ++moment) {
        slots[moment] = slots[moment] == 0 ? slot : slots[moment];
    }
    replace(slot, shown);
    std::copy_n(shown.signs, signs_each(), signs_.data() + slot * signs_each());
    const bool keeps_jumps = shown.has_jumps && same_tick;
    state_.jumping =
        static_cast<std::uint8_t>((state_.jumping & ~(1U << slot | 1)) |
                                  (shown.has_jumps ? 1U << slot : 0) | (keeps_jumps ? 1 : 0));
    for (std::size_t run = 0; shown.has_jumps && !keeps_jumps && run < state_.runs; ++run) {
        signs(run)[step_room()] = 0;
    }
}

void PlanRecord::replace(std::size_t slot, const PlanView& plan) {
    assert(plan.steps.size() <= step_room() && (slot + 1) * step_room() <= steps_.size());
    Step* const kept = steps_.data() + slot * step_room();
    for (std::size_t i = 0; i < std::max<std::size_t>(plan.steps.size(), state_.counts[slot]);
         ++i) {
        assign(kept[i], i < plan.steps.size() ? plan.steps[i] : Step{});
    }
    state_.counts[slot] = static_cast<std::uint8_t>(plan.steps.size());
    state_.held[slot] = plan.held;
}

}  // namespace orrery::detail
