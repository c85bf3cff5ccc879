#pragma once

#include <orrery/animation/skin.hpp>

#include "animation/assets/skeleton_data.hpp"
#include "kernels/pose/pose_work.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace orrery::detail {

struct SkinData {
    std::vector<std::uint32_t> joints;
    std::vector<World> inverse_binds;

    std::size_t joints_needed = 0;  ///< The greatest of `joints`, plus one.

    /// As in `SkinEntries`, but empty if some joint is past the limit of compact instances.
    std::vector<std::uint32_t> first_entries, next_entries;
    std::vector<std::uint32_t> by_joint;  ///< The entries, sorted by their joints.
    SkinEntries entries{};

    /// The joints that it needs of `skeleton`, if that has no more than compact instances may.
    JointMask needed{};
    Skeleton skeleton;  ///< The one that it is named after, which has all its joints; or empty.
    std::vector<std::string> unmatched;
};

/// As `make_skin`, for a skin that is named after `skeleton`.
ORRERY_ANIMATION_API Result<Skin> make_skin(std::span<const std::uint32_t> joints,
                                            const Values& inverse_binds, const Skeleton& skeleton,
                                            std::vector<std::string> unmatched) noexcept;

/// The same within `build_asset`.
Skin build_skin(std::span<const std::uint32_t> joints, const Values& inverse_binds,
                const Skeleton& skeleton, std::vector<std::string> unmatched);

/// The joints of the skin and their ancestors, in a skeleton that compact instances may have.
JointMask needed_joints(const SkinData& skin, const SkeletonData& skeleton);

}  // namespace orrery::detail
