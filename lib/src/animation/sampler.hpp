// What one page of one clip holds at a time.
#pragma once

#include "animation/clip_data.hpp"
#include "kernels/poses.hpp"

namespace orrery::detail {

/// Sets the values of `page.moving` in `out`, and no others.
void sample_moving(const PoseKernels& kernels, const ClipData& clip, const ClipPage& page,
                   double time, PosePage& out);

/// Sets the values of one bundle's tracks.
void sample_bundle(const PoseKernels& kernels, const ClipData& clip, const Bundle& bundle,
                   double time, PosePage& out);

/// Sets the values of the page's constant tracks in `out`.
void copy_constants(const ClipPage& page, PosePage& out);

}  // namespace orrery::detail
