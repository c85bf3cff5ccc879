// Writing many locals at once: batches, sources and `Orbits`.
#include "lib/hierarchy/stage.hpp"
#include "support/hosts.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>

namespace orrery::test {
namespace {

/// Enough nodes for a batch to run in parallel, and a new local for each.
struct Batch {
    ThreadExecutor executor;
    Stage stage{{.executor = &executor}};
    Hierarchy& scene = stage.scene;
    std::vector<Node> nodes = plant(scene, shapes::crowd(40'000));
    std::vector<Transform> locals = shapes::crowd(40'000, 9).locals;

    std::vector<Transform> stored() const {
        std::vector<Transform> found;
        found.reserve(nodes.size());
        for (const Node node : nodes) {
            found.push_back(scene.local(node));
        }
        return found;
    }

    FunctionSource source_of_locals() const {
        return {nodes, [this](std::size_t first, std::size_t count, LocalWriter& out) {
                    out.set_locals(first, Strided<Transform>(&locals[first], count));
                }};
    }
};

TEST_CASE("a strided view reads an array, a field of each record, or one value many times") {
    const std::array<Transform, 2> records{scaled(1, 2, 3), scaled(4, 5, 6)};
    const Strided<glm::vec3> field(records, &Transform::scale);
    CHECK(field.size() == 2);
    CHECK(field.stride() == sizeof(Transform));
    CHECK(field[1] == glm::vec3(4, 5, 6));
    CHECK(Strided<Transform>(records).data() == records.data());
    CHECK(Strided<Transform>(records.data(), 9, 0)[8] == records[0]);
    CHECK(Strided<glm::vec3>(std::vector<Transform>(), &Transform::scale).size() == 0);
}

TEST_CASE_METHOD(Batch, "batches store their values, in any order of the nodes") {
    Random random(8);
    if (GENERATE(false, true)) {
        shuffle(nodes, random);
    }
    scene.update();
    SECTION("whole") { REQUIRE(scene.set_locals(nodes, locals)); }
    SECTION("field by field") {
        REQUIRE(scene.set_translations(nodes, {locals, &Transform::translation}));
        REQUIRE(scene.set_rotations(nodes, {locals, &Transform::rotation}));
        REQUIRE(scene.set_scales(nodes, {locals, &Transform::scale}));
    }
    SECTION("from a source") { REQUIRE(scene.apply(source_of_locals())); }
    CHECK((stored() == locals));
    CHECK(scene.update().nodes_updated == nodes.size());

    REQUIRE(scene.set_locals(nodes, locals));
    REQUIRE(scene.apply(source_of_locals()));
    CHECK(scene.update().nodes_updated == 0);
}

TEST_CASE("a batch of any length normalises rotations to the bits that single calls give") {
    for (const InstructionSet set : supported_instruction_sets()) {
        Hierarchy scene({.instruction_set = set});
        const std::vector<Node> nodes = plant(scene, shapes::chains(40, 1));
        Random random(9);
        for (std::size_t count = 0; count <= nodes.size(); ++count) {
            std::vector<glm::quat> rotations(count);
            for (glm::quat& rotation : rotations) {
                const std::array lengths{1.0F, random.between(1 - 1e-6F, 1 + 1e-6F), 1e-30F, 1e30F};
                rotation = random.rotation() * lengths[random.below(count % 2 == 0 ? 2 : 4)];
            }
            REQUIRE(scene.set_rotations({nodes.data(), count}, rotations));
            for (std::size_t i = 0; i < count; ++i) {
                REQUIRE(scene.local(nodes[i]).rotation ==
                        scene.local(scene.create({.rotation = rotations[i]})).rotation);
            }
        }
    }
}

TEST_CASE_METHOD(Batch, "a batch is all or nothing, and names its first bad entry") {
    const std::uint32_t first = GENERATE(0, 17, 20'001, 39'998);
    scene.update();
    const std::vector<Transform> before = stored();
    std::vector<Node> targets = nodes;
    targets.back() = {};
    Error error = Error::not_finite;
    SECTION("a bad value") { locals[first].scale.z = not_a_number; }
    SECTION("a zero rotation") {
        locals[first].rotation = xyzw(0, 0, 0, 0);
        error = Error::zero_quaternion;
    }
    SECTION("a dead node") {
        targets[first] = stage.dead_node();
        error = Error::dead_handle;
    }
    const Status status = scene.set_locals(targets, locals);
    CHECK(stage.refused(status, error, targets[first]));
    CHECK(status.index == first);
    CHECK(scene.update().nodes_updated == 0);
    CHECK((stored() == before));
}

TEST_CASE_METHOD(Stage, "a batch needs as many values as nodes") {
    const std::array nodes{scene.create(), scene.create()};
    CHECK(refused(scene.set_scales(nodes, std::vector<glm::vec3>(1, glm::vec3(2))),
                  Error::size_mismatch));
    CHECK(refused(scene.set_scales(nodes, std::vector<glm::vec3>(3, glm::vec3(2))),
                  Error::size_mismatch));
    CHECK(scene.local(nodes[0]) == Transform{});
}

TEST_CASE_METHOD(Batch, "of duplicate nodes the last wins, in a batch and in a source") {
    const std::size_t distinct = GENERATE(1, 7, 20'000, 39'999);
    for (std::size_t i = distinct; i < nodes.size(); ++i) {
        nodes[i] = nodes[i % distinct];
    }
    REQUIRE((GENERATE(false, true) ? scene.apply(source_of_locals())
                                   : scene.set_locals(nodes, locals)));
    const auto tail = static_cast<std::ptrdiff_t>(distinct);
    CHECK(std::equal(locals.end() - tail, locals.end(), stored().end() - tail));
}

TEST_CASE_METHOD(Batch, "a source is asked once for each position, in ranges that split no group") {
    const std::size_t group = GENERATE(1, 64, 1000, 50'000);
    std::vector<int> asked(nodes.size());
    std::atomic<bool> split = false;
    scene.update();
    const auto supply = [&](std::size_t first, std::size_t count, LocalWriter& /*out*/) {
        if (first % group != 0) {
            split = true;
        }
        for (std::size_t i = first; i < first + count; ++i) {
            ++asked[i];
        }
    };
    REQUIRE(scene.apply(FunctionSource(nodes, supply, group)));
    CHECK_FALSE(split);
    CHECK(std::count(asked.begin(), asked.end(), 1) == std::ssize(nodes));
    CHECK(scene.update().nodes_updated == 0);
}

TEST_CASE_METHOD(Batch,
                 "a source's bad values are skipped and reported, and the rest are written") {
    std::vector<Transform> expected = locals;
    locals[30'000].translation.x = infinity;
    locals[5].rotation = xyzw(0, 0, 0, 0);
    nodes[12'345] = stage.dead_node();
    for (const std::size_t i : {5, 12'345, 30'000}) {
        expected[i] = scene.local(nodes[i]);
    }
    const Status status = scene.apply(source_of_locals());
    CHECK(status.error == Error::zero_quaternion);
    CHECK(status.index == 5);
    CHECK(status.node == nodes[5]);
    CHECK(stage.refusals.size() == 3);
    CHECK((stored() == expected));
}

TEST_CASE_METHOD(Batch, "a source may read last_world, and make every node sheared and precise") {
    scene.update();
    const auto supply = [&](std::size_t first, std::size_t count, LocalWriter& out) {
        for (std::size_t i = first; i < first + count; ++i) {
            out.set_locals(i, std::array{shear_matrix()});
            out.set_precise_translations(
                i, std::array{glm::dvec3(scene.last_world(nodes[i])[3]) + 1e9});
        }
    };
    REQUIRE(scene.apply(FunctionSource(nodes, supply)));
    CHECK(std::all_of(nodes.begin(), nodes.end(), [&](Node node) {
        return scene.precise_translation(node) == glm::dvec3(scene.last_world(node)[3]) + 1e9 &&
               close_to(glm::mat4(glm::mat3(scene.local_matrix(node))), shear_matrix());
    }));
    CHECK(is_sound(scene));
}

TEST_CASE_METHOD(Stage, "a source's call that reaches outside its range is skipped and reported") {
    const std::vector nodes{scene.create(), scene.create()};
    const std::size_t start = GENERATE(as<std::size_t>(), 1, 2, SIZE_MAX);
    const glm::vec3 scale(2);
    const auto supply = [&](std::size_t, std::size_t, LocalWriter& out) {
        out.set_scales(start, {&scale, 2, 0});
    };
    CHECK(refused(scene.apply(FunctionSource(nodes, supply)), Error::invalid_argument));
    CHECK(scene.local(nodes[1]) == Transform{});
}

TEST_CASE_METHOD(Stage, "orbits and spins follow their closed forms at any time") {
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

TEST_CASE_METHOD(Stage, "a precise orbit is right to a millimetre at the radius of the earth's") {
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

TEST_CASE_METHOD(Stage, "a motion drives only its own part, and can be replaced and removed") {
    const Transform rest{{1, 2, 3}, rx(30)};
    const Node spinner = scene.create(rest);
    const Node circler = scene.create(rest);
    const Node removed = scene.create(rest);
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
    CHECK(has_world(spinner, reference_matrix({rest.translation, ry(90)})));
    CHECK(has_world(circler, reference_matrix({{0, 0, -5}, rest.rotation})));
    CHECK(scene.local(removed) == rest);
    orbits.apply(scene, 0.5);
    CHECK(scene.update().nodes_updated == 0);
}

TEST_CASE_METHOD(Stage, "Orbits refuses bad motions and times, and reports dead nodes") {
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

    const Node dead = scene.create();
    REQUIRE(orbits.add(scene, dead, {.spin = Spin{}}));
    scene.destroy(dead);
    CHECK(refused(orbits.apply(scene, 0), Error::dead_handle, dead));
    CHECK(stands_at(node, {1, 0, 0}));
}

}  // namespace
}  // namespace orrery::test
