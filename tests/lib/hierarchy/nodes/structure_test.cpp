// Handles, creating and destroying, parents and ranges.
#include "lib/hierarchy/scene_fixture.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <type_traits>
#include <unordered_set>

namespace orrery::test {
namespace {

static_assert(sizeof(Node) == 8 && std::is_trivially_copyable_v<Node>);
static_assert(!Node{} && Node::from_bits(Node{}.bits()) == Node{});
static_assert(std::forward_iterator<NodeRange::Iterator>);
static_assert(std::is_nothrow_move_constructible_v<Hierarchy>);

/// top > a > (a1 > leaf, a2), and top > b, top > c.
struct TreeFixture : SceneFixture {
    Node top = scene.create(at(10));
    Node a = scene.create(top, at(1));
    Node b = scene.create(top, at(2));
    Node c = scene.create(top, at(3));
    Node a1 = scene.create(a, at(0, 1));
    Node a2 = scene.create(a, at(0, 2));
    Node leaf = scene.create(a1, at(0, 0, 1));
};

TEST_CASE_METHOD(SceneFixture, "a new hierarchy is empty") {
    CHECK(scene.size() == 0);
    CHECK(scene.level_count() == 0);
    CHECK(scene.roots().empty());
    CHECK(scene.update().nodes_updated == 0);
    CHECK(is_sound(scene));
}

TEST_CASE_METHOD(TreeFixture, "handles can be hashed and passed as integers") {
    const std::unordered_set<Node> nodes{top, a, b, a, Node::from_bits(b.bits())};
    CHECK(nodes.size() == 3);
    CHECK(scene.alive(Node::from_bits(leaf.bits())));
    CHECK_FALSE(scene.alive({}));
}

TEST_CASE_METHOD(SceneFixture,
                 "a dead handle does not come to mean the node that takes its index") {
    const Node old = dead_node();
    const Node young = scene.create(at(1));
    CHECK(bool(old));
    CHECK_FALSE(scene.alive(old));
    CHECK(refused(scene.set_translation(old, {9, 0, 0}), Error::dead_handle, old));
    CHECK(stands_at(young, {1, 0, 0}));

    scene.destroy(young);
    std::size_t revivals = 0;
    for (int i = 0; i < 70'000; ++i) {
        const Node node = scene.create();
        revivals += scene.alive(old) || scene.alive(young) ? 1 : 0;
        scene.destroy(node);
    }
    CHECK(revivals == 0);
    CHECK(scene.index_count() < 100);
}

TEST_CASE_METHOD(SceneFixture, "indices are dense, and unique among the living") {
    std::vector<Node> nodes = create_shape(scene, shapes::chains(1000, 1));
    for (std::size_t i = 0; i < nodes.size(); i += 3) {
        scene.destroy(nodes[i]);
        nodes[i] = scene.create();
    }
    std::unordered_set<std::uint32_t> indices;
    for (const Node node : nodes) {
        indices.insert(node.index());
    }
    CHECK(indices.size() == nodes.size());
    CHECK(*std::max_element(indices.begin(), indices.end()) < scene.index_count());
    CHECK(scene.index_count() < 1100);
}

TEST_CASE_METHOD(TreeFixture, "the ranges list a tree in their stated orders") {
    CHECK(listed(scene.roots()) == std::vector{top});
    CHECK(listed(scene.children(top)) == std::vector{a, b, c});
    CHECK(listed(scene.ancestors(leaf)) == std::vector{a1, a, top});
    CHECK(listed(scene.descendants(top)) == std::vector{a, a1, leaf, a2, b, c});
    CHECK(listed(scene.descendants(a)) == std::vector{a1, leaf, a2});
    CHECK(scene.children(leaf).empty());
    CHECK(scene.descendants(b).empty());
    CHECK(scene.ancestors(top).empty());

    auto position = scene.children(top).begin();
    CHECK(*position++ == a);
    CHECK(*position == b);
}

TEST_CASE_METHOD(TreeFixture, "depths and the level count follow edits") {
    CHECK(scene.parent(top) == Node{});
    CHECK(scene.depth(top) == 0);
    CHECK(scene.depth(leaf) == 3);
    CHECK(scene.level_count() == 4);

    REQUIRE(scene.set_parent(a, b));
    CHECK(scene.parent(a) == b);
    CHECK(scene.depth(leaf) == 4);
    CHECK(scene.level_count() == 5);

    REQUIRE(scene.destroy(a));
    CHECK(scene.level_count() == 2);
    REQUIRE(scene.destroy(top));
    CHECK(scene.level_count() == 0);
}

TEST_CASE_METHOD(TreeFixture, "a moved node becomes the last child, or the last root") {
    REQUIRE(scene.set_parent(a1, top));
    CHECK(listed(scene.children(top)) == std::vector{a, b, c, a1});
    REQUIRE(scene.set_parent(c, {}));
    REQUIRE(scene.set_parent(a, {}));
    CHECK(listed(scene.roots()) == std::vector{top, c, a});
}

TEST_CASE_METHOD(TreeFixture, "giving a node the parent that it has does nothing") {
    const Keep keep = GENERATE(Keep::local, Keep::world);
    scene.set_scale(top, {0, 0, 0});
    scene.update();
    CHECK(scene.set_parent(a, top, keep));
    CHECK(listed(scene.children(top)) == std::vector{a, b, c});
    CHECK(scene.update().nodes_updated == 0);
}

TEST_CASE_METHOD(TreeFixture, "a node cannot go under itself or a descendant") {
    const Keep keep = GENERATE(Keep::local, Keep::world);
    const std::uint64_t before = fingerprint(scene);
    for (const Node parent : {a, a1, leaf}) {
        CHECK(refused(scene.set_parent(a, parent, keep), Error::cycle));
    }
    CHECK(fingerprint(scene) == before);
    CHECK(stands_at(leaf, {11, 1, 1}));
}

TEST_CASE_METHOD(TreeFixture, "destroy takes the subtree and leaves no link to it") {
    REQUIRE(scene.destroy(a));
    for (const Node node : {a, a1, a2, leaf}) {
        CHECK_FALSE(scene.alive(node));
    }
    CHECK(listed(scene.children(top)) == std::vector{b, c});
    CHECK(scene.size() == 3);
    CHECK(is_sound(scene));
}

TEST_CASE_METHOD(TreeFixture, "a loop may detach, destroy or move each node that it is given") {
    const bool over_descendants = GENERATE(false, true);
    const int action = GENERATE(0, 1, 2);
    const Node other = scene.create();
    std::vector<Node> seen;
    for (const Node node : over_descendants ? scene.descendants(top) : scene.children(top)) {
        seen.push_back(node);
        REQUIRE((action == 0 ? scene.destroy(node)
                             : scene.set_parent(node, action == 1 ? Node{} : other)));
    }
    CHECK(seen == std::vector{a, b, c});
    CHECK(scene.children(top).empty());
    CHECK(refusals.empty());
}

TEST_CASE_METHOD(TreeFixture, "a loop goes on after the subtree of the node that it removed") {
    const Node removed = GENERATE(true, false) ? a1 : a2;
    std::vector<Node> seen;
    for (const Node node : scene.descendants(top)) {
        seen.push_back(node);
        if (node == removed) {
            scene.destroy(node);
        }
    }
    CHECK(seen ==
          (removed == a1 ? std::vector{a, a1, a2, b, c} : std::vector{a, a1, leaf, a2, b, c}));
}

TEST_CASE_METHOD(TreeFixture, "a loop over the roots may destroy them") {
    scene.create();
    scene.create();
    for (const Node root : scene.roots()) {
        scene.destroy(root);
    }
    CHECK(scene.size() == 0);
}

TEST_CASE_METHOD(SceneFixture,
                 "a loop whose place and neighbours are all destroyed ends and says so") {
    const std::vector<Node> roots = create_shape(scene, shapes::chains(5, 1));
    std::size_t visits = 0;
    for (const Node root : scene.roots()) {
        ++visits;
        if (root == roots[2]) {
            for (const std::size_t i : {1, 2, 3}) {
                scene.destroy(roots[i]);
            }
        }
    }
    CHECK(visits == 3);
    REQUIRE(refusals.size() == 1);
    CHECK(refusals[0].status.error == Error::lost_position);
}

TEST_CASE_METHOD(SceneFixture, "a user value starts as 0, holds 64 bits and moves no node") {
    const Node node = scene.create();
    scene.update();
    CHECK(scene.user_value(node) == 0);
    REQUIRE(scene.set_user_value(node, 0xFEDCBA9876543210));
    CHECK(scene.user_value(node) == 0xFEDCBA9876543210);
    CHECK(scene.update().nodes_updated == 0);
}

TEST_CASE_METHOD(SceneFixture, "a new node gets nothing from the one that had its index") {
    const Node old = scene.create(at(4));
    scene.set_user_value(old, 7);
    scene.set_local(old, shear_matrix());
    scene.set_precise_translation(old, {1e9 + 0.5, 0, 0});
    scene.set_inherit(old, {.scale = false});
    scene.update();
    scene.destroy(old);

    const Node node = scene.create();
    CHECK(scene.user_value(node) == 0);
    CHECK(scene.inherit(node) == Inherit{});
    CHECK(scene.last_world(node) == identity_matrix);
    CHECK(has_world(node, identity_matrix, 0));
}

TEST_CASE_METHOD(TreeFixture, "create_many takes parents before or after their children") {
    const std::array<std::uint32_t, 5> parents{3, no_parent, 3, 1, no_parent};
    const std::array locals{at(1), at(0, 2), at(3), at(0, 0, 4), at(5)};
    std::array<Node, 5> nodes;
    REQUIRE(scene.create_many(b, parents, locals, nodes));
    CHECK(listed(scene.descendants(b)) ==
          std::vector{nodes[1], nodes[3], nodes[0], nodes[2], nodes[4]});
    CHECK(stands_at(nodes[2], {15, 2, 4}));
    CHECK(scene.create_many({}, {}, {}, {}));
}

TEST_CASE_METHOD(TreeFixture, "a refused create_many makes nothing and gives dead handles") {
    std::vector<std::uint32_t> parents{no_parent, 0, 1};
    std::vector<Transform> locals(3);
    Node parent = b;
    Status expected;
    SECTION("a cycle") {
        parents[1] = 2;
        expected = {Error::cycle, 1};
    }
    SECTION("its own parent") {
        parents[2] = 2;
        expected = {Error::cycle, 2};
    }
    SECTION("a parent outside the array") {
        parents[2] = 3;
        expected = {Error::invalid_argument, 2};
    }
    SECTION("a bad local") {
        locals[1].scale.y = infinity;
        expected = {Error::not_finite, 1};
    }
    SECTION("too few locals") {
        locals.pop_back();
        expected = {Error::size_mismatch, 2};
    }
    SECTION("a dead parent") {
        parent = dead_node();
        expected = {Error::dead_handle};
    }
    const std::uint64_t before = fingerprint(scene);
    std::vector<Node> nodes(3, top);
    const Status status = scene.create_many(parent, parents, locals, nodes);
    CHECK(refused(status, expected.error));
    CHECK(status.index == expected.index);
    CHECK(std::all_of(nodes.begin(), nodes.end(),
                      [&](Node node) { return !node && node != Node{}; }));
    CHECK(fingerprint(scene) == before);
}

TEST_CASE_METHOD(TreeFixture,
                 "a clone copies all that its originals hold, and lives apart from them") {
    scene.set_user_value(a2, 42);
    scene.set_local(a1, shear_matrix());
    scene.set_inherit(leaf, {.rotation = false});
    scene.set_precise_translation(a, {1e9 + 0.25, 0, 0});

    const Node copy = scene.clone(a, {});
    const std::vector<Node> copies = listed(scene.descendants(copy));
    REQUIRE(copies.size() == 3);
    CHECK(listed(scene.roots()) == std::vector{top, copy});
    CHECK(scene.precise_translation(copy).x == 1e9 + 0.25);
    CHECK(same_bits(scene.local_matrix(copies[0]), scene.local_matrix(a1)));
    CHECK(scene.inherit(copies[1]) == Inherit{.rotation = false});
    CHECK(scene.user_value(copies[2]) == 42);

    scene.set_local(copy, at(7));
    scene.destroy(a);
    CHECK(stands_at(copies[2], {7, 2, 0}));
}

TEST_CASE_METHOD(TreeFixture, "a subtree can be cloned into itself") {
    const Node copy = scene.clone(a, leaf);
    CHECK(scene.size() == 11);
    CHECK(listed(scene.descendants(copy)).size() == 3);
    CHECK(stands_at(copy, {12, 1, 1}));
}

TEST_CASE_METHOD(TreeFixture, "handles and ranges follow a move, which leaves an empty hierarchy") {
    const NodeRange children = scene.children(top);
    Hierarchy moved(std::move(scene));
    CHECK(listed(children) == std::vector{a, b, c});
    CHECK(close_to(moved.world_position(leaf), {11, 1, 1}));

    CHECK(scene.size() == 0);
    CHECK(scene.roots().empty());
    CHECK(scene.update().nodes_updated == 0);
    CHECK(scene.changes().changed.empty());
    CHECK_FALSE(scene.alive(scene.create()));
    CHECK(scene.reserve(10).error == Error::no_memory);
    CHECK(scene.set_origin({1, 0, 0}).error == Error::no_memory);
    CHECK(scene.end_tick().error == Error::no_memory);
    CHECK(scene.copy_from(moved).error == Error::no_memory);

    scene = std::move(moved);
    CHECK(stands_at(scene.create(leaf, at(1)), {12, 1, 1}));
}

TEST_CASE_METHOD(SceneFixture, "a wide subtree moves up and down within levels that it shares") {
    const int children = GENERATE(1100, 3000, 8192);
    const int one_in = GENERATE(1, 2, 3, 17);
    const bool laid_out = GENERATE(false, true);
    const Node above = scene.create(at(100));
    const Node top = scene.create(at(10));
    Node grandchild;
    for (int i = 0; i < children; ++i) {
        const Node child = scene.create(top, at(1));
        grandchild = i % one_in == 0 ? scene.create(child, at(0, 1)) : grandchild;
    }
    if (laid_out) {
        scene.update();
    }
    for (const Node parent : {above, Node{}, above}) {
        REQUIRE(scene.set_parent(top, parent));
        REQUIRE(scene.validate() == nullptr);
    }
    CHECK(stands_at(grandchild, {111, 1, 0}));
}

}  // namespace
}  // namespace orrery::test
