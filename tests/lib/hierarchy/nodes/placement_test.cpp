// Where the nodes of a large scene lie, as the counts of an update's work show it.
#include "lib/hierarchy/scene_fixture.hpp"
#include "support/random.hpp"

namespace orrery::test {
namespace {

/// Moves every root several times, since one update gives the forecast for the next.
Statistics full_update(Hierarchy& scene) {
    Statistics statistics;
    for (int round = 0; round < 3; ++round) {
        for (const Node root : scene.roots()) {
            scene.translate(root, {1, 0, 0}, Space::parent);
        }
        statistics = scene.update();
    }
    return statistics;
}

TEST_CASE_METHOD(MeteredFixture, "a large create_many gives the tree that single calls give") {
    const int which = GENERATE(0, 1, 2, 3);
    shapes::Shape shape = which == 0   ? shapes::crowd_with_ropes(20'000)
                          : which == 1 ? shapes::random(20'000)
                          : which == 2 ? shapes::wide(100)
                                       : shapes::chains(3, 2000);
    // It has to be normalised.
    shape.locals[77].rotation = xyzw(0, 0, 1, 1);
    Hierarchy expected;
    create_singly(expected, shape, create_singly(expected, shapes::crowd(64))[30]);
    expected.update();

    std::vector<Node> nodes(shape.size());
    const Node parent = create_singly(scene, shapes::crowd(64))[30];
    REQUIRE(scene.create_many(parent, shape.parents, shape.locals, nodes));
    CHECK(is_sound(scene));
    CHECK(scene.last_world(nodes[100]) == identity_matrix);
    CHECK(scene.update().nodes_updated == scene.size());
    CHECK(fingerprint(scene) == fingerprint(expected));
}

TEST_CASE_METHOD(MeteredFixture, "a large create_many takes children before their parents") {
    const shapes::Shape shape = shapes::random(9000);
    const auto mirrored = [&](std::size_t i) { return static_cast<std::uint32_t>(8999 - i); };
    shapes::Shape reversed = shape;
    for (std::size_t i = 0; i < shape.size(); ++i) {
        reversed.parents[mirrored(i)] = i == 0 ? no_parent : mirrored(shape.parents[i]);
        reversed.locals[mirrored(i)] = shape.locals[i];
    }
    Hierarchy expected;
    const std::vector<Node> originals = create_singly(expected, shape);
    const std::vector<Node> nodes = create_shape(scene, reversed);
    CHECK(is_sound(scene));
    scene.update();
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < shape.size(); ++i) {
        wrong += scene.last_world(nodes[mirrored(i)]) == expected.world(originals[i]) ? 0 : 1;
    }
    CHECK(wrong == 0);
}

TEST_CASE_METHOD(MeteredFixture,
                 "a small create_many fits its room when many tiles have vacancies") {
    const std::vector<Node> props = create_shape(scene, shapes::chains(65'536, 1));
    REQUIRE(scene.shrink_to_fit());
    for (std::size_t prop = 0; prop < props.size(); prop += 4096) {
        scene.destroy(props[prop]);
    }
    create_shape(scene, shapes::chains(1, 1));
    scene.destroy(props[1]);
    create_shape(scene, shapes::chains(2, 8));
    create_shape(scene, shapes::chains(16, 200));
    CHECK(is_sound(scene));
}

TEST_CASE("threads share a large create_many, which then needs no laying out", "[threads]") {
    ThreadExecutor executor;
    Hierarchy scene({.executor = &executor});
    scene.end_tick();
    create_shape(scene, shapes::orbits(64'000));
    const Statistics first = scene.update();
    CHECK(first.nodes_reordered == 0);
    CHECK(first.serial_share() < 0.15);
    CHECK(is_sound(scene));
}

TEST_CASE_METHOD(MeteredFixture, "a long chain keeps no other nodes on its thread") {
    const bool common_root = GENERATE(false, true);
    const bool singly = GENERATE(false, true);
    shapes::Shape shape = shapes::chains(1, 1);
    shapes::append(shape, shapes::chains(1, 5000), common_root ? 0 : no_parent);
    shapes::append(shape, shapes::crowd(65'536), common_root ? 0 : no_parent);
    singly ? create_singly(scene, shape) : create_shape(scene, shape);
    const Statistics statistics = full_update(scene);
    CHECK(statistics.serial_nodes <= 1);
    CHECK(statistics.batches >= 65'536 / 4096);
}

TEST_CASE_METHOD(MeteredFixture, "a large subtree changes its parent without moving in memory") {
    const std::size_t parent_depth = GENERATE(2, 5);
    const std::vector<Node> old_arm = create_singly(scene, shapes::chains(1, 3));
    const std::vector<Node> new_arm = create_singly(scene, shapes::chains(1, 8));
    const std::vector<Node> town = create_singly(scene, shapes::orbits(40'000), old_arm[2]);
    scene.update();
    scene.clear_changes();
    scene.set_translation(new_arm[7], {1, 2, 3});
    const glm::mat4 last = scene.last_world(new_arm[7]);

    REQUIRE(scene.set_parent(town[0], new_arm[parent_depth]));
    CHECK(is_sound(scene));
    CHECK(scene.last_world(new_arm[7]) == last);
    const glm::mat4 expected = scene.world(town.back());
    const Statistics statistics = scene.update();
    CHECK(statistics.nodes_updated == town.size() + 1);
    CHECK(statistics.nodes_reordered < 5000);
    CHECK(scene.last_world(town.back()) == expected);
    CHECK(scene.depth(town[0]) == parent_depth + 1);
}

TEST_CASE_METHOD(MeteredFixture, "nodes leave the trunk when their subtrees have shrunk") {
    create_shape(scene, shapes::crowd(32'768));
    std::vector<Node> parts;
    for (int ship = 0; ship < 8; ++ship) {
        const Node hull = scene.create(scene.create());
        const std::vector<Node> made = create_singly(scene, shapes::chains(2100, 1), hull);
        parts.insert(parts.end(), made.begin() + 10, made.end());
    }
    CHECK(full_update(scene).serial_nodes == 16);
    for (const Node part : parts) {
        scene.destroy(part);
    }
    CHECK(full_update(scene).serial_nodes == 0);
    CHECK(is_sound(scene));
}

TEST_CASE_METHOD(MeteredFixture, "a respawned figure takes the indices and the room of the last") {
    const shapes::Shape figure = shapes::crowd(shapes::humanoid_joints);
    create_shape(scene, shapes::crowd(32'768));
    std::vector<Node> roots = listed(scene.roots());
    Random random(16);
    std::size_t moved = 0, scattered = 0;
    constexpr std::size_t frames = 1000;
    for (std::size_t frame = 0; frame < frames; ++frame) {
        Node& root = roots[random.below(roots.size())];
        scene.destroy(root);
        const std::vector<Node> nodes = create_singly(scene, figure);
        root = nodes[0];
        scattered += nodes.back().index() == root.index() + figure.size() - 1 ? 0 : 1;
        moved += scene.update().nodes_reordered;
    }
    CHECK(scattered == 0);
    CHECK(moved <= 4 * figure.size() * frames);
    CHECK(full_update(scene).batches == 8);
}

}  // namespace
}  // namespace orrery::test
