#include "c/objects.hpp"

using namespace orrery;
using namespace orrery::c;

namespace {

detail::PlainLimbGoal read_limb(const void* goals, size_t position) noexcept {
    const OrreryTwoBoneGoal& goal = static_cast<const OrreryTwoBoneGoal*>(goals)[position];
    return {node_of(goal.base),
            node_of(goal.middle),
            node_of(goal.end),
            plain(&goal.target),
            goal.has_pole != 0 ? plain(&goal.pole) : detail::Float3{},
            plain(&goal.hinge),
            goal.weight,
            goal.has_pole != 0};
}

detail::PlainAimGoal read_aim(const void* goals, size_t position) noexcept {
    const OrreryAimGoal& goal = static_cast<const OrreryAimGoal*>(goals)[position];
    return {node_of(goal.node),    plain(&goal.target), plain(&goal.forward), plain(&goal.up),
            plain(&goal.world_up), goal.weight,         goal.max_angle};
}

}  // namespace

OrreryStatus orrery_ik_solver_create(const OrreryAllocator* allocator, OrreryIkSolver** solver) {
    return create_with(__func__, allocator, solver);
}

void orrery_ik_solver_destroy(OrreryIkSolver* solver) { destroy_with_allocator(solver); }

OrreryStatus orrery_ik_solver_reach(OrreryIkSolver* solver, OrreryHierarchy* scene,
                                    const OrreryTwoBoneGoal* goals, size_t count,
                                    OrreryRefusal* refusal) {
    Call call(__func__, scene, refusal);
    call.need(solver).array(goals, count);
    return call.run([&] {
        return detail::reach(core(scene), detail::IkAccess::state(solver->value),
                             {goals, count, read_limb});
    });
}

OrreryStatus orrery_ik_solver_aim(OrreryIkSolver* solver, OrreryHierarchy* scene,
                                  const OrreryAimGoal* goals, size_t count,
                                  OrreryRefusal* refusal) {
    Call call(__func__, scene, refusal);
    call.need(solver).array(goals, count);
    return call.run([&] {
        return detail::aim(core(scene), detail::IkAccess::state(solver->value),
                           {goals, count, read_aim});
    });
}

OrreryStatus orrery_ik_solver_restore(OrreryIkSolver* solver, OrreryHierarchy* scene) {
    return Call(__func__, scene).need(solver).run([&] { solver->value.restore(scene->value); });
}

OrreryStatus orrery_ik_solver_copy_from(OrreryIkSolver* solver, const OrreryHierarchy* scene,
                                        const OrreryIkSolver* other) {
    return Call(__func__, scene).need(solver, other).run([&] {
        return solver->value.copy_from(scene->value, other->value);
    });
}
