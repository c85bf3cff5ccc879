#pragma once

#include "animation/mix.hpp"
#include "animation/skeleton_data.hpp"
#include "kernels/kernels.hpp"

#include <cstddef>

namespace orrery::detail {

/// Turns a `Mix` into a pose, a page at a time. It is one thread's work space.
class Mixer {
public:
    Mixer(const Kernels& kernels, const SkeletonData& skeleton)
        : kernels_(kernels), skeleton_(skeleton) {}

    /// Sets every local of the page. What no layer keys is exactly at rest. Returns what is keyed.
    JointSets pose(const Mix& mix, std::size_t page, PosePage& out);

    /// Sets the page to the rest pose with the clip's constant tracks over it.
    void fill_constants(const ClipData* clip, std::size_t page, PosePage& out) const;

private:
    void mix_blend(const Mix& mix, std::size_t first, std::size_t count, PosePage& out);
    void sample(const Mix::Sample& layer, PosePage& out) const;

    /// Moves the keyed values of `pose` towards `target`, and may spoil the others.
    void move_towards(PosePage& pose, const PosePage& target, Weights weights) const;

    /// Undoes what mixing does to the values that nothing keys, and to the length of rotations.
    void repair(PosePage& pose) const;

    const Kernels& kernels_;
    const SkeletonData& skeleton_;
    std::size_t page_ = 0;
    JointSets keyed_{};
    PosePage blend_, layer_;
};

}  // namespace orrery::detail
