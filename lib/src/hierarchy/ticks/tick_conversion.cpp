#include "hierarchy/ticks/tick_conversion.hpp"

#include "hierarchy/worlds/local_solver.hpp"

namespace orrery::detail {

TickConversion::TickConversion(const Scene& scene, std::uint32_t slot, std::uint32_t parent,
                               const Local& local) {
    if (!scene.storage.history.on()) {
        return;
    }
    // The new remainder serves every tick, so each tick's TRS is solved with it taken out.
    const std::optional<Basis> unshear = local.remainder ? inverse(*local.remainder) : Basis{};
    for (int tick = 0; tick < 2 && unshear; ++tick) {
        const WorldEvaluator then(scene, static_cast<float>(tick));
        const Affine world = then.double_world(slot).affine;
        const DoubleWorld above = then.double_world(parent);
        LocalSolver solver(scene, above, local, scene.traits_at(slot));
        if (solver.set_world({world.basis * *unshear, world.position}) == Error::none &&
            solver.local.fits()) {
            ticks_[tick] = solver.local;
        }
    }
}

void TickConversion::apply(Scene& scene, std::uint32_t index) const {
    const std::uint32_t slot = scene.nodes.handles[index].slot;
    const auto& [previous, latest] = ticks_;
    if (!previous || !latest) {
        scene.storage.history.note_jump(slot);
        return;
    }
    scene.storage.history.replace_ticks(slot, previous->trs, latest->trs);
    if ((scene.traits_at(slot) & traits::precise) != 0) {
        scene.double_records[index].ticks = {{previous->translation(), previous->rotation()},
                                             {latest->translation(), latest->rotation()}};
    }
}

}  // namespace orrery::detail
