// Worlds for palettes: those that a scene stores, and those of joints that are no nodes.

#pragma once

#include "binding/joints.hpp"
#include "hierarchy/locals/locals.hpp"
#include "hierarchy/worlds/previous_worlds.hpp"
#include "hierarchy/worlds/world_evaluator.hpp"

#include <optional>
#include <span>

namespace orrery::detail {

/// All the worlds by slot, at a finite `fraction` or else now, if they are stored and current;
/// otherwise null. Slot 0 holds identity.
ORRERY_API const WorldBlock* stored_worlds(const Scene& scene,
                                           std::optional<float> fraction) noexcept;

/// Where that is null: the same array if it is current for `slots`, which are active, and each of
/// which lies under another of them or under `anchor`.
ORRERY_API const WorldBlock* stored_worlds(const Scene& scene, std::optional<float> fraction,
                                           std::uint32_t anchor,
                                           std::span<const std::uint32_t> slots) noexcept;

/// The world of any slot, at O(depth). The caller sets the floating-point mode.
ORRERY_API World composed_world(const Scene& scene, std::uint32_t slot,
                                std::optional<float> fraction) noexcept;

/// Whether a living node's world has one. The caller sets the floating-point mode.
ORRERY_API bool has_inverse(const Scene& scene, Node node, std::optional<float> fraction) noexcept;

inline void prefetch_slot(const Scene& scene, Node node) {
    prefetch_past(scene.nodes.handles.data(), node.index() * sizeof *scene.nodes.handles.data());
}

/// Starts to fetch the current world of a node, or of none.
inline void prefetch_world(const Scene& scene, Node node) {
    prefetch_past(scene.storage.worlds.data(),
                  WorldBlock::offset(scene.nodes.slot_of(node)) * sizeof(float));
}

/// The worlds of a scene at one moment. The scene must not change while this lives.
class MomentWorlds {
public:
    /// `fraction` is finite.
    MomentWorlds(const Scene& scene, std::optional<float> fraction, bool previous)
        : scene_(scene),
          fraction_(fraction && scene.storage.history.on()
                        ? std::optional(std::clamp(*fraction, 0.0F, 1.0F))
                        : std::nullopt),
          current_(stored_worlds(scene, fraction)),
          drawn_(previous && scene.storage.last_frame.on() ? scene.storage.last_frame.worlds.data()
                                                           : nullptr) {}

    /// The same, but never the last frame's.
    MomentWorlds present() const {
        MomentWorlds worlds = *this;
        worlds.drawn_ = nullptr;
        return worlds;
    }

    const Scene& scene() const { return scene_; }

    /// From 0 to 1, and empty in a scene that has no ticks.
    std::optional<float> fraction() const { return fraction_; }

    /// Whether it is the last frame's moment. A node that was not in that frame is as it is now.
    bool previous() const { return drawn_ != nullptr; }
    bool in_last_frame(std::uint32_t slot) const {
        return previous() && was_drawn(scene_.storage, slot);
    }

    /// 0 for a dead or null node.
    std::uint32_t slot_of(Node node) const { return scene_.nodes.slot_of(node); }

    bool is_off(std::uint32_t slot) const { return scene_.storage.is_off(slot); }

    /// Whether roots are composed in double precision.
    bool has_origin() const { return scene_.state.has_origin; }

    World world(std::uint32_t slot) const {
        if (slot == 0) {
            return {};
        }
        if (in_last_frame(slot)) {
            return load_world(drawn_, slot);
        }
        return current_ != nullptr && !scene_.storage.is_off(slot)
                   ? load_world(current_, slot)
                   : composed_world(scene_, slot, fraction_);
    }

    void copy_world(std::uint32_t slot, float (&rows)[3][4]) const {
        if (current_ != nullptr && !previous() && !is_off(slot)) [[likely]] {
            const float* const first =
                reinterpret_cast<const float*>(current_) + WorldBlock::offset(slot);
            for (std::size_t row = 0; row < 3; ++row) {
                std::memcpy(rows[row], first + row * WorldBlock::row_stride, sizeof rows[row]);
            }
        } else {
            std::memcpy(rows, world(slot).rows, sizeof rows);
        }
    }

    /// The array that holds the worlds of all of `slots`, which are active, if there is one.
    const float* stored(std::span<const std::uint32_t> slots) const {
        const bool whole =
            !previous() || std::all_of(slots.begin(), slots.end(),
                                       [&](std::uint32_t slot) { return in_last_frame(slot); });
        return reinterpret_cast<const float*>(!whole ? nullptr : previous() ? drawn_ : current_);
    }

    /// The same for a character's joints, whatever has been edited elsewhere.
    const float* stored(std::span<const std::uint32_t> slots, const BoundJoints& joints) const {
        return current_ != nullptr || previous() || !joints.regular
                   ? stored(slots)
                   : reinterpret_cast<const float*>(
                         stored_worlds(scene_, fraction_, slot_of(joints.anchor), slots));
    }

private:
    const Scene& scene_;
    std::optional<float> fraction_;
    const WorldBlock* current_;
    const WorldBlock* drawn_;
};

/// Sets `joints` of a run to the locals that their nodes, which have no side records, have at a
/// moment that is not the last frame's. `slots` go by joint.
ORRERY_API void read_locals(const MomentWorlds& moment, const std::uint32_t* slots,
                            const SkeletonRun& run, JointSet joints, PoseRun& out) noexcept;

/// For sampling where there is no scene to choose an instruction set.
ORRERY_API const PoseKernels& fastest_pose_kernels() noexcept;

struct SplitMatrix {
    Trs trs;
    std::optional<Basis> remainder;
};

/// What a node would keep if it had `hint` as its local and were given `matrix`.
ORRERY_API SplitMatrix split_matrix(const Matrix4& matrix, const Trs& hint) noexcept;

inline Local joint_local(const Trs& trs, const Basis* remainder) {
    return {trs, remainder != nullptr ? std::optional(*remainder) : std::nullopt};
}

/// The world that a node with this local would have under `parent`, or as a root.
World compose_joint(const Scene& scene, const std::optional<World>& parent, const Local& local);

/// Composes a character a joint at a time, parents first, for all that the kernels cannot do:
/// remainders, roots under an origin, joints that are lost or relinked, and any space to be
/// relative to. Otherwise it gives their bits. The caller sets the floating-point mode.
class JointComposer {
public:
    /// Enough for any skeleton.
    static constexpr std::size_t registers = 28;

    struct Joint {
        Node node;    ///< Null if it is none, and then it has `local` and `remainder`.
        Node parent;  ///< The node of its parent in the skeleton, or the anchor.
        Trs local;
        const Basis* remainder;
        std::size_t parent_register, own_register;
    };

    /// `space` is null, or the anchor, or has an inverse.
    ORRERY_API JointComposer(const MomentWorlds& worlds, Node anchor, Node space) noexcept;

    /// A joint that is dead shrinks to a point, at its nearest ancestor that lives.
    ORRERY_API World next(const Joint& joint) noexcept;

private:
    World in_floats(const Joint& joint, std::uint32_t slot, bool linked) const;
    DoubleWorld in_doubles(const Joint& joint, std::uint32_t slot, bool linked) const;
    World in_space(const DoubleWorld& world) const;

    const MomentWorlds& worlds_;
    WorldEvaluator evaluator_;
    Node anchor_, space_;
    bool doubles_;  ///< The space is neither the world's nor the anchor's.
    Double3 space_position_{};
    Basis undo_space_{};
    World held_[registers];
    DoubleWorld held_doubles_[registers];
};

}  // namespace orrery::detail
