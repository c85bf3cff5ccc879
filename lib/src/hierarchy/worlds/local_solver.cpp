#include "hierarchy/worlds/local_solver.hpp"

#include "hierarchy/locals/values.hpp"

#include "maths/decompose.hpp"

namespace orrery::detail {

Error LocalSolver::set_world(const Affine& world) {
    const std::optional<Basis> undo = inverse(inherited_basis(parent_, traits_));
    if (!undo || set_position(world.position) != Error::none) {
        return Error::singular_parent;
    }
    local.set_basis(*undo * world.basis);
    return Error::none;
}

Error LocalSolver::set_position(const Double3& position) {
    const std::optional<Basis> undo = inverse(parent_.affine.basis);
    if (!undo) {
        return Error::singular_parent;
    }
    set_translation(*undo * (position - inherited_position(parent_, traits_)));
    return Error::none;
}

void LocalSolver::set_rotation(const DoubleQuat& rotation) {
    const DoubleQuat seen =
        (traits_ & traits::own_rotation) != 0 ? rotation : inverse(parent_.rotation) * rotation;
    local.set_rotation(
        normalized((traits_ & traits::own_scale) != 0 ? seen : reflect(seen, parent_.signs)));
}

Error LocalSolver::translate(const Double3& offset, Space space) {
    Double3 step = offset;
    if (space == Space::local) {
        step = to_basis(local.rotation()) * times(offset, signs(local.trs.scale));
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

void LocalSolver::rotate(const DoubleQuat& rotation, Space space) {
    if (largest({rotation.x, rotation.y, rotation.z}) == 0) {
        return;
    }
    if (space == Space::world) {
        set_rotation(rotation * world().rotation);
    } else {
        local.set_rotation(normalized(space == Space::local ? local.rotation() * rotation
                                                            : rotation * local.rotation()));
    }
}

Error LocalSolver::look_at(const Double3& target, const Double3& up) {
    const Double3 backward = world().affine.position - target;
    if (length(backward) == 0 || length(up) == 0) {
        return Error::zero_direction;
    }
    const std::optional<Basis> undo = inverse(inherited_basis(parent_, traits_));
    if (!undo) {
        return Error::singular_parent;
    }
    const Double3 sign = signs(local.trs.scale);
    const Basis before = to_basis(local.rotation());
    const Double3 z = normalized(*undo * backward) * sign.z;
    const Double3 x = perpendicular(
        z, {cross(normalized(*undo * up) * sign.y, z), before.axes[0], cross(before.axes[1], z)});
    local.set_rotation(to_quaternion({{x, cross(z, x), z}}));
    return Error::none;
}

void LocalSolver::set_translation(const Double3& translation) {
    if (scene_.state.large_world != 0 && length(translation) > far_away) {
        local.make_precise();
    }
    local.set_translation(translation);
}

Error solve_rotation(LocalSolver& solver, bool root, Quat rotation) {
    const Error error = admit(rotation);
    if (error != Error::none ||
        same_bits(rotation, root ? solver.local.trs.rotation : narrow(solver.world().rotation))) {
        return error;
    }
    solver.set_rotation(normalized(widen(rotation)));
    if (root) {
        solver.local.trs.rotation = rotation;
    }
    return Error::none;
}

}  // namespace orrery::detail
