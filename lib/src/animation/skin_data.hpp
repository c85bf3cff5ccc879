#pragma once

#include "animation/joint_walk.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace orrery::detail {

struct SkinData {
    std::vector<std::uint32_t> joints;
    std::vector<float>
        inverse_binds;              ///< As `PaletteRun::binds`, with `joints.size()` as the stride.
    std::size_t joints_needed = 0;  ///< The greatest of `joints`, plus one.

    /// For compact instances, and so only if no joint is past their limit: the set of `joints`, and
    /// the offset of each one's world in a pose.
    JointMask used;
    std::vector<std::uint32_t> pose_offsets;
};

}  // namespace orrery::detail
