#pragma once

#include <orrery/animation/layer.hpp>
#include <orrery/status.hpp>

#include "animation/assets/clip_data.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>

namespace orrery::detail {

/// Weights that were meant to add up to 1 are not worth a pass to mix in the rest pose.
inline constexpr double full_weight = 1 - 1e-6;

/// Each layer of an instance, and the rest pose of each of its blends, is a member of its mix, and
/// has a number that it keeps while it plays. Bit i is member i.
using Members = std::uint32_t;

constexpr Members member_bit(std::size_t member) { return Members{1} << member; }

/// What a layer does in its blend.
struct Role {
    std::uint8_t member : 4;
    bool overlay : 1;   ///< It is laid over the average of the others, or added to it.
    bool additive : 1;  ///< An overlay that is added.
    bool late : 1;      ///< An overlay that came during the blend's fade, and takes no part in it.
    bool replaced : 1;  ///< It is giving way to the next layer.
};

/// All that a pose depends on beside its skeleton and its `Signs`: which clips, at what times, and
/// how much of each. It owns nothing, and only the entries below its counts have values.
///
///     blends:  [ latest    | older | oldest ]     each covers those to its right by its `cover`
///     layers:  [ 0   1   2 | 0     | 0   1  ]
struct Mix {
    static constexpr std::size_t max_blends = 4;
    static constexpr std::size_t layer_capacity = 2 * max_layers;
    static constexpr std::size_t member_count = layer_capacity + max_blends;

    struct Sample {
        const ClipData* clip;  ///< Null for one that has no tracks.
        const WeightsData* joint_weights;
        double time;
    };

    /// Where the layers of one blend lie.
    struct Blend {
        std::size_t number, first, end;
    };

    /// The members that count in a pose, and those of them that need signs.
    struct Census {
        Members active = 0, newcomers = 0;
    };

    /// The layer that alone makes the pose, if one does.
    const Sample* sole_layer() const;

    /// The joints of a page that any layer keys, whatever its weight.
    JointSets keyed(std::size_t page) const;

    /// Those that a layer of some weight has a moving track for.
    JointSets moving(std::size_t page) const;

    bool may_overflow() const;

    bool is_averaged(std::size_t layer) const {
        return weights[layer] > 0 && !roles[layer].overlay;
    }

    /// The members that a blend averages, its rest pose included if that makes up their weights.
    Members averaged(const Blend& blend) const;

    /// How far an overlay moves a joint of the skeleton, from 0 to 1. Where it is giving way to
    /// others, this is so much more that each of them ends up with its own weight.
    float overlay_weight(std::size_t layer, std::optional<std::size_t> joint) const;

    /// Calls `visit(blend)` for each, from the oldest to the latest.
    template <class Visit>
    void for_each_blend(const Visit& visit) const {
        std::size_t end = layer_count;
        for (std::size_t number = blend_count; number-- > 0; end -= blend_sizes[number]) {
            visit(Blend{number, end - blend_sizes[number], end});
        }
    }

    std::size_t rest_member(std::size_t blend) const {
        return layer_capacity + (serial + max_blends - blend) % max_blends;
    }

    /// `settled` are the members that have signs.
    Census census(Members settled) const;

    /// Leaves what lies under the latest `count` blends.
    void uncover(std::size_t count);

    std::uint8_t blend_count = 0;
    std::uint8_t layer_count = 0;
    std::uint8_t blend_sizes[max_blends];
    std::uint8_t serial = 0;  ///< Of the latest blend.

    /// The pose that lies under the oldest blend, in `HeldPoses`; or none, for the rest pose.
    std::uint32_t held = no_index;

    Role roles[layer_capacity];
    float covers[max_blends];  ///< From 0 to 1.
    float weights[layer_capacity];
    Sample layers[layer_capacity];
};

/// For each member of a mix, the joints of one page whose quaternions it negates. They are chosen
/// when the member comes to count, so that it is mixed the short way, and then kept, so that a
/// joint stays on that way when it grows longer than half a turn.
using Signs = std::array<JointSet, Mix::member_count>;

/// A mix, with its signs by page. Those may be null if it has a sole layer, or keys nothing.
struct SignedMix {
    const Mix* mix = nullptr;
    const Signs* signs = nullptr;
};

/// A `Mix` that owns its clips and weights.
class KeptMix {
public:
    KeptMix() = default;
    KeptMix(const KeptMix& other) { keep(other.mix_); }
    ~KeptMix() { clear(); }

    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): `keep` takes its own mix too
    KeptMix& operator=(const KeptMix& other) {
        keep(other.mix_);
        return *this;
    }

    /// Touches no shared counter where the clips are those that it has.
    void keep(const Mix& mix);
    void clear() { keep({}); }

    const Mix& get() const { return mix_; }

private:
    Mix mix_{};
};

inline const Mix::Sample* Mix::sole_layer() const {
    if (blend_count != 1 || covers[0] != 1) {
        return nullptr;
    }
    const Sample* sole = nullptr;
    for (std::size_t i = 0; i < layer_count; ++i) {
        if (weights[i] > 0) {
            if (sole != nullptr || weights[i] < full_weight || roles[i].overlay) {
                return nullptr;
            }
            sole = &layers[i];
        }
    }
    return sole != nullptr && sole->clip != nullptr ? sole : nullptr;
}

}  // namespace orrery::detail
