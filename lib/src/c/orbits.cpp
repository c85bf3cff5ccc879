#include "c/objects.hpp"

using namespace orrery;
using namespace orrery::c;

OrreryStatus orrery_orbits_create(const OrreryAllocator* allocator, OrreryOrbits** orbits) {
    return create_with(__func__, allocator, orbits);
}

void orrery_orbits_destroy(OrreryOrbits* orbits) { destroy_with_allocator(orbits); }

OrreryStatus orrery_orbits_add(OrreryOrbits* orbits, const OrreryHierarchy* scene, OrreryNode node,
                               const OrrerySpin* spin, const OrreryOrbit* orbit,
                               OrreryBool precise) {
    return Call(__func__, scene).need(orbits).run([&] {
        const OrrerySpin turn = spin != nullptr ? *spin : OrrerySpin ORRERY_SPIN_DEFAULTS;
        const OrreryOrbit path = orbit != nullptr ? *orbit : OrreryOrbit ORRERY_ORBIT_DEFAULTS;
        return detail::add(core(scene), detail::OrbitsAccess::list(orbits->value), node_of(node),
                           {spin != nullptr,
                            orbit != nullptr,
                            precise != 0,
                            {turn.rate, turn.phase, plain(&turn.axis), plain(&turn.tilt)},
                            {path.radius, path.rate, path.phase, plain(&path.tilt)}});
    });
}

OrreryBool orrery_orbits_remove(OrreryOrbits* orbits, OrreryNode node) {
    return orbits != nullptr && orbits->value.remove(node_of(node)) ? 1 : 0;
}

size_t orrery_orbits_size(const OrreryOrbits* orbits) {
    return orbits != nullptr ? orbits->value.size() : 0;
}

OrreryStatus orrery_orbits_apply(OrreryOrbits* orbits, OrreryHierarchy* scene, double time,
                                 OrreryRefusal* refusal) {
    return Call(__func__, scene, refusal).need(orbits).run([&] {
        return orbits->value.apply(scene->value, time);
    });
}

OrreryStatus orrery_orbits_copy_from(OrreryOrbits* orbits, const OrreryHierarchy* scene,
                                     const OrreryOrbits* other) {
    return Call(__func__, scene).need(orbits, other).run([&] {
        return orbits->value.copy_from(scene->value, other->value);
    });
}
