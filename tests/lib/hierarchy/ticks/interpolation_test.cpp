#include "lib/hierarchy/scene_fixture.hpp"

#include <cmath>

namespace orrery::test {
namespace {

struct TickFixture : SceneFixture {
    /// The world at `fraction`, which must have the same bits before and after `interpolate`, and
    /// in bulk.
    glm::mat4 blended(Node node, float fraction = 0.5F) {
        const glm::mat4 on_demand = scene.interpolated_world(node, fraction);
        scene.interpolate(fraction);
        std::vector<glm::mat4> bulk(1);
        CHECK(scene.write_worlds({&node, 1}, matrix_buffer(bulk), {.fraction = fraction}));
        CHECK(same_bits(scene.interpolated_world(node, fraction), on_demand));
        CHECK(same_bits(bulk[0], on_demand));
        return on_demand;
    }

    Verdict shows_at(Node node, const glm::dvec3& expected, float fraction = 0.5F) {
        return close_to(glm::dvec3(blended(node, fraction)[3]), expected);
    }

    /// A root that went from `from` to `to` in the last tick.
    Node moving(const Transform& from, const Transform& to) {
        const Node node = scene.create(from);
        scene.end_tick();
        scene.set_local(node, to);
        scene.end_tick();
        return node;
    }
};

TEST_CASE_METHOD(TickFixture, "before the first tick an interpolated world is the world") {
    const Node node = scene.create(scene.create({{1, 2, 3}, rx(20)}), at(1));
    CHECK(same_bits(blended(node), scene.world(node)));
}

TEST_CASE_METHOD(TickFixture,
                 "a fraction runs from the tick before last to the last, and is clamped") {
    const Node node = moving(at(2), at(10));
    CHECK(shows_at(node, {2, 0, 0}, 0));
    CHECK(shows_at(node, {4, 0, 0}, 0.25F));
    CHECK(shows_at(node, {10, 0, 0}, 1));
    CHECK(shows_at(node, {2, 0, 0}, -3));
    CHECK(shows_at(node, {10, 0, 0}, 7));
    scene.interpolate(not_a_number);
    CHECK(is_finite(scene.interpolated_world(node, not_a_number)));
}

TEST_CASE_METHOD(TickFixture,
                 "an edit shows once its tick has ended, and a node that stops stays still") {
    const Node node = moving(at(0), at(10));
    scene.set_translation(node, {30, 0, 0});
    scene.update();
    scene.update();
    CHECK(shows_at(node, {5, 0, 0}));
    scene.end_tick();
    CHECK(shows_at(node, {20, 0, 0}));
    scene.end_tick();
    CHECK(shows_at(node, {30, 0, 0}));
}

TEST_CASE_METHOD(TickFixture, "a new node does not streak in") {
    const Node parent = moving(at(0), at(0, 2));
    const Node node = scene.create(parent);
    scene.set_translation(node, {5, 0, 0});
    CHECK(shows_at(node, {5, 1, 0}));
    scene.set_translation(node, {6, 0, 0});
    CHECK(shows_at(node, {6, 1, 0}));
    scene.end_tick();
    CHECK(shows_at(node, {6, 2, 0}));
}

TEST_CASE_METHOD(TickFixture,
                 "a teleported node jumps with its children, and blends again afterwards") {
    const Node parent = scene.create();
    const Node child = scene.create(parent, at(1));
    scene.end_tick();
    const bool teleport_first = GENERATE(true, false);
    CHECK((!teleport_first || scene.teleport(parent)));
    scene.set_translation(parent, {100, 0, 0});
    CHECK((teleport_first || scene.teleport(parent)));
    CHECK(shows_at(child, {101, 0, 0}));
    scene.end_tick();
    CHECK(shows_at(parent, {100, 0, 0}));
    CHECK(shows_at(child, {101, 0, 0}));

    scene.set_translation(parent, {102, 0, 0});
    scene.end_tick();
    CHECK(shows_at(child, {102, 0, 0}));
}

TEST_CASE_METHOD(TickFixture,
                 "a still node leaves no ghost when it changes parent with Keep::world") {
    const Transform elsewhere =
        GENERATE(true, false) ? at(100) : Transform{{9, 0, 0}, rz(40), {2, 1, 3}};
    const Node node = scene.create(scene.create(), {{5, 0, 0}, rx(30)});
    const Node parent = scene.create(elsewhere);
    scene.end_tick();
    scene.end_tick();
    const glm::mat4 world = scene.world(node);
    REQUIRE(scene.set_parent(node, parent, Keep::world));
    for (int tick = 0; tick < 3; ++tick) {
        CHECK(close_to(blended(node), world));
        scene.end_tick();
    }
}

TEST_CASE_METHOD(TickFixture,
                 "a moving node keeps its motion when it changes parent with Keep::world") {
    const Node parent = scene.create({{20, 0, 0}, rz(90), {2, 2, 2}});
    const Node node = moving(at(0), at(4));
    scene.set_translation(node, {8, 0, 0});
    REQUIRE(scene.set_parent(node, parent, Keep::world));
    CHECK(shows_at(node, {2, 0, 0}));
    scene.end_tick();
    CHECK(shows_at(node, {6, 0, 0}));
}

TEST_CASE_METHOD(TickFixture, "a shift of the origin keeps motion") {
    const Node still = scene.create(at(1002));
    const Node node = moving(at(999), at(1000));
    CHECK(shows_at(node, {999.5, 0, 0}));
    scene.set_origin({1000, 0, 0});
    CHECK(shows_at(node, {-0.5, 0, 0}));
    CHECK(shows_at(still, {2, 0, 0}));
}

TEST_CASE_METHOD(TickFixture, "precise nodes are blended in double precision") {
    const Node pivot = scene.create();
    const Node node = scene.create(pivot);
    const auto pose = [&](double angle, double distance) {
        scene.set_precise_rotation(pivot, glm::angleAxis(angle, glm::dvec3(0, 0, 1)));
        scene.set_precise_translation(node, {distance, 0, 0});
        scene.end_tick();
    };
    pose(0.5, 1e9 + 0.25);
    pose(0.9, 1e9 + 1.25);
    scene.set_origin(glm::dvec3(std::cos(0.6), std::sin(0.6), 0) * (1e9 + 0.5));
    CHECK(shows_at(node, {0, 0, 0}, 0.25F));
}

TEST_CASE_METHOD(TickFixture, "locals are blended and then composed") {
    const Node parent = moving(scaled(1.1F, 1, 1), {.rotation = rz(90), .scale = {1.1F, 1, 1}});
    CHECK(close_to(blended(parent), reference_matrix({.rotation = rz(45), .scale = {1.1F, 1, 1}})));
    const Node pivot = moving({}, {.rotation = rz(90)});
    CHECK(shows_at(scene.create(pivot, at(10)), {7.071068, 7.071068, 0}));
}

TEST_CASE_METHOD(TickFixture, "rotations are blended at a steady rate, the short way round") {
    const auto turns_to = [&](const glm::quat& from, const glm::quat& to, float fraction,
                              const glm::quat& expected) {
        return close_to(blended(moving({.rotation = from}, {.rotation = to}), fraction),
                        reference_matrix({.rotation = expected}));
    };
    CHECK(turns_to(no_turn, rz(120), 0.25F, rz(30)));
    CHECK(turns_to(no_turn, rz(179), 0.1F, rz(17.9)));
    CHECK(turns_to(xyzw(0, 0, 0.707107F, -0.707107F), no_turn, 0.5F, rz(315)));
    const glm::quat long_quat = xyzw(0.70710683F, 0, 0, 0.70710683F);
    CHECK(turns_to(long_quat, -long_quat, 0.01F, rx(90)));
}

TEST_CASE_METHOD(TickFixture, "a scale is blended, but one that changes sign snaps") {
    CHECK(close_to(blended(moving(scaled(1, -1, 0), scaled(3, -2, 1))),
                   reference_matrix(scaled(2, -1.5F, 0.5F))));
    CHECK(close_to(blended(moving({}, scaled(-1, 1, 1))), reference_matrix(scaled(-1, 1, 1))));
    CHECK(blended(moving(scaled(1e-30F, 1, 1), scaled(-1e-30F, 1, 1)))[0].x == -1e-30F);
}

TEST_CASE_METHOD(
    TickFixture,
    "a node that stands still has the same bits at every fraction, signs of zero included") {
    const Transform local{{-0.0F, 0, 0}, rx(30) * ry(40), {-0.0F, 1, 1}};
    const Node plain = moving(local, local);
    const Node precise = scene.create(local);
    scene.set_precise_translation(precise, {-0.0, 0.1, 0});
    scene.end_tick();
    for (const float fraction : {0.0F, 0.3F, 1.0F}) {
        CHECK(same_bits(blended(plain, fraction), scene.world(plain)));
        CHECK(same_bits(blended(precise, fraction), scene.world(precise)));
    }
}

TEST_CASE_METHOD(TickFixture, "interpolation leaves the remainder and the inherit flags in force") {
    const Node parent = scene.create();
    const Node child = scene.create(parent, at(0, 2));
    scene.set_local(parent, shear_matrix());
    scene.set_inherit(child, {.rotation = false, .scale = false});
    scene.end_tick();
    scene.set_translation(parent, {4, 0, 0});
    scene.end_tick();
    CHECK(close_to(blended(parent), to_matrix(at(2)) * shear_matrix()));
    CHECK(close_to(blended(child), reference_matrix(at(3, 2))));
}

TEST_CASE_METHOD(TickFixture,
                 "interpolate computes what moved, and leaves the simulation as it was") {
    const std::vector<Node> nodes =
        create_shape(scene, shapes::crowd(200 * shapes::humanoid_joints));
    for (int tick = 0; tick < 3; ++tick) {
        scene.end_tick();
        scene.update();
        scene.interpolate(0.5F);
    }
    scene.clear_changes();
    CHECK(scene.interpolate(0.6F).nodes_updated == 0);

    scene.set_translation(nodes[0], {5, 5, 5});
    scene.end_tick();
    scene.update();
    const std::uint64_t before = fingerprint(scene);
    CHECK(scene.interpolate(0.7F).nodes_updated == shapes::humanoid_joints);
    CHECK(fingerprint(scene) == before);
    CHECK(scene.changes().changed.size() == shapes::humanoid_joints);
    CHECK(scene.update().nodes_updated == 0);
    CHECK(same_bits(blended(nodes.back(), 0.7F), scene.world(nodes.back())));
}

TEST_CASE_METHOD(TickFixture, "interpolate leaves pending edits pending") {
    const Node node = moving(at(0), at(2));
    scene.interpolate(0.5F);
    CHECK(scene.last_world(node) == identity_matrix);
    CHECK(scene.changes().changed.empty());
    CHECK(scene.update().nodes_updated == 1);
}

TEST_CASE_METHOD(TickFixture, "a fraction, a reference node and a view-projection combine") {
    const Node camera = scene.create();
    const Node node = scene.create();
    scene.end_tick();
    scene.set_translation(camera, {2, 0, 0});
    scene.set_translation(node, {10, 0, 0});
    scene.end_tick();
    scene.interpolate(0.5F);
    std::vector<glm::mat4> out(1);
    REQUIRE(scene.write_worlds({&node, 1}, matrix_buffer(out),
                               {0.5F, camera, to_matrix(scaled(2, 2, 2))}));
    CHECK(close_to(out[0], reference_matrix({.translation = {8, 0, 0}, .scale = {2, 2, 2}})));
}

}  // namespace
}  // namespace orrery::test
