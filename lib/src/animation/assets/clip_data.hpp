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

#include "animation/assets/assets.hpp"
#include "animation/assets/curve_set.hpp"
#include "animation/assets/key_signs.hpp"
#include "animation/assets/root_path.hpp"
#include "kernels/pose/poses.hpp"
#include "kernels/pose/timeline.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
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

    /// Of each key, and then `RaggedKeys::spare_times` more.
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

    KeySigns signs;

    std::vector<std::uint8_t> constant_places;
    std::vector<Float4> constants;
    std::vector<float> constant_ends;  ///< The time of each one's last key.
};

/// All of a clip but its tracks. A derived clip starts from a copy of this.
struct ClipTraits {
    double duration = 0;  ///< The value of a float, and not negative.

    /// Empty if the clip never had a key.
    std::optional<float> first_key_time;

    /// The tracks hold differences, and the ordinary sampler gives those. With a weight w a layer
    /// applies them as
    ///
    ///     translation + w * t,    rotation * slerp(identity, r, w),    scale * (1 + w * (s - 1)),
    ///
    /// and a curve as value + w * c. What the clip does not key has no difference: it counts as
    /// identity or 0, and not as the rest pose.
    bool additive = false;

    /// By time, from 0 to `duration` with both included. Equal times are in the caller's order.
    std::vector<Marker> markers;

    /// What has been taken out of the tracks. `root_motion->between(from, to)` gives the move.
    std::optional<RootPath> root_motion;

    /// `curves.sample(time, visit)` gives the values. One that the clip lacks counts as its rest
    /// value, which `SkeletonData::curves` has.
    CurveSet curves;

    /// The one that it is named after, which has all its joints; or empty. See fit.hpp.
    Skeleton skeleton;
    std::vector<std::string> unmatched;
};

struct ClipContent : ClipTraits {
    std::vector<std::uint32_t> keyed_joints;  ///< In rising order.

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

struct ClipData final : SharedData, ClipContent {
    explicit ClipData(ClipContent content) : ClipContent(std::move(content)) {}
};

inline Clip to_clip(ClipContent content) {
    return Assets::own<Clip>(std::make_unique<ClipData>(std::move(content)));
}

/// Null for a clip that was made with no call of `create`.
inline const ClipData* data_of(const Clip& clip) {
    return static_cast<const ClipData*>(Assets::data(clip));
}

/// Takes any clip.
const ClipContent& content_of(const Clip& clip);

/// Takes any clip, null included.
inline const ClipPage* page_of(const ClipData* clip, std::size_t index) {
    return clip != nullptr ? clip->find_page(index) : nullptr;
}

/// Up to this size, no sum of a few values overflows.
inline constexpr double safe_magnitude = 1e37;

struct PackOptions {
    float tolerance = 0;

    /// The rotations come from a clip, and would change in their last bits if normalised again.
    bool normalized = false;
};

/// Gives `clip`, which has no tracks, these valid ones.
void pack_tracks(ClipContent& clip, std::span<const Track> tracks, const PackOptions& options);

/// By joint and property.
std::vector<Track> unpack_tracks(const ClipContent& clip);

/// A clip of tracks that were unpacked and changed. Fails if that made one invalid.
Result<Clip> repack_clip(std::span<const Track> tracks, ClipTraits traits);

}  // namespace orrery::detail
