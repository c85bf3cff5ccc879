// Moving nodes in world terms.
#include "lib/hierarchy/scene_fixture.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace orrery::test {
namespace {

/// A node under a parent that is moved, turned and twice the size. It stands at (10, 2, 0).
struct ChildFixture : SceneFixture {
    Node parent = scene.create({{10, 0, 0}, rz(90), {2, 2, 2}});
    Node node = scene.create(parent, {{1, 0, 0}, rx(90), {3, 3, 3}});

    Verdict is_posed(const glm::vec3& position, const glm::quat& rotation) {
        return has_world(node, reference_matrix({position, rotation, {6, 6, 6}}), 2e-5);
    }
};

TEST_CASE_METHOD(SceneFixture,
                 "a child keeps its place when detached with Keep::world, with no update") {
    const Node child = scene.create(scene.create(at(10)), at(1));
    REQUIRE(scene.set_parent(child, {}, Keep::world));
    CHECK(scene.local(child) == at(11));
    CHECK(stands_at(child, {11, 0, 0}));
}

TEST_CASE_METHOD(SceneFixture, "Keep::world keeps shear") {
    const Node child = scene.create(scene.create(scaled(2, 1, 1)), {.rotation = rz(45)});
    REQUIRE(scene.set_parent(child, {}, Keep::world));
    glm::dmat4 expected(1);
    expected[0] = {1.414214, 0.707107, 0, 0};
    expected[1] = {-1.414214, 0.707107, 0, 0};
    CHECK(has_world(child, expected, 2e-6));
    CHECK(close_to(scene.point_to_world(child, {1, 1, 0}), {0, 1.414214, 0}));
}

TEST_CASE_METHOD(SceneFixture, "Keep::world leaves the signs of a scale on their axes") {
    const glm::vec3 scale = std::array<glm::vec3, 4>{
        {{-1, 1, 1}, {1, 1, -1}, {-1, -1, 1}, {-1, -1, -1}}}[GENERATE(0, 1, 2, 3)];
    const Node node = scene.create(scene.create(), {.scale = scale});
    REQUIRE(scene.set_parent(node, scene.create(), Keep::world));
    CHECK(scene.local(node) == Transform{.scale = scale});
    scene.set_scale(node, {1, 1, 1});
    CHECK(has_world(node, identity_matrix, 0));
}

TEST_CASE_METHOD(SceneFixture, "Keep::world keeps the rotation of a node of no size") {
    const Node node =
        scene.create(scene.create({.rotation = ry(30)}), {.rotation = rx(50), .scale = {0, 0, 0}});
    REQUIRE(scene.set_parent(node, scene.create({.rotation = rz(70)}), Keep::world));
    CHECK(same_turn(scene.world_rotation(node), ry(30) * rx(50)));
}

TEST_CASE_METHOD(SceneFixture,
                 "Keep::world and set_world are exact under shear, mirroring and tiny scales") {
    const float size = GENERATE(1.0F, -1.0F, 1e-4F, 1e-15F, 1e12F);
    const int flags = GENERATE(7, 6, 5, 3, 0);
    Random random(6);
    const Node from = scene.create({{1, 2, 3}, random.rotation(), {1, -2, 1.5F}});
    const Node to =
        scene.create({.rotation = random.rotation(), .scale = glm::vec3(2, 1, 0.5F) * size});
    const Node node = scene.create(from, random.transform());
    const Node child = scene.create(node, at(1, 1, 1));
    scene.set_inherit(node, {(flags & 1) != 0, (flags & 2) != 0, (flags & 4) != 0});
    INFO("size " << size << ", flags " << flags);

    const glm::mat4 world = scene.world(child);
    REQUIRE(scene.set_parent(node, to, Keep::world));
    CHECK(has_world(child, world));

    const glm::mat4 wanted = random_shear(random);
    REQUIRE(scene.set_world(node, wanted));
    CHECK(has_world(node, wanted));
}

TEST_CASE_METHOD(SceneFixture, "the world setters work on a root") {
    const Node root = scene.create();
    REQUIRE(scene.set_world_position(root, {1, 2, 3}));
    CHECK(scene.local(root) == at(1, 2, 3));
    REQUIRE(scene.set_world_rotation(root, rx(30)));
    CHECK(has_world(root, reference_matrix({{1, 2, 3}, rx(30)})));
}

TEST_CASE_METHOD(ChildFixture,
                 "setting a world position or rotation leaves the other parts alone") {
    REQUIRE(scene.set_world_position(node, {0, 0, 4}));
    CHECK(is_posed({0, 0, 4}, rz(90) * rx(90)));
    CHECK(scene.local(node).rotation == rx(90));
    REQUIRE(scene.set_world_rotation(node, ry(20) * 3.0F));
    CHECK(is_posed({0, 0, 4}, ry(20)));
    CHECK(scene.local(node).scale == glm::vec3(3));
}

TEST_CASE_METHOD(ChildFixture, "poses place parents first whatever their order, and keep scales") {
    const std::array nodes{node, parent, node};
    const std::array<Transform, 3> poses{
        {{{9, 9, 9}, rx(9)}, {{0, 5, 0}, ry(70)}, {{1, 2, 3}, rz(10)}}};
    REQUIRE(scene.set_world_poses(nodes, {poses, &Transform::translation},
                                  {poses, &Transform::rotation}));
    CHECK(has_world(parent, reference_matrix({{0, 5, 0}, ry(70), {2, 2, 2}})));
    CHECK(is_posed({1, 2, 3}, rz(10)));
}

TEST_CASE_METHOD(ChildFixture, "poses are all or nothing") {
    const Node trapped = scene.create(scene.create(node, scaled(1, 0, 1)));
    const std::array nodes{parent, trapped, node};
    const glm::vec3 position(1, 2, 3);
    scene.update();
    const std::uint64_t before = fingerprint(scene);

    const Status status = scene.set_world_poses(nodes, {&position, 3, 0}, {&no_turn, 3, 0});
    CHECK(refused(status, Error::singular_parent));
    CHECK(status.index == 1);
    CHECK(refused(scene.set_world_poses(nodes, {&position, 3, 0}, {&no_turn, 2, 0}),
                  Error::size_mismatch));
    CHECK(scene.update().nodes_updated == 0);
    CHECK(fingerprint(scene) == before);
}

TEST_CASE_METHOD(SceneFixture, "the poses of many roots are stored as given") {
    const std::vector<Node> roots = create_shape(scene, shapes::chains(20'000, 1));
    std::vector<Transform> poses = shapes::chains(20'000, 1, 7).locals;
    for (std::size_t i = 0; i < roots.size(); ++i) {
        poses[i].scale = scene.local(roots[i]).scale;
    }
    REQUIRE(scene.set_world_poses(roots, {poses, &Transform::translation},
                                  {poses, &Transform::rotation}));
    CHECK(std::equal(roots.begin(), roots.end(), poses.begin(),
                     [&](Node root, const Transform& pose) { return scene.local(root) == pose; }));
}

TEST_CASE_METHOD(ChildFixture,
                 "translate steps along the node's, the parent's or the world's axes") {
    SECTION(
        "local: the node's y is the world's z, and only the parent's scale stretches the step") {
        REQUIRE(scene.translate(node, {0, 1, 0}));
        CHECK(is_posed({10, 2, 2}, rz(90) * rx(90)));
    }
    SECTION("parent") {
        REQUIRE(scene.translate(node, {0, 1, 0}, Space::parent));
        CHECK(is_posed({8, 2, 0}, rz(90) * rx(90)));
    }
    SECTION("world") {
        REQUIRE(scene.translate(node, {0, 1, 0}, Space::world));
        CHECK(is_posed({10, 3, 0}, rz(90) * rx(90)));
    }
}

TEST_CASE_METHOD(SceneFixture,
                 "a node that leaves out its parent's rotation steps along its own axes") {
    const Node node = scene.create(scene.create({.rotation = rz(90)}));
    scene.set_inherit(node, {.rotation = false});
    REQUIRE(scene.translate(node, {1, 0, 0}));
    CHECK(stands_at(node, {1, 0, 0}));
}

TEST_CASE_METHOD(ChildFixture, "rotate turns about the node's, the parent's or the world's axes") {
    const Space space = GENERATE(Space::local, Space::parent, Space::world);
    const bool by_axis = GENERATE(false, true);
    REQUIRE((by_axis ? scene.rotate(node, glm::radians(25.0F), {0, 7, 0}, space)
                     : scene.rotate(node, ry(25), space)));
    const std::array expected{rz(90) * rx(90) * ry(25), rz(90) * ry(25) * rx(90),
                              ry(25) * rz(90) * rx(90)};
    CHECK(is_posed({10, 2, 0}, expected[static_cast<std::size_t>(space)]));
}

TEST_CASE_METHOD(SceneFixture, "the length of an axis does not scale the node") {
    const Node node = scene.create();
    REQUIRE(scene.rotate(node, 0.05F, {GENERATE(0.2F, 1e-40F, 1e38F), 0, 0}));
    CHECK(same_turn(scene.local(node).rotation, xyzw(0.024997F, 0, 0, 0.999688F)));
    CHECK(scene.local(node).scale == glm::vec3(1));
}

TEST_CASE_METHOD(SceneFixture, "repeated rotation does not denormalise") {
    const Node own_axis = scene.create({.rotation = ry(20) * rz(40)});
    for (int i = 0; i < 5000; ++i) {
        scene.rotate(own_axis, 0.1F, scene.local(own_axis).rotation * glm::vec3(1, 0, 0),
                     Space::parent);
    }
    const Node fixed_axis = scene.create();
    for (int i = 0; i < 216'000; ++i) {
        scene.rotate(fixed_axis, glm::radians(1.0F), {1, 2, 3});
    }
    for (const Node node : {own_axis, fixed_axis}) {
        CHECK(std::abs(glm::length(glm::dquat(scene.local(node).rotation)) - 1) < 1e-6);
        CHECK(scene.local(node).scale == glm::vec3(1));
    }
    CHECK(refusals.empty());
}

TEST_CASE_METHOD(ChildFixture, "rotate_about carries the node round a world point") {
    REQUIRE(scene.rotate_about(node, {7, 0, 0}, ry(90)));
    CHECK(is_posed({7, 2, -3}, ry(90) * rz(90) * rx(90)));
}

TEST_CASE_METHOD(ChildFixture, "look_at points -z at the target and y towards up") {
    REQUIRE(scene.look_at(node, {15, 2, 0}));
    CHECK(is_posed({10, 2, 0}, ry(-90)));
    REQUIRE(scene.look_at(node, {10, 2, -1}, {5, 0, 3}));
    CHECK(is_posed({10, 2, 0}, rz(-90)));
}

TEST_CASE_METHOD(SceneFixture, "look_at allows for the parent") {
    const Node node = scene.create(scene.create({.rotation = ry(90)}));
    REQUIRE(scene.look_at(node, {0, 0, -5}));
    CHECK(same_turn(scene.world_rotation(node), no_turn));
    CHECK(same_turn(scene.local(node).rotation, xyzw(0, -0.707107F, 0, 0.707107F)));
}

TEST_CASE_METHOD(SceneFixture, "look_at hits its target under a stretched or mirrored parent") {
    const Node node =
        scene.create(scene.create({.rotation = rx(20), .scale = {GENERATE(3.0F, -1.0F), 1, 1}}));
    const glm::vec3 target(1, 2, -2);
    REQUIRE(scene.look_at(node, target));
    CHECK(close_to(glm::normalize(scene.direction_to_world(node, {0, 0, -1})), target / 3.0F));
}

TEST_CASE_METHOD(SceneFixture, "look_at and translate go by the axes of a sheared node") {
    const Node node = scene.create(scene.create({.scale = {GENERATE(2.0F, -2.0F), 1, 3}}),
                                   {.rotation = rx(20) * ry(45)});
    REQUIRE(scene.set_parent(node, {}, Keep::world));
    REQUIRE(scene.look_at(node, {-10, 0, 0}));
    const glm::mat4 world = scene.world(node);
    CHECK(close_to(glm::normalize(glm::vec3(world[2])), glm::vec3(1, 0, 0)));
    CHECK((world[1].y > 0 && std::abs(world[1].z) < 1e-5F));
    REQUIRE(scene.translate(node, {0, 0, -2}));
    CHECK(stands_at(node, {-2, 0, 0}));
}

TEST_CASE_METHOD(SceneFixture, "look_at along up keeps the x axis where it was") {
    const double yaw = GENERATE(0.0, 40.0);
    const Node node = scene.create({.rotation = ry(yaw)});
    REQUIRE(scene.look_at(node, {0, -1, 0}));
    CHECK(same_turn(scene.local(node).rotation, ry(yaw) * rx(-90)));
}

TEST_CASE_METHOD(SceneFixture, "look_at along both up and the old x axis still finds a rotation") {
    const Node node = scene.create();
    REQUIRE(scene.look_at(node, {2, 0, 0}, {1, 0, 0}));
    CHECK(close_to(scene.direction_to_world(node, {0, 0, -1}), {1, 0, 0}));
}

}  // namespace
}  // namespace orrery::test
