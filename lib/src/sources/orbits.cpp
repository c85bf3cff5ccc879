#include "binding/edits.hpp"
#include "jobs/float_mode.hpp"
#include "jobs/zone.hpp"
#include "maths/algebra.hpp"
#include "memory/heap.hpp"
#include "sources/motions.hpp"

#include <new>

namespace orrery::detail {

namespace {

Error check(const PlainMotion& motion) {
    const auto& spin = motion.spin;
    const auto& orbit = motion.orbit;
    if (!finite(Double3{spin.rate, spin.phase, orbit.rate}) || !finite(orbit.phase) ||
        !finite(static_cast<float>(orbit.radius)) || !finite(spin.axis) || !finite(spin.tilt) ||
        !finite(orbit.tilt)) {
        return Error::not_finite;
    }
    if (length(widen(spin.tilt)) == 0 || length(widen(orbit.tilt)) == 0) {
        return Error::zero_quaternion;
    }
    return length(widen(spin.axis)) == 0 ? Error::zero_direction : Error::none;
}

std::array<double, 4> components_of(const DoubleQuat& q) { return {q.x, q.y, q.z, q.w}; }
std::array<double, 4> components_of(const Double3& v) { return {v.x, v.y, v.z, 0}; }

Error bind(MotionList& list, Node node, const PlainMotion& motion) {
    const StandardFloatMode mode;
    if (const Error error = check(motion); error != Error::none) {
        return error;
    }
    Allocator& allocator = or_heap(list.allocator);
    if (!make_motions(list)) {
        return Error::no_memory;
    }
    auto& spins = list.motions->spins[motion.precise ? 1 : 0];
    auto& orbits = list.motions->orbits[motion.precise ? 1 : 0];
    if ((motion.spins && !spins.make_room(allocator, node.index())) ||
        (motion.orbits && !orbits.make_room(allocator, node.index()))) {
        return Error::no_memory;
    }
    list.motions->remove(node.index());
    if (motion.spins) {
        // A steady turn is a circle among the quaternions, at half the rate.
        const DoubleQuat tilt = normalized(widen(motion.spin.tilt));
        const Double3 axis = normalized(widen(motion.spin.axis));
        spins.add(node, {motion.spin.rate / 2, motion.spin.phase / 2, components_of(tilt),
                         components_of(tilt * DoubleQuat{axis.x, axis.y, axis.z, 0})});
    }
    if (motion.orbits) {
        const Basis plane = to_basis(normalized(widen(motion.orbit.tilt)));
        orbits.add(node, {motion.orbit.rate, motion.orbit.phase,
                          components_of(plane.axes[0] * motion.orbit.radius),
                          components_of(plane.axes[2] * -motion.orbit.radius)});
    }
    list.motions->size += motion.spins || motion.orbits ? 1 : 0;
    return Error::none;
}

void drop_dead(const Scene& scene, Motions& motions) {
    const std::pair now(&scene, scene.state.destructions);
    if (std::exchange(motions.checked, now) == now) {
        return;
    }
    for (const CircleList* list :
         {motions.spins, motions.spins + 1, motions.orbits, motions.orbits + 1}) {
        for (std::size_t i = list->nodes().size(); i-- > 0;) {
            if (scene.nodes.slot_of(list->nodes()[i]) == 0) {
                motions.remove(list->nodes()[i].index());
            }
        }
    }
}

}  // namespace

bool make_motions(MotionList& list) {
    if (list.motions == nullptr) {
        void* memory = or_heap(list.allocator).allocate(sizeof(Motions), alignof(Motions));
        list.motions = memory == nullptr ? nullptr : new (memory) Motions;
    }
    return list.motions != nullptr;
}

Status add(const Scene& scene, MotionList& list, Node node, const PlainMotion& motion) noexcept {
    const Error error = alive(scene, node) ? bind(list, node, motion) : Error::dead_handle;
    return error == Error::none ? Status{} : refuse(scene, "Orbits::add", {error, no_index, node});
}

bool remove(MotionList& list, Node node) noexcept {
    const bool bound = node && list.motions != nullptr && list.motions->node(node.index()) == node;
    if (bound) {
        list.motions->remove(node.index());
    }
    return bound;
}

std::size_t size(const MotionList& list) noexcept {
    return list.motions == nullptr ? 0 : list.motions->size;
}

Status apply(Scene& scene, const MotionList& list, double time) noexcept {
    const Zone zone(profiler(scene), "Orrery Orbits::apply");
    const char* const call = "Orbits::apply";
    if (!finite(time)) {
        return refuse(scene, call, {Error::not_finite});
    }
    if (list.motions != nullptr) {
        drop_dead(scene, *list.motions);
    }
    Status first_refusal;
    for (int precise = 0; precise < 2 && list.motions != nullptr; ++precise) {
        for (CircleList* circles : {list.motions->spins, list.motions->orbits}) {
            const Status status = circles[precise].apply(scene, time, call);
            first_refusal = first_refusal ? status : first_refusal;
        }
    }
    return first_refusal;
}

Status copy_from(const Scene& scene, MotionList& list, const MotionList& other) noexcept {
    if (list.motions == other.motions) {
        return {};
    }
    const Motions none;
    const Motions& from = other.motions != nullptr ? *other.motions : none;
    Allocator& allocator = or_heap(list.allocator);
    for (int precise = 0; precise < 2; ++precise) {
        if (!make_motions(list) ||
            !list.motions->spins[precise].make_room_to_copy(allocator, from.spins[precise]) ||
            !list.motions->orbits[precise].make_room_to_copy(allocator, from.orbits[precise])) {
            return refuse(scene, "Orbits::copy_from", {Error::no_memory});
        }
    }
    for (int precise = 0; precise < 2; ++precise) {
        list.motions->spins[precise].assign(from.spins[precise]);
        list.motions->orbits[precise].assign(from.orbits[precise]);
    }
    list.motions->size = from.size;
    list.motions->checked = {nullptr, 0};
    return {};
}

void release(MotionList& list) noexcept {
    if (list.motions != nullptr) {
        list.motions->~Motions();
        or_heap(list.allocator).deallocate(list.motions, sizeof(Motions), alignof(Motions));
    }
}

}  // namespace orrery::detail
