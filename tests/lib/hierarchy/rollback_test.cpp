#include "lib/hierarchy/scene_fixture.hpp"
#include "support/hosts.hpp"
#include "support/random.hpp"

namespace orrery::test {
namespace {

/// Ticks of churn that use every feature, and depend on the seed and the scene alone.
void play_ticks(Hierarchy& scene, std::uint64_t seed) {
    Random random(seed);
    for (int tick = 0; tick < 4; ++tick) {
        const std::vector<Node> roots = listed(scene.roots());
        const auto any = [&] { return roots[random.below(roots.size())]; };
        const Node parent = any();
        const Node node = scene.create(parent, random.transform());
        scene.set_local(node, random_shear(random));
        scene.set_user_value(node, random.next());
        scene.set_inherit(node, {.scale = false});
        scene.set_precise_translation(scene.clone(any(), {}), random_precise_vector(random, 1e6));
        scene.set_parent(node, any(), Keep::world);
        scene.translate(any(), {1, 0, 0});
        scene.set_origin(random_precise_vector(random, 10));
        scene.end_tick();
        scene.update();
        scene.destroy(any());
        scene.set_scale(*scene.roots().begin(), glm::vec3(random.between(1, 2)));
    }
}

TEST_CASE("a copy equals its original, pending edits and history included, and lives apart") {
    Hierarchy original;
    create_shape(original, shapes::crowd(6400));
    play_ticks(original, 1);
    Hierarchy copy;
    create_shape(copy, shapes::random(GENERATE(0, 100, 20'000)));
    copy.update();

    REQUIRE(copy.copy_from(original));
    const std::uint64_t saved = fingerprint(original);
    CHECK(fingerprint(copy) == saved);
    CHECK(is_sound(copy));
    play_ticks(original, 2);
    CHECK(fingerprint(copy) == saved);
    play_ticks(copy, 2);
    CHECK(fingerprint(copy) == fingerprint(original));
}

TEST_CASE("threads share the copy of a large scene, behind one barrier") {
    Hierarchy original;
    const std::vector<Node> nodes = create_shape(original, shapes::crowd(20'000));
    for (std::size_t i = 0; i < nodes.size(); i += 9) {
        original.set_precise_translation(nodes[i], {0.1, static_cast<double>(i), 0});
    }
    play_ticks(original, 1);
    InlineExecutor counted;
    ThreadExecutor threads;
    for (Executor* executor : std::initializer_list<Executor*>{&threads, &counted}) {
        Hierarchy copy({.executor = executor});
        REQUIRE(copy.copy_from(original));
        CHECK(std::exchange(counted.runs, 0) == (executor == &counted ? 1 : 0));
        CHECK(fingerprint(copy) == fingerprint(original));
        CHECK(is_sound(copy));
    }
}

TEST_CASE_METHOD(SceneFixture,
                 "a replay after a restore gives the same handles and the same bits") {
    create_shape(scene, shapes::crowd(6400));
    if (GENERATE(false, true)) {
        play_ticks(scene, 1);
    }
    Hierarchy snapshot;
    REQUIRE(snapshot.copy_from(scene));
    play_ticks(scene, 2);
    const std::uint64_t first_time = fingerprint(scene);

    play_ticks(scene, 3);
    REQUIRE(scene.copy_from(snapshot));
    play_ticks(scene, 2);
    CHECK(fingerprint(scene) == first_time);
}

TEST_CASE_METHOD(SceneFixture, "a restore voids later handles, and brings back destroyed nodes") {
    const Node early = scene.create(at(1));
    Hierarchy snapshot;
    snapshot.copy_from(scene);
    const Node late = scene.create();
    scene.destroy(early);
    const Node heir = scene.create();

    REQUIRE(scene.copy_from(snapshot));
    CHECK(stands_at(early, {1, 0, 0}));
    CHECK_FALSE(scene.alive(late));
    CHECK_FALSE(scene.alive(heir));
}

TEST_CASE_METHOD(SceneFixture, "a restore reports every node as changed") {
    const std::vector<Node> nodes = create_shape(scene, shapes::random(5000));
    scene.update();
    scene.clear_changes();
    Hierarchy snapshot;
    snapshot.copy_from(scene);
    REQUIRE(scene.copy_from(snapshot));
    CHECK((sorted(scene.changes().changed) == sorted(nodes)));
    CHECK_FALSE(scene.changes().complete);
    scene.clear_changes();
    scene.update();
    CHECK(scene.changes().changed.empty());
    CHECK(scene.changes().complete);
}

TEST_CASE("a copy keeps its own executor, allocator, handler and instruction set") {
    InlineExecutor executor;
    MeteredAllocator allocator;
    SceneFixture copy({.threads = 3,
                       .executor = &executor,
                       .allocator = &allocator,
                       .instruction_set = InstructionSet::portable});
    {
        SceneFixture original({.threads = 1});
        create_shape(original.scene, shapes::crowd(100'000));
        REQUIRE(copy.scene.copy_from(original.scene));
    }
    copy.scene.parallel_for(100, 1, [](std::size_t, std::size_t) {});
    CHECK(executor.runs > 0);
    CHECK(allocator.bytes_held > 100'000 * sizeof(Transform));
    CHECK(copy.scene.threads() == 3);
    CHECK(copy.scene.instruction_set() == InstructionSet::portable);
    CHECK(copy.refused(copy.scene.destroy({}), Error::dead_handle));
}

TEST_CASE("saving and restoring allocate nothing once the room is there") {
    MeteredAllocator allocator;
    Hierarchy scene({.allocator = &allocator});
    Hierarchy snapshot({.allocator = &allocator});
    create_shape(scene, shapes::crowd(12'800));
    play_ticks(scene, 1);
    REQUIRE(snapshot.copy_from(scene));
    play_ticks(scene, 2);

    allocator.grants_left = 0;
    CHECK(scene.copy_from(snapshot));
    allocator.grants_left = MeteredAllocator::plenty;
    REQUIRE(snapshot.copy_from(scene));

    const std::size_t requests = allocator.requests;
    for (int round = 0; round < 3; ++round) {
        CHECK(snapshot.copy_from(scene));
        scene.translate(*scene.roots().begin(), {1, 0, 0});
        scene.update();
        CHECK(scene.copy_from(snapshot));
    }
    CHECK(allocator.requests == requests);
}

TEST_CASE_METHOD(SceneFixture,
                 "a hierarchy can copy itself, an empty one and one that was moved from") {
    const Node node = scene.create(at(1));
    REQUIRE(scene.copy_from(scene));
    CHECK(stands_at(node, {1, 0, 0}));

    SceneFixture empty;
    if (GENERATE(false, true)) {
        const Hierarchy taker(std::move(empty.scene));
    }
    REQUIRE(scene.copy_from(empty.scene));
    CHECK(scene.size() == 0);
    CHECK(stands_at(scene.create(at(2)), {2, 0, 0}));
    CHECK(is_sound(scene));
}

}  // namespace
}  // namespace orrery::test
