// What is asked of the host's allocator, and what happens when it refuses.
#include "lib/hierarchy/scene_fixture.hpp"
#include "support/hosts.hpp"
#include "support/random.hpp"

#include <functional>

namespace orrery::test {
namespace {

TEST_CASE("all memory goes back to the host's allocator, with its size and alignment") {
    MeteredAllocator allocator;
    {
        Hierarchy scene({.allocator = &allocator});
        Orbits orbits(&allocator);
        const std::vector<Node> nodes = create_shape(scene, shapes::random(10'000));
        scene.set_local(nodes[1], shear_matrix());
        scene.end_tick();
        scene.update();
        const std::size_t held = allocator.bytes_held;
        CHECK(held > nodes.size() * sizeof(Transform));
        CHECK(orbits.add(scene, nodes[2], {.spin = Spin{}}));
        CHECK(allocator.bytes_held > held);
        scene = Hierarchy({.allocator = &allocator});
    }
    CHECK(allocator.bytes_held == 0);
    CHECK_FALSE(allocator.misused);
}

TEST_CASE_METHOD(MeteredFixture, "a chain of ten nodes takes at most 27 KB") {
    create_singly(scene, shapes::chains(1, 10));
    scene.update();
    CHECK(scene.level_count() == 10);
    CHECK(allocator.bytes_held <= 27'000);
}

TEST_CASE_METHOD(MeteredFixture, "a steady frame allocates nothing") {
    const std::vector<Node> nodes = create_shape(scene, shapes::crowd(12'800));
    const std::vector<Node> roots = listed(scene.roots());
    std::vector<Transform> locals = shapes::crowd(nodes.size(), 2).locals;
    std::vector<glm::mat4> matrices(2 * nodes.size());
    std::vector<Node> shells(50);
    Commands commands(&allocator);
    Orbits orbits(&allocator);
    REQUIRE(orbits.add(scene, roots[0], {.orbit = Orbit{.rate = 1}, .precise = true}));
    Random random(12);
    const auto any_root = [&] { return roots[random.below(roots.size())]; };

    const auto frame = [&](int number) {
        shuffle(locals, random);
        scene.set_rotations(nodes, {locals, &Transform::rotation});
        scene.set_world_poses({&nodes[1], 9}, {&locals[0].translation, 9, 0}, {&no_turn, 9, 0});
        scene.set_local(nodes[70], random_shear(random));
        orbits.apply(scene, number);
        scene.set_origin({number, 0, 0});
        for (Node& shell : shells) {
            if (shell) {
                commands.destroy(shell);
            }
            shell = commands.create(any_root());
            commands.set_parent(shell, nodes[random.below(nodes.size())]);
        }
        commands.apply(scene);
        for (Node& shell : shells) {
            shell = commands.resolve(shell);
        }
        scene.end_tick();
        scene.update();
        scene.interpolate(0.5F);
        scene.write_worlds(nodes, matrix_buffer(matrices), {.fraction = 0.5F});
        scene.write_changed_worlds(matrix_buffer(matrices));
        CHECK(scene.changes().complete);
        scene.clear_changes();
    };
    for (int number = 0; number < 20; ++number) {
        frame(number);
    }
    const std::size_t requests = allocator.requests;
    for (int number = 20; number < 100; ++number) {
        frame(number);
    }
    CHECK(allocator.requests == requests);
    CHECK(fixture.refusals.empty());
}

TEST_CASE("a call is refused, and changes nothing, whichever of its requests fails") {
    const shapes::Shape tree = shapes::random(1200);
    Hierarchy larger;
    create_shape(larger, tree);
    larger.set_precise_translation(larger.create(), {0.1, 0, 0});
    larger.end_tick();

    using Nodes = std::span<const Node>;
    const glm::mat4 shear = shear_matrix();
    const glm::dvec3 remote(1e9 + 0.5, 0, 0);
    std::vector<Node> made(tree.size());
    const shapes::Shape town = shapes::orbits(4200);
    std::vector<Node> town_nodes(town.size());
    const std::vector<std::function<Status(Hierarchy&, Nodes)>> calls{
        [&](Hierarchy& scene, Nodes) { return scene.reserve(10'000); },
        [&](Hierarchy& scene, Nodes) { return scene.shrink_to_fit(); },
        [&](Hierarchy& scene, Nodes n) {
            return scene.create_many(n[9], town.parents, town.locals, town_nodes);
        },
        [&](Hierarchy& scene, Nodes n) {
            return scene.create_many(n[9], tree.parents, tree.locals, made);
        },
        [&](Hierarchy& scene, Nodes n) {
            return Status{scene.alive(scene.clone(n[0], n[9])) ? Error::none : Error::no_memory};
        },
        [&](Hierarchy& scene, Nodes n) { return scene.set_parent(n[1], {}); },
        [&](Hierarchy& scene, Nodes n) { return scene.set_parent(n[9], {}, Keep::world); },
        [&](Hierarchy& scene, Nodes n) { return scene.destroy(n[0]); },
        [&](Hierarchy& scene, Nodes n) { return scene.set_inherit(n[9], {.scale = false}); },
        [&](Hierarchy& scene, Nodes n) { return scene.set_local(n[9], shear); },
        [&](Hierarchy& scene, Nodes n) { return scene.set_world(n[9], shear); },
        [&](Hierarchy& scene, Nodes n) { return scene.set_precise_translation(n[9], remote); },
        [&](Hierarchy& scene, Nodes n) {
            return scene.set_locals(n, Strided<glm::mat4>(&shear, n.size(), 0));
        },
        [&](Hierarchy& scene, Nodes n) {
            return scene.set_precise_translations(n, {&remote, n.size(), 0});
        },
        [&](Hierarchy& scene, Nodes n) {
            return scene.set_rotations(n, {&no_turn, n.size(), 0});
        },
        [&](Hierarchy& scene, Nodes n) {
            return scene.set_world_poses(n, {&tree.locals[0].scale, n.size(), 0},
                                         {&no_turn, n.size(), 0});
        },
        [&](Hierarchy& scene, Nodes) { return scene.set_origin(remote); },
        [&](Hierarchy& scene, Nodes) { return scene.end_tick(); },
        [&](Hierarchy& scene, Nodes) { return scene.copy_from(larger); }};

    const bool with_history = GENERATE(false, true);
    const auto prepare = [&](Hierarchy& scene) {
        std::vector<Node> nodes = create_shape(scene, shapes::random(200));
        CHECK((!with_history || scene.end_tick()));
        scene.update();
        return nodes;
    };
    std::size_t refusals = 0;
    for (std::size_t call = 0; call < calls.size(); ++call) {
        Hierarchy unhindered;
        const std::vector<Node> nodes = prepare(unhindered);
        const std::uint64_t before = fingerprint(unhindered);
        REQUIRE(calls[call](unhindered, nodes));

        for (std::size_t grants = 0, done = 0; done == 0; ++grants) {
            INFO("call " << call << ", request " << grants);
            MeteredFixture starved;
            prepare(starved.scene);
            starved.allocator.grants_left = grants;
            if (const Status status = calls[call](starved.scene, nodes)) {
                done = 1;
            } else {
                ++refusals;
                REQUIRE(starved.fixture.refusals.size() == 1);
                REQUIRE(status.error == Error::no_memory);
                REQUIRE(is_sound(starved.scene));
                REQUIRE(starved.scene.update().nodes_updated == 0);
                REQUIRE(fingerprint(starved.scene) == before);
                starved.allocator.grants_left = MeteredAllocator::plenty;
                REQUIRE(calls[call](starved.scene, nodes));
            }
            REQUIRE(fingerprint(starved.scene) == fingerprint(unhindered));
        }
    }
    CHECK(refusals >= calls.size() / 2);
}

TEST_CASE("a hierarchy whose allocator gives little or nothing refuses nodes, and stays usable") {
    MeteredAllocator allocator;
    allocator.grants_left = GENERATE(0, 1, 2, 3, 5, 8, 13, 21);
    {
        Hierarchy scene({.allocator = &allocator, .handler = [](const Refusal&) {}});
        std::size_t made = 0;
        for (Node node = scene.create(at(1)); scene.alive(node); node = scene.create(node, at(1))) {
            ++made;
        }
        CHECK(scene.size() == made);
        CHECK(scene.update().nodes_updated == made);
        CHECK(scene.changes().changed.size() == made);
        CHECK(is_sound(scene));
    }
    CHECK(allocator.bytes_held == 0);
}

TEST_CASE_METHOD(MeteredFixture,
                 "update, interpolate and the change list work with no memory to be had") {
    const std::vector<Node> nodes = create_shape(scene, shapes::random(30'000));
    scene.set_precise_translation(nodes[7], {1e6 + 0.01, 0, 0});
    scene.end_tick();
    scene.set_parent(nodes[3], {});
    scene.set_scale(nodes[0], {2, 2, 2});
    scene.end_tick();
    Hierarchy unhindered;
    unhindered.copy_from(scene);
    unhindered.update();

    allocator.grants_left = 0;
    CHECK(scene.update().nodes_updated == nodes.size());
    scene.interpolate(0.25F);
    CHECK(scene.changes().changed.size() == nodes.size());
    CHECK(fingerprint(scene) == fingerprint(unhindered));
}

}  // namespace
}  // namespace orrery::test
