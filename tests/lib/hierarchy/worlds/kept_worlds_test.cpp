// Passes and bulk output reuse the worlds of ancestors. The reference is what a single node reads
// beforehand, which scalar code composes from the root.

#include "lib/hierarchy/worlds/deep_scenes.hpp"
#include "support/hosts.hpp"

#include <algorithm>

namespace orrery::test {
namespace {

template <class Read>
std::vector<glm::mat4> read_each(std::span<const Node> nodes, Read read) {
    std::vector<glm::mat4> matrices(nodes.size());
    std::transform(nodes.begin(), nodes.end(), matrices.begin(), read);
    return matrices;
}

Verdict all_same_bits(const std::vector<glm::mat4>& actual,
                      const std::vector<glm::mat4>& expected) {
    for (std::size_t i = 0; i < expected.size(); ++i) {
        if (const Verdict verdict = same_bits(actual[i], expected[i]); !verdict) {
            return {"entry " + std::to_string(i) + ": " + verdict.fault};
        }
    }
    return {};
}

Verdict update_gives_what_was_read(Hierarchy& scene, std::span<const Node> nodes) {
    const auto expected = read_each(nodes, [&](Node node) { return scene.world(node); });
    scene.update();
    return all_same_bits(read_each(nodes, [&](Node node) { return scene.last_world(node); }),
                         expected);
}

Verdict interpolate_gives_what_was_read(Hierarchy& scene, std::span<const Node> nodes,
                                        float fraction) {
    const auto read = [&](Node node) { return scene.interpolated_world(node, fraction); };
    const auto expected = read_each(nodes, read);
    scene.interpolate(fraction);
    return all_same_bits(read_each(nodes, read), expected);
}

TEST_CASE("double worlds keep their bits through sparse edits, churn, ticks and rollback") {
    for (const InstructionSet set : supported_instruction_sets()) {
        INFO(describe(set));
        ThreadExecutor executor;
        Hierarchy scene(
            {.executor = &executor, .handler = [](const Refusal&) {}, .instruction_set = set});
        Hierarchy snapshot;
        Random random(31);
        std::vector<Node> nodes = create_jointed(scene, random);
        const auto any = [&] { return nodes[random.below(nodes.size())]; };
        scene.update();
        for (int frame = 0; frame < 12; ++frame) {
            INFO("frame " << frame);
            add_rare_features(scene, nodes, random, frame == 0 ? 4 : 200);
            for (int edit = 0; edit < (frame % 3 == 0 ? 1000 : 30); ++edit) {
                scene.set_rotation(any(), random.transform().rotation);
            }
            for (int edit = 0; edit < 10; ++edit) {
                scene.set_parent(nodes[3 + random.below(nodes.size() - 3)], any());
                scene.set_inherit(any(), {});
                scene.teleport(any());
            }
            switch (frame) {
                case 3: scene.set_rotation(nodes[1], ry(30)); break;
                case 4: REQUIRE(snapshot.copy_from(scene)); break;
                case 5: scene.set_origin({100, -7, 0.1}); break;
                case 7: REQUIRE(scene.copy_from(snapshot)); break;
                case 9: {
                    // Enough to have tiles cut up.
                    const Node copy = scene.clone(nodes[0], nodes[5]);
                    scene.clone(copy, copy);
                    const std::vector<Node> copies = listed(scene.descendants(copy));
                    nodes.insert(nodes.end(), copies.begin(), copies.end());
                    break;
                }
                default: break;
            }
            scene.end_tick();
            std::vector<Node> sample(2500);
            std::generate(sample.begin(), sample.end(), any);
            REQUIRE(update_gives_what_was_read(scene, sample));
            REQUIRE(interpolate_gives_what_was_read(scene, sample, frame % 4 == 0 ? 1 : 0.3F));
        }
        CHECK(is_sound(scene));
    }
}

TEST_CASE("a long chain with an inherit flag on each leaf is updated in linear time") {
    // From the root for each leaf, this would take 450 million steps in each pass.
    Hierarchy scene;
    const Node root = scene.create();
    Node link = root, leaf;
    for (int depth = 1; depth < 30'000; ++depth) {
        link = scene.create(link, at(1));
        leaf = scene.create(link, at(0, 1));
        scene.set_inherit(leaf, {.rotation = false});
    }
    scene.end_tick();
    scene.update();
    scene.set_translation(root, {0, 0, 2});
    scene.end_tick();

    const std::vector<Node> nodes = listed(scene.descendants(root));
    std::vector<glm::mat4> pending(nodes.size());
    REQUIRE(scene.write_worlds(nodes, matrix_buffer(pending)));
    CHECK(close_to(glm::dvec3(pending.back()[3]), {29'999, 1, 2}, 0));

    scene.update();
    scene.interpolate(0.5F);
    CHECK(close_to(scene.world_position(leaf), {29'999, 1, 2}, 0));
    CHECK(close_to(glm::dvec3(scene.interpolated_world(leaf, 0.5F)[3]), {29'999, 1, 1}, 0));
}

TEST_CASE("double worlds have the same bits with no memory to keep them in") {
    MeteredAllocator allocator;
    Hierarchy scene({.allocator = &allocator});
    Random random(32);
    const std::vector<Node> nodes = create_jointed(scene, random, 2000);
    add_rare_features(scene, nodes, random, 4);
    allocator.grants_left = GENERATE(0, 1, 2, 3);
    CHECK(update_gives_what_was_read(scene, nodes));
}

TEST_CASE("only a double world under a parent costs memory in the update, and at most 150 bytes") {
    MeteredAllocator allocator;
    Hierarchy scene({.allocator = &allocator});
    const std::vector<Node> nodes = create_shape(scene, shapes::chains(4000, 5));
    scene.update();
    const auto bytes_of_update = [&] {
        const std::size_t before = allocator.bytes_held;
        scene.update();
        return allocator.bytes_held - before;
    };
    for (const Node root : listed(scene.roots())) {
        scene.set_precise(root, true);
    }
    CHECK(bytes_of_update() == 0);

    for (const Node node : nodes) {
        scene.set_inherit(node, {.scale = false});
    }
    CHECK(bytes_of_update() <= 150 * nodes.size());

    const std::size_t requests = allocator.requests;
    scene.set_origin({1, 2, 3});
    scene.update();
    CHECK(allocator.requests == requests);
}

TEST_CASE("bulk output with edits pending gives the bits of single reads, in any order") {
    Hierarchy scene;
    Random random(33);
    std::vector<Node> nodes = create_jointed(scene, random, 3000);
    const Node frame = nodes[20];
    scene.end_tick();
    scene.update();
    add_rare_features(scene, nodes, random, 20);
    scene.end_tick();
    SECTION("parents first") {}
    SECTION("children first") { std::reverse(nodes.begin(), nodes.end()); }
    SECTION("shuffled") { shuffle(nodes, random); }
    SECTION("under an origin") { scene.set_origin({5, 6, 7}); }

    const auto written = [&](const WorldView& view) {
        std::vector<glm::mat4> matrices(nodes.size());
        REQUIRE(scene.write_worlds(nodes, matrix_buffer(matrices), view));
        return matrices;
    };
    CHECK(all_same_bits(written({}), read_each(nodes, [&](Node n) { return scene.world(n); })));
    CHECK(all_same_bits(written({.fraction = 0.25F}), read_each(nodes, [&](Node n) {
                            return scene.interpolated_world(n, 0.25F);
                        })));
    CHECK(all_same_bits(written({.relative_to = frame}), read_each(nodes, [&](Node n) {
                            return scene.relative(n, frame).value_or(identity_matrix);
                        })));
}

}  // namespace
}  // namespace orrery::test
