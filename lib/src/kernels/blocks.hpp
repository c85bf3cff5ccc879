// The hot data, as the kernels read and write it. A slot is a node's place in these arrays.
#pragma once

#include <orrery/detail/plain.hpp>

#include <array>
#include <bit>
#include <cstdint>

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

/// The locals of one block. Rotations are whole because they are what gets written every frame:
/// one store instead of four saves more than the kernel's transpose costs.
struct alignas(64) LocalBlock {
    float translations[3][block_size] = {};
    float scales[3][block_size] = {};
    Quat rotations[block_size] = {};

    static Float3 get(const float (&axes)[3][block_size], std::uint32_t lane) {
        return {axes[0][lane], axes[1][lane], axes[2][lane]};
    }
    static void set(float (&axes)[3][block_size], std::uint32_t lane, const Float3& value) {
        axes[0][lane] = value.x;
        axes[1][lane] = value.y;
        axes[2][lane] = value.z;
    }

    Trs get(std::uint32_t lane) const {
        return {get(translations, lane), rotations[lane], get(scales, lane)};
    }
    void set(std::uint32_t lane, const Trs& trs) {
        set(translations, lane, trs.translation);
        rotations[lane] = trs.rotation;
        set(scales, lane, trs.scale);
    }

    // These set a value, and say whether its bits have changed.

    static bool replace(float (&axes)[3][block_size], std::uint32_t lane, const Float3& value) {
        const auto bits = [](float x) { return std::bit_cast<std::uint32_t>(x); };
        const std::uint32_t difference = (bits(axes[0][lane]) ^ bits(value.x)) |
                                         (bits(axes[1][lane]) ^ bits(value.y)) |
                                         (bits(axes[2][lane]) ^ bits(value.z));
        set(axes, lane, value);
        return difference != 0;
    }
    bool replace(std::uint32_t lane, const Quat& rotation) {
        using Halves = std::array<std::uint64_t, 2>;
        const auto was = std::bit_cast<Halves>(rotations[lane]);
        const auto is = std::bit_cast<Halves>(rotation);
        rotations[lane] = rotation;
        return ((was[0] ^ is[0]) | (was[1] ^ is[1])) != 0;
    }
    bool replace(std::uint32_t lane, const Trs& trs) {
        const bool moved = replace(translations, lane, trs.translation);
        const bool turned = replace(lane, trs.rotation);
        return replace(scales, lane, trs.scale) || moved || turned;
    }
};

/// An affine matrix, by rows.
struct alignas(16) World {
    float rows[3][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
};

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
