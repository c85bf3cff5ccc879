#pragma once

#include <orrery/animation/layer.hpp>

#include "animation/clip_data.hpp"

#include <cstddef>
#include <cstdint>

namespace orrery::detail {

/// Weights that were meant to add up to 1 are not worth a pass to mix in the rest pose.
inline constexpr double full_weight = 1 - 1e-6;

/// All that a pose depends on beside its skeleton: which clips, at what times, and how much of
/// each. It owns nothing, and only the entries below its counts have values.
///
///     blends:  [ latest    | older | oldest ]     each covers those to its right by its `cover`
///     layers:  [ 0   1   2 | 0     | 0   1  ]
struct Mix {
    static constexpr std::size_t max_blends = 4;
    static constexpr std::size_t layer_capacity = 2 * max_layers;

    struct Sample {
        const ClipData* clip;  ///< Null for one that has no tracks.
        const WeightsData* joint_weights;
        double time;
    };

    /// The layer that alone makes the pose, if one does.
    const Sample* sole_layer() const;

    /// The joints of a page that any layer keys, whatever its weight.
    JointSets keyed(std::size_t page) const;

    /// Those that a layer of some weight has a moving track for.
    JointSets moving(std::size_t page) const;

    bool may_overflow() const;

    std::uint8_t blend_count = 0;
    std::uint8_t layer_count = 0;
    std::uint8_t blend_sizes[max_blends];
    float covers[max_blends];  ///< From 0 to 1. Under the oldest blend lies the rest pose.
    float weights[layer_capacity];
    Sample layers[layer_capacity];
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
            if (sole != nullptr || weights[i] < full_weight || layers[i].joint_weights != nullptr) {
                return nullptr;
            }
            sole = &layers[i];
        }
    }
    return sole != nullptr && sole->clip != nullptr ? sole : nullptr;
}

}  // namespace orrery::detail
