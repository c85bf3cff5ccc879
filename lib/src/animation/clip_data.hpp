// How a clip is stored.
//
// Tracks of one page and one property that have the same times and interpolation form a bundle. Its
// keys lie in rows, so one search finds two runs of values that go straight into SIMD:
//
//                 joint 3   joint 4   joint 5 ...
//       key 0   [   q         q         q       ]
//       key 1   [   q         q         q       ]  <- before
//       key 2   [   q         q         q       ]  <- after
//
// A cubic spline has three rows to a key: in-tangents, values and out-tangents. A track whose value
// never changes is cut down to one key, so that all of them share a bundle.
#pragma once

#include <orrery/animation/clip.hpp>
#include <orrery/detail/plain.hpp>

#include "animation/page.hpp"
#include "animation/timeline.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace orrery::detail {

struct Bundle {
    JointSet joints = 0;
    std::size_t first_value = 0;  ///< In `rotations` or `vectors`.
    std::uint32_t width = 0;      ///< The number of joints, and so of values in a row.
    std::uint32_t timeline = 0;
    Interpolation interpolation = Interpolation::linear;
};

/// The tracks of one property of one page.
struct Section {
    JointSet keyed = 0;
    std::vector<Bundle> linear;
    std::vector<Bundle> others;
};

struct ClipPage {
    std::size_t index = 0;
    std::array<Section, property_count> sections;
};

struct ClipData {
    std::vector<Timeline> timelines;
    std::vector<ClipPage> pages;  ///< Those that have a track, in order.
    std::vector<Quat> rotations;  ///< Ends in padding. Of unit length, but for cubic splines.
    std::vector<Float3> vectors;  ///< Translations and scales.

    /// Null if the page has no track.
    const ClipPage* find_page(std::size_t index) const {
        if (index < pages.size() && pages[index].index == index) {
            return &pages[index];
        }
        const auto found = std::partition_point(
            pages.begin(), pages.end(), [&](const ClipPage& page) { return page.index < index; });
        return found != pages.end() && found->index == index ? &*found : nullptr;
    }
};

}  // namespace orrery::detail
