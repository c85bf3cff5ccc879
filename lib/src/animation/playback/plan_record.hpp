#pragma once

#include "animation/playback/plan.hpp"
#include "binding/joints.hpp"

#include <array>
#include <optional>

namespace orrery::detail {

/// A plan that an instance has shown, with a row of joint sets for each run: the signs of each
/// step, and in the last column the joints that have jumped in its tick.
struct KeptPlan : PlanView {
    const JointSet* signs = nullptr;
    std::uint32_t row_size = 0;
    bool has_jumps = false;

    const JointSet* row(std::size_t run) const { return signs + run * row_size; }
    JointSet jumps(std::size_t run) const { return has_jumps ? row(run)[row_size - 1] : 0; }
};

/// The plan that an instance shows until its next `advance`, whatever its playback is made to do,
/// and those that it showed at the scene's last two ticks and in its last frame. Since these are
/// plans and not poses, they are small whatever the skeleton. The record owns their clips.
class PlanRecord {
public:
    enum Moment : std::uint8_t {
        now,
        latest_tick,
        previous_tick,
        frame_latest,
        frame_previous,
        moment_count
    };

    /// By moment, the slot of its plan; or `absent` if the instance did not live then. The current
    /// plan always has slot 0.
    using Slots = std::array<std::uint8_t, moment_count>;
    static constexpr std::uint8_t absent = moment_count;

    /// The plans that an instance needs room for.
    static std::size_t plans_for(const SceneTime& time) {
        return (time.ticks != 0 ? 3 : 1) + (time.frame.frames == 0 ? 0 : time.ticks != 0 ? 2 : 1);
    }

    struct Shape {
        std::size_t plans, steps, runs;
    };

    explicit PlanRecord(Allocator* allocator)
        : steps_(HostAllocator<Step>(allocator)), signs_(steps_.get_allocator()) {}
    ~PlanRecord() { clear(); }
    PlanRecord(PlanRecord&&) noexcept = default;
    PlanRecord& operator=(PlanRecord&&) = delete;

    /// These throw if there is no memory, and then change nothing that shows.
    void reserve(const Shape& shape);
    void grow(Shape shape);
    void reserve_to_copy(const PlanRecord& other);

    void copy_from(const PlanRecord& other) noexcept;

    /// Becomes that of an instance which is new at `time`, and keeps its memory.
    void clear(const SceneTime& time = {}) noexcept;

    std::size_t step_room() const { return state_.step_room; }

    Slots slots_at(const SceneTime& time) const {
        return time.ticks == state_.tick && time.frame.frames == state_.frame ? state_.slots
                                                                              : later_slots(time);
    }

    KeptPlan plan(std::size_t slot) const {
        return {{{steps_.data() + slot * state_.step_room, state_.counts[slot]}, state_.held[slot]},
                signs_.data() + slot * signs_each(),
                state_.step_room + 1U,
                (state_.jumping >> slot & 1) != 0};
    }

    KeptPlan current() const { return plan(0); }

    bool shows_held_pose(std::uint32_t pose) const;

    /// Starts to fetch the current plan, or with `ticks` all that those need.
    void prefetch_plans(bool ticks) const {
        prefetch_items<2>(plan(0).steps);
        if (ticks) {
            prefetch_items<2>(plan(1).steps);
            prefetch_items<2>(plan(2).steps);
        }
        if (ticks || state_.counts[0] > 1) {
            prefetch_items<2>(std::span(signs_));
        }
    }

    // These change the current plan. Call the first before the others, in each step of time.

    void catch_up(const SceneTime& time) {
        if (time.ticks != state_.tick || time.frame.frames != state_.frame) {
            leave_past_behind(time);
        }
    }

    /// Touches no clip's count of owners where the clips are those that it has. The signs stay.
    void replace(const PlanView& plan) { replace(0, plan); }

    /// For a plan that is still that of the playback, but for its clocks.
    void set_times(const Playback& playback) {
        for (Step& step : steps()) {
            step.time = step.layer != Step::no_layer ? playback.layers[step.layer].time() : 0;
        }
    }

    std::span<Step> steps() { return {steps_.data(), state_.counts[0]}; }
    JointSet* signs(std::size_t run) { return signs_.data() + run * (step_room() + 1); }

    void add_jumps(std::size_t run, JointSet joints) {
        signs(run)[step_room()] |= joints;
        state_.jumping |= static_cast<std::uint8_t>(joints != 0 ? 1 : 0);
    }

    /// The ticks that had ended when the current plan came to be.
    std::uint64_t tick() const { return state_.tick; }
    const Slots& slots() const { return state_.slots; }  ///< As they were then.

private:
    struct State {
        std::uint64_t tick = 0, frame = 0;  ///< The counts for which `slots` hold.
        std::uint32_t runs = 0;
        Slots slots{0, absent, absent, absent, absent};
        std::array<std::uint8_t, moment_count> counts{};
        std::uint8_t step_room = 0;
        std::uint8_t jumping = 0;  ///< A bit for each slot.
        std::array<std::uint32_t, moment_count> held{};
    };

    std::size_t signs_each() const { return state_.runs * (step_room() + 1); }
    Slots later_slots(const SceneTime& time) const;
    void leave_past_behind(const SceneTime& time);
    void replace(std::size_t slot, const PlanView& plan);

    HostArray<Step> steps_;  ///< Those beyond a plan's count own nothing.
    State state_;
    HostArray<JointSet> signs_;
};

inline PlanRecord::Slots PlanRecord::later_slots(const SceneTime& time) const {
    const auto after_ticks = [&](std::uint64_t ticks) {
        Slots slots = state_.slots;
        if (ticks != state_.tick) {
            // As for a new node, an instance's first tick stands for the one before too.
            const bool next = ticks == state_.tick + 1 && slots[latest_tick] != absent;
            slots[previous_tick] = ticks == 0 ? absent : next ? slots[latest_tick] : slots[now];
            slots[latest_tick] = ticks == 0 ? absent : slots[now];
        }
        return slots;
    };
    Slots slots = after_ticks(time.ticks);
    if (time.frame.frames != state_.frame) {
        const Slots then = after_ticks(time.frame.ticks);
        const bool blended = time.frame.fraction && then[latest_tick] != absent;
        slots[frame_latest] = time.frame.frames == 0 ? absent
                              : blended              ? then[latest_tick]
                                                     : then[now];
        slots[frame_previous] = blended ? then[previous_tick] : absent;
    }
    return slots;
}

}  // namespace orrery::detail
