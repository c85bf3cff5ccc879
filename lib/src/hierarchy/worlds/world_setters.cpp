// Moving nodes in world terms. A value equal to the one that was read changes nothing, though
// solving for it would round differently.

#include "hierarchy/locals/values.hpp"
#include "hierarchy/worlds/local_solver.hpp"
#include "maths/trigonometry.hpp"

namespace orrery::detail {
namespace {

/// What a call needs to know of the parent's world.
enum class Needs : std::uint8_t { nothing, rotation, frame, both, double_world };

constexpr DoubleWorld no_world{};

/// Runs `solve(solver)` for a living node, and commits what it found.
template <class Solve>
ORRERY_INLINE Status place(Scene& scene, const char* call, Node node, Needs needs, Solve solve) {
    const std::uint32_t slot = scene.nodes.slot_of(node);
    if (slot == 0) {
        return refuse_on_error(scene, call, node, Error::dead_handle);
    }
    const StandardFloatMode mode;
    bool floats = false;
    const auto under = [&](const DoubleWorld& parent, const Local& local,
                           std::uint8_t has) ORRERY_INLINE_LAMBDA {
        LocalSolver solver(scene, parent, local, has);
        solver.parent_is_float = floats;
        const Error error = solve(solver);
        return refuse_on_error(
            scene, call, node,
            error == Error::none ? commit(scene, node.index(), solver.local) : error);
    };
    const std::uint32_t above = scene.storage.parent(slot);
    // In a large world the node may become precise, and would then not start from the float frame.
    const bool may_turn_precise =
        scene.state.large_world != 0 && (needs == Needs::frame || needs == Needs::both);
    if (is_special(scene, slot) || needs == Needs::double_world || may_turn_precise) [[unlikely]] {
        const std::uint8_t has = scene.traits_at(slot);
        const bool alone = needs == Needs::nothing && (has & traits::inheritance) == 0;
        return under(WorldEvaluator(scene).double_world(alone ? 0 : above),
                     read_local(scene, node.index()), has);
    }
    if (needs == Needs::nothing) {
        return under(no_world, {scene.storage.local(slot)}, 0);
    }
    DoubleWorld parent;
    if (needs != Needs::frame) {
        find_rotation(scene, above, parent);
    }
    if (needs != Needs::rotation) {
        floats = find_frame(scene, above, parent.affine);
    }
    return under(parent, {scene.storage.local(slot)}, 0);
}

/// The slot of a node whose move in `space` takes nothing but its own floats, or else 0.
std::uint32_t slot_if_alone(const Scene& scene, Node node, Space space) {
    const std::uint32_t slot = scene.nodes.slot_of(node);
    return space != Space::world && !is_special(scene, slot) ? slot : 0;
}

/// Whether the node's float world has just this position.
bool lies_at(const Scene& scene, Node node, const LocalSolver& solver, const Float3& position) {
    // Most calls move a node by far more than rounding could, which spares composing it.
    return solver.may_lie_at(widen(position)) &&
           same_bits(position, position_of(world(scene, node)));
}

/// Calls `use` with `rotation`, which is then of unit length as far as floats go, if it is valid.
template <class Use>
Error with_rotation(Quat rotation, Use use) {
    const Error error = admit(rotation);
    if (error == Error::none) {
        use(widen(rotation));
    }
    return error;
}

}  // namespace

Status set_world(Scene& scene, Node node, const Matrix4& world) noexcept {
    return place(
        scene, "set_world", node, Needs::double_world,
        [&](LocalSolver& solver) ORRERY_INLINE_LAMBDA {
            const Error error = admit(world);
            const Affine wanted = widen(world);
            if (error != Error::none || same_bits(narrow(wanted), detail::world(scene, node))) {
                return error;
            }
            return solver.set_world({wanted.basis, wanted.position + scene.state.origin});
        });
}

Status set_world_position(Scene& scene, Node node, const Float3& position) noexcept {
    return place(scene, "set_world_position", node, Needs::frame,
                 [&](LocalSolver& solver) ORRERY_INLINE_LAMBDA {
                     if (!finite(position) || lies_at(scene, node, solver, position)) {
                         return admit(position);
                     }
                     return solver.set_position(widen(position) + scene.state.origin);
                 });
}

Status set_precise_world_position(Scene& scene, Node node, const Double3& position) noexcept {
    return place(scene, "set_precise_world_position", node, Needs::double_world,
                 [&](LocalSolver& solver) ORRERY_INLINE_LAMBDA {
                     if (!finite(position)) {
                         return Error::not_finite;
                     }
                     solver.local.make_precise();
                     return same_bits(position, solver.position()) ? Error::none
                                                                   : solver.set_position(position);
                 });
}

Status set_world_rotation(Scene& scene, Node node, const Quat& rotation) noexcept {
    return place(scene, "set_world_rotation", node, Needs::rotation,
                 [&](LocalSolver& solver) ORRERY_INLINE_LAMBDA {
                     return solve_rotation(solver, !parent(scene, node), rotation);
                 });
}

Status translate(Scene& scene, Node node, const Float3& offset, Space space) noexcept {
    if (const std::uint32_t slot = slot_if_alone(scene, node, space);
        slot != 0 && scene.state.large_world == 0) {
        const StandardFloatMode mode;
        const LocalBlock& block = scene.storage.locals[block_of(slot)];
        const std::uint32_t lane = lane_of(slot);
        const Double3 step = space == Space::parent
                                 ? widen(offset)
                                 : along_axes(normalized(widen(block.rotations[lane])),
                                              LocalBlock::get(block.scales, lane), widen(offset));
        const Float3 moved = narrow(widen(LocalBlock::get(block.translations, lane)) + step);
        if (finite(moved) && largest(step) != 0) {
            store_plain<Channel::translation>(scene, node.index(), slot, moved);
            return {};
        }
    }
    return place(scene, "translate", node, space == Space::world ? Needs::frame : Needs::nothing,
                 [&](LocalSolver& solver) ORRERY_INLINE_LAMBDA {
                     return finite(offset) ? solver.translate(widen(offset), space)
                                           : Error::not_finite;
                 });
}

Status rotate(Scene& scene, Node node, const Quat& rotation, Space space) noexcept {
    if (const std::uint32_t slot = slot_if_alone(scene, node, space); slot != 0) {
        const StandardFloatMode mode;
        if (nearly_unit(rotation) && turns(widen(rotation))) {
            const Quat& own = scene.storage.locals[block_of(slot)].rotations[lane_of(slot)];
            store_plain<Channel::rotation>(scene, node.index(), slot,
                                           narrow(turned(widen(own), widen(rotation), space)));
            return {};
        }
    }
    return place(scene, "rotate", node, space == Space::world ? Needs::rotation : Needs::nothing,
                 [&](LocalSolver& solver) ORRERY_INLINE_LAMBDA {
                     return with_rotation(
                         rotation, [&](const DoubleQuat& unit) { solver.rotate(unit, space); });
                 });
}

Status rotate(Scene& scene, Node node, float angle, const Float3& axis, Space space) noexcept {
    return place(scene, "rotate", node, space == Space::world ? Needs::rotation : Needs::nothing,
                 [&](LocalSolver& solver) ORRERY_INLINE_LAMBDA {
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
    return place(
        scene, "rotate_about", node, Needs::both, [&](LocalSolver& solver) ORRERY_INLINE_LAMBDA {
            const Double3 arm = (solver.position() - scene.state.origin) - widen(point);
            Error moved = admit(point);
            const Error turned = with_rotation(rotation, [&](const DoubleQuat& unit) {
                moved = moved == Error::none
                            ? solver.translate(to_basis(normalized(unit)) * arm - arm, Space::world)
                            : moved;
                solver.rotate(unit, Space::world);
            });
            return turned == Error::none ? moved : turned;
        });
}

Status look_at(Scene& scene, Node node, const Float3& target, const Float3& up) noexcept {
    return place(scene, "look_at", node, Needs::frame,
                 [&](LocalSolver& solver) ORRERY_INLINE_LAMBDA {
                     if (!finite(target) || !finite(up)) {
                         return Error::not_finite;
                     }
                     if (lies_at(scene, node, solver, target)) {
                         return Error::zero_direction;
                     }
                     return solver.look_at(widen(target) + scene.state.origin, widen(up));
                 });
}

}  // namespace orrery::detail
