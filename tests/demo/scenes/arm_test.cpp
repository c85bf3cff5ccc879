#include "scenes/arm.hpp"
#include "demo/scenes/scene_checks.hpp"
#include "support/catch.hpp"

namespace demo {
namespace {

TEST_CASE("the hand goes round with the arm, and spins about it") {
    Arm arm({});
    arm.set_angles(glm::radians(90.0F), glm::radians(90.0F));
    play_for(arm, 1);
    const glm::mat4 hand = arm.hierarchy.world(arm.hand);
    CHECK(gap(hand[3], {0, 1 + Arm::arm_length, 0}) < 1e-5);
    CHECK(gap(hand[0], {0, 1, 0}) < 1e-5);
    CHECK(gap(hand[1], {0, 0, 1}) < 1e-5);
}

}  // namespace
}  // namespace demo
