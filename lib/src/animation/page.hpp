// A skeleton is posed 64 joints at a time. Then a set of joints is one word, and the work space of
// any skeleton fits on the stack.
#pragma once

#include "binding/slerp.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace orrery::detail {

inline constexpr std::size_t page_joints = 64;
inline constexpr std::size_t property_count = 3;

/// Bit i is joint i of a page.
using JointSet = std::uint64_t;

/// A value for each joint of a page, and room for `slerp` to run over.
template <class Value>
struct alignas(64) PageOf : std::array<Value, page_joints + slerp_padding> {};

constexpr std::size_t pages_for(std::size_t joints) {
    return (joints + page_joints - 1) / page_joints;
}

/// The joints from `first` on, without a gap.
struct JointRun {
    std::size_t first = 0;
    std::size_t count = 0;
};

/// From the lowest joint to the highest, of a set that is not empty.
inline JointRun extent_of(JointSet joints) {
    const std::size_t first = std::countr_zero(joints);
    return {first, page_joints - std::countl_zero(joints) - first};
}

template <class Visit>
void for_each_joint(JointSet joints, const Visit& visit) {
    for (; joints != 0; joints &= joints - 1) {
        visit(static_cast<std::size_t>(std::countr_zero(joints)));
    }
}

template <class Visit>
void for_each_run(JointSet joints, const Visit& visit) {
    while (joints != 0) {
        const std::size_t first = std::countr_zero(joints);
        visit(JointRun{first, static_cast<std::size_t>(std::countr_one(joints >> first))});
        // The carry runs through the lowest run and clears it.
        joints &= joints + (JointSet{1} << first);
    }
}

}  // namespace orrery::detail
