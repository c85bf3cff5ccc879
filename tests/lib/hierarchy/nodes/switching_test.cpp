// Disabled subtrees, and the order of siblings.
#include "lib/hierarchy/scene_fixture.hpp"

namespace orrery::test {
namespace {

TEST_CASE_METHOD(SceneFixture, "a disabled subtree is not updated, yet its worlds are current") {
    const Node ship = scene.create(at(1));
    const Node mast = scene.create(ship, at(0, 2));
    const Node flag = scene.create(mast, at(0, 0, 3));
    scene.update();
    REQUIRE(scene.set_enabled(mast, false));
    CHECK(listed(scene.children(ship)) == std::vector{mast});
    CHECK((scene.enabled(flag) && !scene.active(flag) && scene.active(ship)));

    scene.set_translation(ship, {10, 0, 0});
    scene.set_translation(flag, {0, 0, 4});
    CHECK(scene.update().nodes_updated == 1);
    CHECK(sorted(scene.changes().changed) == std::vector{ship});
    CHECK(scene.world_position(flag) == glm::vec3(10, 2, 4));
    CHECK(glm::vec3(scene.last_world(flag)[3]) == glm::vec3(1, 2, 3));

    scene.clear_changes();
    REQUIRE(scene.set_enabled(mast, true));
    CHECK(glm::vec3(scene.last_world(flag)[3]) == glm::vec3(1, 2, 3));
    CHECK(scene.update().nodes_updated == 2);
    CHECK(sorted(scene.changes().changed) == std::vector{mast, flag});
    CHECK(glm::vec3(scene.last_world(flag)[3]) == glm::vec3(10, 2, 4));
}

TEST_CASE_METHOD(SceneFixture, "a node keeps its own switch, and follows those of a new parent") {
    const Node drawer = scene.create();
    const Node knife = scene.create(drawer);
    const Node fork = scene.create();
    scene.set_enabled(knife, false);
    scene.set_enabled(drawer, false);
    scene.set_parent(fork, drawer);
    const Node spoon = scene.create(drawer);
    CHECK((!scene.active(fork) && !scene.active(spoon)));

    scene.set_parent(fork, {});
    CHECK(scene.active(fork));
    scene.set_enabled(drawer, true);
    CHECK((scene.active(spoon) && !scene.active(knife)));
    CHECK(!scene.enabled(scene.clone(knife, {})));
    CHECK(refused(scene.set_enabled(dead_node(), false), Error::dead_handle));
}

TEST_CASE_METHOD(MeteredFixture, "the tiles under a disabled node are not visited") {
    const Node world = scene.create();
    const Node town = create_singly(scene, shapes::orbits(60'000), world)[0];
    create_singly(scene, shapes::crowd(32'768), world);
    scene.update();
    scene.set_enabled(town, false);
    Statistics statistics;
    for (int frame = 0; frame < 3; ++frame) {
        scene.translate(world, {1, 0, 0});
        statistics = scene.update();
    }
    CHECK(statistics.nodes_updated == 32'769);
    CHECK(statistics.batches <= 32'768 / 4096 + 1);
}

TEST_CASE_METHOD(SceneFixture, "move_before reorders children and roots, and changes no world") {
    const Node parent = scene.create();
    const Node a = scene.create(parent), b = scene.create(parent), c = scene.create(parent);
    const Node other = scene.create();
    scene.update();

    REQUIRE(scene.move_before(c, a));
    CHECK(listed(scene.children(parent)) == std::vector{c, a, b});
    REQUIRE(scene.move_before(c, b));
    CHECK(listed(scene.children(parent)) == std::vector{a, c, b});
    REQUIRE((scene.move_before(a, {}) && scene.move_before(b, b)));
    CHECK(listed(scene.children(parent)) == std::vector{c, b, a});
    REQUIRE(scene.move_before(other, parent));
    CHECK(listed(scene.roots()) == std::vector{other, parent});
    CHECK(scene.update().nodes_updated == 0);

    CHECK(refused(scene.move_before(a, other), Error::not_sibling, other));
    CHECK(refused(scene.move_before(a, dead_node()), Error::dead_handle));
    CHECK(is_sound(scene));
}

TEST_CASE_METHOD(SceneFixture, "a mirror is told of what is switched off, and on again") {
    const Node lamp = scene.create();
    const Node bulb = scene.create(lamp);
    scene.update();
    scene.clear_changes();
    REQUIRE(scene.set_enabled(lamp, false));
    CHECK(sorted(scene.changes().disabled) == std::vector{lamp, bulb});
    CHECK(scene.changes().changed.empty());

    scene.clear_changes();
    CHECK(scene.changes().disabled.empty());
    REQUIRE(scene.set_enabled(lamp, true));
    scene.update();
    CHECK(sorted(scene.changes().changed) == std::vector{lamp, bulb});
    CHECK(scene.changes().disabled.empty());
}

}  // namespace
}  // namespace orrery::test
