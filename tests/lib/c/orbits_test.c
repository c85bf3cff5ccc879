#include "checks.h"

static void a_moon_circles_and_spins_in_a_copy_and_after_a_load(void) {
    OrreryHierarchy* scene = make_scene();
    OrreryOrbits *orbits = NULL, *copy = NULL;
    OrreryArchive* archive = NULL;
    OrrerySpin spin = ORRERY_SPIN_DEFAULTS;
    OrreryOrbit orbit = ORRERY_ORBIT_DEFAULTS;
    const OrreryNode moon = make_node(scene, ORRERY_NULL_NODE, 0, 0, 0);
    const OrreryNode crater = make_node(scene, moon, 1, 0, 0);
    spin.rate = 2 * QUARTER_TURN;
    orbit.rate = QUARTER_TURN;
    orbit.radius = 4;
    OK(orrery_orbits_create(NULL, NEED(&orbits)));
    OK(orrery_orbits_create(NULL, &copy));
    OK(orrery_orbits_add(NEED(orbits), NEED(scene), moon, &spin, &orbit, 0));
    GIVES(ORRERY_ERROR_DEAD_HANDLE,
          orrery_orbits_add(orbits, scene, ORRERY_DEAD_NODE, NULL, &orbit, 0));
    OK(orrery_orbits_apply(NEED(orbits), NEED(scene), 1, NULL));
    CHECK(is_at(scene, crater, -1, 0, -4));

    OK(orrery_orbits_copy_from(NEED(copy), NEED(scene), NEED(orbits)));
    OK(orrery_orbits_save(NEED(copy), NEED(scene), NEED(&archive), NULL));
    CHECK(orrery_orbits_remove(orbits, moon) == 1);
    CHECK(orrery_orbits_remove(orbits, moon) == 0);
    CHECK(orrery_orbits_size(orbits) == 0);
    OK(orrery_orbits_load(NEED(orbits), NEED(scene), NEED(orrery_archive_data(archive)),
                          orrery_archive_size(archive), NULL));
    CHECK(orrery_orbits_size(orbits) == 1);
    OK(orrery_orbits_apply(orbits, scene, 2, NULL));
    CHECK(is_at(scene, crater, -3, 0, 0));

    orrery_archive_destroy(archive);
    orrery_orbits_destroy(copy);
    orrery_orbits_destroy(orbits);
    orrery_hierarchy_destroy(scene);
}

void test_orbits(void) { a_moon_circles_and_spins_in_a_copy_and_after_a_load(); }
