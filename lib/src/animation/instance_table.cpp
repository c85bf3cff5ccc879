#include "animation/instance_table.hpp"

#include <algorithm>
#include <cassert>
#include <exception>
#include <utility>

namespace orrery::detail {
namespace {

/// Runs `grow`, and says whether there was memory for it.
template <class Grow>
bool try_to_grow(const Grow& grow) noexcept {
    try {
        grow();
        return true;
    } catch (const std::exception&) {
        return false;
    }
}

}  // namespace

InstanceTable::InstanceTable(Allocator* allocator, std::size_t joints)
    : rows(allocator, joints),
      entries_(HostAllocator<Entry>(allocator)),
      states_(entries_.get_allocator()),
      slabs_(entries_.get_allocator()),
      active_(entries_.get_allocator()),
      past_(entries_.get_allocator()) {}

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
    return try_to_grow([&] { rows.reserve_one_more(); });
}

bool InstanceTable::copy_from(const InstanceTable& other) noexcept {
    const bool has_room = try_to_grow([&] {
        grow(other.index_count());
        rows.reserve_to_copy(other.rows);
        past_.reserve(other.past_.size());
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
        rows = other.rows;
        rows.unbind_all();
        needs_binding = true;
    }
    return has_room;
}

bool InstanceTable::keep_past() noexcept {
    counts_.keeps_past = counts_.keeps_past || try_to_grow([&] {
                             past_.reserve(states_.size());
                             past_.resize(index_count());
                         });
    return counts_.keeps_past;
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
    return Instance::from_bits(std::uint64_t{++entry.generation} << 32 | index);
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
    state(index) = {};
    if (PastMixes* mixes = past(index)) {
        *mixes = {};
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

const Mix& InstanceTable::shown_at_tick(std::uint32_t index, const SceneFacts& scene, bool previous,
                                        Mix& space) const {
    const InstanceState& instance = state(index);
    const std::uint64_t ended_before =
        scene.ticks - std::min<std::uint64_t>(scene.ticks, previous ? 2 : 1);
    const Mix* earlier = instance.tick > ended_before && counts_.keeps_past
                             ? past_[index].find(ended_before)
                             : nullptr;
    return earlier != nullptr ? *earlier : instance.shown(space);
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
