#pragma once

#include "hierarchy/worlds/world_evaluator.hpp"
#include "storage/sweep.hpp"

namespace orrery::detail {

/// Stores the current worlds, or those between two ticks. A sweep does the work, and comes back
/// here for the special slots.
class WorldWriter {
public:
    explicit WorldWriter(Scene& scene, std::optional<float> fraction = std::nullopt);

    /// Valid while this lives.
    Pass pass() const;

private:
    void write_special(std::uint32_t block, Lanes lanes) const;
    void write_precise_root(std::uint32_t slot) const;
    void write_double_world(std::uint32_t slot) const;

    /// Where the slot's world is kept in double precision, if it is.
    DoubleWorld* kept(std::uint32_t slot) const;

    Scene& scene_;
    WorldEvaluator evaluator_;
    std::span<WorldBlock> worlds_;
};

}  // namespace orrery::detail
