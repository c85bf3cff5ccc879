// The maths of transforms as values.
#include "lib/hierarchy/scene_fixture.hpp"
#include "support/random.hpp"

#include <array>
#include <cmath>

namespace orrery::test {
namespace {

TEST_CASE("decompose finds the rotation and the scale of known matrices") {
    const auto decomposed = [](const Transform& given) {
        return decompose(reference_matrix(given));
    };
    const Transform stretched = decomposed({{1, 2, 3}, rz(90), {2, 3, 4}});
    CHECK(stretched.translation == glm::vec3(1, 2, 3));
    CHECK(same_turn(stretched.rotation, xyzw(0, 0, 0.707107F, 0.707107F)));
    CHECK(close_to(stretched.scale, {2, 3, 4}));
    CHECK(same_turn(decomposed({.rotation = rx(-90)}).rotation, xyzw(-0.707107F, 0, 0, 0.707107F)));
    CHECK(same_turn(decomposed({.rotation = rx(177) * ry(177)}).rotation,
                    xyzw(0.026168F, 0.026168F, 0.999315F, 0.000685F)));
    CHECK(decomposed(scaled(0, 0, 0)) == scaled(0, 0, 0));
    CHECK(close_to(decomposed({.rotation = rz(90), .scale = {0, 2, 3}}).scale, {0, 2, 3}));
}

TEST_CASE(
    "decompose gives a unit rotation that recomposes, for tiny, huge, zero and mirrored axes") {
    constexpr std::array sizes{0.0F, 1e-30F, 1e-4F, 1.0F, -1.0F, 3.0F, -1e-12F, 1e30F};
    Random random(2);
    for (std::size_t i = 0; i < 512; ++i) {
        const glm::vec3 scale(sizes[i % 8], sizes[i / 8 % 8], sizes[i / 64]);
        const glm::mat4 matrix = reference_matrix({{1, 2, 3}, random.rotation(), scale});
        const Transform parts = decompose(matrix);
        INFO("scale " << scale.x << ' ' << scale.y << ' ' << scale.z);
        REQUIRE(glm::length(glm::dquat(parts.rotation)) == Approx(1).epsilon(5e-7));
        for (int axis = 0; axis < 3; ++axis) {
            REQUIRE(close_to(glm::dvec3(reference_matrix(parts)[axis]), glm::dvec3(matrix[axis]),
                             2e-6 * std::abs(scale[axis])));
        }
    }
}

TEST_CASE("decompose takes what the matrix leaves open from the hint") {
    for (const glm::vec3 scale :
         {glm::vec3(2, -3, 4), {-2, -3, 4}, {-2, -3, -4}, {0, 0, 0}, {0, 0, 4}, {0, -3, 4}}) {
        const Transform given{.rotation = rx(70) * rz(25), .scale = scale};
        const Transform parts = decompose(reference_matrix(given), given);
        CHECK(close_to(parts.scale, scale));
        CHECK(same_turn(parts.rotation, given.rotation));
    }
}

TEST_CASE("orthonormalize repairs a drifted matrix, and keeps its place and handedness") {
    const float hand = GENERATE(1.0F, -1.0F);
    const glm::mat4 rigid = reference_matrix({{1, 2, 3}, ry(35) * rx(10), {1, hand, 1}});
    // By the polar decomposition, a symmetric drift leaves `rigid` the nearest.
    glm::mat4 drift(glm::mat3(1.02F));
    drift[0].y = drift[1].x = 0.03F;
    CHECK(close_to(orthonormalize(rigid * drift), rigid));
}

TEST_CASE("Euler angles turn about the fixed axes in their stated order, and convert back") {
    constexpr std::array orders{"xyz", "xzy", "yxz", "yzx", "zxy", "zyx"};
    const int which = GENERATE(0, 1, 2, 3, 4, 5);
    const auto order = static_cast<EulerOrder>(which);
    const auto axis_of = [&](int turn) { return orders[which][turn] - 'x'; };
    Random random(3);
    for (int i = 0; i < 100; ++i) {
        glm::vec3 angles = random.vector(-3, 3);
        angles[axis_of(1)] /= 2;
        auto expected = glm::identity<glm::dquat>();
        for (const int axis : {axis_of(0), axis_of(1), axis_of(2)}) {
            expected = glm::angleAxis(double{angles[axis]}, glm::dmat3(1)[axis]) * expected;
        }
        REQUIRE(same_turn(from_euler(angles, order), expected));
        REQUIRE(close_to(to_euler(expected, order), angles));
    }

    for (const double middle : {pi / 2, -pi / 2}) {
        glm::vec3 angles(0.3F, 0.5F, 0.9F);
        angles[axis_of(1)] = static_cast<float>(middle);
        const glm::quat locked = from_euler(angles, order);
        CHECK(to_euler(locked, order)[axis_of(0)] == 0);
        CHECK(same_turn(from_euler(to_euler(locked, order), order), locked));
    }
}

}  // namespace
}  // namespace orrery::test
