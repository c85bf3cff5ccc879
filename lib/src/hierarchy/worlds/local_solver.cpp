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

Basis LocalSolver::sheared_axes() const {
    Basis axes = local.basis({});
    for (std::size_t i = 0; i < 3; ++i) {
        const double size = length(axes.axes[i]);
        axes.axes[i] = size > 0 ? axes.axes[i] * (1 / size) : Basis{}.axes[i];
    }
    return axes;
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
    // Shear turns the node's axes away from those of its rotation.
    std::optional<Basis> skew;
    if (local.remainder) {
        const auto [x, y, z] = sheared_axes().axes;
        const Double3 side = perpendicular(z, {cross(y, z), x, {1, 0, 0}, {0, 1, 0}});
        skew = {{side, cross(z, side), z}};
    }
    const Double3 sign = skew ? Double3{1, 1, 1} : signs(local.trs.scale);
    const Double3 away = *undo * backward, upward = *undo * up;
    const Double3 z = away * (sign.z / length(away)),
                  across = cross(upward * (sign.y / length(upward)), z);
    Double3 x = across * (1 / length(across));
    if (!(dot(across, across) > 1e-4)) {
        const Basis before = to_basis(local.rotation()) * skew.value_or(Basis{});
        x = perpendicular(z, {across, before.axes[0], cross(before.axes[1], z)});
    }
    const Basis aimed{{x, cross(z, x), z}};
    local.set_rotation(to_quaternion(skew ? aimed * transposed(*skew) : aimed));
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
