#pragma once

#include "scenes/figure/body.hpp"
#include "scenes/figure/clips.hpp"
#include "scenes/figure/outfit.hpp"

#include <orrery/animation/rig.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <utility>

namespace demo {

/// Throws `std::runtime_error` if the asset could not be made.
template <class Asset>
Asset built(orrery::Result<Asset> result) {
    if (!result) {
        throw std::runtime_error(result.message());
    }
    return *std::move(result);
}

/// From pairs of a fraction of `seconds` and a value.
orrery::Curve make_curve(std::uint32_t number, float seconds,
                         std::initializer_list<glm::vec2> keys);

/// The nodes of one block figure: root > pelvis > ... > right hand > prop.
struct FigureNodes {
    orrery::Node root{};  ///< On the ground between its feet. The caller places it.
    orrery::Instance instance{};

    /// By `Block::part`. The prop's node is null if the figure carries nothing.
    std::array<orrery::Node, body::joint_count + 1> parts{};

    /// The position of `node` in `parts`, or `parts.size()` if it is not there.
    std::size_t part_of(orrery::Node node) const {
        return static_cast<std::size_t>(std::find(parts.begin(), parts.end(), node) -
                                        parts.begin());
    }
};

/// How much each gait counts at a speed, and how fast their cycle then has to run.
struct GaitMix {
    std::array<float, gaits.size()> weights{};
    float idle = 0;
    float cycles_per_second = 0;
};

/// Blends the two gaits nearest to `speed`. Their strides are blended by the same weights as their
/// poses.
GaitMix mix_gaits(float speed);

orrery::Skeleton figure_skeleton();

/// The gaits, which keep in step with the first; idle; and a gesture, laid over them.
using FigureLayers = std::array<orrery::Layer, gaits.size() + 2>;

/// By `Gesture`. Only idle has any weight.
std::array<FigureLayers, gesture_count> figure_layers();

/// The local of a carried thing, in the right hand.
orrery::Transform grip(Gesture gesture);

/// "left knee", or for `prop_part` the name of the prop.
std::string part_name(const Outfit& outfit, std::size_t part);

}  // namespace demo
