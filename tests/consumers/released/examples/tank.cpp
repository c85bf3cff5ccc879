// The smallest use of Orrery: turn a tank's turret, and find its muzzle.
#include "expect.hpp"

#include <orrery/orrery.hpp>

int main() {
    // clang-format off
    orrery::Hierarchy scene;  // or scene(orrery::Options{.threads = 2}); 0, the default, is every core
    const orrery::Node tank   = scene.create({.translation = {10, 0, 0}});
    const orrery::Node turret = scene.create(tank, {.translation = {0, 1, 0}});
    const orrery::Node muzzle = scene.create(turret, {.translation = {0, 0, -3}});

    scene.set_rotation(turret, glm::angleAxis(glm::radians(90.0f), glm::vec3(0, 1, 0)));
    scene.update();                               // the changed nodes and their descendants, in parallel
    const glm::mat4 shot = scene.world(muzzle);   // at (7, 1, 0)
    // clang-format on

    expect_at("The shot", glm::vec3(shot[3]), {7, 1, 0});
}
