// The hot data, as the kernels read and write it. A slot is a node's place in these arrays.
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

    static Float3 get(const float (&axes)[3][block_size], std::size_t lane) {
        return {axes[0][lane], axes[1][lane], axes[2][lane]};
    }
    static void set(float (&axes)[3][block_size], std::size_t lane, const Float3& value) {
        axes[0][lane] = value.x;
        axes[1][lane] = value.y;
        axes[2][lane] = value.z;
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
        const std::uint32_t difference = (bits(axes[0][lane]) ^ bits(value.x)) |
                                         (bits(axes[1][lane]) ^ bits(value.y)) |
                                         (bits(axes[2][lane]) ^ bits(value.z));
        set(axes, lane, value);
        return difference != 0;
    }
    static bool replace(Quat& stored, const void* rotation) {
        std::uint64_t was[2], is[2];
        std::memcpy(was, &stored, sizeof was);
        std::memcpy(is, rotation, sizeof is);
        std::memcpy(static_cast<void*>(&stored), is, sizeof is);
        return was[0] != is[0] || was[1] != is[1];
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
    const std::size_t bytes =
        slot * sizeof(Quat) + (slot - slot % block_size) * (vectors / block_size) + vectors;
    return *reinterpret_cast<Quat*>(reinterpret_cast<std::byte*>(blocks) + bytes);
}

/// An affine matrix, by rows.
struct alignas(16) World {
    float rows[3][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
};

/// The worlds of one block. The rows of lanes i and i + 4 alternate, because that is how they come
/// out of a transpose of eight lanes: a pair is then one store, with no shuffle to part them.
///
///     lane 0 row 0, lane 4 row 0, lane 0 row 1, lane 4 row 1, lane 0 row 2, lane 4 row 2, lane 1
///     ...
struct alignas(64) WorldBlock {
    /// In floats, from one row of a world to the next.
    static constexpr std::size_t row_stride = 8;

    /// In floats, from the start of the first block to a slot's first row.
    static constexpr std::size_t offset(std::size_t slot) {
        return ((slot & ~std::size_t{7}) + 2 * (slot & 3)) * 12 + (slot & 4);
    }

    float values[12 * block_size] = {};
};

/// A parent's slot, held as the place of its world, so that the kernel has no address to work out.
class ParentLink {
public:
    ParentLink() = default;
    explicit ParentLink(std::uint32_t slot)
        : offset_(static_cast<std::uint32_t>(WorldBlock::offset(slot))) {}

    std::size_t offset() const { return offset_; }

    /// Modulo 2^32, multiplying by this divides a multiple of 3.
    static constexpr std::uint32_t one_third = 0xAAAAAAAB;

    std::uint32_t block() const { return offset_ / (12 * block_size); }
    std::uint32_t slot() const {
        const std::uint32_t pair = (offset_ >> 3) * one_third;
        return pair + (pair & ~3U) + (offset_ & 4);
    }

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
