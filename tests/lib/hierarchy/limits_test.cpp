// Great depth and width. Nothing is timed: the sizes are such that quadratic work would not end.
#include "lib/hierarchy/scene_fixture.hpp"
#include "support/random.hpp"
#include "support/small_stack.hpp"

#include <algorithm>
#include <numeric>

namespace orrery::test {
namespace {

static_assert(max_levels >= 65'535 && max_nodes >= 1 << 26);

/// Each link is one step along x.
std::vector<Node> grow_chain(Hierarchy& scene, std::size_t length) {
    std::vector<Node> chain;
    chain.reserve(length);
    while (chain.size() < length) {
        chain.push_back(scene.create(chain.empty() ? Node{} : chain.back(), at(1)));
    }
    return chain;
}

TEST_CASE_METHOD(SceneFixture,
                 "a chain of 65,535 is built, read, cloned and destroyed on a small stack") {
    std::vector<double> tips;
    on_small_stack([&] {
        const std::vector<Node> chain = grow_chain(scene, 65'535);
        const Node leaf = chain.back();
        tips.push_back(scene.world_position(leaf).x);
        tips.push_back(scene.precise_world_position(leaf).x);
        tips.push_back(scene.relative(leaf, chain[0]).value()[3].x + 1);
        tips.push_back(static_cast<double>(listed(scene.ancestors(leaf)).size() + 1));
        scene.update();
        tips.push_back(scene.world_position(leaf).x);

        const Node copy = scene.clone(chain[0], {});
        tips.push_back(scene.world_position(listed(scene.descendants(copy)).back()).x);
        scene.destroy(copy);

        scene.end_tick();
        scene.set_parent(chain[1], {}, Keep::world);
        scene.set_precise_translation(leaf, {1, 1e-50, 0});
        scene.end_tick();
        tips.push_back(scene.interpolated_world(leaf, 0.5F)[3].x);
        scene.interpolate(0.5F);
        scene.update();
        tips.push_back(scene.world_position(leaf).x);
        tips.push_back(is_sound(scene) ? 65'535 : 0);
        scene.destroy(chain[1]);
    });
    CHECK(tips == std::vector<double>(9, 65'535));
    CHECK(scene.size() == 1);
    CHECK(refusals.empty());
}

TEST_CASE_METHOD(SceneFixture,
                 "a deep chain is built in linear time by set_parent or from a parent array") {
    constexpr std::uint32_t length = 65'535;
    const Transform link = at(1);
    std::vector<Node> nodes(length);
    SECTION("top down") {
        for (std::size_t i = length; i-- > 0;) {
            nodes[i] = scene.create(link);
            scene.set_parent(nodes[i], i + 1 == length ? Node{} : nodes[i + 1]);
        }
    }
    SECTION("children first") {
        std::vector<std::uint32_t> parents(length);
        std::iota(parents.begin(), parents.end(), 1);
        parents.back() = no_parent;
        on_small_stack([&] { scene.create_many({}, parents, {&link, length, 0}, nodes); });
    }
    CHECK(stands_at(nodes[0], {length, 0, 0}, 0));
    CHECK(std::all_of(nodes.begin(), nodes.end(), [&](Node node) {
        return scene.world_position(node).x == static_cast<float>(scene.depth(node) + 1);
    }));
}

TEST_CASE_METHOD(SceneFixture, "no call makes more than max_levels levels") {
    const std::vector<Node> chain = grow_chain(scene, max_levels);
    const Node pair = grow_chain(scene, 2)[0];
    const Node last_but_one = chain[max_levels - 2];
    REQUIRE(scene.level_count() == max_levels);

    const shapes::Shape two = shapes::chains(1, 2);
    std::vector<Node> made(2);
    CHECK(refused(scene.create(chain.back()), Error::level_limit));
    CHECK(refused(scene.clone(pair, last_but_one), Error::level_limit));
    CHECK(refused(scene.set_parent(pair, last_but_one), Error::level_limit));
    CHECK(refused(scene.set_parent(chain[0], pair), Error::level_limit));
    CHECK(refused(scene.create_many(last_but_one, two.parents, two.locals, made),
                  Error::level_limit));
    CHECK(scene.size() == max_levels + 2);
    CHECK(scene.set_parent(pair, chain[max_levels - 3]));
    CHECK(is_sound(scene));
}

TEST_CASE_METHOD(SceneFixture, "room for more than max_nodes is refused at once") {
    CHECK(refused(scene.reserve(max_nodes + 1), Error::node_limit));
    CHECK(refused(scene.reserve(SIZE_MAX), Error::node_limit));
}

TEST_CASE_METHOD(SceneFixture, "a million siblings come and go one by one, and keep their order") {
    const Node parent = scene.create();
    std::vector<Node> children(1'000'000);
    for (Node& child : children) {
        child = scene.create(parent);
    }
    CHECK(scene.update().nodes_updated == scene.size());
    CHECK(scene.update().nodes_updated == 0);
    scene.set_translation(children[500'000], {1, 0, 0});
    CHECK(scene.update().nodes_updated == 1);

    for (std::size_t i = 0; i < 300'000; ++i) {
        scene.destroy(children[i]);
        scene.destroy(children[children.size() - 1 - i]);
    }
    std::vector<Node> doomed(children.begin() + 300'000, children.end() - 300'000);
    Random random(14);
    shuffle(doomed, random);
    doomed.resize(300'000);
    for (const Node child : doomed) {
        scene.destroy(child);
    }
    std::erase_if(children, [&](Node child) { return !scene.alive(child); });
    CHECK(children.size() == 100'000);
    CHECK((listed(scene.children(parent)) == children));
    CHECK(is_sound(scene));
}

TEST_CASE_METHOD(SceneFixture, "no update re-sorts the whole of a churning scene") {
    const shapes::Shape shape = shapes::crowd(200'000);
    const std::vector<Node> nodes = create_shape(scene, shape);
    const std::vector<std::uint32_t> leaves = shapes::leaves(shape);
    const std::vector<std::uint32_t> roots = shapes::roots(shape);
    scene.update();
    Random random(15);
    std::size_t most = 0;
    for (int frame = 0; frame < 100; ++frame) {
        for (int i = 0; i < 200; ++i) {
            const Node leaf = nodes[leaves[random.below(leaves.size())]];
            scene.set_parent(leaf, nodes[roots[random.below(roots.size())]]);
        }
        const Statistics work = scene.update();
        REQUIRE(work.nodes_updated <= 200);
        most = std::max(most, work.nodes_reordered);
    }
    CHECK(most <= nodes.size() / 8);
    CHECK(is_sound(scene));
}

}  // namespace
}  // namespace orrery::test
