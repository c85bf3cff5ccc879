#pragma once

#include <orrery/animation/skin.hpp>

#include "animation/assets/joint_walk.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace orrery::detail {

struct SkinData {
    std::vector<std::uint32_t> joints;
    std::vector<World> inverse_binds;

    /// The same two, as a `PaletteRun` has them.
    std::vector<std::uint32_t> padded_joints;
    std::vector<BindBlock> bind_blocks;

    std::size_t joints_needed = 0;  ///< The greatest of `joints`, plus one.

    /// For compact instances, and so only if no joint is past their limit.
    JointMask used;
    std::vector<std::uint32_t> first_entries, next_entries;  ///< As in `SkinEntries`.

    Skeleton skeleton;  ///< The one that it is named after, which has all its joints; or empty.
    std::vector<std::string> unmatched;
};

/// As `make_skin`, for a skin that is named after `skeleton`.
ORRERY_ANIMATION_API Result<Skin> make_skin(std::span<const std::uint32_t> joints,
                                            const Values& inverse_binds, const Skeleton& skeleton,
                                            std::vector<std::string> unmatched) noexcept;

/// The palettes of one call, in the caller's buffer.
struct PaletteOutput {
    std::byte* palette(std::size_t number) const {
        return out + number * skin.joints.size() * stride;
    }

    /// All of one palette, from worlds that lie at `offsets` by joint.
    PaletteRun run(std::size_t number, const float* worlds, const std::uint32_t* offsets,
                   std::size_t row_stride) const {
        return {.worlds = worlds,
                .offsets = offsets,
                .joints = skin.padded_joints.data(),
                .row_stride = row_stride,
                .binds = skin.bind_blocks.data(),
                .count = skin.joints.size(),
                .out = palette(number),
                .out_stride = stride,
                .columns = columns};
    }

    const SkinData& skin;
    std::byte* out;
    std::size_t stride;
    bool columns;
};

}  // namespace orrery::detail
