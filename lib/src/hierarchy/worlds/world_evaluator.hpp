// Worlds of single nodes, composed on demand: what the kernel cannot compute, and what is asked for
// before the kernel has run. Callers set the floating-point mode.
#pragma once

#include "hierarchy/locals/locals.hpp"
#include "hierarchy/scene.hpp"
#include "hierarchy/worlds/path_cache.hpp"

#include <optional>

namespace orrery::detail {

inline World to_rows(const Affine& affine) {
    const Float3 x = narrow(affine.basis.axes[0]), y = narrow(affine.basis.axes[1]),
                 z = narrow(affine.basis.axes[2]);
    const Float3 p = narrow(affine.position);
    return {{{x.x, y.x, z.x, p.x}, {x.y, y.y, z.y, p.y}, {x.z, y.z, z.z, p.z}}};
}

/// The basis that multiplies the local basis of a child that `has` these traits.
inline Basis inherited_basis(const DoubleWorld& parent, std::uint8_t has) {
    switch (has & (traits::own_rotation | traits::own_scale)) {
        case 0: return parent.affine.basis;
        case traits::own_scale: return to_basis(parent.rotation);
        case traits::own_rotation: return to_basis(inverse(parent.rotation)) * parent.affine.basis;
        default: return {};
    }
}

/// The position that such a child's offset starts from.
inline Double3 inherited_position(const DoubleWorld& parent, std::uint8_t has) {
    return (has & traits::own_translation) != 0 ? Double3{} : parent.affine.position;
}

DoubleWorld compose(const DoubleWorld& parent, const Local& local, std::uint8_t has);

/// The `rotation` of that.
inline DoubleQuat compose_rotation(const DoubleWorld& parent, const DoubleQuat& rotation,
                                   std::uint8_t has) {
    const bool mirrored = (has & traits::own_scale) == 0 &&
                          std::min({parent.signs.x, parent.signs.y, parent.signs.z}) < 0;
    const DoubleQuat seen = mirrored ? reflect(rotation, parent.signs) : rotation;
    return (has & traits::own_rotation) != 0 ? seen : parent.rotation * seen;
}

/// `compose` under identity, which no trait affects.
DoubleWorld compose_root(const Local& local);

/// Evaluates a scene's transforms as they are now, or at a fraction between the last two ticks.
class WorldEvaluator {
public:
    explicit WorldEvaluator(const Scene& scene, std::optional<float> fraction = std::nullopt);

    bool blends() const { return blends_; }
    float fraction() const { return fraction_; }
    const Locals& locals() const { return locals_; }

    /// All the worlds, by slot, if they are stored and current; otherwise null. Those of slots that
    /// are off never are.
    const WorldBlock* stored_worlds() const;

    /// The same array whether or not they are current, in a scene that has a node.
    const WorldBlock* last_worlds() const {
        return blends_ ? scene_.storage.history.last_blend() : scene_.storage.worlds.data();
    }

    /// Unless `stored_worlds`: the lanes of a block whose stored worlds, with all below them, are
    /// out of date.
    Lanes edited_lanes(std::uint32_t block) const {
        const Storage& storage = scene_.storage;
        return blends_ ? storage.history.outdated_lanes(block, fraction_)
               : (storage.marks.blocks[block] & Marks::marked) != 0 ? storage.marks.lanes(block)
                                                                    : Lanes{0};
    }
    bool is_edited(std::uint32_t slot) const {
        return blends_ ? (edited_lanes(block_of(slot)) & lane_bit(slot)) != 0
                       : scene_.storage.marks.slots[slot] != 0;
    }
    bool is_stale(std::uint32_t slot) const {
        return is_edited(slot) || scene_.storage.is_off(slot);
    }

    /// The bits that a pass gives, or would give. It composes from the highest stale ancestor down.
    World world(std::uint32_t slot) const;

    /// Composed from the root, with nothing stored relied on. Slot 0 gives identity.
    DoubleWorld double_world(std::uint32_t slot) const;

    /// The slot's double world, from its parent's.
    DoubleWorld double_step(const DoubleWorld& parent, std::uint32_t slot) const;

    /// The world of a slot that has no double world, from its parent's. `spare` is working space.
    World float_step(const World& parent, std::uint32_t slot,
                     std::optional<LocalBlock>& spare) const;

    Local local(std::uint32_t slot) const;

    /// Whether the slot's world is composed in double precision.
    bool has_double_world(std::uint32_t slot) const;
    World from_origin(const DoubleWorld& world) const;
    World with_remainder(const World& parent, std::uint32_t slot) const;

private:
    /// The block that holds the slot's float local, which may have to be made in `spare`.
    const LocalBlock& block_for(std::uint32_t slot, std::optional<LocalBlock>& spare) const;

    const Scene& scene_;
    bool blends_;
    float fraction_;
    Locals locals_;
};

/// The current world of a slot, or of 0.
Matrix4 current_world(const Scene& scene, std::uint32_t slot) noexcept;

/// Gives a new `world` the `rotation` and the `signs` of the slot's double world.
void find_rotation(const Scene& scene, std::uint32_t slot, DoubleWorld& world);

/// Sets `frame` to the current world, not relative to the origin. That is the float world, and this
/// says so, unless the slot or an ancestor has a double world or that is nearly flat.
bool find_frame(const Scene& scene, std::uint32_t slot, Affine& frame);

/// The nodes to give one of the caches below: enough to be worth a thread, and to dwarf the walk
/// from the root with which each cache starts.
inline std::size_t cache_grain(const Scene& scene) {
    return std::max<std::size_t>(1024, 4 * scene.nodes.level_sizes.size());
}

// These two remember recent worlds, so that a list of related nodes costs about one step each. The
// scene must not change while they live.

class DoubleWorldCache {
public:
    DoubleWorldCache(const Scene& scene, const WorldEvaluator& evaluator)
        : scene_(scene), evaluator_(evaluator) {}

    /// As `WorldEvaluator::double_world`.
    DoubleWorld world(std::uint32_t slot);

private:
    const Scene& scene_;
    const WorldEvaluator& evaluator_;
    PathCache<DoubleWorld, 64> recent_;
};

class WorldCache {
public:
    WorldCache(const Scene& scene, const WorldEvaluator& evaluator)
        : scene_(scene), evaluator_(evaluator), doubles_(scene, evaluator) {}

    /// As `WorldEvaluator::world`, for a slot other than 0.
    World world(std::uint32_t slot);

private:
    const Scene& scene_;
    const WorldEvaluator& evaluator_;
    DoubleWorldCache doubles_;
    PathCache<std::optional<World>, 128> recent_;  ///< Empty where the stored world is current.
    std::optional<LocalBlock> spare_;
};

}  // namespace orrery::detail
