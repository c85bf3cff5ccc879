#pragma once

#include "hierarchy/worlds/world_evaluator.hpp"
#include "storage/sweep.hpp"

namespace orrery::detail {

/// Stores the current worlds, or those between two ticks. A sweep does the work, and comes back
/// here for the special slots and for those whose double worlds are kept.
class WorldWriter {
public:
    explicit WorldWriter(Scene& scene, std::optional<float> fraction = std::nullopt);

    /// Valid while this lives.
    Pass pass() const;

private:
    void write_apart(std::uint32_t block, Lanes picked) const;

    /// Keeps the double worlds of the lanes in `stored`, and stores the float worlds of the special
    /// lanes in `shown`.
    void write(std::uint32_t block, Lanes stored, Lanes shown) const;

    /// The same for one slot that the kernel cannot compose. `place` may be null.
    void write_one(std::uint32_t slot, PackedWorld* place, bool shown) const;
    void write_precise_root(std::uint32_t slot, PackedWorld* place, bool shown) const;

    /// The double world of a slot that the sweep has passed. If it cannot be kept, it is made in
    /// `spare`, which has room for one.
    const PackedWorld* parent_world(std::uint32_t slot, void* spare) const;

    /// Keeps the double worlds of the slot and its ancestors, if there is room.
    bool keep_path(std::uint32_t slot) const;

    Scene& scene_;
    WorldEvaluator evaluator_;
    std::span<WorldBlock> worlds_;
    KeptWorlds* kept_ = nullptr;
};

}  // namespace orrery::detail
