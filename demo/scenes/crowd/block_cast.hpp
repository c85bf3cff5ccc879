#pragma once

#include "scenes/crowd/cast.hpp"
#include "scenes/crowd/town/square_plan.hpp"
#include "scenes/figure/figure_rig.hpp"

#include <orrery/animation/poser.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace demo {

/// People made of blocks, which lie in the rest pose and are moved by a palette, as the vertices of
/// any skinned mesh are. One that looks small is drawn with fewer, and its shadow with fewer
/// still.
class BlockCast final : public Cast {
public:
    BlockCast(SetPiece piece, std::uint64_t seed);

    std::uint32_t costume_of(const Agent& agent) const override;
    const orrery::Layer* gesture(const Person& person, const Agent& agent) const override;
    void pose(const PoseRequest& request, Timings& timings) override;

private:
    bool holds_cards_;
    /// Those of the two streams take turns. The first of them carry nothing.
    std::vector<Outfit> outfits_;
    std::array<orrery::Layer, gesture_count> gestures_;
    orrery::Poser poser_;
};

}  // namespace demo
