#include "hierarchy/ticks/precise_ticks.hpp"

#include "maths/trigonometry.hpp"

namespace orrery::detail {
namespace {

template <class Visit>
void for_each_precise(Scene& scene, std::uint32_t block, Lanes lanes, Visit visit) {
    for_each_slot(block, scene.storage.special[block] & lanes, [&](std::uint32_t slot) {
        if ((scene.traits_at(slot) & traits::precise) != 0) {
            visit(slot, scene.double_records[scene.storage.nodes[slot]]);
        }
    });
}

PreciseLocal widened(const Trs& local) {
    return {widen(local.translation), normalized(widen(local.rotation))};
}

}  // namespace

PreciseTicks widened_ticks(const History& history, std::uint32_t slot) {
    return history.on()
               ? PreciseTicks{widened(history.previous(slot)), widened(history.latest(slot))}
               : PreciseTicks{};
}

PreciseLocal blend(const PreciseTicks& ticks, double fraction) {
    const auto& [from, to] = ticks;
    if (fraction == 0 || fraction == 1 || same_bits(from, to)) {
        return fraction == 0 ? from : to;
    }
    return {from.translation + (to.translation - from.translation) * fraction,
            slerp(from.rotation, to.rotation, fraction)};
}

void reset_precise_ticks(Scene& scene, std::uint32_t block, Lanes lanes) {
    for_each_precise(scene, block, lanes, [](std::uint32_t, DoubleRecord& record) {
        record.ticks = {record.local, record.local};
    });
}

Lanes end_precise_ticks(Scene& scene, std::uint32_t block) {
    Lanes moving = 0;
    for_each_precise(scene, block, all_lanes, [&](std::uint32_t slot, DoubleRecord& record) {
        record.ticks = {record.ticks.latest, record.local};
        moving |= same_bits(record.ticks.previous, record.local) ? Lanes{0} : lane_bit(slot);
    });
    return moving;
}

}  // namespace orrery::detail
