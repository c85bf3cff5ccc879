#include "scenes/tank.hpp"
#include "demo/scenes/scene_checks.hpp"
#include "support/catch.hpp"

#include <cmath>

namespace demo {
namespace {

TEST_CASE("a shell starts at the muzzle and flies along the barrel") {
    Tank tank({});
    tank.release(tank.hull);
    tank.hierarchy.set_local(tank.hull, {{10, 0, 0}, about_y(glm::radians(60.0F))});
    tank.hierarchy.set_rotation(tank.turret, about_y(glm::radians(30.0F)));
    tank.hierarchy.set_rotation(tank.barrel, about_x(glm::radians(30.0F)));
    tank.fire();

    // The turret is 0.1 behind the hull's centre, and faces -x. Its trunnion is 0.9 ahead.
    const double root3 = std::sqrt(3.0);
    const glm::dvec3 along(-root3 / 2, 0.5, 0);
    const glm::dvec3 trunnion(10 + 0.1 * root3 / 2 - 0.9, 1.55 + 0.38, 0.05);
    const glm::dvec3 muzzle = trunnion + 2.9 * along;
    REQUIRE(tank.shells().size() == 1);
    const orrery::Node shell = tank.shells().front().node;
    CHECK(gap(tank.hierarchy.world_position(shell), muzzle) < 1e-5);

    play_for(tank, 1);
    const glm::dvec3 fall(0, -Tank::gravity / 2, 0);
    CHECK(gap(tank.hierarchy.world_position(shell),
              muzzle + along * double{Tank::shell_speed} + fall) < 1e-3);
    play_for(tank, 2);
    CHECK_FALSE(tank.hierarchy.alive(shell));
}

TEST_CASE("what is hung on a shell outlives it") {
    Tank tank({});
    tank.fire();
    const orrery::Node shell = tank.shells().front().node;
    REQUIRE(tank.hierarchy.set_parent(tank.hull, shell, orrery::Keep::world));
    play_for(tank, 2);
    CHECK_FALSE(tank.hierarchy.alive(shell));
    CHECK(tank.hierarchy.alive(tank.muzzle));
}

TEST_CASE("the tank hits drums by itself, until a key takes it over") {
    Tank tank({.seed = GENERATE(1U, 2U, 3U)});
    play_for(tank, 30);
    CHECK(tank.hits() >= 4);

    const glm::vec3 start = tank.hierarchy.world_position(tank.hull);
    const glm::vec3 ahead = tank.hierarchy.direction_to_world(tank.hull, {0, 0, -1});
    play_for(tank, 1, {.move = {0, 1}});
    play_for(tank, 1);
    CHECK(gap(tank.hierarchy.world_position(tank.hull), start + 6.0F * ahead) < 1e-3);
}

}  // namespace
}  // namespace demo
