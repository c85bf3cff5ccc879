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

Error LocalSolver::look_at(const Double3& target, const Double3& up) {
    const Double3 backward = position() - target;
    if (dot(backward, backward) == 0 || dot(up, up) == 0) {
        return Error::zero_direction;
    }
    const std::optional<Basis> undo = inverse(inherited_basis(parent_, traits_));
    if (!undo) {
        return Error::singular_parent;
    }
    const Double3 sign = signs(local.trs.scale);
    const Double3 away = *undo * backward, upward = *undo * up;
    const Double3 z = away * (sign.z / length(away)),
                  across = cross(upward * (sign.y / length(upward)), z);
    Double3 x = across * (1 / length(across));
    if (!(dot(across, across) > 1e-4)) {
        const Basis before = to_basis(local.rotation());
        x = perpendicular(z, {across, before.axes[0], cross(before.axes[1], z)});
    }
    local.set_rotation(to_quaternion({{x, cross(z, x), z}}));
    return Error::none;
}

Error solve_rotation(LocalSolver& solver, bool root, Quat rotation) {
    const Error error = admit(rotation);
    if (error != Error::none ||
        same_bits(rotation, root ? solver.local.trs.rotation : narrow(solver.rotation()))) {
        return error;
    }
    solver.set_rotation(normalized(widen(rotation)));
    if (root) {
        solver.local.trs.rotation = rotation;
    }
    return Error::none;
}

}  // namespace orrery::detail
