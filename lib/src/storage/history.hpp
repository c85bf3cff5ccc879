// What fixed-step interpolation keeps for each slot: the locals of the last two ticks, and the
// worlds of their blend. The history alone knows whether those worlds are current. Whatever may
// outdate them tells it so, through the calls under "Events", which do nothing while it is off.
#pragma once

#include "kernels/kernels.hpp"
#include "memory/buffer.hpp"
#include "storage/marks.hpp"

#include <cstdint>
#include <span>

namespace orrery::detail {

/// Holds no memory until it is started.
class History {
public:
    bool on() const { return state_.on; }

    /// The number of ticks that have ended.
    std::uint64_t ticks() const { return state_.ticks; }
    void set_ticks(std::uint64_t ticks) { state_.ticks = ticks; }

    /// Switches the history on, with `locals` as both ticks. Every array must have room.
    void start(const Layout& layout, const Buffer<LocalBlock>& locals);

    // Events

    /// The slots have changed in a way that shows at once, and is not blended: they have a new
    /// parent, remainder, trait or origin. Threads may call this at once.
    void note_stale(std::uint32_t block, Lanes lanes);
    void note_stale(std::uint32_t slot) { note_stale(block_of(slot), lane_bit(slot)); }

    /// The node is new or teleported. Until the tick ends, its current local stands for both ticks.
    /// Threads may call this at once.
    void note_jump(std::uint32_t block, Lanes lanes);
    void note_jump(std::uint32_t slot) { note_jump(block_of(slot), lane_bit(slot)); }

    /// An update has run, and has cleared the marks that showed pending edits.
    void note_update();

    /// Rewrites the slot's past, for a node that has changed parent and kept its world.
    void replace_ticks(std::uint32_t slot, const Trs& previous, const Trs& latest);

    /// Gives a new node a past, so that it does not jump.
    void backdate(std::uint32_t slot, const Trs& previous, const Trs& latest);

    // Ending a tick

    /// Whether the block has a node that moved in the last tick, or jumps in this one.
    bool active(std::uint32_t block) const {
        return (flags_[block].moving | flags_[block].jumping) != 0;
    }
    Lanes jumping(std::uint32_t block) const { return flags_[block].jumping; }

    /// Makes `locals` the block's latest tick. `precise_moving` are the lanes whose precise locals
    /// differ between the ticks, though their floats may not. Threads may end distinct blocks at
    /// once.
    void end_tick(const Kernels& kernels, std::uint32_t block, const LocalBlock& locals, Lanes live,
                  Lanes precise_moving);

    /// After `end_tick` of every block that needs it.
    void finish_tick();

    // Blending

    /// The locals at a fraction from 0 to 1, for the slots that do not jump.
    Locals locals_at(float fraction) const;
    bool jumps(std::uint32_t slot) const { return (jumping(block_of(slot)) & lane_bit(slot)) != 0; }
    Trs previous(std::uint32_t slot) const { return previous_[block_of(slot)].get(lane_of(slot)); }
    Trs latest(std::uint32_t slot) const { return latest_[block_of(slot)].get(lane_of(slot)); }

    /// The worlds at `fraction`, or null if they are not current. `edits_pending` says whether the
    /// storage has marks.
    const WorldBlock* current_worlds(float fraction, bool edits_pending) const;

    /// Where those are null: the lanes of a block that, with all below them, have other worlds than
    /// the `last_blend` gave.
    Lanes outdated_lanes(std::uint32_t block, float fraction) const {
        const Flags& flags = flags_[block];
        return flags.stale | flags.jumping |
               (state_.ticked || fraction != state_.fraction ? flags.moving : Lanes{0});
    }
    const WorldBlock* last_blend() const { return worlds_.data(); }

    /// Marks every slot whose world at `fraction` has to be computed. The caller must then sweep
    /// `marks()` into `worlds()`, which count as current from now on.
    void begin_blend(const Layout& layout, const Buffer<LocalBlock>& locals, float fraction);

    Marks& marks() { return marks_; }
    std::span<WorldBlock> worlds() { return {worlds_.data(), worlds_.size()}; }

    // For `Storage`, which keeps all arrays by slot in step.

    /// Calls `visit(length for `size`, the array of each of `histories`)` for every array.
    template <class Visit, class... Histories>
    static void for_each_array(const Room& size, Visit visit, Histories&... histories) {
        visit(size.blocks, histories.previous_...);
        visit(size.blocks, histories.latest_...);
        visit(size.blocks, histories.worlds_...);
        visit(size.blocks, histories.flags_...);
        Marks::for_each_array(size, visit, histories.marks_...);
    }

    /// Calls `visit(the array of each history)` for the arrays of locals and worlds, whose entries
    /// follow their node.
    template <class Visit, class... Others>
    static void for_each_carried_array(Visit visit, History& history, Others&... others) {
        if (history.on()) {
            visit(history.previous_, others.previous_...);
            visit(history.latest_, others.latest_...);
            visit(history.worlds_, others.worlds_...);
        }
    }

    /// Calls `visit(lanes)` for each of the block's masks, whose bits follow their node too.
    template <class Self, class Visit>
    static void for_each_mask(Self& history, std::uint32_t block, Visit visit) {
        if (history.on()) {
            visit(history.flags_[block].moving);
            visit(history.flags_[block].jumping);
            visit(history.flags_[block].stale);
        }
    }

    /// Copies all but the arrays.
    void assign_state(const History& other) { state_ = other.state_; }

private:
    struct Flags {
        Lanes moving = 0;   ///< The last two ticks differ.
        Lanes jumping = 0;  ///< The current local stands for both ticks.
        Lanes stale = 0;    ///< The blended world is out of date for some other reason.
    };

    struct State {
        bool on = false;
        std::uint8_t any_jumping = 0;
        std::uint8_t outdated = 1;  ///< If 0, the worlds are those at `fraction`.
        bool ticked = false;        ///< A tick has ended since they were.
        float fraction = 0;
        std::uint64_t ticks = 0;
    };

    void outdate() { relaxed::raise<std::uint8_t>(state_.outdated, 1); }

    /// Lets `locals` stand for both ticks in the block's jumping lanes.
    void apply_jumps(std::uint32_t block, const LocalBlock& locals);

    State state_;
    Buffer<LocalBlock> previous_, latest_;
    Buffer<WorldBlock> worlds_;
    Buffer<Flags> flags_;
    Marks marks_;  ///< Clear, except between `begin_blend` and its sweep.
};

}  // namespace orrery::detail
