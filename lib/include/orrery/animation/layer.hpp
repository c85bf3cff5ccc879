#pragma once

#include <orrery/animation/clip.hpp>
#include <orrery/detail/export.hpp>
#include <orrery/detail/fallible.hpp>
#include <orrery/detail/shared_data.hpp>
#include <orrery/result.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

namespace orrery {

namespace detail {
struct WeightsData final : SharedData {
    std::vector<float> values;
};
}  // namespace detail

/// What happens to a time outside a clip: it stops at the end, starts again, or runs back.
enum class Wrap : std::uint8_t { clamp, loop, ping_pong };

/// How much a layer counts at each joint of a skeleton. It never changes. Copies are cheap and
/// share their data, between threads too.
class JointWeights : public detail::Fallible {
public:
    /// No weights: the layer is for the whole skeleton.
    JointWeights() = default;

    /// One for each joint. Fails, naming the joint, on a weight that is not from 0 to 1.
    ORRERY_ANIMATION_API static Result<JointWeights> create(
        std::span<const float> weights) noexcept;

    std::span<const float> values() const {
        return data_.get() != nullptr ? std::span<const float>(data_.get()->values)
                                      : std::span<const float>();
    }

private:
    friend struct detail::Assets;

    detail::SharedPointer<detail::WeightsData> data_;
};

/// In seconds of a clip. `start` lies in the clip, and an `end` past the clip's counts as that.
struct TimeRange {
    double start = 0;
    double end = (std::numeric_limits<double>::max)();  // <windows.h> has a macro `max`.
};

/// A clip, and how an instance is to play it, alone or in a blend.
///
/// In a blend, the layers without `joint_weights` are averaged by `weight`. If their weights add up
/// to less than 1, the rest pose makes up the difference. Then each layer with `joint_weights` is
/// laid over the result: a joint moves towards that layer's pose by `weight` times the joint's
/// weight. So an arm can wave whatever the legs do. A layer whose clip is additive is not averaged
/// either: it is added in its turn among those, by the same product. That counts as 1 at most.
struct Layer {
    Clip clip{};
    double time = 0;   ///< Where to start, in seconds.
    double speed = 1;  ///< Negative runs backwards.
    Wrap wrap = Wrap::loop;
    float weight = 1;  ///< Not negative. A layer of weight 0 is not sampled, but its time runs.
    JointWeights joint_weights{};

    /// Keeps this layer at the same fraction of its clip as the blend's first layer, so that the
    /// feet of two gaits land together. Its own `time` and `wrap` are then not used, and of its
    /// `speed` only the sign: a negative one runs backwards. On the first layer this flag has no
    /// effect.
    bool synchronized = false;

    /// As `synchronized`, and on any one of a blend's synchronized layers, or on its first, it sets
    /// the pace of them all: a cycle takes the mean of their lengths, by weight. So a full run goes
    /// at the run's pace, and not at the walk's. The first layer's `speed` scales that.
    bool paced = false;

    /// The part of the clip to play. `wrap` applies at its ends, and a `time` before its start
    /// counts as that. A loop from 0 starts at the clip's first key, if that is no more than one
    /// step of its keys later.
    TimeRange range{};

    /// The share of a cycle by which a synchronized layer is ahead of the first: 0.5 for a gait
    /// that starts on the other foot.
    float phase = 0;
};

/// The most layers in a blend.
inline constexpr std::size_t max_layers = 12;

}  // namespace orrery
