// Poses of skeletons, as the kernels read and write them.
//
// A skeleton is posed a page of 64 joints at a time. Then a set of joints is one word, and the work
// space for any skeleton fits on the stack. Every value is four floats, so that it moves in one
// piece.
#pragma once

#include "kernels/blocks.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace orrery::detail {

inline constexpr std::size_t page_joints = 64;

constexpr std::size_t pages_for(std::size_t joints) {
    return (joints + page_joints - 1) / page_joints;
}

/// Translation, rotation and scale are numbered as in `Property` and `Channel`.
inline constexpr std::size_t translation_part = 0, rotation_part = 1, scale_part = 2,
                             property_count = 3;

/// Bit i is joint i of a page.
using JointSet = std::uint64_t;

/// A set for each property.
struct JointSets : std::array<JointSet, property_count> {
    JointSets& operator|=(const JointSets& other) {
        for (std::size_t property = 0; property < property_count; ++property) {
            (*this)[property] |= other[property];
        }
        return *this;
    }
};

template <class Visit>
void for_each_joint(JointSet joints, const Visit& visit) {
    for (; joints != 0; joints &= joints - 1) {
        visit(static_cast<std::size_t>(std::countr_zero(joints)));
    }
}

/// A quaternion, a row of a world, or a vector and a 0.
struct alignas(16) Float4 {
    float x, y, z, w;
};

inline Float4 to_float4(const Float3& v) { return {v.x, v.y, v.z, 0}; }
inline Float4 to_float4(const Quat& q) { return {q.x, q.y, q.z, q.w}; }
inline Float3 to_vector(const Float4& v) { return {v.x, v.y, v.z}; }
inline Quat to_rotation(const Float4& q) { return {q.x, q.y, q.z, q.w}; }

/// The locals of a page. A joint's three values may also be the rows of its world.
struct alignas(64) PosePage {
    /// The place that takes what a kernel computes in its unused lanes.
    static constexpr std::size_t spare = property_count * page_joints;

    /// In floats, from one of a joint's values to the next.
    static constexpr std::size_t row_stride = 4 * page_joints;

    static constexpr std::size_t place(std::size_t property, std::size_t joint) {
        return property * page_joints + joint;
    }

    /// In floats, from the start of a skeleton's first page to a joint's first value.
    static constexpr std::size_t offset(std::size_t joint) {
        return joint / page_joints * (sizeof(PosePage) / sizeof(float)) + joint % page_joints * 4;
    }

    Float4* of(std::size_t property) { return values + place(property, 0); }
    const Float4* of(std::size_t property) const { return values + place(property, 0); }

    Trs local(std::size_t joint) const {
        return {to_vector(of(translation_part)[joint]), to_rotation(of(rotation_part)[joint]),
                to_vector(of(scale_part)[joint])};
    }

    void set_local(std::size_t joint, const Trs& trs) {
        of(translation_part)[joint] = to_float4(trs.translation);
        of(rotation_part)[joint] = to_float4(trs.rotation);
        of(scale_part)[joint] = to_float4(trs.scale);
    }

    World world(std::size_t joint) const {
        World found;
        for (std::size_t row = 0; row < 3; ++row) {
            std::memcpy(found.rows[row], of(row) + joint, sizeof(Float4));
        }
        return found;
    }

    void set_world(std::size_t joint, const World& world) {
        for (std::size_t row = 0; row < 3; ++row) {
            std::memcpy(of(row) + joint, world.rows[row], sizeof(Float4));
        }
    }

    Float4 values[spare + 1];
};

/// One weight for each of a run of values, or, where that is null, the same for all.
struct Weights {
    const float* each = nullptr;
    float all = 0;
};

/// One term of an average, whose shares add up to 1.
struct WeightedRotations {
    const Float4* rotations;
    JointSet negated;
    float share;
};

/// The two keys around a time, for each of `count` tracks, and the place in a page that each track
/// sets. Every array is read up to the next multiple of `block_size`.
struct KeyPairs {
    const Float4* before;
    const Float4* after;
    Weights fractions;
    const std::uint8_t* places;
    std::size_t count;
};

/// Linear tracks that have times of their own. Each has reached one key, and the next lies after
/// it.
struct RaggedKeys {
    /// The floats that are read past the last of `times`.
    static constexpr std::size_t spare_times = 2;

    const float* times;
    const Float4* values;
    const std::uint32_t* reached;  ///< This and `places` go by track, as in `KeyPairs`.
    const std::uint8_t* places;
    std::size_t count;
    double time;
};

/// What cubic splines need beside their keys, of which each track has its own fraction.
struct Tangents {
    const Float4* leaving;
    const Float4* arriving;
    const double* seconds;  ///< From each key before to the key after.
};

/// A joint's turn in a walk that takes parents first. The worlds that later joints need are held in
/// a few numbered registers; register 0 holds the world that the skeleton stands in.
struct JointStep {
    static constexpr std::size_t registers = 12;

    std::uint16_t joint;
    std::uint16_t remainder;  ///< For the caller: which remainder the joint has, from 1, or 0.
    std::uint8_t parent_register, own_register;
};

/// Where each lane has got to in some linear tracks whose keys lie in rows.
struct KeyRows {
    struct Places {
        std::uint32_t offsets[block_size];  ///< In floats, to the row before the lane's time.
        float fractions[block_size];        ///< Below 1.
    };

    const Float4* values;
    std::size_t width;  ///< The values in a row.
    Places latest;
    Places previous;  ///< In the tick before, if the group is between two.
};

/// Where the locals of a page come from. Those in neither set are the same in every lane.
struct PageSources {
    JointSets posed{};         ///< From each lane's own pose.
    JointSets interpolated{};  ///< Straight from keys, which saves storing and loading them.
    const std::uint8_t* columns =
        nullptr;  ///< By place in the page: the track's place in its rows.
    KeyRows vectors, rotations;
};

/// A skin, by joint.
struct SkinEntries {
    static constexpr std::uint32_t none = 0xFFFFFFFF;

    std::span<const std::uint32_t>
        first;                   ///< By joint, up to the last that has one: its first entry.
    const std::uint32_t* next;   ///< By entry: another of the same joint.
    const World* inverse_binds;  ///< By entry.
    std::size_t count;
};

/// Characters of one skeleton that are composed together, one in each lane. Every array by lane is
/// filled for all the kernel's lanes, so spare ones repeat a character.
struct PoseGroup {
    std::span<const JointStep> steps;
    const PageSources* sources;  ///< By page.
    const PosePage* shared;
    const PosePage* poses;
    std::uint32_t pose_offsets[block_size];  ///< In floats, from `poses`.
    World anchors[block_size];

    /// If below 1, the tracks that come straight from keys are blended from the tick before.
    float tick_fraction;

    SkinEntries skin;
    std::byte* palettes[block_size];
    std::size_t out_stride;

    bool columns;  ///< 4x4 by columns, and not 3x4 by rows.
};

/// The inverse binds of 16 entries, by row and column.
struct alignas(64) BindBlock {
    float numbers[3][4][block_size];
};

/// Some entries of a palette. `joints` and `binds` repeat the last up to a multiple of
/// `block_size`.
struct PaletteRun {
    const float* worlds;
    const std::uint32_t* offsets;  ///< By joint, in floats from `worlds` to its first row.
    const std::uint32_t* joints;   ///< By entry.
    std::size_t row_stride;

    const BindBlock* binds;

    std::size_t count;
    std::byte* out;
    std::size_t out_stride;
    bool columns;  ///< 4x4 by columns, and not 3x4 by rows.
};

/// The animation kernels of one instruction set.
struct PoseKernels {
    /// The most poses in a `PoseGroup`.
    std::size_t lanes;

    /// These interpolate tracks into a page.
    void (*sample_vectors)(const KeyPairs& keys, PosePage& out);
    void (*sample_rotations)(const KeyPairs& keys, PosePage& out);
    void (*sample_splines)(const KeyPairs& keys, const Tangents& tangents, bool normalize,
                           PosePage& out);
    void (*sample_ragged)(const RaggedKeys& keys, bool rotations, PosePage& out);

    /// For `count` tracks, each with its own two keys: the time from one to the other, and how much
    /// of that has passed at `time`. Goes on to the next multiple of `block_size`.
    void (*find_fractions)(const float* before, const float* after, double time, std::size_t count,
                           double* seconds, float* fractions);

    // These four go on to the next multiple of `block_size`. A rotation whose bit is in `negated`
    // counts as its opposite, and the signs then say which way round to go.

    /// These move each value of `pose` towards `target` by its weight, the rotations by slerp.
    void (*mix_vectors)(Float4* pose, const Float4* target, Weights weights, std::size_t count);
    void (*mix_rotations)(Float4* pose, const Float4* target, Weights weights, JointSet negated,
                          std::size_t count);

    /// A mean that does not depend on the order of its terms, and that tends to slerp as all but
    /// two of their shares tend to 0.
    void (*average_rotations)(std::span<const WeightedRotations> terms, Float4* out,
                              std::size_t count);

    /// Applies an additive clip's values for one property, each by its weight.
    void (*add_differences)(std::size_t property, Float4* pose, const Float4* differences,
                            Weights weights, JointSet negated, std::size_t count);

    /// Blends two ticks into `latest`, as a hierarchy would: `joints`, and perhaps other values
    /// too.
    void (*blend_ticks)(const PosePage& previous, PosePage& latest, float fraction,
                        const JointSets& joints);

    /// Writes the palettes of a group, and reads nothing of them.
    void (*compose)(const PoseGroup& group);

    /// Writes world * inverse bind for each entry, in order, and reads nothing of the output.
    void (*write_palette)(const PaletteRun& run);
};

}  // namespace orrery::detail
