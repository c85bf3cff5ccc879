#include "animation/instances/joint_rows.hpp"

#include <algorithm>

namespace orrery::detail {

JointRows::JointRows(Allocator* allocator, const SkeletonData& skeleton)
    : skeleton_(&skeleton),
      joints_(skeleton.parents.size()),
      run_count_(skeleton.runs.size()),
      heads_(HostAllocator<RowHead>(allocator)),
      nodes_(heads_.get_allocator()),
      slots_(heads_.get_allocator()),
      runs_(heads_.get_allocator()),
      groups_(heads_.get_allocator()),
      moving_(heads_.get_allocator()),
      blocks_(heads_.get_allocator()),
      listed_(heads_.get_allocator()) {}

void JointRows::reserve(std::size_t count) {
    for_each_array(
        count, [](std::size_t length, auto& array) { array.reserve(length); }, *this);
}

void JointRows::reserve_one_more() {
    for_each_array(
        size_ + 1, [](std::size_t length, auto& array) { make_room(array, length); }, *this);
}

void JointRows::reserve_to_copy(const JointRows& other) {
    for_each_array(
        0, [](std::size_t, auto& to, const auto& from) { to.reserve(from.size()); }, *this, other);
}

void JointRows::copy_from(const JointRows& other) noexcept {
    for_each_array(
        0, [](std::size_t, auto& to, const auto& from) { to = from; }, *this, other);
    skeleton_ = other.skeleton_;
    joints_ = other.joints_;
    run_count_ = other.run_count_;
    size_ = other.size_;
    first_open_ = other.first_open_;
    scene_ = nullptr;
    listed_.clear();
    first_unlisted_ = 0;
    end_unlisted_ = heads_.size();
}

std::uint32_t JointRows::add() noexcept {
    while (first_open_ < groups_.size() && groups_[first_open_].used == all_lanes) {
        ++first_open_;
    }
    const Lanes used = first_open_ < groups_.size() ? groups_[first_open_].used : 0;
    const auto row = static_cast<std::uint32_t>(first_open_ * block_size + std::countr_one(used));
    for_each_array(
        std::max<std::size_t>(heads_.size(), row + 1),
        [](std::size_t length, auto& array) {
            assert(length <= array.capacity());
            array.resize(length);
        },
        *this);
    groups_[block_of(row)].used |= lane_bit(row);
    ++size_;
    note_new_nodes(row);
    return row;
}

void JointRows::remove(std::uint32_t row) noexcept {
    heads_[row] = {};
    std::ranges::fill(nodes(row), Node{});
    std::fill_n(runs(row), run_count_, RowRun{});
    RowGroup& group = groups_[block_of(row)];
    group.used = without(group.used, lane_bit(row));
    group.lined &= group.used;
    group.changed = true;
    group.was_lined = group.was_lined && group.used != 0;
    first_open_ = std::min<std::size_t>(first_open_, block_of(row));
    --size_;
}

void JointRows::note_new_nodes(std::uint32_t row) noexcept {
    heads_[row].is_bound = groups_[block_of(row)].had_strays = false;
    first_unlisted_ =
        first_unlisted_ < end_unlisted_ ? std::min<std::size_t>(first_unlisted_, row) : row;
    end_unlisted_ = std::max<std::size_t>(end_unlisted_, row + 1);
}

void JointRows::list_new_rows() {
    if (listed_.size() > 2 * nodes_.size()) {
        listed_.clear();
        first_unlisted_ = 0;
        end_unlisted_ = heads_.size();
    }
    for (std::size_t place = first_unlisted_ * joints_; place < end_unlisted_ * joints_; ++place) {
        if (nodes_[place] != Node{}) {
            listed_[nodes_[place]] = place;
        }
    }
    first_unlisted_ = end_unlisted_ = 0;
}

std::uint32_t JointRows::find_taken(std::span<const Node> nodes) {
    list_new_rows();
    // Each is listed as if it lay in one more row, which finds those that repeat.
    const std::size_t end = nodes_.size();
    for (std::uint32_t i = 0; i < nodes.size(); ++i) {
        if (nodes[i] != Node{}) {
            std::size_t& place = listed_.try_emplace(nodes[i], end + i).first->second;
            if (place < end + i && (place < end ? nodes_[place] : nodes[place - end]) == nodes[i]) {
                return i;
            }
            place = end + i;
        }
    }
    return no_index;
}

}  // namespace orrery::detail
