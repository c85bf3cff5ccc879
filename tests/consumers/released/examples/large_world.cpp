// A hand on a figure on a turning planet, as far from its sun as the Earth is.
#include "expect.hpp"

#include <orrery/orrery.hpp>

#include <cmath>

int main() {
    orrery::Hierarchy scene;
    const orrery::Node planet = scene.create();
    const orrery::Node figure = scene.create(planet);
    const orrery::Node hand = scene.create(figure, {.translation = {0.25F, 1.5F, 0}});

    scene.set_precise_translation(planet, {1.5e11, 0, 0});
    scene.set_precise_rotation(planet, glm::angleAxis(0.5, glm::dvec3(0, 0, 1)));
    scene.set_precise_translation(figure, {0, 6.371e6, 0});

    const glm::dvec3 camera = scene.precise_world_position(figure) + glm::dvec3(0, 0, 4);
    scene.set_origin(camera);
    scene.update();
    const glm::vec3 seen = scene.world_position(hand);            // from the camera
    const glm::dvec3 place = scene.precise_world_position(hand);  // from the sun

    const double cosine = std::cos(0.5);
    const double sine = std::sin(0.5);
    const glm::dvec3 reach(0.25 * cosine - 1.5 * sine, 0.25 * sine + 1.5 * cosine, 0);
    expect_at("The hand, from the camera,", seen, reach - glm::dvec3(0, 0, 4), 1e-3);
    expect_at("The hand, from the sun,", place,
              glm::dvec3(1.5e11 - 6.371e6 * sine, 6.371e6 * cosine, 0) + reach, 1e-3);
}
