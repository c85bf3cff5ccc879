#include "scenes/true_scale.hpp"
#include "demo/scenes/scene_checks.hpp"
#include "support/catch.hpp"

#include <algorithm>

namespace demo {
namespace {

TEST_CASE("at true scale the hand is right to a millimetre, and jitters only without precision") {
    TrueScale scene({});
    play_for(scene, 14);
    REQUIRE(scene.camera.distance < 10);
    CHECK(glm::length(scene.hierarchy.precise_world_position(scene.hand())) ==
          Approx(1.496e11).epsilon(0.003));

    // The truth is the product of the few small locals between the site and the hand.
    const auto worst_error = [&] {
        double worst = 0;
        for (int frame = 0; frame < 60; ++frame) {
            scene.advance(fixed_step);
            const orrery::Hierarchy& hierarchy = scene.hierarchy;
            glm::dvec4 offset(0, 0, 0, 1);
            for (auto node = scene.hand(); node != scene.site(); node = hierarchy.parent(node)) {
                offset = glm::dmat4(hierarchy.local_matrix(node)) * offset;
            }
            const glm::dvec3 belongs(glm::dmat4(hierarchy.world(scene.site())) * offset);
            worst = std::max(worst, gap(hierarchy.world_position(scene.hand()), belongs));
        }
        return worst;
    };
    CHECK(worst_error() < 0.001);
    scene.set_precise(false);
    CHECK(worst_error() > 0.05);
    scene.set_precise(true);
    CHECK(worst_error() < 0.001);
}

TEST_CASE("at true scale the hand's error is given only from where the hand can be seen") {
    TrueScale scene({});
    scene.advance(fixed_step);
    CHECK_FALSE(scene.hand_error());
    float worst = 0;
    while (scene.time() < 14) {
        scene.advance(fixed_step);
        worst = std::max(worst, scene.hand_error().value_or(0));
    }
    CHECK(scene.hand_error());
    CHECK(worst < 0.001F);
}

TEST_CASE("at true scale a camera that lets go on the moon is not left behind") {
    TrueScale scene({});
    play_for(scene, 14);
    scene.camera.pan({0.1F, 0});
    for (const bool precise : {true, false, true}) {
        scene.set_precise(precise);
        play_for(scene, 1);
        CHECK(gap(scene.camera.target, scene.position_of(scene.site())) < 3);
    }
}

}  // namespace
}  // namespace demo
