// Saving a game and loading it again.
#include "expect.hpp"

#include <orrery/animation.hpp>
#include <orrery/archive.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <vector>

namespace {

orrery::Clip standing_at(float x) {
    orrery::Track track{.property = orrery::Property::translation};
    track.add_key(0, glm::vec3(x, 0, 0));
    return *orrery::Clip::create({&track, 1});
}

void save_a_fade() {
    const std::vector<std::uint32_t> parents{orrery::no_parent};
    const orrery::Skeleton skeleton =
        *orrery::Skeleton::create(parents, std::vector<orrery::Transform>(1));
    const orrery::Clip walk = standing_at(0), run = standing_at(8);
    orrery::Hierarchy scene;
    orrery::Rig rig(skeleton);
    const orrery::Instance hero = rig.spawn(scene);
    rig.play(scene, hero, {.clip = walk});
    rig.play(scene, hero, {.clip = run}, 1);
    rig.advance(scene, 0.25);

    const std::vector<orrery::Clip> clips{walk, run};
    const auto rig_bytes = orrery::save(rig, scene, clips);
    if (!rig_bytes) {
        std::printf("%s\n", rig_bytes.message().c_str());  // names the instance
    }

    orrery::Hierarchy loaded;
    orrery::load(loaded, *orrery::save(scene));
    orrery::Rig loaded_rig(skeleton);
    orrery::load(loaded_rig, loaded, *rig_bytes, clips);

    loaded_rig.advance(loaded, 0.5);
    expect_at("The hero", loaded.world_position(loaded_rig.joint(hero, 0)), {6, 0, 0});
}

}  // namespace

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

    orrery::Orbits loaded_orbits;
    orrery::load(loaded_orbits, loaded, orbit_bytes);

    loaded_orbits.apply(loaded, 0);
    expect_at("The moon", loaded.world_position(moon), {12, 0, 0});
    expect(!loaded.alive(comet), "the comet stays dead");
    expect(loaded.create() == scene.create(), "the same edits give the same handles");

    save_a_fade();
}
