#include "lib/hierarchy/scene_fixture.hpp"

namespace orrery::test {
namespace {

/// Gives some nodes each setting that there is, and leaves a gap in the indices.
void decorate(Hierarchy& scene, std::span<const Node> nodes) {
    scene.set_user_value(nodes[3], 33);
    scene.set_local(nodes[5], shear_matrix());
    scene.set_precise_translation(nodes[8], {1e7 + 0.25, 0, 0});
    scene.set_inherit(nodes[13], {.scale = false});
    scene.set_enabled(nodes[21], false);
    scene.destroy(nodes[nodes.size() - 2]);
}

TEST_CASE("a graft gives the nodes that making them in place gives", "[threads]") {
    const int which = GENERATE(0, 1, 2, 3);
    const bool updated = GENERATE(false, true);
    const shapes::Shape shape = which == 0   ? shapes::crowd(200)
                                : which == 1 ? shapes::crowd_with_ropes(13'000)
                                : which == 2 ? shapes::random(13'000)
                                             : shapes::orbits(13'000);
    Hierarchy chunk;
    const std::vector<Node> originals = create_singly(chunk, shape);
    decorate(chunk, originals);
    if (updated) {
        chunk.update();
    }
    Hierarchy expected;
    const std::vector<Node> in_place =
        create_singly(expected, shape, create_singly(expected, shapes::crowd(64))[20]);
    decorate(expected, in_place);
    const std::size_t active = expected.update().nodes_updated;

    ThreadExecutor executor;
    Hierarchy scene({.executor = &executor});
    const Node parent = create_singly(scene, shapes::crowd(64))[20];
    scene.end_tick();
    std::vector<Node> copies(chunk.index_count());
    REQUIRE(scene.graft(chunk, parent, copies));
    CHECK(is_sound(scene));
    CHECK(scene.last_world(copies[30]) == identity_matrix);
    CHECK(scene.update().nodes_updated == active);
    CHECK(scene.size() == expected.size());

    std::size_t wrong = 0;
    for (std::size_t i = 0; i < shape.size(); ++i) {
        const Node copy = copies[originals[i].index()], twin = in_place[i];
        const bool same = scene.alive(copy) == expected.alive(twin) &&
                          scene.world(copy) == expected.world(twin) &&
                          scene.interpolated_world(copy, 0.5F) == expected.world(twin) &&
                          scene.depth(copy) == expected.depth(twin) &&
                          scene.user_value(copy) == expected.user_value(twin) &&
                          scene.precise(copy) == expected.precise(twin) &&
                          scene.active(copy) == expected.active(twin);
        wrong += same ? 0 : 1;
    }
    CHECK(wrong == 0);
}

TEST_CASE_METHOD(MeteredFixture, "a chunk that was laid out is streamed in and out with no moves") {
    Hierarchy chunk;
    create_shape(chunk, shapes::orbits(20'000));
    chunk.update();
    std::vector<Node> copies(chunk.index_count());
    REQUIRE(scene.reserve(20'000));
    for (int round = 0; round < 3; ++round) {
        REQUIRE(scene.graft(chunk, {}, copies));
        CHECK(scene.update().nodes_reordered == 0);
        REQUIRE(scene.destroy(copies[0]));
        CHECK(scene.size() == 0);
        scene.update();
        CHECK(is_sound(scene));
    }
}

TEST_CASE_METHOD(MeteredFixture, "a graft is all or nothing") {
    Hierarchy chunk;
    const std::vector<Node> originals = create_shape(chunk, shapes::orbits(GENERATE(100, 5000)));
    decorate(chunk, originals);
    std::vector<Node> copies(chunk.index_count());
    const Node parent = scene.create(scene.create());
    CHECK(fixture.refused(scene.graft(chunk, fixture.dead_node(), copies), Error::dead_handle));
    CHECK(fixture.refused(scene.graft(scene, parent, copies), Error::invalid_argument));
    CHECK(fixture.refused(scene.graft(chunk, parent, std::span(copies).subspan(1)),
                          Error::size_mismatch));
    scene.update();
    const std::uint64_t before = fingerprint(scene);

    std::size_t refusals = 0;
    for (allocator.grants_left = 1; !scene.graft(chunk, parent, copies);
         allocator.grants_left = 1) {
        REQUIRE(++refusals < 200);
        REQUIRE(is_sound(scene));
        REQUIRE(fingerprint(scene) == before);
        REQUIRE(std::none_of(copies.begin(), copies.end(), [](Node node) { return bool(node); }));
    }
    CHECK(refusals > 5);
    CHECK(scene.size() == chunk.size() + 2);
}

}  // namespace
}  // namespace orrery::test
