#pragma once

#include "animation/assets/skeleton_data.hpp"
#include "animation/playback/held_poses.hpp"
#include "animation/playback/mix.hpp"
#include "animation/pose/sampler.hpp"
#include "kernels/kernels.hpp"

#include <cstddef>

namespace orrery::detail {

/// Turns a `Mix` into a pose, a page at a time. It is one thread's work space. Choosing signs takes
/// the same steps as posing, since each member's depend on the pose beneath it.
class Mixer {
public:
    Mixer(const Kernels& kernels, const SkeletonData& skeleton, const HeldPoses& held)
        : kernels_(kernels), skeleton_(skeleton), held_(held) {}

    /// Sets every local of the page. What no layer keys is exactly at rest. Returns what is keyed.
    JointSets pose(const SignedMix& mix, std::size_t page, PosePage& out);

    /// Sets at least the values that change with time alone, and returns those.
    JointSets pose_moving(const SignedMix& mix, const Mix::Sample* sole, std::size_t page,
                          PosePage& out) {
        if (sole == nullptr) {
            pose(mix, page, out);
            return mix.mix->moving(page);
        }
        const ClipPage* const tracks = sole->clip->find_page(page);
        if (tracks == nullptr) {
            return {};
        }
        sample_moving(*kernels_.poses, *sole->clip, *tracks, sole->time, out);
        return tracks->moving;
    }

    /// As `pose`, with what it takes to hold the result.
    HeldPage pose_to_hold(const Mix& mix, const Signs& signs, std::size_t page, PosePage& out);

    /// Chooses the signs of `newcomers`, which are as `Mix::census` gives them.
    void choose_signs(const Mix& mix, Members newcomers, std::size_t page, Signs& signs);

    /// Sets the 64 `cosines` to the dot products of two mixes' rotations, with their signs.
    void compare(const Mix& a, const Mix& b, const Signs& signs, std::size_t page, float* cosines);

    /// The joints whose signs change when a loop goes from `end` back to `start`.
    JointSet signs_per_lap(const ClipData& clip, const ClipPage& tracks, double start, double end);

    std::size_t page_count() const { return pages_for(skeleton_.parents.size()); }

    /// What the layers and the held pose key.
    JointSets keyed(const Mix& mix, std::size_t page) const;

    /// Sets the page to the rest pose with the clip's constant tracks over it.
    void fill_constants(const ClipData* clip, std::size_t page, PosePage& out) const;

private:
    /// A pose whose quaternions count as their opposites at the joints in `negated`.
    struct Operand {
        PosePage& values;
        JointSet negated = 0;
    };

    using Blend = Mix::Blend;

    void mix_rotations_alone(const Mix& mix, const Signs& signs, std::size_t page, Operand& out);
    void mix_all(Operand& out);
    void mix_blend(const Blend& blend, Operand& out);
    void average_many(const Blend& blend, double total, Operand& out);
    void lay_over(const Blend& blend, bool late, Operand& out);
    void apply_overlay(std::size_t layer, Operand& out);
    void add_differences(const ClipPage& tracks, JointSet negated, Weights weights,
                         PosePage& pose) const;

    /// Returns the joints that the layer negates.
    JointSet sample(std::size_t layer, PosePage& out) const;

    bool is_new(std::size_t member) const { return (newcomers_ & member_bit(member)) != 0; }
    void choose_averaged_signs(const Blend& blend);

    /// Takes and gives the joints that the overlay in `layer_` negates.
    JointSet choose_overlay_signs(std::size_t layer, const Operand& beneath, JointSet negated);

    /// Negates a blend that is all new where it lies the long way from what it covers.
    void turn_to_face(const Blend& blend, const Operand& beneath, Operand& above);

    /// The joints at which `pose` and `target` are more than half a turn apart.
    JointSet far_apart(const Operand& pose, const PosePage& target, JointSet negated) const;

    /// Moves the keyed values of `pose` towards `target`, and may spoil the others.
    void move_towards(Operand& pose, const PosePage& target, JointSet negated,
                      Weights weights) const;
    void move_vectors_towards(PosePage& pose, const PosePage& target, Weights weights) const;

    /// Undoes what mixing does to the values that nothing keys, and to the length of rotations.
    void repair(PosePage& pose) const;

    const Kernels& kernels_;
    const SkeletonData& skeleton_;
    const HeldPoses& held_;

    const Mix* mix_ = nullptr;
    const Signs* signs_ = nullptr;
    std::size_t page_ = 0;
    JointSets keyed_{};

    /// Only in `choose_signs`, where `chosen_` is `signs_`.
    Members newcomers_ = 0;
    Signs* chosen_ = nullptr;

    PosePage blend_, layer_;
};

}  // namespace orrery::detail
