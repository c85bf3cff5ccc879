// What one page of one clip holds at a time.
#pragma once

#include "animation/assets/clip_data.hpp"
#include "kernels/pose/poses.hpp"

#include <span>

namespace orrery::detail {

/// Sets the values of the tracks of some bundles of a page.
void sample_bundles(const PoseKernels& kernels, const ClipData& clip,
                    std::span<const Bundle> bundles, double time, PosePage& out);

/// Sets the values of `page.moving` in `out`, and no others.
inline void sample_moving(const PoseKernels& kernels, const ClipData& clip, const ClipPage& page,
                          double time, PosePage& out) {
    sample_bundles(kernels, clip, page.bundles, time, out);
}

/// Sets the values of the page's constant tracks in `out`.
void copy_constants(const ClipPage& page, PosePage& out);

}  // namespace orrery::detail
