// Authored values are kept.
#include "lib/hierarchy/scene_fixture.hpp"
#include "support/random.hpp"

#include <array>
#include <cmath>

namespace orrery::test {
namespace {

TEST_CASE_METHOD(SceneFixture, "a local is translation * rotation * scale") {
    const Transform local{{1, 2, 3}, rz(90), {2, 1, 1}};
    CHECK(close_to(scene.point_to_world(scene.create(local), {1, 0, 0}), {1, 4, 3}));
    CHECK(close_to(to_matrix(local), reference_matrix(local)));
    CHECK(to_matrix({}) == identity_matrix);
}

TEST_CASE_METHOD(SceneFixture, "each setter stores its own part, as given") {
    const Node node = scene.create();
    CHECK(scene.local(node) == Transform{});
    const Transform wanted{{1e-42F, -3e38F, 0.1F}, -rx(33), {-1, 0, 1e-30F}};
    REQUIRE(scene.set_rotation(node, wanted.rotation));
    REQUIRE(scene.set_scale(node, wanted.scale));
    CHECK(scene.local(node) == Transform{.rotation = wanted.rotation, .scale = wanted.scale});
    REQUIRE(scene.set_translation(node, wanted.translation));
    scene.update();
    CHECK(scene.local(node) == wanted);
}

TEST_CASE_METHOD(SceneFixture, "a rotation is normalised only when over 5e-7 from unit length") {
    const Node node = scene.create();
    for (const float w : {1 + 3.6e-7F, 1 - 3.6e-7F}) {
        scene.set_rotation(node, xyzw(0, 0, 0, w));
        CHECK(scene.local(node).rotation.w == w);
    }
    for (const float w : {1 + 7.2e-7F, 1 - 7.2e-7F, 1e-42F, 1e-25F, 3e38F}) {
        REQUIRE(scene.set_rotation(node, xyzw(0, 0, 0, w)));
        CHECK(scene.local(node).rotation.w == 1);
    }
    scene.set_rotation(node, xyzw(0, 0, 1, 1));
    CHECK(close_to(scene.direction_to_world(node, {1, 0, 0}), {0, 1, 0}));
    CHECK(close_to(to_matrix({.rotation = xyzw(0, 0, 1, 1)}),
                   reference_matrix({.rotation = rz(90)})));
}

TEST_CASE_METHOD(SceneFixture, "a saved local loads to the same bits") {
    Random random(1);
    std::size_t drifted = 0;
    for (int i = 0; i < 5000; ++i) {
        const Transform saved =
            scene.local(scene.create({.rotation = random.rotation() * random.between(0.1F, 9)}));
        drifted += scene.local(scene.create(saved)) == saved ? 0 : 1;
    }
    CHECK(drifted == 0);
}

TEST_CASE_METHOD(SceneFixture, "a rotation survives a scale that passes through zero") {
    const Node node = scene.create({.rotation = rz(90)});
    scene.set_scale(node, {0, 0, 0});
    scene.update();
    scene.set_scale(node, {1, 1, 1});
    CHECK(same_turn(scene.local(node).rotation, xyzw(0, 0, 0.707107F, 0.707107F)));
    CHECK(close_to(scene.direction_to_world(node, {1, 0, 0}), {0, 1, 0}));
}

TEST_CASE_METHOD(SceneFixture, "a mirrored node keeps its sign on its axis when it turns") {
    const Node node = scene.create(scaled(1, -1, 1));
    scene.set_rotation(node, rz(90));
    CHECK(close_to(scene.direction_to_world(node, {1, 0, 0}), {0, 1, 0}));
    CHECK(close_to(scene.direction_to_world(node, {0, 1, 0}), {1, 0, 0}));

    const Transform moved{{1, 0, 0}, rz(10), {2, -3, 4}};
    scene.set_local(node, to_matrix(moved));
    CHECK(close_to(scene.local(node).scale, moved.scale));
}

TEST_CASE_METHOD(SceneFixture, "the last write wins, whichever form it has") {
    const Node node = scene.create();
    scene.set_scale(node, {2, 2, 2});
    scene.set_local(node, identity_matrix);
    CHECK(scene.local(node) == Transform{});
}

TEST_CASE_METHOD(SceneFixture, "a local can be any affine matrix") {
    glm::mat4 matrix = shear_matrix();
    SECTION("sheared and mirrored") { matrix[2] = {0.3F, 0.2F, -2, 0}; }
    SECTION("with two axes in line") { matrix[1] = matrix[0] * 2.0F; }
    SECTION("with three axes in a plane") { matrix[2] = matrix[0] + matrix[1]; }
    SECTION("with an axis of zero length") { matrix[0] = glm::vec4(0); }
    SECTION("with an axis of denormal length") { matrix[1] *= 1e-42F; }
    SECTION("with a last row that rounding has disturbed") { matrix[0].w = 1e-7F; }
    SECTION("of zeros") { matrix = glm::mat4(glm::mat3(0)); }
    matrix = to_matrix({{1, 2, 3}, rx(20) * ry(50)}) * matrix;

    const Node node = scene.create();
    const Node child = scene.create(node, at(1, 1, 1));
    REQUIRE(scene.set_local(node, matrix));
    CHECK(close_to(scene.local_matrix(node), matrix, 2e-6));
    CHECK(has_world(child, matrix * to_matrix(at(1, 1, 1))));
}

TEST_CASE_METHOD(SceneFixture,
                 "only a matrix over 4e-6 radians from perpendicular leaves a remainder") {
    const Node node = scene.create();
    const float lean = GENERATE(2e-6F, 8e-6F);
    glm::mat4 matrix(1);
    matrix[1].x = lean;
    scene.set_local(node, matrix);
    const glm::dmat4 kept = scene.local_matrix(node);
    CHECK(glm::dot(kept[0], kept[1]) == Approx(lean > 4e-6F ? lean : 0).margin(3e-7));
}

TEST_CASE_METHOD(SceneFixture,
                 "component setters leave the remainder alone, and a new local replaces it") {
    const Node node = scene.create();
    scene.set_local(node, shear_matrix());
    const glm::dmat4 remainder =
        glm::inverse(reference_matrix(scene.local(node))) * glm::dmat4(shear_matrix());
    REQUIRE_FALSE(close_to(remainder, identity_matrix, 0.1));

    const Transform local{{1, 2, 3}, ry(40), {2, 3, -1}};
    scene.set_translation(node, local.translation);
    scene.set_rotation(node, local.rotation);
    scene.set_scale(node, {0, 0, 0});
    scene.set_scale(node, local.scale);
    CHECK(scene.local(node) == local);
    CHECK(has_world(node, reference_matrix(local) * remainder));

    SECTION("given as TRS") { scene.set_local(node, at(5)); }
    SECTION("given as a matrix") { scene.set_local(node, to_matrix(at(5))); }
    CHECK(has_world(node, reference_matrix(at(5))));
}

TEST_CASE_METHOD(SceneFixture, "writing back what was read changes nothing") {
    Random random(GENERATE(1, 2, 3));
    const Node node = scene.create(scene.create(random.transform()), random.transform());
    SECTION("on a plain node") {}
    SECTION("with a remainder") { scene.set_local(node, random_shear(random)); }
    SECTION("on a precise node") {
        scene.set_precise_translation(node, random_precise_vector(random, 1e9));
        scene.set_precise_rotation(node, random_precise_rotation(random));
    }
    scene.update();
    const std::uint64_t before = fingerprint(scene);
    const auto idle = [&](const Status& status) {
        return status && scene.update().nodes_updated == 0 && fingerprint(scene) == before;
    };

    const Transform local = scene.local(node);
    const glm::mat4 matrix = scene.local_matrix(node);
    const std::array nodes{node};
    CHECK(idle(scene.set_translation(node, local.translation)));
    CHECK(idle(scene.set_rotation(node, local.rotation)));
    CHECK(idle(scene.set_scale(node, local.scale)));
    CHECK(idle(scene.set_local(node, local)));
    CHECK(idle(scene.set_local(node, matrix)));
    CHECK(idle(scene.set_translations(nodes, std::array{local.translation})));
    CHECK(idle(scene.set_rotations(nodes, std::array{local.rotation})));
    CHECK(idle(scene.set_scales(nodes, std::array{local.scale})));
    CHECK(idle(scene.set_locals(nodes, std::array{local})));
    CHECK(idle(scene.set_locals(nodes, std::array{matrix})));
    CHECK(idle(scene.set_inherit(node, scene.inherit(node))));
    CHECK(idle(scene.set_origin(scene.origin())));
    CHECK(idle(scene.set_world(node, scene.world(node))));
    CHECK(idle(scene.set_world_position(node, scene.world_position(node))));
    CHECK(idle(scene.set_world_rotation(node, scene.world_rotation(node))));
    CHECK(idle(scene.set_world_poses(nodes, std::array{scene.world_position(node)},
                                     std::array{scene.world_rotation(node)})));
    // On any other node these make it precise, which is a change.
    if (scene.precise(node)) {
        CHECK(idle(scene.set_precise_world_position(node, scene.precise_world_position(node))));
        CHECK(idle(scene.set_precise_translation(node, scene.precise_translation(node))));
        CHECK(idle(scene.set_precise_rotation(node, scene.precise_rotation(node))));
    }
}

TEST_CASE_METHOD(SceneFixture, "the smallest change is a change") {
    const Node node = scene.create(at(1));
    scene.update();
    scene.set_translation(node, {std::nextafter(1.0F, 2.0F), 0, 0});
    CHECK(scene.update().nodes_updated == 1);
    scene.set_rotation(node, xyzw(1e-44F, 0, 0, 1));
    CHECK(scene.update().nodes_updated == 1);
}

}  // namespace
}  // namespace orrery::test
