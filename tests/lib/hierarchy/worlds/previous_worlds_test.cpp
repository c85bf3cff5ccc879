// Last frame's worlds.
#include "lib/hierarchy/scene_fixture.hpp"

namespace orrery::test {
namespace {

glm::vec3 previous_position(const Hierarchy& scene, Node node) {
    return scene.previous_world(node)[3];
}

TEST_CASE_METHOD(SceneFixture,
                 "the previous world is that of the frame's end, whatever updates follow") {
    const Node car = scene.create(at(1));
    const Node wheel = scene.create(car, at(0, 1));
    CHECK(previous_position(scene, wheel) == glm::vec3(1, 1, 0));
    REQUIRE(scene.end_frame());
    for (const float x : {2.0F, 3.0F}) {
        scene.set_translation(car, {x, 0, 0});
        scene.update();
        CHECK(previous_position(scene, wheel) == glm::vec3(1, 1, 0));
    }
    scene.end_frame();
    CHECK(previous_position(scene, wheel) == glm::vec3(3, 1, 0));
}

TEST_CASE_METHOD(SceneFixture, "the previous world follows a reparenting, an origin and a spawn") {
    const Node hand = scene.create(scene.create(at(100)));
    const Node cup = scene.create(at(5));
    const Node gone = scene.create(at(-7));
    scene.end_frame();

    scene.set_parent(cup, hand);
    scene.destroy(gone);
    const Node shot = scene.create(at(9));
    scene.set_origin({4, 0, 0});
    scene.update();
    CHECK(scene.world_position(cup) == glm::vec3(101, 0, 0));
    CHECK(previous_position(scene, cup) == glm::vec3(1, 0, 0));
    CHECK(previous_position(scene, shot) == glm::vec3(5, 0, 0));

    const std::vector<Node> nodes{shot, gone, cup};
    std::vector<glm::mat4> matrices(nodes.size());
    REQUIRE(scene.write_worlds(nodes, matrix_buffer(matrices), {.previous = true}));
    CHECK(std::vector{matrices[0][3].x, matrices[1][3].x, matrices[2][3].x} ==
          std::vector{5.0F, 0.0F, 1.0F});
    CHECK(refused(
        scene.write_worlds(nodes, matrix_buffer(matrices), {.relative_to = cup, .previous = true}),
        Error::invalid_argument));
}

TEST_CASE_METHOD(SceneFixture, "a frame between two ticks is recorded as it was drawn") {
    const Node ball = scene.create(at(0));
    scene.end_tick();
    scene.set_translation(ball, {8, 0, 0});
    scene.end_tick();
    for (const float fraction : {0.25F, 0.75F}) {
        REQUIRE(scene.end_frame(fraction));
        CHECK(previous_position(scene, ball).x == 8 * fraction);
    }
    scene.set_translation(ball, {16, 0, 0});
    scene.end_tick();
    scene.interpolate(0.5F);
    CHECK(previous_position(scene, ball).x == 6);
    CHECK(refused(scene.end_frame(not_a_number), Error::not_finite));
}

TEST_CASE_METHOD(SceneFixture,
                 "a teleported node and its subtree have not moved since last frame") {
    const Node ship = scene.create(), other = scene.create();
    const Node mast = scene.create(ship, at(0, 1));
    REQUIRE(scene.end_frame());
    scene.set_translation(ship, {1000, 0, 0});
    scene.set_translation(other, {1000, 0, 0});
    REQUIRE(scene.teleport(ship));
    scene.update();
    CHECK(previous_position(scene, ship) == glm::vec3(1000, 0, 0));
    CHECK(previous_position(scene, mast) == glm::vec3(1000, 1, 0));
    CHECK(previous_position(scene, other) == glm::vec3(0, 0, 0));

    REQUIRE(scene.end_frame());
    scene.set_translation(ship, {1001, 0, 0});
    CHECK(previous_position(scene, mast) == glm::vec3(1000, 1, 0));
}

}  // namespace
}  // namespace orrery::test
