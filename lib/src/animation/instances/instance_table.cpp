#include "animation/instances/instance_table.hpp"

#include <algorithm>

namespace orrery::detail {

namespace {

/// A reserve has this many instances for each pose that it can hold. A pose takes more memory than
/// a compact instance.
constexpr std::size_t ordinary_per_held_pose = 16, compact_per_held_pose = 64;

const SkeletonData& data_or_none(const Skeleton& skeleton) {
    static const SkeletonData none;
    return Assets::data(skeleton) != nullptr ? *Assets::data(skeleton) : none;
}

/// So that rigs of different skeletons refuse each other's handles, alike in every run.
std::uint32_t first_generation(const SkeletonData& skeleton) {
    Digest digest{skeleton.rest_digest};
    digest.add(skeleton.joint_names.digest());
    return static_cast<std::uint32_t>(digest.value % (1U << 30)) * 2;
}

}  // namespace

InstanceTable::InstanceTable(Allocator* allocator, const Skeleton& skeleton)
    : rows(allocator, data_or_none(skeleton)),
      held(allocator, data_or_none(skeleton).runs.size()),
      skeleton_(&data_or_none(skeleton)),
      entries_(HostAllocator<Entry>(allocator)),
      states_(entries_.get_allocator()) {}

bool InstanceTable::reserve(const Reserve& wanted, const SceneTime& time) noexcept {
    reserved_ = wanted;
    return try_to_grow([&] {
        grow(wanted.instances);
        rows.reserve(wanted.rows);
        held.reserve(3 + std::max(wanted.rows / ordinary_per_held_pose,
                                  wanted.instances / compact_per_held_pose));
        reserve_each(PlanRecord::plans_for(time));
    });
}

void InstanceTable::reserve_each(std::size_t plans) {
    for (InstanceState& instance : std::span(states_).first(reserved_.instances)) {
        instance.playback.layers.reserve(reserved_.each.layers);
        instance.plans.reserve({plans, reserved_.each.steps, skeleton_->runs.size()});
    }
}

bool InstanceTable::keep_more_plans(std::size_t plans) noexcept {
    return try_to_grow([&] {
        reserve_each(plans);
        for (InstanceState& instance : states_) {
            instance.plans.grow({plans, 0, skeleton_->runs.size()});
        }
        counts_.plans_kept = plans;
    });
}

bool InstanceTable::make_room_for_instance() noexcept {
    return counts_.first_free != no_index || index_count() < states_.size() ||
           try_to_grow([&] { grow(states_.size() + states_.size() / 4 + 4); });
}

bool InstanceTable::make_room_for_row() noexcept {
    return try_to_grow([&] { rows.reserve_one_more(); });
}

void InstanceTable::make_room_to_play(std::uint32_t index, Room room) {
    states_[index].playback.layers.reserve(room.layers);
    states_[index].plans.grow({counts_.plans_kept, room.steps, skeleton_->runs.size()});
}

bool InstanceTable::copy_from(const InstanceTable& other) noexcept {
    const bool has_room = try_to_grow([&] {
        grow(other.index_count());
        for (std::size_t index = 0; index < other.index_count(); ++index) {
            states_[index].playback.layers.reserve(other.states_[index].playback.layers.capacity());
            states_[index].plans.reserve_to_copy(other.states_[index].plans);
        }
        rows.reserve_to_copy(other.rows);
        held.reserve_to_copy(other.held);
    });
    if (!has_room || this == &other) {
        return has_room;
    }
    // Assignment leaves each array its own allocator.
    for (std::size_t index = 0; index < other.index_count(); ++index) {
        states_[index].own = other.states_[index].own;
        states_[index].playback = other.states_[index].playback;
        states_[index].plans.copy_from(other.states_[index].plans);
    }
    for (std::size_t index = other.index_count(); index < index_count(); ++index) {
        clear(states_[index]);
    }
    skeleton_ = other.skeleton_;
    counts_ = other.counts_;
    may_spin_in_fades = other.may_spin_in_fades;
    entries_ = other.entries_;
    held.copy_from(other.held);
    rows.copy_from(other.rows);
    anchors_checked_ = {nullptr, 0};
    return true;
}

std::uint32_t InstanceTable::take_held_pose(std::uint32_t index, std::size_t curves) {
    return held.take(index, curves, [&](std::uint32_t owner, std::uint32_t pose) {
        return states_[owner].playback.held == pose || states_[owner].plans.shows_held_pose(pose);
    });
}

void InstanceTable::reset(const Skeleton& skeleton) noexcept {
    copy_from(InstanceTable(nullptr, skeleton));
}

void InstanceTable::restore(std::span<const Entry> entries, std::uint32_t first_free) {
    grow(entries.size());
    entries_.assign(entries.begin(), entries.end());
    counts_.first_free = first_free;
    may_spin_in_fades = true;
    for (std::uint32_t index = 0; index < entries.size(); ++index) {
        counts_.size += in_use(index) ? 1 : 0;
    }
}

Instance InstanceTable::add(const SceneTime& time) noexcept {
    if (counts_.first_free == no_index) {
        assert(index_count() < states_.size());
        counts_.first_free = static_cast<std::uint32_t>(index_count());
        entries_.push_back({first_generation(*skeleton_)});
    }
    const std::uint32_t index = counts_.first_free;
    Entry& entry = entries_[index];
    counts_.first_free = std::exchange(entry.next_free, no_index);
    ++counts_.size;
    ++entry.generation;
    states_[index].plans.clear(time);
    return handle(index);
}

void InstanceTable::give_row(std::uint32_t index, std::uint32_t row) noexcept {
    assert(states_[index].own.row == no_index);
    states_[index].own.row = row;
    entries_[index].row = row;
    rows.head(row).instance = index;
}

void InstanceTable::remove_row(std::uint32_t index) noexcept {
    if (std::exchange(entries_[index].row, no_index) != no_index) {
        rows.remove(std::exchange(states_[index].own.row, no_index));
    }
}

void InstanceTable::remove(std::uint32_t index) noexcept {
    remove_row(index);
    clear(states_[index]);
    Entry& entry = entries_[index];
    --counts_.size;
    counts_.ending -= entry.ending ? 1 : 0;
    entry = {entry.generation + 1};
    // An index that has run out of generations is not used again, so no old handle comes to life.
    if (entry.generation != 0) {
        entry.next_free = std::exchange(counts_.first_free, index);
    }
}

void InstanceTable::find_ending(const Scene& scene, bool rows_lost_joints) noexcept {
    const std::pair now(&scene, destruction_count(scene));
    if (std::exchange(anchors_checked_, now) == now && !rows_lost_joints) {
        return;
    }
    const auto lost_roots = [&](std::uint32_t row) {
        const BoundJoints& bound = rows.head(row).bound;
        bool lost = bound.any_dead && !bound.any_root_alive;
        // A compact instance's other roots need not be nodes.
        for (std::size_t joint = 0; lost && states_[rows.head(row).instance].own.compact &&
                                    joint < skeleton_->parents.size();
             ++joint) {
            lost = skeleton_->parents[joint] != no_parent || rows.nodes(row)[joint] != Node{};
        }
        return lost;
    };
    for (std::uint32_t index = 0; index < index_count(); ++index) {
        Entry& own = entries_[index];
        const bool lost_anchor = own.anchor != Node{} && !is_alive(scene, own.anchor);
        if ((lost_anchor || (rows_lost_joints && own.row != no_index && lost_roots(own.row))) &&
            !std::exchange(own.ending, true)) {
            ++counts_.ending;
        }
    }
}

Node InstanceTable::find_anchor(const Scene& scene, std::uint32_t row) const {
    const std::span<const Node> nodes = rows.nodes(row);
    for (std::size_t joint = 0; joint < nodes.size(); ++joint) {
        const std::uint32_t above = skeleton_->parents[joint];
        if ((above == no_parent || nodes[above] == Node{}) && alive(scene, nodes[joint])) {
            return above == no_parent ? parent(scene, nodes[joint]) : Node{};
        }
    }
    return {};
}

void InstanceTable::grow(std::size_t capacity) {
    entries_.reserve(capacity);
    states_.reserve(capacity);
    while (states_.size() < capacity) {
        states_.emplace_back(entries_.get_allocator().host).plans.clear();
    }
}

void InstanceTable::clear(InstanceState& instance) {
    const Playback blank(entries_.get_allocator().host);
    instance.own = {};
    instance.playback = blank;
    instance.plans.clear();
}

}  // namespace orrery::detail
