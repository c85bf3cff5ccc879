#include "animation/instances/joint_rows.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace orrery::detail {

JointRows::JointRows(Allocator* allocator, std::size_t joints)
    : joints_(joints),
      heads_(HostAllocator<RowHead>(allocator)),
      nodes_(heads_.get_allocator()),
      slots_(heads_.get_allocator()),
      world_offsets_(heads_.get_allocator()),
      pages_(heads_.get_allocator()),
      bound_(heads_.get_allocator()),
      places_(heads_.get_allocator()) {}

void JointRows::reserve(std::size_t count) {
    for_each_array([&](std::size_t length, auto& array) { array.reserve(count * length); }, *this);
}

void JointRows::reserve_one_more() {
    for_each_array([](std::size_t length, auto& array) { make_room(array, array.size() + length); },
                   *this);
}

void JointRows::reserve_to_copy(const JointRows& other) {
    for_each_array([](std::size_t, auto& to, const auto& from) { to.reserve(from.size()); }, *this,
                   other);
    places_.reserve(other.places_.size());
}

std::uint32_t JointRows::add() noexcept {
    for_each_array(
        [](std::size_t length, auto& array) {
            assert(array.size() + length <= array.capacity());
            array.resize(array.size() + length);
        },
        *this);

    return static_cast<std::uint32_t>(size() - 1);
}

void JointRows::remove(std::size_t row) noexcept {
    for_each_array(
        [&](std::size_t length, auto& array) {
            const std::size_t last = array.size() - length;
            if (row * length != last) {
                std::copy_n(array.begin() + last, length, array.begin() + row * length);
            }
            array.resize(last);
        },
        *this);
    first_unlisted_ = std::min(first_unlisted_, size());
    if (row < size()) {
        note_new_nodes(row);
    }
}

void JointRows::note_new_nodes(std::size_t row) noexcept {
    heads_[row].listed = false;
    first_unlisted_ = std::min(first_unlisted_, row);
}

void JointRows::list_rows(const Scene& scene) {
    make_room(places_, index_count(scene));
    places_.resize(std::max(places_.size(), index_count(scene)));
    for (; first_unlisted_ < size(); ++first_unlisted_) {
        if (!std::exchange(heads_[first_unlisted_].listed, true)) {
            for (const Node& node : nodes(first_unlisted_)) {
                if (alive(scene, node)) {
                    places_[node.index()] = static_cast<std::size_t>(&node - nodes_.data());
                }
            }
        }
    }
}

std::uint32_t JointRows::find_taken(const Scene& scene, std::span<const Node> nodes) {
    list_rows(scene);
    // Each is listed as if it lay in one more row, which finds those that repeat.
    const std::size_t end = nodes_.size();
    for (std::uint32_t i = 0; i < nodes.size(); ++i) {
        if (nodes[i] != Node{}) {
            std::size_t& place = places_[nodes[i].index()];
            if (place < end + i && (place < end ? nodes_[place] : nodes[place - end]) == nodes[i]) {
                return i;
            }
            place = end + i;
        }
    }
    return no_index;
}

void JointRows::unbind_all() noexcept {
    for (RowHead& head : heads_) {
        head.bound = false;
    }
}

}  // namespace orrery::detail
