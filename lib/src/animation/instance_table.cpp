#include "animation/instance_table.hpp"

#include <algorithm>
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

/// Makes room for `more` entries past `used`, at a constant cost for each over time.
template <class Array>
void make_room(Array& array, std::size_t used, std::size_t more) {
    if (array.capacity() < used + more) {
        array.reserve(std::max(used + more, 2 * used));
    }
}

}  // namespace

InstanceTable::InstanceTable(Allocator* allocator, std::size_t joints)
    : joints_(joints),
      slots_(HostAllocator<Slot>(allocator)),
      states_(HostAllocator<InstanceState>(allocator)),
      nodes_(HostAllocator<Node>(allocator)),
      driven_(HostAllocator<JointSet>(allocator)) {}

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
        HostAllocator<InstanceTable> allocator(table->slots_.get_allocator());
        table->~InstanceTable();
        allocator.deallocate(table, 1);
    }
}

bool InstanceTable::reserve(std::size_t count) noexcept {
    return try_to_grow([&] {
        slots_.reserve(count);
        states_.reserve(count);
        nodes_.reserve(count * joints_);
        driven_.reserve(count * set_count());
    });
}

bool InstanceTable::copy_from(const InstanceTable& other) noexcept {
    const bool has_room = try_to_grow([&] {
        slots_.reserve(other.slots_.size());
        states_.reserve(other.states_.size());
        nodes_.reserve(other.nodes_.size());
        driven_.reserve(other.driven_.size());
    });
    if (has_room) {
        // Assignment leaves each array its own allocator.
        *this = other;
    }
    return has_room;
}

void InstanceTable::reset(std::size_t joints) noexcept {
    const InstanceTable empty(nullptr, joints);
    *this = empty;
}

std::optional<std::span<Node>> InstanceTable::prepare() noexcept {
    const bool has_room = try_to_grow([&] {
        make_room(slots_, slots_.size(), first_free_ == no_slot ? 1 : 0);
        make_room(states_, size(), 1);
        make_room(nodes_, size() * joints_, joints_);
        make_room(driven_, driven_.size(), set_count());
    });
    if (!has_room) {
        return std::nullopt;
    }
    nodes_.resize((size() + 1) * joints_);
    return std::span(nodes_).last(joints_);
}

Instance InstanceTable::add() noexcept {
    if (first_free_ == no_slot) {
        first_free_ = static_cast<std::uint32_t>(slots_.size());
        slots_.push_back({.place = no_slot});
    }
    const std::uint32_t index = first_free_;
    Slot& slot = slots_[index];
    first_free_ = std::exchange(slot.place, static_cast<std::uint32_t>(size()));
    const std::span<const Node> joints = nodes(size());
    const bool lacks_joints = std::find(joints.begin(), joints.end(), Node{}) != joints.end();
    states_.push_back({.slot = index, .incomplete = lacks_joints});
    driven_.resize(size() * set_count());
    return Instance::from_bits(std::uint64_t{++slot.generation} << 32 | index);
}

void InstanceTable::remove(std::size_t place) noexcept {
    if (place < active_) {
        swap_places(place, --active_);
        place = active_;
    }
    swap_places(place, size() - 1);

    const std::uint32_t index = states_.back().slot;
    // A slot that has run out of generations is not used again, so no old handle comes to life.
    if (++slots_[index].generation != 0) {
        slots_[index].place = std::exchange(first_free_, index);
    }
    states_.pop_back();
    nodes_.resize(size() * joints_);
    driven_.resize(size() * set_count());
}

void InstanceTable::settle(std::size_t place) noexcept {
    const InstanceState& state = states_[place];
    const bool active = state.playback.blend_count() > 0 && (!state.paused || state.edited);
    paused_are_active_ = paused_are_active_ || (active && state.paused);
    if (active && place >= active_) {
        swap_places(place, active_++);
    } else if (!active && place < active_) {
        swap_places(place, --active_);
    }
}

void InstanceTable::idle_paused() noexcept {
    if (std::exchange(paused_are_active_, false)) {
        for (std::size_t place = active_; place > 0; --place) {
            settle(place - 1);
        }
    }
}

void InstanceTable::swap_places(std::size_t a, std::size_t b) {
    // Every change to the active nodes comes through here, even where nothing has to move.
    independent_ = false;
    if (a == b) {
        return;
    }
    std::swap(states_[a], states_[b]);
    std::swap(slots_[states_[a].slot].place, slots_[states_[b].slot].place);
    Node* nodes = nodes_.data();
    std::swap_ranges(nodes + a * joints_, nodes + (a + 1) * joints_, nodes + b * joints_);
    std::swap_ranges(driven(a).data(), driven(a).data() + set_count(), driven(b).data());
}

}  // namespace orrery::detail
