// Writing many locals at once: batches and sources.
#include "lib/hierarchy/scene_fixture.hpp"
#include "support/hosts.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>

namespace orrery::test {
namespace {

/// Enough nodes for a batch to run in parallel, and a new local for each.
struct BatchFixture {
    ThreadExecutor executor;
    SceneFixture fixture{{.executor = &executor}};
    Hierarchy& scene = fixture.scene;
    std::vector<Node> nodes = create_shape(scene, shapes::crowd(40'000));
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

TEST_CASE("a batch of matrices stores the bits that single calls do") {
    for (const InstructionSet set : supported_instruction_sets()) {
        INFO(describe(set));
        Hierarchy batched({.instruction_set = set}), single;
        const std::vector<Node> nodes = create_shape(batched, shapes::crowd(640));
        REQUIRE(single.copy_from(batched));
        Random random(3);
        std::vector<glm::mat4> matrices(nodes.size());
        for (int round = 0; round < 12; ++round) {
            for (std::size_t i = 0; i < nodes.size(); ++i) {
                const Transform any{random.vector(-9, 9), random.rotation(),
                                    random.vector(0.5F, 2)};
                const glm::mat4 kinds[] = {
                    to_matrix(any),
                    to_matrix(any) * shear_matrix(),
                    to_matrix(scaled(-1, 2, 1)),
                    to_matrix(scaled(0, 1, 1)),
                    to_matrix({.rotation = ry(180)}),
                    identity_matrix,
                    single.local_matrix(nodes[i]),
                    to_matrix({any.translation, single.local(nodes[i]).rotation})};
                matrices[i] = kinds[random.below(2) == 0 ? 0 : random.below(std::size(kinds))];
                REQUIRE(single.set_local(nodes[i], matrices[i]));
            }
            REQUIRE(batched.set_locals(nodes, matrices));
            REQUIRE(fingerprint(batched) == fingerprint(single));
            REQUIRE(batched.update().nodes_updated == single.update().nodes_updated);
        }
    }
}

TEST_CASE("an exporter's noise in a matrix leaves no part of a rotation whose square is denormal") {
    // A half turn about x, so that noise must not choose the quaternion's sign either.
    const glm::mat4 noisy(1, -8e-27F, 3e-23F, 0, 3e-23F, -1, -2e-20F, 0, 9e-27F, 1e-20F, -1, 0, 0,
                          0, 0, 1);
    const glm::quat expected(0, 1, 0, 0);
    CHECK(decompose(noisy).rotation == expected);
    for (const InstructionSet set : supported_instruction_sets()) {
        Hierarchy scene({.instruction_set = set});
        std::vector<Node> nodes(65);
        std::ranges::generate(nodes, [&] { return scene.create(); });
        REQUIRE(scene.set_local(nodes[0], noisy));
        REQUIRE(scene.set_locals(std::span(nodes).subspan(1), std::vector(64, noisy)));
        CHECK(std::ranges::all_of(
            nodes, [&](Node node) { return scene.local(node).rotation == expected; }));
    }
}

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

TEST_CASE_METHOD(BatchFixture, "batches store their values, in any order of the nodes") {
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

/// Gives the nodes new locals, of which a few differ from the old in one part. `batched` gets them
/// in batches, and `single` in calls for each node.
void write_both_ways(Hierarchy& batched, Hierarchy& single, std::span<const Node> nodes,
                     Random& random) {
    std::vector<Transform> locals;
    std::vector<glm::vec3> translations, scales;
    const std::uint32_t rarity = 3 + random.below(30);
    for (const Node node : nodes) {
        Transform local = single.local(node);
        const auto axis = static_cast<int>(random.below(3));
        switch (random.below(rarity)) {
            case 0: local.translation[axis] += 1; break;
            case 1: local.rotation = random.rotation(); break;
            case 2: local.scale[axis] *= -1; break;
            default: break;
        }
        locals.push_back(local);
        translations.push_back(local.translation);
        scales.push_back(local.scale);
    }
    const bool whole = random.below(2) == 0;
    REQUIRE((whole ? bool(batched.set_locals(nodes, locals))
                   : batched.set_translations(nodes, translations) &&
                         batched.set_scales(nodes, scales)));
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (whole) {
            single.set_local(nodes[i], locals[i]);
        } else {
            single.set_translation(nodes[i], translations[i]);
            single.set_scale(nodes[i], scales[i]);
        }
    }
}

TEST_CASE("a batch of successive nodes stores and marks what single calls do", "[threads]") {
    ThreadExecutor executor;
    for (const InstructionSet set : supported_instruction_sets()) {
        INFO(describe(set));
        Hierarchy batched({.executor = &executor, .instruction_set = set}), single;
        const std::vector<Node> nodes = create_shape(batched, shapes::crowd(14'000));
        Random random(11);
        for (std::size_t round = 0; round < 8; ++round) {
            // Special slots, holes, and nodes that lie far from those with the next indices.
            for (std::size_t i = 0; i < 4 * round; ++i) {
                const auto any = [&] { return nodes[1 + random.below(nodes.size() - 1)]; };
                const Node sheared = any(), remote = any();
                batched.set_local(sheared, shear_matrix());
                batched.set_precise_translation(remote, {1e9 + 0.5, 0, 0});
                batched.set_inherit(any(), {.scale = false});
                batched.set_parent(any(), nodes[0]);
            }
            batched.update();
            batched.clear_changes();
            REQUIRE(single.copy_from(batched));
            single.clear_changes();

            const std::size_t first = random.below(100);
            const std::size_t count = round % 4 == 3 ? random.below(3000) : nodes.size() - 100;
            write_both_ways(batched, single, std::span(nodes).subspan(first, count), random);
            REQUIRE(batched.update().nodes_updated == single.update().nodes_updated);
            REQUIRE((sorted(batched.changes().changed) == sorted(single.changes().changed)));
            REQUIRE(fingerprint(batched) == fingerprint(single));
            REQUIRE(is_sound(batched));
        }
    }
}

TEST_CASE("a batch of any length normalises rotations to the bits that single calls give") {
    for (const InstructionSet set : supported_instruction_sets()) {
        Hierarchy scene({.instruction_set = set});
        const std::vector<Node> nodes = create_shape(scene, shapes::chains(40, 1));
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

TEST_CASE_METHOD(BatchFixture, "a batch is all or nothing, and names its first bad entry") {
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
        targets[first] = fixture.dead_node();
        error = Error::dead_handle;
    }
    const Status status = scene.set_locals(targets, locals);
    CHECK(fixture.refused(status, error, targets[first]));
    CHECK(status.index == first);
    CHECK(scene.update().nodes_updated == 0);
    CHECK((stored() == before));
}

TEST_CASE_METHOD(SceneFixture, "a batch needs as many values as nodes") {
    const std::array nodes{scene.create(), scene.create()};
    CHECK(refused(scene.set_scales(nodes, std::vector<glm::vec3>(1, glm::vec3(2))),
                  Error::size_mismatch));
    CHECK(refused(scene.set_scales(nodes, std::vector<glm::vec3>(3, glm::vec3(2))),
                  Error::size_mismatch));
    CHECK(scene.local(nodes[0]) == Transform{});
}

TEST_CASE_METHOD(BatchFixture, "of duplicate nodes the last wins, in a batch and in a source") {
    const std::size_t distinct = GENERATE(1, 7, 20'000, 39'999);
    for (std::size_t i = distinct; i < nodes.size(); ++i) {
        nodes[i] = nodes[i % distinct];
    }
    REQUIRE((GENERATE(false, true) ? scene.apply(source_of_locals())
                                   : scene.set_locals(nodes, locals)));
    const auto tail = static_cast<std::ptrdiff_t>(distinct);
    CHECK(std::equal(locals.end() - tail, locals.end(), stored().end() - tail));
}

TEST_CASE_METHOD(BatchFixture,
                 "a source is asked once for each position, in ranges that split no group") {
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

TEST_CASE_METHOD(BatchFixture,
                 "a source's bad values are skipped and reported, and the others are written") {
    std::vector<Transform> expected = locals;
    locals[30'000].translation.x = infinity;
    locals[5].rotation = xyzw(0, 0, 0, 0);
    nodes[12'345] = fixture.dead_node();
    for (const std::size_t i : {5, 12'345, 30'000}) {
        expected[i] = scene.local(nodes[i]);
    }
    const Status status = scene.apply(source_of_locals());
    CHECK(status.error == Error::zero_quaternion);
    CHECK(status.index == 5);
    CHECK(status.node == nodes[5]);
    CHECK(fixture.refusals.size() == 3);
    CHECK((stored() == expected));
}

TEST_CASE_METHOD(BatchFixture,
                 "a source may read last_world, and make every node sheared and precise") {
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

TEST_CASE_METHOD(SceneFixture,
                 "a source's call that reaches outside its range is skipped and reported") {
    const std::vector nodes{scene.create(), scene.create()};
    const std::size_t start = GENERATE(as<std::size_t>(), 1, 2, SIZE_MAX);
    const glm::vec3 scale(2);
    const auto supply = [&](std::size_t, std::size_t, LocalWriter& out) {
        out.set_scales(start, {&scale, 2, 0});
    };
    CHECK(refused(scene.apply(FunctionSource(nodes, supply)), Error::invalid_argument));
    CHECK(scene.local(nodes[1]) == Transform{});
}

}  // namespace
}  // namespace orrery::test
