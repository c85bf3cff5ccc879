// How a clip is stored.
//
// A track that never changes is one value, and is not sampled. The others of a page form bundles,
// whose tracks are interpolated alike, side by side in SIMD. Where they share their key times, the
// keys lie in rows, and one search finds two runs of values:
//
//                 track 0   track 1   track 2 ...
//       key 0   [   q         q         q       ]
//       key 1   [   q         q         q       ]  <- before
//       key 2   [   q         q         q       ]  <- after
//
// Tracks with times of their own form a ragged bundle. It keeps each track's keys together, and
// still needs one search: in the merged times, whose `KeyIndex` tells where each track has got to.
//
// In both, the first and last keys stand twice, so that a time outside the keys has two to lie
// between. A cubic spline has three values to a key: in-tangent, value and out-tangent.
#pragma once

#include <orrery/animation/clip.hpp>

#include "animation/assets.hpp"
#include "animation/timeline.hpp"
#include "kernels/poses.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace orrery::detail {

/// The most tracks in a bundle: the translations and scales of a page.
inline constexpr std::size_t max_bundle_width = 2 * page_joints;

/// For each span of a ragged bundle's merged times, the key that each track has last reached. A
/// full row for every span would take memory by the square, so a span has a row and a few steps
/// from it.
struct KeyIndex {
    struct Span {
        std::size_t row;                    ///< Where its row starts in `rows`.
        std::size_t first_step, last_step;  ///< In `steps`.
    };

    std::vector<Span> spans;          ///< By the number of merged times that have been reached.
    std::vector<std::uint32_t> rows;  ///< Positions of keys in the bundle.
    std::vector<std::uint8_t> steps;  ///< The tracks that go on by one key.

    /// Of each key.
    std::vector<float> times;
};

struct Bundle {
    Interpolation interpolation = Interpolation::linear;
    bool rotations = false;
    std::size_t width = 0;  ///< The number of tracks.
    std::size_t timeline = 0;
    std::vector<std::uint8_t> places;  ///< In a `PosePage`, for each track. Padded for the kernels.
    std::vector<Float4> values;  ///< Padded too. Rotations are of unit length, except in splines.
    std::optional<KeyIndex> ragged;
};

struct ClipPage {
    std::size_t index = 0;
    JointSets keyed{};
    JointSets moving{};           ///< Those of `keyed` that are in a bundle.
    std::vector<Bundle> bundles;  ///< Those that share a timeline follow each other.

    /// The linear tracks of one bundle of vectors and one of rotations, both in rows, can be
    /// interpolated by the kernel that composes. These are those bundles' positions, their tracks,
    /// and by place in the page each one's column.
    std::optional<std::size_t> direct_vectors, direct_rotations;
    JointSets direct{};
    std::array<std::uint8_t, PosePage::spare> columns{};

    std::vector<std::uint8_t> constant_places;
    std::vector<Float4> constants;
    std::vector<float> constant_ends;  ///< The time of each one's last key.
};

struct ClipData final : SharedData {
    double duration = 0;

    /// Some value is so large that interpolating it could overflow.
    bool may_overflow = false;

    std::vector<Timeline> timelines;
    std::vector<ClipPage> pages;  ///< Those that have a track, in order.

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

/// Null for a clip that was made with no call of `create`.
inline const ClipData* data_of(const Clip& clip) {
    return static_cast<const ClipData*>(Assets::data(clip));
}

/// Takes any clip, null included.
inline const ClipPage* page_of(const ClipData* clip, std::size_t index) {
    return clip != nullptr ? clip->find_page(index) : nullptr;
}

/// Up to this size, no sum of a few values overflows.
inline constexpr double safe_magnitude = 1e37;

/// Takes valid tracks.
std::unique_ptr<ClipData> pack_tracks(std::span<const Track> tracks, float tolerance);

}  // namespace orrery::detail
