#include "storage/history.hpp"

#include <cassert>

namespace orrery::detail {

void History::start(const Layout& layout, const Buffer<LocalBlock>& locals) {
    assert(!on() && locals.size() == layout.blocks.size());
    state_.on = true;
    previous_.assign(locals);
    latest_.assign(locals);
    for_each_array(
        layout.extent(), [](std::size_t length, auto& array) { array.resize(length); }, *this);
    store_world(worlds_.data(), 0, {});
    for (std::size_t block = 0; block < layout.blocks.size(); ++block) {
        flags_[block] = {.stale = layout.blocks[block].live};
    }
}

void History::note_stale(std::uint32_t block, Lanes lanes) {
    if (on()) {
        relaxed::set_bits(flags_[block].stale, lanes);
        outdate();
    }
}

void History::note_jump(std::uint32_t block, Lanes lanes) {
    if (on()) {
        relaxed::set_bits(flags_[block].jumping, lanes);
        relaxed::raise<std::uint8_t>(state_.any_jumping, 1);
        outdate();
    }
}

void History::note_update() {
    if (state_.any_jumping != 0) {
        outdate();
    }
}

void History::replace_ticks(std::uint32_t slot, const Trs& previous, const Trs& latest) {
    previous_[block_of(slot)].set(lane_of(slot), previous);
    latest_[block_of(slot)].set(lane_of(slot), latest);
    flags_[block_of(slot)].moving |= lane_bit(slot);
    note_stale(slot);
}

void History::backdate(std::uint32_t slot, const Trs& previous, const Trs& latest) {
    Flags& flags = flags_[block_of(slot)];
    flags.jumping = without(flags.jumping, lane_bit(slot));
    replace_ticks(slot, previous, latest);
}

void History::end_tick(const Kernels& kernels, std::uint32_t block, const LocalBlock& locals,
                       Lanes live, Lanes precise_moving) {
    apply_jumps(block, locals);
    const Lanes differing = kernels.shift_ticks(locals, latest_[block], previous_[block]);
    Flags& flags = flags_[block];
    // A node that has just stopped has yet to be shown where it stopped.
    flags = {.moving = static_cast<Lanes>((differing & live) | precise_moving),
             .stale = static_cast<Lanes>(flags.stale | flags.moving)};
}

void History::finish_tick() {
    ++state_.ticks;
    state_.any_jumping = 0;
    state_.ticked = true;
    outdate();
}

Locals History::locals_at(float fraction) const {
    assert(on() && fraction >= 0 && fraction <= 1);
    if (fraction == 0 || fraction == 1) {
        return {fraction == 0 ? previous_.data() : latest_.data()};
    }
    return {latest_.data(), previous_.data(), fraction};
}

const WorldBlock* History::current_worlds(float fraction, bool edits_pending) const {
    // An edit that waits for the end of its tick does not show, unless its node jumps.
    const bool current = state_.outdated == 0 && state_.fraction == fraction &&
                         !(state_.any_jumping != 0 && edits_pending);
    return current ? worlds_.data() : nullptr;
}

void History::begin_blend(const Layout& layout, const Buffer<LocalBlock>& locals, float fraction) {
    assert(on() && marks_.any == 0);
    layout.for_each_block_in_use([&](std::uint32_t block) {
        Flags& flags = flags_[block];
        if (flags.jumping != 0) {
            apply_jumps(block, locals[block]);
        }
        if (const Lanes lanes = flags.moving | flags.stale; lanes != 0) {
            marks_.mark_lanes(layout, block, lanes);
            flags.stale = 0;
        }
    });
    state_.outdated = 0;
    state_.ticked = false;
    state_.fraction = fraction;
}

void History::apply_jumps(std::uint32_t block, const LocalBlock& locals) {
    Flags& flags = flags_[block];
    for_each_slot(0, flags.jumping, [&](std::uint32_t lane) {
        previous_[block].set(lane, locals.get(lane));
        latest_[block].set(lane, locals.get(lane));
    });
    flags.stale |= flags.jumping;
}

}  // namespace orrery::detail
