#include "lib/hierarchy/scene_fixture.hpp"
#include "support/hosts.hpp"

#include <array>

namespace orrery::test {
namespace {

/// A hand on a figure on a turning planet, as far from its sun as the earth is.
struct PlanetFixture : SceneFixture {
    const glm::dquat year = glm::angleAxis(0.7, glm::dvec3(0, 1, 0));
    const glm::dquat day = glm::angleAxis(2.1, glm::dvec3(0.6, 0.8, 0));
    const glm::dvec3 orbit{1.5e11, 0, 0};
    const glm::dvec3 ground{0, 6'371'000.37, 0};
    const glm::dvec3 feet = year * (orbit + day * ground);
    const glm::dvec3 reach = year * day * glm::dvec3(0.25, 1.5, 0);

    Node sun = scene.create();
    Node planet = scene.create(sun);
    Node figure = scene.create(planet);
    Node hand = scene.create(scene.create(figure, at(0, 1.5F)), at(0.25F));

    PlanetFixture() {
        scene.set_precise_rotation(sun, year);
        scene.set_precise_translation(planet, orbit);
        scene.set_precise_rotation(planet, day);
        scene.set_precise_translation(figure, ground);
        scene.set_origin(feet);
    }
};

constexpr double millimetre = 1e-3;

TEST_CASE_METHOD(SceneFixture, "a node that a setter makes precise lands where it was put") {
    const Node root = scene.create({.rotation = ry(31)});
    const Node node =
        scene.create(scene.create(root, {.translation = {3.9F, 3.1F, 1e6F}, .rotation = rx(17)}));
    REQUIRE(scene.set_precise(scene.create(), true));
    REQUIRE(scene.set_world_position(node, {0, 0.7F, -3.2F}));
    CHECK(stands_at(node, {0, 0.7, -3.2}));
}

TEST_CASE_METHOD(SceneFixture, "the origin is taken off before a position is narrowed") {
    const Node node = scene.create();
    REQUIRE(scene.set_precise_translation(node, {10'000'000.1, 0, 0}));
    REQUIRE(scene.set_origin({10'000'000, 0, 0}));
    CHECK(stands_at(node, {0.1, 0, 0}, 1e-8));
    CHECK(scene.precise_translation(node).x == 10'000'000.1);
    CHECK(scene.precise_world_position(node).x == 10'000'000.1);
    CHECK(scene.local(node).translation.x == 10'000'000.0F);
}

TEST_CASE_METHOD(SceneFixture, "every world changes with the origin, and no local does") {
    const Node root = scene.create(at(1000));
    const Node child = scene.create(root, at(1));
    const Node unmoored = scene.create(root, at(2));
    scene.set_inherit(unmoored, {.translation = false});
    scene.update();
    scene.clear_changes();
    CHECK(scene.origin() == glm::dvec3(0));

    REQUIRE(scene.set_origin({999.5, 0, 0}));
    CHECK(scene.origin() == glm::dvec3(999.5, 0, 0));
    CHECK(scene.last_world(child)[3].x == 1001);
    CHECK(stands_at(child, {1.5, 0, 0}));
    CHECK(stands_at(unmoored, {-997.5, 0, 0}));
    CHECK(scene.changes().changed.size() == 3);
    CHECK(scene.local(root) == at(1000));
    CHECK(stands_at(scene.create(at(1000)), {0.5, 0, 0}));

    scene.set_origin({0, 0, 0});
    CHECK(stands_at(child, {1001, 0, 0}));
}

TEST_CASE_METHOD(SceneFixture,
                 "a precise value is the same set directly, in a batch or by a source") {
    const std::vector nodes{scene.create()};
    const Node child = scene.create(nodes[0], at(0.125F));
    const std::array places{glm::dvec3(10'000'000.25, 0, 0)};
    const std::array turns{glm::angleAxis(1.0, glm::dvec3(1, 0, 0))};
    SECTION("directly") {
        scene.set_precise_translation(nodes[0], places[0]);
        scene.set_precise_rotation(nodes[0], turns[0]);
    }
    SECTION("in a batch") {
        scene.set_precise_translations(nodes, places);
        scene.set_precise_rotations(nodes, turns);
    }
    SECTION("by a source") {
        scene.apply(FunctionSource(nodes, [&](std::size_t first, std::size_t, LocalWriter& out) {
            out.set_precise_translations(first, places);
            out.set_precise_rotations(first, turns);
        }));
    }
    CHECK(same_turn(scene.precise_rotation(nodes[0]), turns[0], 1e-15));
    CHECK(close_to(scene.precise_world_position(child), {10'000'000.375, 0, 0}, 1e-8));
    scene.set_origin({10'000'000, 0, 0});
    CHECK(stands_at(child, {0.375, 0, 0}, 1e-8));
}

TEST_CASE_METHOD(PlanetFixture, "a hand 1.5e11 m from the sun is right to a millimetre") {
    CHECK(stands_at(hand, reach, millimetre));
    CHECK(close_to(scene.precise_world_position(hand), feet + reach, millimetre));
    CHECK(close_to(scene.point_to_local(figure, glm::vec3(reach)).value(), {0.25, 1.5, 0},
                   millimetre));

    // An edit of an ancestor reaches the precise nodes below it.
    scene.set_translation(sun, {0, 2, 0});
    CHECK(stands_at(hand, reach + glm::dvec3(0, 2, 0), millimetre));
}

TEST_CASE_METHOD(PlanetFixture, "Keep::world keeps the millimetre, between any two far parents") {
    for (const Node parent : {planet, Node{}, sun, figure}) {
        REQUIRE(scene.set_parent(hand, parent, Keep::world));
        CHECK(stands_at(hand, reach, millimetre));
    }
}

TEST_CASE_METHOD(PlanetFixture, "the world setters keep the millimetre") {
    const Node stone = scene.create(std::array{Node{}, sun, planet, figure}[GENERATE(0, 1, 2, 3)]);
    const glm::vec3 place(1.001F, 2.002F, 3.003F);
    SECTION("position") { scene.set_world_position(stone, place); }
    SECTION("matrix") { scene.set_world(stone, to_matrix({place})); }
    SECTION("pose") { scene.set_world_poses({&stone, 1}, {&place, 1}, {&no_turn, 1}); }
    SECTION("precise position") {
        scene.set_precise_world_position(stone, feet + glm::dvec3(place));
    }
    CHECK(stands_at(stone, place, millimetre));

    scene.translate(stone, {0.01F, 0, 0}, Space::world);
    scene.rotate_about(stone, {0, 0, 0}, rz(90));
    CHECK(stands_at(stone, {-2.002, 1.011, 3.003}, millimetre));
    scene.look_at(stone, {5, 1.011F, 3.003F});
    CHECK(same_turn(scene.world_rotation(stone), ry(-90), 1e-4));
}

TEST_CASE_METHOD(SceneFixture,
                 "a world setter makes a node precise only in a large world, and far out") {
    const Node parent = scene.create(at(0.1F));
    const Node node = scene.create(parent);
    const auto is_precise_at = [&](float x) {
        scene.set_world_position(node, {x, 0, 0});
        return scene.precise_translation(node).x != scene.local(node).translation.x;
    };
    CHECK_FALSE(is_precise_at(5000));
    SECTION("with an origin") { scene.set_origin({0, 1, 0}); }
    SECTION("with a precise node") { scene.set_precise_translation(scene.create(), {0.1, 0, 0}); }
    CHECK_FALSE(is_precise_at(1000));
    CHECK(is_precise_at(1050));
}

TEST_CASE_METHOD(SceneFixture,
                 "a float setter replaces its own part of a precise node, and set_local all") {
    const Node node = scene.create();
    const glm::dquat turn = glm::angleAxis(1.0, glm::dvec3(0, 0, 1));
    scene.set_precise_translation(node, {1e9 + 0.5, 0, 0});
    scene.set_rotation(node, rx(20));
    scene.set_scale(node, {2, 2, 2});
    CHECK(scene.precise_translation(node).x == 1e9 + 0.5);

    scene.set_precise_rotation(node, turn * 3.0);
    scene.set_translation(node, {4, 0, 0});
    CHECK(same_turn(scene.precise_rotation(node), turn, 1e-15));
    CHECK(stands_at(node, {4, 0, 0}));

    scene.set_precise_translation(node, {1e9 + 0.5, 0, 0});
    scene.set_local(node, at(2e9F));
    CHECK(!scene.precise(node));
    CHECK(scene.precise_translation(node).x == 2e9);
    CHECK(same_turn(scene.precise_rotation(node), no_turn, 0));
}

TEST_CASE_METHOD(SceneFixture,
                 "a precise planet stays put when its local is read, scaled and set") {
    const Node planet = scene.create();
    const glm::dquat turn = glm::angleAxis(1.0, glm::dvec3(0, 0, 1));
    scene.set_precise_translation(planet, {1.5e11, 0, 0});
    scene.set_precise_rotation(planet, turn);
    Transform local = scene.local(planet);
    local.scale *= 2;
    const std::array nodes{planet};
    REQUIRE((GENERATE(false, true) ? scene.set_locals(nodes, std::array{local})
                                   : scene.set_local(planet, local)));
    CHECK(scene.local(planet).scale == glm::vec3(2));
    CHECK(scene.precise_world_position(planet).x == 1.5e11);
    CHECK(same_turn(scene.precise_rotation(planet), turn, 1e-15));
}

TEST_CASE_METHOD(SceneFixture, "the faintest turn of a precise node outlasts a change of parent") {
    const Node sun = scene.create(), planet = scene.create(sun);
    scene.set_precise_rotation(sun, glm::dquat(1, 0, 0, 9e-15));
    scene.set_precise_translation(planet, {1.5e11, 0, 0});
    REQUIRE(scene.set_parent(sun, scene.create(), Keep::world));
    CHECK(std::abs(scene.precise_world_position(planet).y - 2 * 9e-15 * 1.5e11) < 1e-6);
}

TEST_CASE_METHOD(SceneFixture, "a precise setter makes its node precise, whatever the value") {
    const Node moved = scene.create(at(4)), turned = scene.create(), placed = scene.create(at(4));
    REQUIRE(scene.set_precise_translation(moved, {4, 0, 0}));
    REQUIRE(scene.set_precise_rotation(turned, glm::identity<glm::dquat>()));
    REQUIRE(scene.set_precise_world_position(placed, {4, 0, 0}));
    CHECK((scene.precise(moved) && scene.precise(turned) && scene.precise(placed)));
}

TEST_CASE_METHOD(SceneFixture, "a joint relative to its far rig keeps a millimetre offset") {
    const Node rig = scene.create({{100'000, 0, 0}, ry(30)});
    const Node joint = scene.create(rig, at(0.001F));
    scene.update();
    CHECK(close_to(scene.relative(joint, rig).value(), reference_matrix(at(0.001F)), 1e-9));
}

TEST_CASE_METHOD(SceneFixture, "set_precise gives a node double precision, and takes it away") {
    const Node remote = scene.create(at(16'777'216));
    const Node beside = scene.create(remote, at(1));
    scene.set_origin({16'777'216.5, 0, 0});
    REQUIRE(scene.set_precise(remote, true));
    CHECK((scene.precise(remote) && !scene.precise(beside)));
    CHECK(stands_at(beside, {0.5, 0, 0}));

    scene.set_precise_translation(remote, {16'777'216.25, 0, 0});
    CHECK(stands_at(beside, {0.75, 0, 0}));
    REQUIRE(scene.set_precise(remote, false));
    CHECK_FALSE(scene.precise(remote));
    CHECK(scene.precise_translation(remote).x == 16'777'216);
    CHECK(stands_at(beside, {0.5, 0, 0}));
    CHECK(is_sound(scene));
}

}  // namespace
}  // namespace orrery::test
