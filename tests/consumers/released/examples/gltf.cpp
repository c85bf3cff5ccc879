// Loads the tank of orrery-pose, places it as a prop, and animates another.
#include "expect.hpp"

#include <orrery/animation.hpp>
#include <orrery/gltf.hpp>

#include <cstdio>

int main() {
    const char* path = TANK_PATH;

    const orrery::Result<orrery::gltf::Model> model = orrery::gltf::load(path);
    if (!model) {
        std::fprintf(stderr, "%s\n", model.message().c_str());
        return 1;
    }
    const std::optional<std::uint32_t> muzzle = model->find_node("muzzle");
    const std::optional<std::uint32_t> aim = model->find_animation("aim");
    if (!muzzle || !aim) {
        return 1;
    }

    orrery::Hierarchy scene;
    const orrery::Node ship = scene.create({.translation = {0, 0, 100}});
    const orrery::gltf::Placement cargo = model->instantiate(scene, ship);
    const glm::vec3 parked = scene.world_position(cargo.node(muzzle));  // (10, 1, 97)

    orrery::Rig rig(model->skeleton());
    const orrery::Instance tank = rig.spawn(scene);
    rig.play(scene, tank, {.clip = model->animations()[*aim].clip});
    rig.advance(scene, 1.0);
    const glm::vec3 aimed = scene.world_position(rig.joint(tank, *muzzle));  // (7, 1, 0)

    expect_at("The parked muzzle", parked, {10, 1, 97});
    expect_at("The aimed muzzle", aimed, {7, 1, 0});
}
