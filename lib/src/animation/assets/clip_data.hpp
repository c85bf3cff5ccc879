// How a clip is stored. kernels/pose/key_rows.hpp shows its keys.

#pragma once

#include "animation/assets/assets.hpp"
#include "animation/assets/curve_set.hpp"
#include "animation/assets/root_path.hpp"
#include "animation/assets/skeleton_data.hpp"
#include "kernels/pose/key_rows.hpp"

#include <orrery/animation/clip.hpp>

#include <atomic>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace orrery::detail {

/// How the two ends of a loop differ, in one run.
struct LoopEnds {
    JointSet opposed = 0;  ///< The rotation ends as the opposite quaternion, as after a whole turn.
    JointSet apart = 0;    ///< The joint has to jump back.
};

/// A clip's tracks, with their joints in the order of one skeleton.
struct ClipRows {
    ClipRows() = default;
    ClipRows(const ClipRows&) = delete;
    ClipRows& operator=(const ClipRows&) = delete;
    ~ClipRows() { delete reordered.load(); }

    /// These, or the same tracks in another order; null if those have not been made.
    const ClipRows* in_order_of(const SkeletonData& skeleton) const {
        const ClipRows* rows = this;
        while (rows != nullptr && rows->order_digest != skeleton.order_digest) {
            rows = rows->reordered.load(std::memory_order_acquire);
        }
        return rows;
    }

    std::uint64_t order_digest = 0, rest_digest = 0;  ///< Those of that skeleton, or 0.
    StepKeys keys{};                                  ///< For a step on that skeleton.
    std::vector<ClipRun> runs;                        ///< Those that have a track.
    std::vector<KeyTable> tables;  ///< The first is the main one, and has no splines.
    std::vector<OtherStrip> other_strips;
    std::vector<KeyTable::Line> constants;  ///< Those of the runs that are not shared.
    std::vector<LoopEnds> whole_loop;       ///< For each of `runs`.
    /// The time of each constant track's last key, by run, property and lane. Those after the last
    /// entry have its time.
    std::vector<float> constant_ends;
    mutable std::atomic<const ClipRows*> reordered = nullptr;
};

/// All of a clip but its tracks. A derived clip starts from a copy of this.
struct ClipTraits {
    double duration = 0;  ///< The value of a float, and not negative.

    /// The earliest of the tracks' keys, as they were given. Empty if the clip never had a track.
    std::optional<float> first_track_time;

    /// Where a loop of the whole clip starts: at its first key, if that is within one step of 0.
    double loop_start = 0;

    /// The tracks hold differences, and the ordinary sampler gives those. With a weight w a layer
    /// applies them as
    ///
    ///     translation + w * t,    rotation * slerp(identity, r, w),    scale * (1 + w * (s - 1)),
    ///
    /// and a curve as value + w * c. What the clip does not key has no difference: it counts as
    /// identity or 0, and not as the rest pose.
    bool additive = false;

    /// By property: unless 0, each key that is no spline's or constant's is a 16-bit multiple of
    /// this.
    std::array<float, property_count> units{};

    /// In bytes. Whole strips are faster, so as many are made whole as fit in this.
    std::size_t room_for_keys = 0;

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

/// When some joint of a clip turns right round.
struct Spin {
    float rate = 0;  ///< Of the fastest, in radians a second; or 0 if none ever does.
    float from = std::numeric_limits<float>::infinity(), to = 0;
    /// The range of those joints. The greatest value stands for all from there on.
    std::uint16_t first_joint = UINT16_MAX, last_joint = 0;
};

struct ClipContent : ClipTraits {
    /// In the order of `skeleton`, or else by joint. Never null.
    std::shared_ptr<const ClipRows> rows;
    std::vector<std::uint32_t> keyed_joints;  ///< In rising order.
    Spin spin;
    std::uint32_t digest = 0;   ///< Of its tracks, whatever the signs of their rotations.
    bool may_overflow = false;  ///< Some value is so large that interpolating it could overflow.

    std::uint32_t joint_at(std::size_t place) const {
        const SkeletonData* const order = Assets::data(skeleton);
        return order != nullptr ? order->joint_at(place) : static_cast<std::uint32_t>(place);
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

/// Takes any clip. Without data it has no rows.
const ClipContent& content_of(const Clip& clip);

/// Up to this size, no sum of a few values overflows.
inline constexpr double safe_magnitude = 1e37;

/// As `Clip::create` and then `named_after`, for a skeleton that has the tracks' joints.
ORRERY_ANIMATION_API Result<Clip> make_clip(std::span<const Track> tracks,
                                            const ClipOptions& options,
                                            const Skeleton& skeleton) noexcept;

/// Takes prepared tracks.
Clip pack_clip(std::span<const Track> tracks, ClipTraits traits);

/// Fails the build unless the clip can be played on the skeleton.
void check_skeleton_of(const Clip& clip, const Skeleton& skeleton);

/// A clip, in floats, of tracks that were unpacked and changed. Fails the build if that made one
/// invalid. If some were `resampled`, they are given each other's times.
Clip repack_clip(std::vector<Track> tracks, ClipTraits traits, bool resampled = false);

// In clip_keys.cpp. They take valid tracks.

/// Folds a track that stays within `tolerance` to one key, and gives a rotation's keys the lengths
/// and signs that a `KeyTable` needs. Those of a clip have their lengths already.
void prepare_keys(Track& track, float tolerance, bool from_clip);

/// How far an exporter's rounding may move the numbers of a prepared track that stands still.
float rounding_of(const Track& track);

bool may_overflow(const Track& track);

/// The most that a tangent of the key can carry any number of a spline away from its values.
double tangent_reach(const Track& track, std::size_t key);

/// A rotation is of unit length.
DoubleQuat value_at(const Track& track, float time);

/// Widens `spin` by the stretches in which the track makes most of a whole turn about one axis.
void add_spins(const Track& track, Spin& spin);

/// Gives prepared tracks each other's times, with the same curves, as far as memory allows.
void merge_times(std::span<Track> tracks, const SkeletonData* order);

// In clip_rows.cpp.

/// Takes prepared tracks. `order` may be null.
std::unique_ptr<ClipRows> pack_tracks(std::span<const Track> tracks, const SkeletonData* order,
                                      const ClipTraits& traits);

/// By joint and property, and just as they were packed.
std::vector<Track> stored_tracks(const ClipContent& clip);

/// The same, but that rotations which were rounded are of unit length again.
std::vector<Track> unpack_tracks(const ClipContent& clip);

/// Makes sure that the clip has rows in the skeleton's order. Throws if there is no memory.
void prepare_for(const ClipData& clip, const SkeletonData& skeleton);

// In clip_sampling.cpp.

/// The values of one of the clip's runs. What it does not key is as its constants are.
PoseRun sample_run(const ClipRows& rows, const ClipRun& run, double time);

LoopEnds compare_ends(const ClipRows& rows, const ClipRun& run, double start, double end);

}  // namespace orrery::detail
