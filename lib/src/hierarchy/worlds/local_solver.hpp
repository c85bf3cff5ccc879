#pragma once

#include "hierarchy/locals/locals.hpp"
#include "hierarchy/worlds/world_evaluator.hpp"

namespace orrery::detail {

/// The distance from its parent at which a float places a node no better than to 0.0001.
inline constexpr double far_away = 1024;

/// Finds the local that gives a node a wanted world. Positions here are not relative to the origin.
class LocalSolver {
public:
    /// For a node with this local and these traits, under `parent`, which has to outlive it.
    LocalSolver(const Scene& scene, const DoubleWorld& parent, const Local& start,
                std::uint8_t traits)
        : local(start), scene_(scene), parent_(parent), traits_(traits) {}

    LocalSolver(const Scene&, DoubleWorld&&, const Local&, std::uint8_t) = delete;

    // Of the node's world.
    Double3 position() const {
        return parent_.affine.basis * local.translation() + inherited_position(parent_, traits_);
    }
    DoubleQuat rotation() const { return compose_rotation(parent_, local.rotation(), traits_); }

    /// False only if one step in floats from the parent's world could not come to `place`.
    bool may_lie_at(const Double3& place) const {
        const auto& [x, y, z] = parent_.affine.basis.axes;
        const Double3 offset = local.translation(), gap = position() - place;
        const double terms =
            dot(place, place) + (dot(x, x) + dot(y, y) + dot(z, z)) * dot(offset, offset);
        return !(dot(gap, gap) > 1e-10 * terms + 1e-70) || !parent_is_float;
    }

    Error set_world(const Affine& world);
    Error set_position(const Double3& position);
    void set_rotation(const DoubleQuat& rotation);

    Error translate(const Double3& offset, Space space);
    void rotate(const DoubleQuat& rotation, Space space);
    Error look_at(const Double3& target, const Double3& up);

    Local local;
    bool parent_is_float = false;  ///< Its world is that which the node's is composed from.

private:
    void set_translation(const Double3& translation);

    /// The directions of the local's axes before its rotation, where it has a remainder.
    Basis sheared_axes() const;

    const Scene& scene_;
    const DoubleWorld& parent_;
    std::uint8_t traits_;
};

/// Gives the node this world rotation, unless it is invalid or the one that would be read.
Error solve_rotation(LocalSolver& solver, bool root, Quat rotation);

inline Float3 position_of(const Matrix4& world) {
    return {world.columns[3][0], world.columns[3][1], world.columns[3][2]};
}

/// An offset along a node's own axes, in its parent's space.
inline Double3 along_axes(const DoubleQuat& unit, const Float3& scale, const Double3& offset) {
    return to_basis(unit) * times(offset, signs(scale));
}

/// A local rotation after a turn about the node's own axes, or about its parent's.
inline DoubleQuat turned(const DoubleQuat& own, const DoubleQuat& turn, Space space) {
    return normalized(space == Space::local ? own * turn : turn * own);
}

inline bool turns(const DoubleQuat& rotation) {
    return rotation.x != 0 || rotation.y != 0 || rotation.z != 0;
}

// Inline, so that a call pays only for the parts of a local that it changes.

ORRERY_INLINE Error LocalSolver::set_position(const Double3& position) {
    const std::optional<Basis> undo = inverse(parent_.affine.basis);
    if (!undo) {
        return Error::singular_parent;
    }
    set_translation(*undo * (position - inherited_position(parent_, traits_)));
    return Error::none;
}

ORRERY_INLINE void LocalSolver::set_rotation(const DoubleQuat& rotation) {
    const DoubleQuat seen =
        (traits_ & traits::own_rotation) != 0 ? rotation : inverse(parent_.rotation) * rotation;
    local.set_rotation(
        normalized((traits_ & traits::own_scale) != 0 ? seen : reflect(seen, parent_.signs)));
}

ORRERY_INLINE Error LocalSolver::translate(const Double3& offset, Space space) {
    Double3 step = offset;
    if (space == Space::local) {
        step = local.remainder ? to_basis(local.rotation()) * (sheared_axes() * offset)
                               : along_axes(local.rotation(), local.trs.scale, offset);
        if ((traits_ & (traits::own_rotation | traits::own_scale)) != 0) {
            // The node's axes do not follow the parent's as its offset does.
            step = inherited_basis(parent_, traits_) * step;
            space = Space::world;
        }
    }
    if (space == Space::world) {
        const std::optional<Basis> undo = inverse(parent_.affine.basis);
        if (!undo) {
            return Error::singular_parent;
        }
        step = *undo * step;
    }
    if (largest(step) != 0) {
        set_translation(local.translation() + step);
    }
    return Error::none;
}

ORRERY_INLINE void LocalSolver::rotate(const DoubleQuat& rotation, Space space) {
    if (!turns(rotation)) {
        return;
    }
    if (space == Space::world) {
        set_rotation(rotation * this->rotation());
    } else {
        const DoubleQuat own = local.precise ? local.precise->rotation : widen(local.trs.rotation);
        local.set_rotation(turned(own, rotation, space));
    }
}

ORRERY_INLINE void LocalSolver::set_translation(const Double3& translation) {
    if (scene_.state.large_world != 0 && length(translation) > far_away) {
        local.make_precise();
    }
    local.set_translation(translation);
}

}  // namespace orrery::detail
