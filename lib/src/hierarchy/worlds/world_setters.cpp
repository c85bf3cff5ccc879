// Moving nodes in world terms. A value equal to the one that was read changes nothing, though
// solving for it would round differently.

#include "hierarchy/locals/values.hpp"
#include "hierarchy/worlds/local_solver.hpp"
#include "maths/trigonometry.hpp"

namespace orrery::detail {
namespace {

/// Runs `solve(solver)` for a living node, and commits what it found.
template <class Solve>
Status place(Scene& scene, const char* call, Node node, bool needs_parent, Solve solve) {
    const std::uint32_t slot = scene.nodes.slot_of(node);
    if (slot == 0) {
        return refuse_on_error(scene, call, node, Error::dead_handle);
    }
    const StandardFloatMode mode;
    const DoubleWorld parent = needs_parent
                                   ? WorldEvaluator(scene).double_world(scene.storage.parent(slot))
                                   : DoubleWorld{};
    LocalSolver solver(scene, parent, read_local(scene, node.index()), scene.traits_at(slot));
    const Error error = solve(solver);
    return refuse_on_error(
        scene, call, node,
        error == Error::none ? commit(scene, node.index(), solver.local) : error);
}

/// Calls `use` with `rotation` in double precision, if it is valid.
template <class Use>
Error with_rotation(Quat rotation, Use use) {
    const Error error = admit(rotation);
    if (error == Error::none) {
        use(normalized(widen(rotation)));
    }
    return error;
}

}  // namespace

Status set_world(Scene& scene, Node node, const Matrix4& world) noexcept {
    return place(scene, "set_world", node, true, [&](LocalSolver& solver) {
        const Error error = admit(world);
        const Affine wanted = widen(world);
        if (error != Error::none || same_bits(narrow(wanted), detail::world(scene, node))) {
            return error;
        }
        return solver.set_world({wanted.basis, wanted.position + scene.state.origin});
    });
}

Status set_world_position(Scene& scene, Node node, const Float3& position) noexcept {
    return place(scene, "set_world_position", node, true, [&](LocalSolver& solver) {
        if (!finite(position) || same_bits(position, position_of(world(scene, node)))) {
            return admit(position);
        }
        return solver.set_position(widen(position) + scene.state.origin);
    });
}

Status set_precise_world_position(Scene& scene, Node node, const Double3& position) noexcept {
    return place(scene, "set_precise_world_position", node, true, [&](LocalSolver& solver) {
        if (!finite(position)) {
            return Error::not_finite;
        }
        solver.local.make_precise();
        return same_bits(position, solver.world().affine.position) ? Error::none
                                                                   : solver.set_position(position);
    });
}

Status set_world_rotation(Scene& scene, Node node, const Quat& rotation) noexcept {
    return place(scene, "set_world_rotation", node, true, [&](LocalSolver& solver) {
        return solve_rotation(solver, !parent(scene, node), rotation);
    });
}

Status translate(Scene& scene, Node node, const Float3& offset, Space space) noexcept {
    const bool needs_parent = space == Space::world || inherit(scene, node) != Inherit{};
    return place(scene, "translate", node, needs_parent, [&](LocalSolver& solver) {
        return finite(offset) ? solver.translate(widen(offset), space) : Error::not_finite;
    });
}

Status rotate(Scene& scene, Node node, const Quat& rotation, Space space) noexcept {
    return place(scene, "rotate", node, space == Space::world, [&](LocalSolver& solver) {
        return with_rotation(rotation, [&](const DoubleQuat& unit) { solver.rotate(unit, space); });
    });
}

Status rotate(Scene& scene, Node node, float angle, const Float3& axis, Space space) noexcept {
    return place(scene, "rotate", node, space == Space::world, [&](LocalSolver& solver) {
        if (!finite(angle) || !finite(axis)) {
            return Error::not_finite;
        }
        if (largest(widen(axis)) == 0) {
            return Error::zero_direction;
        }
        solver.rotate(turn(angle, normalized(widen(axis))), space);
        return Error::none;
    });
}

Status rotate_about(Scene& scene, Node node, const Float3& point, const Quat& rotation) noexcept {
    return place(scene, "rotate_about", node, true, [&](LocalSolver& solver) {
        const Double3 arm = (solver.world().affine.position - scene.state.origin) - widen(point);
        Error moved = admit(point);
        const Error turned = with_rotation(rotation, [&](const DoubleQuat& unit) {
            moved = moved == Error::none
                        ? solver.translate(to_basis(unit) * arm - arm, Space::world)
                        : moved;
            solver.rotate(unit, Space::world);
        });
        return turned == Error::none ? moved : turned;
    });
}

Status look_at(Scene& scene, Node node, const Float3& target, const Float3& up) noexcept {
    return place(scene, "look_at", node, true, [&](LocalSolver& solver) {
        if (!finite(target) || !finite(up)) {
            return Error::not_finite;
        }
        if (same_bits(target, position_of(world(scene, node)))) {
            return Error::zero_direction;
        }
        return solver.look_at(widen(target) + scene.state.origin, widen(up));
    });
}

}  // namespace orrery::detail
