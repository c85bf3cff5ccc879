#include "animation/joint_rows.hpp"

#include <algorithm>
#include <cassert>

namespace orrery::detail {

JointRows::JointRows(Allocator* allocator, std::size_t joints)
    : joints_(joints),
      heads_(HostAllocator<RowHead>(allocator)),
      nodes_(heads_.get_allocator()),
      slots_(heads_.get_allocator()),
      world_offsets_(heads_.get_allocator()),
      pages_(heads_.get_allocator()),
      bound_(heads_.get_allocator()) {}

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
}

void JointRows::unbind_all() noexcept {
    for (RowHead& head : heads_) {
        head.bound = false;
    }
}

}  // namespace orrery::detail
