// The edits that made the archives in version1/, which are never saved again: a later release has
// to load them as they are.
#pragma once

#include "support/archives.hpp"

#include <orrery/archive.hpp>

namespace orrery::test {

struct SampleScene {
    Hierarchy scene;
    Orbits orbits;
    Node sun, planet, moon, sail, sign, probe, gone, trimmed;

    SampleScene() {
        const Node first = scene.create();
        gone = scene.create();
        sun = scene.create({.translation = {1, 2, 3}, .scale = {2, -2, 2}});
        scene.destroy(first);
        planet = scene.create({.translation = {0, 5, 0}});
        moon = scene.create(planet, {.rotation = glm::quat(0.5F, glm::vec3(0.5F))});
        sail = scene.create(planet);
        sign = scene.create(sun, {.translation = {0, 1, 0}});
        scene.set_user_value(moon, 0x0123456789ABCDEF);
        glm::mat4 shear(1.0F);
        shear[1][0] = 0.5F;
        scene.set_local(sail, shear);
        scene.set_inherit(sign, {.scale = false});
        scene.set_precise_translation(planet, {1e9 + 0.25, 0, 0});
        scene.set_origin({1e9, 0, 0});
        scene.end_tick();

        scene.set_precise_translation(planet, {1e9 + 1.25, 0, 0});
        scene.set_translation(moon, {0, 0, 4});
        scene.end_tick();

        scene.set_translation(moon, {0, 0, 6});
        scene.set_translation(sign, {0, 3, 0});
        scene.teleport(sign);
        probe = scene.create(moon);
        scene.set_enabled(moon, false);
        scene.move_before(sail, moon);
        trimmed = scene.create();
        scene.destroy(trimmed);
        scene.destroy(gone);

        orbits.add(
            scene, moon,
            {.spin = Spin{.rate = 2, .axis = {1, 0, 0}}, .orbit = Orbit{.radius = 4, .rate = 1}});
        orbits.add(scene, planet, {.orbit = Orbit{.radius = 1e9, .rate = 0.5}, .precise = true});
        orbits.add(scene, probe, {.spin = Spin{.rate = 1, .phase = 0.5}});
    }
};

}  // namespace orrery::test
