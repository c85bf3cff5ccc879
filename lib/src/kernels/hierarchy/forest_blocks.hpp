// What the kernel of a `Forest` is given. An entry is a position in the host's arrays.
#pragma once

#include "kernels/blocks.hpp"
#include "kernels/hierarchy/matrix_output.hpp"

#include <cstddef>
#include <cstdint>

namespace orrery::detail {

/// The most blocks of worlds that a tile needs at once. They lie on the stack.
inline constexpr std::uint32_t forest_ring_blocks = 35;

/// Up to sixteen entries, none of which is the parent of another. The first `count` places are in
/// use, and the others repeat the first.
struct ForestBlock {
    std::uint32_t entries[block_size] = {};  ///< By place.
    ParentLink parents[block_size] = {};     ///< By lane.
    std::uint32_t home = 0;                  ///< The block that receives its worlds.

    /// The entries to prefetch meanwhile, which are its share of the next tile's.
    std::uint32_t fetch_first = 0;
    std::uint16_t fetch_count = 0;

    std::uint8_t count = 0;
    bool under_trunk = false;  ///< Its parents lie in the trunk's worlds, and not in the tile's.
};

/// One field of every entry.
struct HostField {
    const std::byte* first = nullptr;
    std::size_t stride = 0;

    const std::byte* at(std::size_t entry) const { return first + entry * stride; }
};

/// The host's locals: either `matrices`, or the three parts.
struct HostLocals {
    HostField matrices{}, translations{}, rotations{}, scales{};
    bool w_first = false;

    /// Whether the translation and the scale each touch another part, so that four floats can be
    /// loaded for three. The extra float is then the one before if the `_lead` is 1, and otherwise
    /// the one after.
    bool adjacent = false;
    std::size_t translation_lead = 0, scale_lead = 0;
};

/// One call of `Forest::compose`.
struct ForestPass {
    HostLocals locals;
    MatrixOutput out;
    const WorldBlock* trunk = nullptr;  ///< Slot 0 holds identity.

    /// The arrays to prefetch. Fields of one struct count as one.
    HostField streams[4] = {};
    std::size_t stream_count = 0;

    /// Gives the world of an entry whose local the kernel cannot handle, such as one with a NaN.
    World (*compose_apart)(const void* context, std::uint32_t entry, const World& parent) = nullptr;
    const void* context = nullptr;
};

}  // namespace orrery::detail
