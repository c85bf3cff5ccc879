// Saving a game and loading it again.
#include "expect.hpp"

#include <orrery/archive.hpp>

#include <cstddef>
#include <cstdio>
#include <vector>

int main() {
    orrery::Hierarchy scene;
    const orrery::Node planet = scene.create({.translation = {10, 0, 0}});
    const orrery::Node comet = scene.create();
    const orrery::Node moon = scene.create(planet);
    orrery::Orbits orbits;
    orbits.add(scene, moon, {.orbit = orrery::Orbit{.radius = 2, .rate = 0.5}});
    scene.destroy(comet);

    const std::vector<std::byte> scene_bytes = *orrery::save(scene);
    const std::vector<std::byte> orbit_bytes = *orrery::save(orbits, scene);

    orrery::Hierarchy loaded;
    if (const orrery::Status status = orrery::load(loaded, scene_bytes); !status) {
        std::printf("%s\n", status.message());  // such as "damaged archive"
    }
    loaded.update();

    orrery::Orbits loaded_orbits;
    orrery::load(loaded_orbits, loaded, orbit_bytes);

    loaded_orbits.apply(loaded, 0);
    expect_at("The moon", loaded.world_position(moon), {12, 0, 0});
    expect(!loaded.alive(comet), "the comet stays dead");
    expect(loaded.create() == scene.create(), "the same edits give the same handles");
}
