#include "lib/hierarchy/worlds/deep_scenes.hpp"
#include "support/hosts.hpp"

#include <algorithm>
#include <map>

namespace orrery::test {
namespace {

struct Body {
    Node node;
    glm::vec3 position;
    glm::quat rotation;
};

Status pose(Hierarchy& scene, const std::vector<Body>& bodies) {
    std::vector<Node> nodes(bodies.size());
    std::transform(bodies.begin(), bodies.end(), nodes.begin(),
                   [](const Body& body) { return body.node; });
    return scene.set_world_poses(nodes, {bodies, &Body::position}, {bodies, &Body::rotation});
}

/// The reference: the calls for one node, parents first, with each node's last entry.
void pose_singly(Hierarchy& scene, const std::vector<Body>& bodies) {
    std::map<std::pair<std::size_t, std::uint32_t>, Body> last;
    for (const Body& body : bodies) {
        last[{scene.depth(body.node), body.node.index()}] = body;
    }
    for (const auto& [order, body] : last) {
        scene.set_world_position(body.node, body.position);
        scene.set_world_rotation(body.node, body.rotation);
    }
}

std::vector<Body> as_read(const Hierarchy& scene, std::span<const Node> nodes) {
    std::vector<Body> bodies;
    for (const Node node : nodes) {
        bodies.push_back({node, scene.world_position(node), scene.world_rotation(node)});
    }
    return bodies;
}

TEST_CASE("a batch of poses does as single calls do, with one result on any processor") {
    const bool large_world = GENERATE(false, true);
    const bool laid_out = GENERATE(false, true);
    Random random(41);
    Hierarchy start;
    const std::vector<Node> nodes = create_jointed(start, random);
    if (large_world) {
        add_rare_features(start, nodes, random, 10);
        start.set_origin({1e7, 0.5, 0});
    }
    if (laid_out) {
        start.update();
    }
    // In no order, with duplicates and gaps. Some lie far away, and some rotations are not unit.
    std::vector<Body> bodies;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const Transform wanted = link_local(random);
        bodies.push_back({nodes[random.below(nodes.size())],
                          wanted.translation * (i % 50 == 0 ? 2000.0F : 1.0F),
                          wanted.rotation * (i % 7000 == 0 ? 3.0F : 1.0F)});
    }
    Hierarchy expected;
    REQUIRE(expected.copy_from(start));
    pose_singly(expected, bodies);
    if (!large_world) {
        // Here a single call starts from its parent's float world, and the batch from doubles.
        Hierarchy batched({.threads = 1, .instruction_set = InstructionSet::portable});
        REQUIRE((batched.copy_from(start) && pose(batched, bodies)));
        for (const Body& body : bodies) {
            REQUIRE(batched.local(body.node).rotation == expected.local(body.node).rotation);
            // A few dozen roundings of the largest coordinate.
            REQUIRE(close_to(batched.world_position(body.node), expected.world_position(body.node),
                             2000 * 4e-6));
        }
        REQUIRE(expected.copy_from(batched));
    }
    const std::size_t changed = expected.update().nodes_updated;
    const std::uint64_t print = fingerprint(expected);

    ThreadExecutor threads;
    InlineExecutor backwards;
    const auto check = [&](Options options) {
        Hierarchy scene(std::move(options));
        REQUIRE(scene.copy_from(start));
        REQUIRE(pose(scene, bodies));
        CHECK(is_sound(scene));
        CHECK(scene.update().nodes_updated == changed);
        CHECK(fingerprint(scene) == print);
    };
    for (const InstructionSet set : supported_instruction_sets()) {
        INFO(describe(set));
        check({.threads = 1, .instruction_set = set});
    }
    check({.executor = &threads});
    check({.executor = &backwards});
    CHECK(backwards.runs != 0);
}

TEST_CASE("writing back the poses that were read changes nothing, with or without edits pending") {
    const bool large_world = GENERATE(false, true);
    for (const InstructionSet set : supported_instruction_sets()) {
        INFO(describe(set));
        Random random(42);
        Hierarchy scene({.instruction_set = set});
        const std::vector<Node> nodes = create_jointed(scene, random, 9000);
        scene.update();
        add_rare_features(scene, nodes, random, 30);
        scene.set_origin({large_world ? 1e7 : 0, 0, 0});

        const std::vector<Body> bodies = as_read(scene, nodes);
        const std::uint64_t before = fingerprint(scene);
        REQUIRE(pose(scene, bodies));
        CHECK(fingerprint(scene) == before);
        scene.update();
        REQUIRE(pose(scene, bodies));
        CHECK(scene.update().nodes_updated == 0);
    }
}

TEST_CASE_METHOD(SceneFixture,
                 "a link that is posed where it was stays there when its parent moves") {
    const Node upper = scene.create(at(1));
    const Node middle = scene.create(upper, at(1));
    const Node lower = scene.create(middle, at(1));
    scene.update();
    REQUIRE(pose(scene, {{lower, {3, 0, 0}, no_turn}, {upper, {0, 5, 0}, rz(90)}}));
    CHECK(stands_at(middle, {0, 6, 0}));
    CHECK(stands_at(lower, {3, 0, 0}));
    CHECK(same_turn(scene.world_rotation(lower), no_turn));
}

TEST_CASE("a refused batch of poses changes no tile, and names the fault nearest to a root") {
    InlineExecutor backwards;
    SceneFixture fixture({.executor = &backwards});
    Hierarchy& scene = fixture.scene;
    Random random(43);
    std::vector<Node> nodes = create_jointed(scene, random);
    const Node flat = scene.create(scaled(1, 0, 1));
    const Node deep = scene.create(scene.create(flat));
    const Node shallow = scene.create(flat);
    nodes.insert(nodes.begin() + 10, deep);
    nodes.insert(nodes.end() - 10, shallow);
    scene.set_origin({1, 0, 0});
    scene.update();
    const std::uint64_t before = fingerprint(scene);

    std::vector<Body> bodies;
    bodies.reserve(nodes.size());
    for (const Node node : nodes) {
        bodies.push_back({node, random.vector(-3000, 3000), no_turn});
    }
    const Status status = pose(scene, bodies);
    CHECK(fixture.refused(status, Error::singular_parent, shallow));
    CHECK(status.index == nodes.size() - 11);

    bodies[9000].position.x = infinity;
    bodies[5000].rotation = xyzw(0, 0, 0, 0);
    CHECK(fixture.refused(pose(scene, bodies), Error::zero_quaternion, nodes[5000]));
    CHECK(scene.update().nodes_updated == 0);
    CHECK(fingerprint(scene) == before);

    // No mark of the refused batches is left.
    REQUIRE(pose(scene, {{nodes[4], {1, 2, 3}, no_turn}}));
    CHECK(scene.update().nodes_updated == 1 + listed(scene.descendants(nodes[4])).size());
}

TEST_CASE_METHOD(SceneFixture, "a pose whose local would overflow is refused") {
    const Node child = scene.create(scene.create(scaled(1e-30F, 1e-30F, 1e-30F)));
    CHECK(refused(pose(scene, {{child, {1e20F, 0, 0}, no_turn}}), Error::not_finite, child));
}

TEST_CASE("a long chain is posed in linear time, children first and with edits pending") {
    // From the root for each link, this would take two billion steps.
    Hierarchy scene;
    std::vector<Body> bodies;
    Node link;
    for (int depth = 0; depth < 65'000; ++depth) {
        link = scene.create(link, at(1));
        bodies.push_back({link, {depth + 1, depth < 60'000 ? 0 : 4, 0}, no_turn});
    }
    std::reverse(bodies.begin(), bodies.end());
    REQUIRE(pose(scene, bodies));
    CHECK(close_to(scene.local(bodies[4999].node).translation, {1, 4, 0}, 0));
    CHECK(close_to(scene.world_position(link), {65'000, 4, 0}, 0));
}

}  // namespace
}  // namespace orrery::test
