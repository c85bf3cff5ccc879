// Poses of skeletons, as the kernels read and write them.
//
// A skeleton's joints are put in an order in which parents come first, and a joint's position in
// that order is its place. Sixteen successive places are a run. Poses are made a run at a time, so
// the working space for any skeleton fits on the stack.

#pragma once

#include "kernels/blocks.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace orrery::detail {

inline constexpr std::size_t run_joints = 16;

constexpr std::size_t runs_for(std::size_t joints) {
    return (joints + run_joints - 1) / run_joints;
}

/// Translation, rotation and scale are numbered as in `Property` and `Channel`.
inline constexpr std::size_t translation_part = 0, rotation_part = 1, scale_part = 2,
                             property_count = 3;

/// A local is ten numbers. These give where a property's lie among them.
constexpr std::size_t first_number(std::size_t property) { return property * 7 / 2; }
constexpr std::size_t numbers_in(std::size_t property) { return property == rotation_part ? 4 : 3; }
inline constexpr std::size_t local_numbers = 10;

/// Bit i is the joint in lane i of a run.
using JointSet = std::uint16_t;

inline JointSet joint_bit(std::size_t place) {
    return static_cast<JointSet>(1U << place % run_joints);
}

/// A set for each property.
struct JointSets : std::array<JointSet, property_count> {
    JointSet any() const { return (*this)[0] | (*this)[1] | (*this)[2]; }
    JointSet all() const { return (*this)[0] & (*this)[1] & (*this)[2]; }

    JointSets& operator|=(const JointSets& other) {
        for (std::size_t property = 0; property < property_count; ++property) {
            (*this)[property] |= other[property];
        }
        return *this;
    }

    JointSets operator&(JointSet joints) const {
        JointSets sets = *this;
        for (JointSet& set : sets) {
            set &= joints;
        }
        return sets;
    }
};

constexpr JointSets in_every_property(JointSet joints = 0xFFFF) {
    return {{joints, joints, joints}};
}

template <class Visit>
void for_each_bit(std::uint32_t bits, const Visit& visit) {
    for (; bits != 0; bits &= bits - 1) {
        visit(static_cast<std::size_t>(std::countr_zero(bits)));
    }
}

/// The locals of a run, with a joint in each lane.
struct alignas(64) PoseRun {
    /// A translation or a scale has 0 as its w.
    Quat value(std::size_t property, std::size_t lane) const {
        const std::size_t first = first_number(property);
        return {numbers[first][lane], numbers[first + 1][lane], numbers[first + 2][lane],
                property == rotation_part ? numbers[first + 3][lane] : 0};
    }

    Float3 vector(std::size_t property, std::size_t lane) const {
        const Quat found = value(property, lane);
        return {found.x, found.y, found.z};
    }

    void set_value(std::size_t property, std::size_t lane, const Quat& value) {
        const float given[] = {value.x, value.y, value.z, value.w};
        for (std::size_t i = 0; i < numbers_in(property); ++i) {
            numbers[first_number(property) + i][lane] = given[i];
        }
    }

    Trs local(std::size_t lane) const {
        return {vector(translation_part, lane), value(rotation_part, lane),
                vector(scale_part, lane)};
    }

    void set_local(std::size_t lane, const Trs& local) {
        const auto& [t, r, s] = local;
        set_value(translation_part, lane, {t.x, t.y, t.z, 0});
        set_value(rotation_part, lane, r);
        set_value(scale_part, lane, {s.x, s.y, s.z, 0});
    }

    float numbers[local_numbers][run_joints];
};

/// Identity in every lane.
inline constexpr PoseRun identity_run = [] {
    PoseRun run{};
    for (std::size_t number = first_number(rotation_part) + 3; number < local_numbers; ++number) {
        for (float& lane : run.numbers[number]) {
            lane = 1;
        }
    }
    return run;
}();

/// The numbers of a run whose properties may each lie elsewhere, and so be shared.
struct PoseRows {
    constexpr PoseRows(const PoseRun& run)  // NOLINT(google-explicit-constructor): it is a view
        : first{run.numbers[first_number(0)], run.numbers[first_number(1)],
                run.numbers[first_number(2)]} {}

    const float* row(std::size_t property, std::size_t number) const {
        return first[property] + number * run_joints;
    }

    PoseRun copy() const {
        PoseRun run;
        for (std::size_t property = 0; property < property_count; ++property) {
            std::memcpy(run.numbers[first_number(property)], first[property],
                        numbers_in(property) * sizeof run.numbers[0]);
        }
        return run;
    }

    const float* first[property_count];
};

/// A run of a skeleton. The worlds that later joints need are held in a few numbered registers, of
/// which 0 holds the world that the skeleton stands in.
struct SkeletonRun {
    PoseRun rest = identity_run;
    std::uint32_t joints[run_joints] = {};  ///< By lane. 0 past the skeleton's end.
    std::uint8_t parent_registers[run_joints] = {}, own_registers[run_joints] = {};
    std::uint32_t index = 0;
    JointSet present = 0;
};

/// Up to four runs of a skeleton, in the order in which one character is composed: by depth, so
/// that a joint seldom has to wait for the one before.
struct SkeletonSection {
    static constexpr std::size_t most_runs = 4, most_places = most_runs * run_joints;

    /// Places count from the section's first. A parent that is not in it has `most_places` plus its
    /// register.
    struct Link {
        std::uint8_t place, parent;
    };

    Link links[most_places];
    std::uint32_t size = 0, first_run = 0;
};

}  // namespace orrery::detail
