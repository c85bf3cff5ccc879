// The body of a rig's archive. docs/saving.md has every field.
//
//     summary | skeleton | indices | for each living instance: its record, nodes, playback, plans
//
// A clip, a set of joint weights or a held pose is described where it is first referred to.
#pragma once

#include "animation/assets/clip_data.hpp"
#include "animation/assets/skeleton_data.hpp"
#include "archive/envelope.hpp"

#include <orrery/animation/layer.hpp>

namespace orrery::detail {

inline constexpr ArchiveKind rig_archive{{'R', 'I', 'G', 'S'}, 2};

/// Sets of joints are saved by number, so many to a word.
inline constexpr std::size_t page_joints = 64;

constexpr std::size_t pages_for(std::size_t joints) {
    return (joints + page_joints - 1) / page_joints;
}

struct RigSummary {
    static constexpr std::uint32_t all = 3;

    std::uint32_t joints = 0;
    std::uint32_t index_count = 0;
    std::uint32_t first_free = no_index;
    std::uint32_t flags = 0;        ///< They say nothing that the instances do not.
    std::uint32_t held_curves = 0;  ///< Of every held pose, since all take the room of the widest.
};

struct SavedIndex {
    std::uint32_t generation = 0;
    std::uint32_t next_free = no_index;
};

struct SavedInstance {
    static constexpr std::uint32_t compact = 1, paused = 2, restarted = 4, has_nodes = 8,
                                   loss_reported = 16, shows_mix = 32, borrowed = 64, skipped = 128,
                                   relayered = 256, all = 511;

    std::uint32_t flags = 0;
    std::uint32_t past_plans = 0;
    std::uint64_t anchor = 0;
    std::uint64_t tick = 0;
};

struct SavedPlayback {
    static constexpr std::uint32_t detailed = 2, first_interrupted = 4,
                                   all = (first_interrupted << max_layers) - 1;

    std::uint32_t flags = 0;
    std::uint32_t settled = 0, cued = 0;
    std::uint32_t given = 0, positions = 0;
};

struct SavedRole {
    static constexpr std::uint32_t late = 1, replaced = 2, all = 3;

    std::uint32_t id = 0;
    std::uint32_t flags = 0;
    float weight = 0;
};

struct SavedClock {
    static constexpr std::uint32_t wrap = 3, follows = 4, reversed = 8, all = 15;

    std::uint32_t position = 0;
    std::uint32_t flags = 0;
    double clock = 0, speed = 0;
};

struct SavedDetail {
    static constexpr std::uint32_t stopping = 1, paced = 2, all = 3;

    double start = 0, length = 0;
    double entry_elapsed = 0, entry_seconds = 0;
    double ramp_seconds = 0;
    float target = 0;
    std::uint32_t flags = 0;
};

struct SavedStep {
    std::uint32_t operation = 0, following = 0, id = 0;
    float weight = 0;
    double time = 0;
};

struct SavedClip {
    double duration = 0;
    std::uint32_t additive = 0;
    std::uint32_t keyed_joints = 0;
    Double3 probe{};
};

static_assert(sizeof(RigSummary) == 20 && sizeof(SavedIndex) == 8 && sizeof(SavedInstance) == 24 &&
              sizeof(SavedPlayback) == 20 && sizeof(SavedRole) == 12 && sizeof(SavedClock) == 24 &&
              sizeof(SavedDetail) == 48 && sizeof(SavedStep) == 24 && sizeof(SavedClip) == 40);

/// Tells one asset from another by where its poses take a point. Not a hash of its keys, which a
/// later release may round otherwise, and would then refuse every archive.
class Probe {
public:
    /// Null is a skeleton with no joints.
    explicit Probe(const SkeletonData* skeleton);
    explicit Probe(const ClipData& clip);

    const Double3& sum() const { return sum_; }
    bool matches(const Double3& saved) const;

    /// For an additive clip that had `count` more joints when it was `saved`. A joint that adds
    /// only rounding is dropped, so each is taken to have been at identity.
    void add_dropped_joints(std::size_t count, const Double3& saved);

private:
    void add(const Trs& local, double weight);

    Double3 sum_{};
    double size_ = 0;
};

inline SavedClip describe_clip(const ClipData& clip, const Probe& probe) {
    return {clip.duration, clip.additive ? 1U : 0U,
            static_cast<std::uint32_t>(clip.keyed_joints.size()), probe.sum()};
}

}  // namespace orrery::detail
