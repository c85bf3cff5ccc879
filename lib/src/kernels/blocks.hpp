// The hot data, as the kernels read and write it. A slot is a node's place in these arrays.
//
// A block's rotations, and each row of its worlds, are four cache lines of four lanes. The kernel
// loads the lines whole and transposes each 128 bits alone, which leaves the lanes in the order of
// this square's columns. Translations and scales are stored in that order, so nothing else moves.
//
//     line 0     0   1   2   3
//     line 1     4   5   6   7        in a vector:  0 4 8 12  1 5 9 13  2 6 10 14  3 7 11 15
//     line 2     8   9  10  11
//     line 3    12  13  14  15
#pragma once

#include <orrery/detail/plain.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace orrery::detail {

/// Slots come in blocks as wide as the widest vector.
inline constexpr std::uint32_t block_size = 16;

/// One bit for each slot of a block.
using Lanes = std::uint16_t;
inline constexpr Lanes all_lanes = 0xFFFF;

inline std::uint32_t block_of(std::uint32_t slot) { return slot / block_size; }
inline std::uint32_t lane_of(std::uint32_t slot) { return slot % block_size; }
inline Lanes lane_bit(std::uint32_t slot) { return static_cast<Lanes>(1U << lane_of(slot)); }
inline Lanes without(Lanes lanes, Lanes others) { return static_cast<Lanes>(lanes & ~others); }

/// Where a lane lies in a vector of the whole block.
constexpr std::size_t to_place(std::size_t lane) { return lane % 4 * 4 + lane / 4; }
constexpr std::size_t to_lane(std::size_t place) { return to_place(place); }

/// Not std::popcount, which is a function call unless the build assumes the instruction.
inline std::uint32_t count_lanes(std::uint32_t lanes) {
    lanes -= (lanes >> 1) & 0x5555;
    lanes = (lanes & 0x3333) + ((lanes >> 2) & 0x3333);
    lanes = (lanes + (lanes >> 4)) & 0x0F0F;
    return (lanes + (lanes >> 8)) & 0x1F;
}

template <class Visit>
void for_each_slot(std::uint32_t block, std::uint32_t lanes, Visit visit) {
    for (; lanes != 0; lanes &= lanes - 1) {
        visit(block * block_size + static_cast<std::uint32_t>(std::countr_zero(lanes)));
    }
}

/// From a byte for each lane, which is 0 or 1.
inline Lanes lanes_in(const std::uint8_t* bytes) {
    static_assert(std::endian::native == std::endian::little);
    std::uint64_t halves[2];
    std::memcpy(halves, bytes, sizeof halves);
    constexpr std::uint64_t gather = 0x0102040810204080;
    return static_cast<Lanes>((halves[0] * gather) >> 56 | (halves[1] * gather) >> 56 << 8);
}

/// The locals of one block. Rotations are whole because they are what gets written every frame:
/// one store instead of four saves more than the kernel's transpose costs.
struct alignas(64) LocalBlock {
    float translations[3][block_size] = {};
    float scales[3][block_size] = {};
    Quat rotations[block_size] = {};

    static Float3 get(const float (&axes)[3][block_size], std::size_t lane) {
        const std::size_t place = to_place(lane);
        return {axes[0][place], axes[1][place], axes[2][place]};
    }
    static void set(float (&axes)[3][block_size], std::size_t lane, const Float3& value) {
        const std::size_t place = to_place(lane);
        axes[0][place] = value.x;
        axes[1][place] = value.y;
        axes[2][place] = value.z;
    }

    Trs get(std::size_t lane) const {
        return {get(translations, lane), rotations[lane], get(scales, lane)};
    }
    void set(std::size_t lane, const Trs& trs) {
        set(translations, lane, trs.translation);
        rotations[lane] = trs.rotation;
        set(scales, lane, trs.scale);
    }

    // These set a value, and say whether its bits have changed.

    static bool replace(float (&axes)[3][block_size], std::size_t lane, const Float3& value) {
        const auto bits = [](float x) { return std::bit_cast<std::uint32_t>(x); };
        const Float3 old = get(axes, lane);
        const std::uint32_t difference = (bits(old.x) ^ bits(value.x)) |
                                         (bits(old.y) ^ bits(value.y)) |
                                         (bits(old.z) ^ bits(value.z));
        set(axes, lane, value);
        return difference != 0;
    }
    static bool replace(Quat& stored, const void* rotation) {
        const auto half = [](const void* quaternion, std::size_t offset) {
            std::uint64_t bits = 0;
            std::memcpy(&bits, static_cast<const std::byte*>(quaternion) + offset, sizeof bits);
            return bits;
        };
        if (half(&stored, 0) == half(rotation, 0) && half(&stored, 8) == half(rotation, 8))
            [[unlikely]] {
            return false;
        }
        std::memcpy(static_cast<void*>(&stored), rotation, sizeof stored);
        return true;
    }
    bool replace(std::size_t lane, const Trs& trs) {
        const bool moved = replace(translations, lane, trs.translation);
        const bool turned = replace(rotations[lane], &trs.rotation);
        return replace(scales, lane, trs.scale) || moved || turned;
    }
};

/// blocks[slot / 16].rotations[slot % 16], in half the instructions that compilers find for that.
inline Quat& rotation_at(LocalBlock* blocks, std::size_t slot) {
    constexpr std::size_t vectors = offsetof(LocalBlock, rotations);
    const std::size_t place = slot + slot / block_size * (vectors / sizeof(Quat));
    return *reinterpret_cast<Quat*>(reinterpret_cast<std::byte*>(blocks) + vectors +
                                    place * sizeof(Quat));
}

/// An affine matrix, by rows.
struct alignas(16) World {
    float rows[3][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
};

/// The worlds of one block. A cache line holds one row of four lanes, and their other two rows
/// follow it.
struct alignas(64) WorldBlock {
    /// In floats, from one row of a world to the next.
    static constexpr std::size_t row_stride = 16;

    /// In floats, from the start of the first block to a slot's first row.
    static constexpr std::size_t offset(std::size_t slot) {
        // slot / 4 * 3 * row_stride + slot % 4 * 4, in fewer instructions.
        return (slot + (slot & ~std::size_t{3}) * 2) * 4;
    }

    float values[12 * block_size] = {};
};

/// A parent's slot, held as the place of its world, so that the kernel has no address to work out.
class ParentLink {
public:
    ParentLink() = default;
    explicit ParentLink(std::uint32_t slot)
        : offset_(static_cast<std::uint32_t>(WorldBlock::offset(slot))) {}

    std::uint32_t offset() const { return offset_; }

    /// Modulo 2^32, multiplying by this divides a multiple of 3.
    static constexpr std::uint32_t one_third = 0xAAAAAAAB;

    std::uint32_t block() const { return offset_ / (12 * block_size); }

    /// The same lane of another block.
    ParentLink in_block(std::uint32_t other) const {
        ParentLink link;
        link.offset_ = offset_ + (other - block()) * 12 * block_size;
        return link;
    }

    std::uint32_t slot() const { return (offset_ >> 4) * one_third * 4 + (offset_ >> 2 & 3); }

private:
    std::uint32_t offset_ = 0;
};

inline World load_world(const WorldBlock* worlds, std::uint32_t slot) {
    const float* first = reinterpret_cast<const float*>(worlds) + WorldBlock::offset(slot);
    World world;
    for (std::size_t row = 0; row < 3; ++row) {
        std::memcpy(world.rows[row], first + row * WorldBlock::row_stride, sizeof world.rows[row]);
    }
    return world;
}

inline void store_world(WorldBlock* worlds, std::uint32_t slot, const World& world) {
    float* first = reinterpret_cast<float*>(worlds) + WorldBlock::offset(slot);
    for (std::size_t row = 0; row < 3; ++row) {
        std::memcpy(first + row * WorldBlock::row_stride, world.rows[row], sizeof world.rows[row]);
    }
}

/// Drops the last row.
inline World from_columns(const Matrix4& matrix) {
    World world;
    for (int column = 0; column < 4; ++column) {
        for (int row = 0; row < 3; ++row) {
            world.rows[row][column] = matrix.columns[column][row];
        }
    }
    return world;
}

inline Matrix4 to_columns(const World& world) {
    Matrix4 matrix;
    for (int column = 0; column < 4; ++column) {
        for (int row = 0; row < 3; ++row) {
            matrix.columns[column][row] = world.rows[row][column];
        }
    }
    return matrix;
}

}  // namespace orrery::detail
