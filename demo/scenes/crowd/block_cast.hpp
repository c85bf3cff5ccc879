#pragma once

#include "scenes/crowd/cast.hpp"
#include "scenes/figure/figure_rig.hpp"

#include <orrery/animation/poser.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace demo {

/// People made of blocks. One that looks small has fewer blocks, on fewer joints, and its shadow
/// has fewer still.
class BlockCast final : public Cast {
public:
    explicit BlockCast(std::uint64_t seed);

    std::span<const orrery::Layer> layers(const Person& person) const override;
    float gesture(const Person& person, const Agent& agent, float seconds) const override;
    void pose(const PoseRequest& request, Timings& timings) override;

    /// By `Detail`.
    std::span<const PosedBatch> posed() const override { return batches_; }

    const Outfit& outfit(const Person& person) const {
        return outfits_[person.costume % outfits_.size()];
    }

private:
    void make_skin(std::size_t detail);

    std::vector<Outfit> outfits_;
    std::array<FigureLayers, gesture_count> layers_ = figure_layers();
    std::array<PosedBatch, detail_count> batches_;
    std::array<std::vector<glm::mat3x4>, detail_count> palettes_;
    orrery::Poser poser_;

    /// For each detail, the place in its palette of each `Block::part`.
    std::array<std::array<std::uint8_t, prop_part + 1>, detail_count> entries_{};
};

}  // namespace demo
