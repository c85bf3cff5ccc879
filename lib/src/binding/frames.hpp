// What inverse kinematics reads and writes: nodes' rotations, and the frames in which they turn, as
// kernels/ik/ik_work.hpp defines those. Callers set the floating-point mode.
#pragma once

#include "hierarchy/scene.hpp"
#include "kernels/ik/ik_work.hpp"

#include <cassert>
#include <cstddef>
#include <cstdint>

namespace orrery::detail {

inline const IkKernels& ik_kernels_of(const Scene& scene) { return *scene.host.kernels.ik; }

/// 0 for a dead node. The other calls take the slots of living nodes.
inline std::uint32_t find_slot(const Scene& scene, Node node) { return scene.nodes.slot_of(node); }

/// Whether the slot's float local is all there is to it.
inline bool is_plain_slot(const Scene& scene, std::uint32_t slot) {
    return relaxed::load(scene.state.any_special) == 0 || scene.traits_at(slot) == 0;
}

/// Whether `slot` lies below `above`, and is carried round when that turns. With `axes` its axes
/// have to be carried too. Costs the levels between them.
inline bool follows(const Scene& scene, std::uint32_t above, std::uint32_t slot, bool axes) {
    std::uint8_t forbidden = axes ? traits::inheritance : traits::own_translation;
    while (slot != 0 && (is_plain_slot(scene, slot) || (scene.traits_at(slot) & forbidden) == 0)) {
        slot = scene.storage.parent(slot);
        if (slot == above) {
            return true;
        }
        forbidden = traits::inheritance;
    }
    return false;
}

/// For the slots that are not plain, or lie far apart.
Basis special_stretch(const Scene& scene, std::uint32_t slot);
Affine special_frame_below(const Scene& scene, std::uint32_t above, std::uint32_t slot);
DoubleQuat special_rotation(const Scene& scene, std::uint32_t slot, const DoubleQuat& if_float);
void store_special_rotation(Scene& scene, std::uint32_t slot, const DoubleQuat& rotation);

inline Double3 stretched(const Scene& scene, std::uint32_t slot, const Double3& v) {
    return is_plain_slot(scene, slot) ? times(widen(scene.storage.local(slot).scale), v)
                                      : special_stretch(scene, slot) * v;
}

/// The frame of a slot that follows `above`, in the frame of `above` if that had no rotation.
inline Affine frame_below(const Scene& scene, std::uint32_t above, std::uint32_t slot) {
    const Storage& storage = scene.storage;
    if (storage.parent(slot) != above || !is_plain_slot(scene, above) ||
        !is_plain_slot(scene, slot)) {
        return special_frame_below(scene, above, slot);
    }
    const Double3 scale = widen(storage.local(above).scale);
    return {{{{{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}}}},
            times(scale, widen(storage.local(slot).translation))};
}

/// What `Hierarchy::local` gives.
inline const Quat& float_rotation(const Scene& scene, std::uint32_t slot) {
    return scene.storage.locals[block_of(slot)].rotations[lane_of(slot)];
}

/// The same, or a precise node's own.
inline DoubleQuat wide_rotation(const Scene& scene, std::uint32_t slot) {
    const DoubleQuat rotation = widen(float_rotation(scene, slot));
    return is_plain_slot(scene, slot) ? rotation : special_rotation(scene, slot, rotation);
}

/// Takes a rotation that is near enough to unit length. Cannot fail. Threads may store to distinct
/// nodes at once.
inline void store_rotation(Scene& scene, std::uint32_t slot, const DoubleQuat& rotation) {
    Storage& storage = scene.storage;
    const Quat narrowed = narrow(rotation);
    assert(finite(narrowed));
    if (!is_plain_slot(scene, slot)) {
        store_special_rotation(scene, slot, rotation);
    } else if (LocalBlock::replace(rotation_at(storage.locals.data(), slot), &narrowed)) {
        storage.mark(slot);
        scene.watches.note_edit(storage.nodes[slot]);
    }
}

/// Takes goals from world space to the frames of their bases, by the locals as they are now. The
/// nearest ancestors, which in a character are all of them, go through a kernel. The worlds above
/// those are composed one by one and remembered, so that related nodes cost a step or two each.
///
/// While it lives, no ancestor of a slot that it was given may change. It takes 36 KB of stack.
class FrameReader {
public:
    explicit FrameReader(const Scene& scene) : scene_(scene) {}

    /// `slots` has the base of each lane.
    void to_frames(GoalLanes& goals, const std::uint32_t* slots);

private:
    static constexpr std::size_t kernel_levels = 16, capacity = 256;

    // A union, so that a reader starts without filling its worlds.
    union Remembered {
        Remembered() {}
        Affine world;
    };

    static std::size_t place_for(std::uint32_t slot) { return slot * 0x9E3779B1U >> 24; }

    /// Lists the lane's nearest ancestors, takes it to the world above them, and returns how many.
    std::size_t start_lane(GoalLanes& goals, std::size_t lane, std::uint32_t slot);

    /// Not relative to the origin.
    const Affine& world_of(std::uint32_t slot);

    LaneVectors positions_;
    LaneLocals ancestors_[kernel_levels];
    const Scene& scene_;
    std::size_t levels_filled_ = 0;  ///< Those of `ancestors_` in which every lane has numbers.
    std::uint32_t slots_[capacity] = {};
    Remembered worlds_[capacity];
};

}  // namespace orrery::detail
