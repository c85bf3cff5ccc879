#include "framework/camera.hpp"
#include "scenes/solar.hpp"
#include "support/catch.hpp"

namespace demo {
namespace {

TEST_CASE("the camera arrives at a moving node, and lets go of a dead one") {
    Solar solar({});
    solar.camera.follow(solar.moon, 3);
    for (int frame = 0; frame < 50; ++frame) {
        solar.advance(0.1);
    }
    const View view = solar.camera.view({}, {200, 100});
    const glm::vec3 moon = solar.hierarchy.world_position(solar.moon);
    CHECK(glm::distance(view.eye, moon) == Approx(3).epsilon(1e-4));
    CHECK(glm::distance(view.pixel_of(moon).value_or(glm::vec2(0)), {100, 50}) < 0.01F);

    solar.hierarchy.destroy(solar.moon);
    solar.advance(0.1);
    CHECK_FALSE(solar.camera.followed());
}

TEST_CASE("a pan keeps the target's surroundings under the mouse") {
    Camera camera;
    camera.pan({0.2F, -0.1F});
    const auto pixel = camera.view({}, {400, 300}).pixel_of({0, 0, 0});
    CHECK(glm::distance(pixel.value_or(glm::vec2(0)), {200 + 60, 150 - 30}) < 0.01F);
}

}  // namespace
}  // namespace demo
