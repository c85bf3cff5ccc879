#include "lib/hierarchy/scene_fixture.hpp"
#include "support/hosts.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace orrery::test {
namespace {

TEST_CASE_METHOD(SceneFixture, "orbits and spins follow their closed forms at any time") {
    const bool precise = GENERATE(false, true);
    const Spin spin{.rate = 0.75, .phase = 0.2, .axis = {1, 2, 2}, .tilt = rx(23)};
    const Orbit orbit{.radius = 20, .rate = -0.25, .phase = 1, .tilt = rz(10)};
    const Node node = scene.create(scaled(2, 3, 4));
    Orbits orbits;
    REQUIRE(orbits.add(scene, node, {spin, orbit, precise}));

    for (const double time : {0.0, 1.5, 1e9 + 0.125, -40.0, 3.0}) {
        REQUIRE(orbits.apply(scene, time));
        const glm::dquat turned =
            glm::angleAxis(spin.phase + spin.rate * time, glm::dvec3(1, 2, 2) / 3.0);
        const glm::dquat carried =
            glm::angleAxis(orbit.phase + orbit.rate * time, glm::dvec3(0, 1, 0));
        CHECK(same_turn(scene.precise_rotation(node), glm::dquat(spin.tilt) * turned));
        CHECK(close_to(scene.precise_translation(node),
                       glm::dquat(orbit.tilt) * carried * glm::dvec3(20, 0, 0)));
        CHECK(scene.local(node).scale == glm::vec3(2, 3, 4));
    }
}

TEST_CASE_METHOD(SceneFixture,
                 "a precise orbit is right to a millimetre at the radius of the earth's") {
    const Node earth = scene.create();
    Orbits orbits;
    REQUIRE(
        orbits.add(scene, earth, {.orbit = Orbit{.radius = 1.5e11, .rate = 1}, .precise = true}));
    for (int quarter = -40; quarter < 40; ++quarter) {
        const double time = quarter / 4.0;
        orbits.apply(scene, time);
        REQUIRE(close_to(scene.precise_translation(earth),
                         glm::dvec3(std::cos(time), 0, -std::sin(time)) * 1.5e11, 1e-3));
    }
}

TEST_CASE_METHOD(SceneFixture,
                 "a motion drives only its own part, and can be replaced and removed") {
    const Transform start{{1, 2, 3}, rx(30)};
    const Node spinner = scene.create(start);
    const Node circler = scene.create(start);
    const Node removed = scene.create(start);
    Orbits first;
    REQUIRE(first.add(scene, removed, {.spin = Spin{.rate = 1}}));
    REQUIRE(first.add(scene, spinner, {.orbit = Orbit{}}));
    REQUIRE(first.add(scene, circler, {.orbit = Orbit{.radius = 5, .rate = pi}}));
    REQUIRE(first.add(scene, spinner, {.spin = Spin{.rate = pi}}));
    CHECK(first.remove(removed));
    CHECK_FALSE(first.remove(removed));

    Orbits orbits;
    REQUIRE(orbits.add(scene, removed, {.orbit = Orbit{}}));
    orbits = std::move(first);
    CHECK(first.size() == 0);  // NOLINT(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
    CHECK(orbits.size() == 2);
    REQUIRE(orbits.apply(scene, 0.5));
    CHECK(has_world(spinner, reference_matrix({start.translation, ry(90)})));
    CHECK(has_world(circler, reference_matrix({{0, 0, -5}, start.rotation})));
    CHECK(scene.local(removed) == start);
    orbits.apply(scene, 0.5);
    CHECK(scene.update().nodes_updated == 0);
}

Motion random_motion(Random& random, bool about_y) {
    const glm::vec3 axis = random.vector(1, 2);
    return {Spin{random.between(-9, 9), random.between(0, 6), about_y ? glm::vec3(0, 1, 0) : axis,
                 random.rotation()},
            Orbit{random.between(1, 50), random.between(-2, 2), random.between(0, 6),
                  random.rotation()}};
}

TEST_CASE("many motions in float follow the precise ones, after any removals", "[threads]") {
    ThreadExecutor executor;
    for (const InstructionSet set : supported_instruction_sets()) {
        Hierarchy scene({.executor = &executor, .instruction_set = set}), precise_scene;
        const std::vector<Node> nodes = create_shape(scene, shapes::orbits(5000));
        scene.set_inherit(nodes[70], {.scale = false});
        scene.set_local(nodes[71], shear_matrix());
        REQUIRE(precise_scene.copy_from(scene));

        Random random(12);
        Orbits orbits, precise_orbits;
        for (std::size_t i = 0; i < nodes.size() + 300; ++i) {
            const Node node = nodes[i < nodes.size() ? i : random.below(nodes.size())];
            Motion motion = random_motion(random, i < 4000);
            REQUIRE(orbits.add(scene, node, motion));
            motion.precise = true;
            REQUIRE(precise_orbits.add(precise_scene, node, motion));
            if (i >= nodes.size() && i % 3 == 0) {
                REQUIRE((orbits.remove(node) && precise_orbits.remove(node)));
            }
        }
        for (const double time : {0.0, -1e7 - 0.125, 3.7}) {
            INFO(describe(set) << " at " << time);
            REQUIRE((orbits.apply(scene, time) && precise_orbits.apply(precise_scene, time)));
            REQUIRE(std::all_of(nodes.begin(), nodes.end(), [&](Node node) {
                const Transform found = scene.local(node), exact = precise_scene.local(node);
                return same_turn(found.rotation, exact.rotation, 3e-7) &&
                       close_to(found.translation, exact.translation,
                                3e-7 * glm::length(exact.translation));
            }));
            // Sooner or later the motions are laid out as their nodes are, which changes no bit.
            scene.update();
            for (int again = 0; again < 12; ++again) {
                orbits.apply(scene, time);
                REQUIRE(scene.update().nodes_updated == 0);
            }
        }
        CHECK(is_sound(scene));
    }
}

TEST_CASE_METHOD(SceneFixture, "an angle that overflows is reported, and stops no other motion") {
    const std::vector<Node> nodes = create_shape(scene, shapes::chains(40, 1));
    const Transform before = scene.local(nodes[21]);
    Orbits orbits;
    for (const Node node : nodes) {
        const double rate = node == nodes[21] ? 1e308 : pi / 8;
        REQUIRE(orbits.add(scene, node, {.orbit = Orbit{.radius = 3, .rate = rate}}));
    }
    const Status status = orbits.apply(scene, 20);
    CHECK(refused(status, Error::not_finite, nodes[21]));
    CHECK(status.index == 21);
    for (const Node node : nodes) {
        CHECK(stands_at(node, node == nodes[21] ? before.translation : glm::vec3(0, 0, -3)));
    }
}

TEST_CASE_METHOD(SceneFixture, "Orbits refuses bad motions and times, and reports dead nodes") {
    const Node node = scene.create();
    Orbits orbits;
    const auto refuses = [&](Node target, const Motion& motion, Error error) {
        return refused(orbits.add(scene, target, motion), error, target);
    };
    CHECK(refuses(node, {.spin = Spin{.rate = infinity}}, Error::not_finite));
    CHECK(refuses(node, {.orbit = Orbit{.radius = not_a_number}}, Error::not_finite));
    CHECK(refuses(node, {.spin = Spin{.axis = {0, 0, 0}}}, Error::zero_direction));
    CHECK(refuses(node, {.orbit = Orbit{.tilt = xyzw(0, 0, 0, 0)}}, Error::zero_quaternion));
    CHECK(refuses(dead_node(), {.spin = Spin{}}, Error::dead_handle));
    CHECK(orbits.size() == 0);

    REQUIRE(orbits.add(scene, node, {.orbit = Orbit{.rate = 1}}));
    CHECK(refused(orbits.apply(scene, not_a_number), Error::not_finite));
    CHECK(scene.local(node) == Transform{});
}

TEST_CASE("a motion ends with its node, and nothing is refused") {
    std::size_t refusals = 0;
    Hierarchy scene({.handler = [&](const Refusal&) { ++refusals; }});
    Orbits orbits;
    std::vector<Node> nodes(30);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        nodes[i] = scene.create();
        REQUIRE(scene.set_precise(nodes[i], i % 2 == 0));
        REQUIRE(orbits.add(scene, nodes[i], {.spin = Spin{}, .orbit = Orbit{.radius = 2}}));
    }
    for (std::size_t i = 0; i < nodes.size(); i += 3) {
        REQUIRE(scene.destroy(nodes[i]));
    }
    const Node heir = scene.create();
    for (int frame = 0; frame < 100; ++frame) {
        REQUIRE(orbits.apply(scene, 0));
    }
    CHECK(refusals == 0);
    CHECK(orbits.size() == 20);
    CHECK(scene.local(heir) == Transform{});
    CHECK(scene.local(nodes[28]).translation.x == 2);
    CHECK(scene.local(nodes[29]).translation.x == 2);
}

TEST_CASE("Orbits refuses a node that it has no memory for") {
    MeteredAllocator allocator;
    Hierarchy scene;
    Orbits orbits(&allocator);
    allocator.grants_left = GENERATE(0, 1, 2, 3);
    std::size_t bound = 0;
    Status status;
    while ((status = orbits.add(scene, scene.create(), {.orbit = Orbit{}}))) {
        ++bound;
    }
    CHECK(status.error == Error::no_memory);
    CHECK(orbits.size() == bound);
}

TEST_CASE_METHOD(SceneFixture, "orbits are saved and restored with their hierarchy") {
    const Node moon = scene.create();
    Orbits orbits;
    REQUIRE(orbits.add(scene, moon, {.orbit = Orbit{.radius = 2, .rate = pi}}));
    MeteredAllocator allocator;
    Orbits saved_orbits(&allocator);
    allocator.grants_left = GENERATE(0, 1, 2);
    CHECK(refused(saved_orbits.copy_from(scene, orbits), Error::no_memory));
    CHECK(saved_orbits.size() == 0);
    allocator.grants_left = MeteredAllocator::plenty;
    Hierarchy saved;
    REQUIRE((saved.copy_from(scene) && saved_orbits.copy_from(scene, orbits)));

    scene.destroy(moon);
    REQUIRE(orbits.add(scene, scene.create(), {.spin = Spin{}}));
    REQUIRE((scene.copy_from(saved) && orbits.copy_from(scene, saved_orbits)));
    REQUIRE(orbits.copy_from(scene, orbits));
    REQUIRE(orbits.apply(scene, 1));
    CHECK(stands_at(moon, {-2, 0, 0}));

    REQUIRE(orbits.copy_from(scene, Orbits()));
    CHECK((orbits.size() == 0 && !orbits.remove(moon)));
}

}  // namespace
}  // namespace orrery::test
