// Loops over nodes whose bodies add nodes.
#include "lib/hierarchy/scene_fixture.hpp"

namespace orrery::test {
namespace {

TEST_CASE_METHOD(SceneFixture, "a loop that clones each child under its parent doubles them") {
    const Node parent = GENERATE(false, true) ? scene.create() : Node{};
    scene.create(parent);
    scene.create(parent);
    for (const Node child : parent ? scene.children(parent) : scene.roots()) {
        REQUIRE(scene.clone(child, parent));
    }
    CHECK(listed(parent ? scene.children(parent) : scene.roots()).size() == 4);
}

TEST_CASE_METHOD(SceneFixture, "a loop that gives each leaf a child gives it one") {
    const Node top = scene.create();
    scene.create(top);
    scene.create(top);
    for (const Node node : scene.descendants(top)) {
        REQUIRE(scene.create(node));
    }
    CHECK(scene.size() == 5);
}

TEST_CASE_METHOD(SceneFixture, "a loop that would never end is ended, and the handler is told") {
    const Node top = scene.create();
    scene.create(scene.create(top));
    std::size_t visits = 0;
    for (const Node node : scene.descendants(top)) {
        REQUIRE(++visits < 100);
        REQUIRE(scene.create(scene.depth(node) == 2 ? scene.parent(node) : node));
    }
    CHECK(visits <= 7);
}

}  // namespace
}  // namespace orrery::test
