#include "animation/instances/instance_table.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace orrery::detail {
namespace {

/// A reserve of ordinary instances has this many for each pose that it can hold.
constexpr std::size_t instances_per_held_pose = 16;

}  // namespace

InstanceTable::InstanceTable(Allocator* allocator, std::size_t joints)
    : rows(allocator, joints),
      blends(allocator, joints),
      held(allocator, joints),
      entries_(HostAllocator<Entry>(allocator)),
      states_(entries_.get_allocator()),
      slabs_(entries_.get_allocator()),
      active_(entries_.get_allocator()),
      past_(entries_.get_allocator()),
      drawn_(allocator, joints),
      details_(entries_.get_allocator()) {}

InstanceTable* InstanceTable::create(Allocator* allocator, std::size_t joints) noexcept {
    InstanceTable* table = nullptr;
    try_to_grow([&] {
        table = new (HostAllocator<InstanceTable>(allocator).allocate(1))
            InstanceTable(allocator, joints);
    });
    return table;
}

void InstanceTable::destroy(InstanceTable* table) noexcept {
    if (table) {
        HostAllocator<InstanceTable> allocator(table->entries_.get_allocator());
        table->~InstanceTable();
        allocator.deallocate(table, 1);
    }
}

bool InstanceTable::reserve(std::size_t instances, std::size_t row_count) noexcept {
    return try_to_grow([&] {
        grow(instances);
        rows.reserve(row_count);
        past_.reserve(counts_.keeps_past ? instances : 0);
        if (row_count != 0) {
            blends.cover(instances, counts_.keeps_past);
            held.reserve((row_count + instances_per_held_pose - 1) / instances_per_held_pose + 2);
        }
    });
}

bool InstanceTable::make_room_for_instance() noexcept {
    return counts_.first_free != no_index || try_to_grow([&] {
               if (counts_.keeps_past) {
                   make_room(past_, index_count() + 1);
               }
               if (index_count() == states_.size()) {
                   grow(states_.size() + std::max<std::size_t>(states_.size() / 64, 4));
               }
           });
}

bool InstanceTable::make_room_for_row() noexcept {
    // That is small beside a row, so it waits only where there are compact instances.
    return try_to_grow([&] { rows.reserve_one_more(); }) &&
           (counts_.had_compact || make_room_for_blends());
}

bool InstanceTable::copy_from(const InstanceTable& other) noexcept {
    const bool has_room = try_to_grow([&] {
        grow(other.index_count());
        rows.reserve_to_copy(other.rows);
        past_.reserve(other.past_.size());
        drawn_.reserve_to_copy(other.drawn_);
        blends.reserve_to_copy(other.blends);
        held.reserve_to_copy(other.held);
        details_.reserve(other.details_.size());
    });
    if (has_room && this != &other) {
        for (std::size_t index = 0; index < std::max(index_count(), other.index_count()); ++index) {
            if (index < other.index_count()) {
                entries_[index] = other.entries_[index];
                *states_[index] = *other.states_[index];
            } else {
                entries_[index] = {};
                *states_[index] = {};
            }
        }
        // Assignment leaves each array its own allocator.
        counts_ = other.counts_;
        active_ = other.active_;
        past_ = other.past_;
        drawn_ = other.drawn_;
        blends = other.blends;
        held = other.held;
        details_ = other.details_;
        relink_details();
        rows = other.rows;
        rows.unbind_all();
        needs_binding = true;
    }
    return has_room;
}

bool InstanceTable::keep_past() noexcept {
    counts_.keeps_past = counts_.keeps_past || try_to_grow([&] {
                             past_.reserve(states_.size());
                             blends.cover(0, true);
                             past_.resize(index_count());
                         });
    return counts_.keeps_past;
}

bool InstanceTable::make_room_to_advance(const SceneFacts& scene) noexcept {
    return (scene.ticks == 0 || !had_compact() || keep_past()) &&
           (!blends.wanted() || make_room_for_blends()) &&
           (scene.frames == 0 || !had_compact() ||
            try_to_grow([&] { drawn_.cover(states_.size()); }));
}

bool InstanceTable::make_room_for_blends() noexcept {
    return try_to_grow([&] { blends.cover(states_.size(), counts_.keeps_past); });
}

bool InstanceTable::make_room_for_details(std::uint32_t index) noexcept {
    if (state(index).playback.details() != nullptr || details_.size() < details_.capacity()) {
        return true;
    }
    const bool made = try_to_grow([&] { make_room(details_, details_.size() + 1); });
    relink_details();
    return made;
}

void InstanceTable::give_details(std::uint32_t index) noexcept {
    if (state(index).playback.details() == nullptr) {
        assert(details_.size() < details_.capacity());
        state(index).playback.attach(details_.emplace_back(PlaybackDetails{index}));
    }
}

void InstanceTable::remove_details(std::uint32_t index) noexcept {
    if (const PlaybackDetails* own = state(index).playback.details()) {
        PlaybackDetails& moved = details_[own - details_.data()] = details_.back();
        state(moved.owner).playback.relink(&moved);
        state(index).playback.relink(nullptr);
        details_.pop_back();
    }
}

void InstanceTable::relink_details() {
    for (PlaybackDetails& details : details_) {
        state(details.owner).playback.relink(&details);
    }
}

std::uint32_t InstanceTable::take_held_pose(std::uint32_t index, std::size_t curves) noexcept {
    std::uint32_t taken = no_index;
    try_to_grow([&] {
        taken = held.take(
            index, static_cast<std::uint32_t>(curves),
            [&](std::uint32_t owner, std::uint32_t pose) { return shows_held_pose(owner, pose); });
    });
    return taken;
}

bool InstanceTable::shows_held_pose(std::uint32_t index, std::uint32_t pose) const {
    const InstanceState& instance = state(index);
    return instance.playback.held() == pose || drawn_.shows_held_pose(index, pose) ||
           (instance.frozen == Frozen::mix && blends.frozen(index).get().held == pose) ||
           (counts_.keeps_past &&
            (past_[index].at(0).held == pose || past_[index].at(1).held == pose));
}

Playback& InstanceTable::edit(std::uint32_t index) noexcept {
    InstanceState& instance = state(index);
    Playback& playback = instance.playback;
    if (instance.frozen != Frozen::no) {
        return playback;
    }
    if (!playback.started()) {
        instance.frozen = Frozen::nothing;
    } else if (!playback.may_mix()) {
        instance.frozen = Frozen::one_clip;
        instance.frozen_clip = playback.layers()[0].clip;
        instance.frozen_time = playback.time(0);
    } else {
        Mix mix;
        playback.describe(mix);
        instance.frozen = Frozen::mix;
        blends.frozen(index).keep(mix);
    }
    return playback;
}

const Mix& InstanceTable::frozen_mix(std::uint32_t index, Mix& space) const {
    const InstanceState& instance = state(index);
    if (instance.frozen == Frozen::mix) {
        return blends.frozen(index).get();
    }
    space = {};
    if (instance.frozen == Frozen::one_clip) {
        space.blend_count = space.layer_count = space.blend_sizes[0] = 1;
        space.covers[0] = space.weights[0] = 1;
        space.layers[0] = {instance.frozen_clip.get(), nullptr, instance.frozen_time};
    }
    return space;
}

void InstanceTable::remember(std::uint32_t index) noexcept {
    if (counts_.keeps_past) {
        Mix space;
        const std::size_t place = past_[index].add(*shown(index, space).mix, state(index).tick);
        if (state(index).frozen == Frozen::mix || state(index).playback.settled != 0) {
            blends.remember_signs(index, place);
        }
    }
}

void InstanceTable::reset(std::size_t joints) noexcept {
    copy_from(InstanceTable(nullptr, joints));
}

Instance InstanceTable::add(const SceneFacts& scene) noexcept {
    if (counts_.first_free == no_index) {
        assert(index_count() < states_.size());
        counts_.first_free = counts_.indices++;
        past_.resize(counts_.keeps_past ? index_count() : 0);
    }
    const std::uint32_t index = counts_.first_free;
    Entry& entry = entries_[index];
    counts_.first_free = std::exchange(entry.link, no_index);
    ++counts_.size;
    states_[index]->tick = scene.ticks;
    ++entry.generation;
    return handle(index);
}

std::span<Node> InstanceTable::add_row(std::uint32_t index) noexcept {
    give_row(index, rows.add());
    return rows.nodes(state(index).row);
}

void InstanceTable::give_row(std::uint32_t index, std::uint32_t row) noexcept {
    assert(state(index).row == no_index);
    state(index).row = row;
    rows.head(row).instance = index;
}

void InstanceTable::remove_row(std::uint32_t index) noexcept {
    if (const std::uint32_t row = state(index).row; row != no_index) {
        state(rows.head(rows.size() - 1).instance).row = row;
        state(index).row = no_index;
        rows.remove(row);
    }
}

void InstanceTable::remove(std::uint32_t index) noexcept {
    deactivate(index);
    remove_row(index);
    remove_details(index);
    blends.forget(index);
    drawn_.forget(index);
    blends.clear_signs(index);
    state(index) = {};
    if (counts_.keeps_past) {
        past_[index] = {};
    }
    --counts_.size;
    // An index that has run out of generations is not used again, so no old handle comes to life.
    if (++entries_[index].generation != 0) {
        entries_[index].link = std::exchange(counts_.first_free, index);
    }
}

void InstanceTable::update_activity(std::uint32_t index) noexcept {
    const InstanceState& instance = state(index);
    if (!instance.playback.started() || (instance.paused && !instance.restarted)) {
        deactivate(index);
        return;
    }
    counts_.paused_are_active = counts_.paused_are_active || instance.paused;
    if (entries_[index].link == no_index) {
        entries_[index].link = static_cast<std::uint32_t>(active_.size());
        active_.push_back(index);
        needs_binding = needs_binding || instance.row != no_index;
    }
}

void InstanceTable::idle_paused() noexcept {
    if (std::exchange(counts_.paused_are_active, false)) {
        for (std::size_t place = active_.size(); place-- > 0;) {
            update_activity(active_[place]);
        }
    }
}

SignedMix InstanceTable::shown_at_tick(std::uint32_t index, const SceneFacts& scene, bool previous,
                                       Mix& space) const {
    const InstanceState& instance = state(index);
    const std::uint64_t ended_before =
        scene.ticks - std::min<std::uint64_t>(scene.ticks, previous ? 2 : 1);
    if (instance.tick <= ended_before || !counts_.keeps_past || past_[index].empty()) {
        return shown(index, space);
    }
    const std::size_t place = past_[index].find(ended_before);
    return {&past_[index].at(place), blends.past_signs(index, place)};
}

TickMixes InstanceTable::shown_at(std::uint32_t index, const SceneFacts& scene,
                                  std::optional<float> fraction, Mix (&space)[2]) const {
    if (!fraction || scene.ticks == 0) {
        return {shown(index, space[0])};
    }
    const bool between = *fraction > 0 && *fraction < 1;
    return {shown_at_tick(index, scene, *fraction == 0, space[0]),
            between ? shown_at_tick(index, scene, true, space[1]) : SignedMix{}};
}

TickMixes InstanceTable::drawn_mixes(std::uint32_t index, const SceneFacts& scene,
                                     Mix (&space)[2]) const {
    // Until its next `advance`, an instance has all that it had then.
    SceneFacts then = scene;
    then.ticks = scene.frame_ticks;
    return drawn_.has(index, scene.frames) ? drawn_.get(index)
                                           : shown_at(index, then, scene.frame_fraction, space);
}

TickMixes InstanceTable::shown_last_frame(std::uint32_t index, const SceneFacts& scene,
                                          Mix (&space)[2]) const {
    const TickMixes drawn = drawn_mixes(index, scene, space);
    return drawn.latest.mix->blend_count != 0 ? drawn : TickMixes{shown(index, space[0])};
}

void InstanceTable::remember_last_frame(std::uint32_t index, const SceneFacts& scene) noexcept {
    if (drawn_.covers(index) && !drawn_.has(index, scene.frames)) {
        Mix space[2];
        drawn_.keep(index, scene.frames, drawn_mixes(index, scene, space));
    }
}

void InstanceTable::grow(std::size_t capacity) {
    if (capacity <= states_.size()) {
        return;
    }
    entries_.reserve(capacity);
    states_.reserve(capacity);
    active_.reserve(capacity);
    for (InstanceState& instance :
         slabs_.emplace_back(capacity - states_.size(), entries_.get_allocator())) {
        states_.push_back(&instance);
    }
    entries_.resize(capacity);
}

void InstanceTable::deactivate(std::uint32_t index) {
    if (const std::uint32_t place = entries_[index].link; place != no_index) {
        active_[place] = active_.back();
        entries_[active_.back()].link = place;
        entries_[index].link = no_index;
        active_.pop_back();
    }
}

}  // namespace orrery::detail
