// The clips of the peer `plain`.
#pragma once

#include "peers/crowd.hpp"
#include "peers/tuned_glm.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace bench::tuned {

/// Each joint's translation, rotation and scale, in a row.
using Pose = std::vector<Vec4>;

/// Not glm's `normalize`, which for SIMD types is only good to 12 bits.
inline Vec4 unit(const Vec4& q) { return q * (1 / std::sqrt(tuned_glm::dot(q, q))); }

inline Vec4 lerp(const Vec4& from, const Vec4& to, float share) {
    return from + (to - from) * share;
}

/// The two rotations must have a dot product that is not negative.
template <Turn Method>
Vec4 turn(const Vec4& from, const Vec4& to, float share) {
    if constexpr (Method == Turn::slerp) {
        const float angle = std::acos(std::min(tuned_glm::dot(from, to), 1.0F));
        if (angle > 1e-3F) {
            return unit(from * std::sin((1 - share) * angle) + to * std::sin(share * angle));
        }
    }
    return unit(lerp(from, to, share));
}

/// Blends two poses, or the same joints of two. `mixed` may be either of them.
template <Turn Method>
void mix(const Vec4* from, const Vec4* to, float share, std::span<Vec4> mixed) {
    for (std::size_t at = 0; at < mixed.size(); at += 3) {
        const float sign = std::copysign(1.0F, tuned_glm::dot(from[at + 1], to[at + 1]));
        mixed[at] = lerp(from[at], to[at], share);
        mixed[at + 1] = turn<Method>(from[at + 1], to[at + 1] * sign, share);
        mixed[at + 2] = lerp(from[at + 2], to[at + 2], share);
    }
}

class PlainClip {
public:
    PlainClip(const std::vector<KeyedTrack>& tracks, const std::vector<Local>& rest);

    double duration() const { return duration_; }

    /// `time`, or where a loop has come round to if that is past the end.
    double wrapped(double time) const {
        return time < duration_
                   ? time
                   : loop_start_ + std::fmod(time - loop_start_, duration_ - loop_start_);
    }

    /// The rest pose, with the constant tracks folded into it.
    const Pose& constants() const { return constants_; }

    /// Writes the tracks that move, over a copy of `constants`.
    template <Turn Method>
    void sample(float time, Vec4* pose) const {
        for (const Timeline& timeline : timelines_) {
            sample<Method>(timeline, time, pose);
        }
    }

private:
    using Interpolation = KeyedTrack::Interpolation;

    struct Timeline {
        Interpolation interpolation = Interpolation::linear;
        std::vector<float> times;           // At least two.
        std::vector<std::uint32_t> places;  // In the pose, for each track. Rotations come first.
        std::size_t rotations = 0;
        std::vector<Vec4> rows;  // Every track's value for one key; three rows for a cubic key.
    };

    void add_timeline(std::vector<const KeyedTrack*> tracks);

    template <Turn Method>
    static void sample(const Timeline& timeline, float time, Vec4* pose) {
        const std::vector<float>& times = timeline.times;
        const auto next = std::upper_bound(times.begin() + 1, times.end() - 1, time);
        const auto key = static_cast<std::size_t>(next - times.begin()) - 1;
        const float gap = next[0] - next[-1];
        const float share = time >= next[0] ? 1 : std::max(0.0F, (time - next[-1]) / gap);

        const std::uint32_t* places = timeline.places.data();
        const std::size_t width = timeline.places.size();
        const std::size_t rotations = timeline.rotations;
        const Vec4* rows = timeline.rows.data();
        if (timeline.interpolation == Interpolation::linear) {
            const Vec4* from = rows + key * width;
            const Vec4* to = from + width;
            for (std::size_t track = 0; track < rotations; ++track) {
                pose[places[track]] = turn<Method>(from[track], to[track], share);
            }
            for (std::size_t track = rotations; track < width; ++track) {
                pose[places[track]] = lerp(from[track], to[track], share);
            }
        } else if (timeline.interpolation == Interpolation::step) {
            const Vec4* row = rows + (time >= next[0] ? key + 1 : key) * width;
            for (std::size_t track = 0; track < width; ++track) {
                pose[places[track]] = row[track];
            }
        } else {
            // From here on lie the rows of a value, its out-tangent, an in-tangent and its value.
            const Vec4* row = rows + (3 * key + 1) * width;
            const float eased = share * share * (3 - 2 * share);
            const float leaving = gap * share * (share - 1) * (share - 1);
            const float arriving = gap * share * share * (share - 1);
            for (std::size_t track = 0; track < width; ++track) {
                const Vec4 value = lerp(row[track], row[3 * width + track], eased) +
                                   row[width + track] * leaving + row[2 * width + track] * arriving;
                pose[places[track]] = track < rotations ? unit(value) : value;
            }
        }
    }

    Pose constants_;
    std::vector<Timeline> timelines_;
    double duration_ = 0;
    double loop_start_ = 0;  // The first key, if that is no more than one step of the keys after 0.
};

/// Scratch for sampling, into which a clip's constants are copied only when the clip changes.
struct SampledPose {
    const PlainClip* clip = nullptr;  ///< Whose constants the pose holds.
    Pose pose;

    template <Turn Method>
    Vec4* sample(const PlainClip& wanted, float time) {
        if (clip != &wanted) {
            clip = &wanted;
            pose = wanted.constants();
        }
        wanted.sample<Method>(time, pose.data());
        return pose.data();
    }

    /// Moves the cue on, and samples it.
    template <Turn Method>
    Vec4* play(std::span<const PlainClip> clips, Cue& cue, double seconds) {
        cue.time = clips[cue.clip].wrapped(cue.time + seconds);
        return sample<Method>(clips[cue.clip], static_cast<float>(cue.time));
    }
};

}  // namespace bench::tuned
