// The update, and what is read from worlds.
#include "lib/hierarchy/scene_fixture.hpp"
#include "oracle/model.hpp"
#include "shapes/random.hpp"
#include "support/random.hpp"

#include <array>
#include <cmath>

namespace orrery::test {
namespace {

/// Creates `shape`, and compares every world with the recursive reference: after a first update,
/// after moving every third node, and after moving every root.
Verdict matches_reference(const shapes::Shape& shape, InstructionSet set = InstructionSet::best) {
    Hierarchy scene({.instruction_set = set});
    ModelHierarchy model;
    std::vector<Node> nodes;
    for (std::size_t i = 0; i < shape.size(); ++i) {
        const Node parent = shape.parents[i] == no_parent ? Node{} : nodes[shape.parents[i]];
        nodes.push_back(scene.create(parent, shape.locals[i]));
        model.add(nodes[i], parent, ModelLocal::of(shape.locals[i]));
    }

    Random random(4);
    for (int round = 0; round < 3; ++round) {
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            if ((round == 1 && i % 3 == 2) || (round == 2 && shape.parents[i] == no_parent)) {
                const Transform local = random.transform();
                scene.set_local(nodes[i], local);
                model.set_local(nodes[i], ModelLocal::of(local));
            }
        }
        scene.update();
        for (const Node node : nodes) {
            const ModelWorld expected = model.world(node);
            const double tolerance = 1e-6 * expected.steps * (1 + expected.path);
            if (Verdict verdict = close_to(scene.last_world(node), expected.matrix({}), tolerance);
                !verdict) {
                return verdict;
            }
        }
    }
    return is_sound(scene);
}

/// One root over levels of the given widths, with parents at random.
shapes::Shape levels_of(std::initializer_list<std::size_t> widths) {
    Random random(5);
    shapes::Shape shape{{no_parent}, {random.transform()}};
    std::size_t above = 1;
    for (const std::size_t width : widths) {
        const auto first_parent = static_cast<std::uint32_t>(shape.size() - above);
        for (std::size_t i = 0; i < width; ++i) {
            shape.parents.push_back(first_parent + random.below(above));
            shape.locals.push_back(random.transform());
        }
        above = width;
    }
    return shape;
}

TEST_CASE("the tank's muzzle follows its turret") {
    orrery::Hierarchy scene;
    const orrery::Node tank = scene.create({.translation = {10, 0, 0}});
    const orrery::Node turret = scene.create(tank, {.translation = {0, 1, 0}});
    const orrery::Node muzzle = scene.create(turret, {.translation = {0, 0, -3}});

    scene.set_rotation(turret, glm::angleAxis(glm::radians(90.0f), glm::vec3(0, 1, 0)));
    scene.update();
    const glm::mat4 shot = scene.world(muzzle);
    CHECK(close_to(glm::vec3(shot[3]), {7, 1, 0}));
}

TEST_CASE("every shape matches a recursive reference in double precision") {
    CHECK(matches_reference(shapes::crowd(6000)));
    CHECK(matches_reference(shapes::orbits(6000)));
    CHECK(matches_reference(shapes::wide(80)));
    CHECK(matches_reference(shapes::chains(5, 100)));
    for (std::size_t seed = 1; seed <= 12; ++seed) {
        CHECK(matches_reference(shapes::random(seed * seed * 50, seed)));
    }
}

TEST_CASE("levels of every width around a vector, a block and a tile match the reference") {
    for (const InstructionSet set : supported_instruction_sets()) {
        for (std::size_t width = 1; width <= 66; ++width) {
            INFO(describe(set) << ", width " << width);
            REQUIRE(matches_reference(levels_of({width, 67 - width, width}), set));
            REQUIRE(matches_reference(shapes::chains(width, 2), set));
        }
    }
    for (const std::size_t edge : {128, 256, 1024, 4096}) {
        for (const std::size_t width : {edge - 1, edge, edge + 1}) {
            INFO("width " << width);
            REQUIRE(matches_reference(levels_of({width, 17})));
        }
    }
}

TEST_CASE_METHOD(SceneFixture,
                 "world is current before an update, and last_world is as of the last one") {
    const Node parent = scene.create(at(2));
    const Node child = scene.create(parent, at(1));
    CHECK(scene.last_world(child) == identity_matrix);
    CHECK(stands_at(child, {3, 0, 0}));

    scene.set_translation(parent, {50, 50, 50});
    CHECK(scene.world_position(child) == glm::vec3(51, 50, 50));
    CHECK(scene.last_world(child)[3].x == 3);
    scene.set_parent(child, {});
    CHECK(scene.last_world(child)[3].x == 3);
    CHECK(stands_at(child, {1, 0, 0}));
}

TEST_CASE_METHOD(SceneFixture, "an edit reaches the grandchildren of a subtree that stood still") {
    const Node top = scene.create();
    const Node grandchild = scene.create(scene.create(top, at(1.5F)), at(1.5F));
    scene.update();
    scene.update();
    scene.set_translation(top, {0, 1, 0});
    CHECK(stands_at(grandchild, {3, 1, 0}));
}

TEST_CASE_METHOD(SceneFixture,
                 "an update computes the changed nodes and their descendants, and no other") {
    const std::vector<Node> nodes = create_shape(scene, shapes::random(20'000));
    CHECK(scene.update().nodes_updated == nodes.size());
    CHECK(scene.update().nodes_updated == 0);
    for (const std::size_t i : {0, 1, 5, 40, 700, 19'999}) {
        scene.set_translation(nodes[i], {7, 7, 7});
        scene.set_scale(nodes[i], {2, 2, 2});
        const Statistics work = scene.update();
        CHECK(work.nodes_updated == 1 + listed(scene.descendants(nodes[i])).size());
    }
    scene.destroy(nodes[40]);
    CHECK(scene.update().nodes_updated == 0);
}

TEST_CASE_METHOD(SceneFixture,
                 "a child takes on its parent's non-uniform scale, and the shear that follows") {
    const Node parent = scene.create(scaled(1, 1, 2));
    CHECK(has_world(scene.create(parent, at(0, 0, 3)),
                    reference_matrix({.translation = {0, 0, 6}, .scale = {1, 1, 2}})));
    CHECK(has_world(scene.create(parent, {.rotation = rx(45)}),
                    reference_matrix(scaled(1, 1, 2)) * reference_matrix({.rotation = rx(45)})));
}

TEST_CASE_METHOD(SceneFixture, "beside stray edits, every read gives what the update will") {
    // More nodes than the filter of stale ones has bits.
    const std::vector<Node> nodes = create_shape(scene, shapes::crowd(40'000));
    Random random(9);
    std::vector<glm::mat4> before(nodes.size()), after(nodes.size());
    for (const std::size_t edits : {1, 3, 40, 700}) {
        scene.update();
        for (std::size_t edit = 0; edit < edits; ++edit) {
            const Node node = nodes[random.below(nodes.size())];
            const Node parent =
                edit % 3 == 2 ? scene.create(scene.create(nodes[0], at(1)), at(2)) : Node{};
            parent&& scene.depth(node) > 3 ? scene.set_parent(node, parent)
                                           : scene.translate(node, {1, 2, 3});
        }
        REQUIRE(scene.write_worlds(nodes, matrix_buffer(before)));
        std::transform(nodes.begin(), nodes.end(), after.begin(),
                       [&](Node node) { return scene.world(node); });
        REQUIRE(before == after);
        scene.update();
        REQUIRE(scene.write_worlds(nodes, matrix_buffer(after)));
        REQUIRE(before == after);
    }
}

TEST_CASE_METHOD(SceneFixture, "a scale of zero is legal and silent") {
    const Node parent = scene.create({.translation = {1, 2, 3}, .scale = {0, 0, 0}});
    const Node child = scene.create(parent, at(5));
    CHECK(stands_at(child, {1, 2, 3}));
    scene.set_scale(parent, {1, 1, 1});
    CHECK(stands_at(child, {6, 2, 3}));
    CHECK(refusals.empty());
}

TEST_CASE_METHOD(SceneFixture, "an overflow stays in its subtree, and a later write heals it") {
    const Node parent = scene.create(scaled(1e30F, 1, 1));
    const Node child = scene.create(parent, {.translation = {1e30F, 0, 0}, .scale = {1e30F, 1, 1}});
    const Node grandchild = scene.create(child, at(0, 1));
    const Node bystander = scene.create(scene.create(scene.create(at(1)), at(1)), at(1));
    CHECK(stands_at(bystander, {3, 0, 0}));
    CHECK_FALSE(is_finite(scene.world(grandchild)));

    scene.set_local(parent, at(1));
    scene.set_local(child, at(1));
    CHECK(has_world(grandchild, reference_matrix(at(2, 1))));
}

TEST_CASE_METHOD(SceneFixture, "mirrored follows the sign of the determinant, however small") {
    const Node top = scene.create(scaled(-1, 1, 1));
    const Node middle = scene.create(top, scaled(1, -1, 1));
    const Node bottom = scene.create(middle, scaled(-1, -1, -1));
    const auto signs = [&] {
        return std::array{scene.mirrored(top), scene.mirrored(middle), scene.mirrored(bottom)};
    };
    CHECK(signs() == std::array{true, false, true});
    scene.update();
    scene.set_scale(top, glm::vec3(1e-20F));
    CHECK(signs() == std::array{false, true, false});
    scene.set_scale(top, {0, 1, 1});
    CHECK(signs() == std::array{false, false, false});
}

TEST_CASE_METHOD(SceneFixture, "no size of a scale disturbs world_rotation") {
    const Node parent = scene.create({.rotation = ry(30), .scale = {0, 2, 5}});
    CHECK(same_turn(
        scene.world_rotation(scene.create(parent, {.rotation = rx(40), .scale = {0, 0, 0}})),
        ry(30) * rx(40)));
}

TEST_CASE_METHOD(SceneFixture,
                 "under a mirror, a world is its world_rotation times the signs of the scales") {
    const Node parent = scene.create({.rotation = ry(30), .scale = {1, -1, 1}});
    const Node child = scene.create(parent, {.rotation = rx(40), .scale = {-1, 1, 1}});
    CHECK(has_world(
        child, reference_matrix({.rotation = scene.world_rotation(child), .scale = {-1, -1, 1}})));
    scene.set_world_rotation(child, rz(10));
    CHECK(has_world(child, reference_matrix({.rotation = rz(10), .scale = {-1, -1, 1}})));
}

TEST_CASE_METHOD(SceneFixture, "a node can leave out its parent's translation, rotation or scale") {
    const int flags = GENERATE(0, 1, 2, 3, 4, 5, 6, 7);
    const Inherit inherit{(flags & 1) != 0, (flags & 2) != 0, (flags & 4) != 0};
    const Node parent = scene.create({{10, 0, 0}, rz(90), {2, 2, 2}});
    const Node child = scene.create(parent, {{0, 4, 0}, rx(30), {1, 3, 1}});
    const Node grandchild = scene.create(child, at(1, 1, 1));
    scene.update();
    REQUIRE(scene.set_inherit(child, inherit));
    CHECK(scene.inherit(child) == inherit);

    const Transform expected{{inherit.translation ? 2 : -8, 0, 0},
                             inherit.rotation ? rz(90) * rx(30) : rx(30),
                             glm::vec3(1, 3, 1) * (inherit.scale ? 2.0F : 1.0F)};
    CHECK(has_world(grandchild, reference_matrix(expected) * reference_matrix(at(1, 1, 1))));
    CHECK(same_turn(scene.world_rotation(child), expected.rotation));
    CHECK(close_to(scene.precise_world_position(child), expected.translation));

    scene.set_inherit(child, {});
    CHECK(stands_at(child, {2, 0, 0}));
}

TEST_CASE_METHOD(SceneFixture, "a node that leaves out scale keeps its size under any parent") {
    const glm::vec3 scale = std::array<glm::vec3, 4>{
        {{2, 2, 2}, {1, 5, 3}, {2, 0, 2}, {0, 0, 0}}}[GENERATE(0, 1, 2, 3)];
    const Node child = scene.create(scene.create({.scale = scale}), at(0, 4));
    scene.set_inherit(child, {.scale = false});
    CHECK(has_world(child, reference_matrix(at(0, 4 * scale.y))));
}

TEST_CASE_METHOD(SceneFixture, "points, directions and normals convert between local and world") {
    const Transform upper{{1, 2, 3}, ry(40), {2, GENERATE(0.5F, -0.5F), 3}};
    const Transform lower{{0, 1, 0}, rz(30), {1, 2, 1}};
    const Node node = scene.create(scene.create(upper), lower);
    const glm::dmat4 world = reference_matrix(upper) * reference_matrix(lower);
    const glm::dvec3 given(0.3, -0.5, 0.8);

    const glm::dvec3 point(world * glm::dvec4(given, 1));
    const glm::dvec3 direction = glm::dmat3(world) * given;
    const glm::dvec3 normal = glm::transpose(glm::inverse(glm::dmat3(world))) * given;
    CHECK(close_to(scene.point_to_world(node, given), point));
    CHECK(close_to(scene.direction_to_world(node, given), direction));
    CHECK(close_to(scene.normal_to_world(node, given), glm::normalize(normal)));
    CHECK(close_to(scene.point_to_local(node, glm::vec3(point)).value(), given));
    CHECK(close_to(scene.direction_to_local(node, direction).value(), given));
    CHECK(close_to(scene.normal_to_local(node, normal).value(), glm::normalize(given)));
}

TEST_CASE_METHOD(SceneFixture, "a world whose inverse overflows has no local points") {
    Node node;
    for (int level = 0; level < 3; ++level) {
        node = scene.create(node, {.scale = glm::vec3(1e-35F)});
    }
    CHECK(!scene.point_to_local(node, {1, 2, 3}));
    CHECK(!scene.relative(scene.create(), node));
}

TEST_CASE_METHOD(SceneFixture, "a normal is zero only where its own surface has collapsed") {
    const Node flat = scene.create(scaled(2, 0, 2));
    CHECK(close_to(scene.normal_to_world(flat, {0, 1, 0}), {0, 1, 0}));
    CHECK(close_to(scene.normal_to_world(flat, {1, 0, 0}), {0, 0, 0}));
    CHECK(close_to(scene.normal_to_world(scene.create(scaled(1e-25F, 1e-25F, 1e-25F)), {0, 0, 3}),
                   {0, 0, 1}));
}

TEST_CASE_METHOD(SceneFixture, "relative gives one node's matrix in the space of another") {
    const Transform first{{1, 2, 3}, ry(40), {2, 1, 3}};
    const Transform second{{-4, 0, 1}, rx(75), {1, -2, 1}};
    const Node one = scene.create(first);
    const Node other = scene.create(second);
    CHECK(close_to(scene.relative(one, other).value(),
                   glm::inverse(reference_matrix(second)) * reference_matrix(first)));
    CHECK(
        close_to(scene.relative(scene.create(one, second), one).value(), reference_matrix(second)));
    CHECK(close_to(scene.relative(one, one).value(), identity_matrix));
}

TEST_CASE(
    "whatever share of the nodes moves, an update computes them and their descendants alone") {
    const bool is_crowd = GENERATE(true, false);
    const InstructionSet set = GENERATE(InstructionSet::portable, InstructionSet::best);
    const shapes::Shape shape = is_crowd ? shapes::crowd(20'480) : shapes::random(20'480);
    Hierarchy scene({.instruction_set = set});
    const std::vector<Node> nodes = create_shape(scene, shape);
    for (std::size_t i = 5; i < nodes.size(); i += 701) {
        REQUIRE(scene.set_local(nodes[i], shear_matrix()));
    }
    scene.update();

    shapes::Random random(7);
    for (const std::size_t per_thousand : {1, 10, 30, 300, 10, 1000, 1}) {
        scene.clear_changes();
        std::vector<bool> moved(nodes.size());
        std::vector<Node> expected;
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            const bool written = random.below(1000) < per_thousand;
            if (written) {
                scene.translate(nodes[i], {1, 0, 0}, Space::parent);
            }
            moved[i] = written || (shape.parents[i] != no_parent && moved[shape.parents[i]]);
            if (moved[i]) {
                expected.push_back(nodes[i]);
            }
        }
        std::vector<glm::mat4> composed(nodes.size()), updated(nodes.size());
        REQUIRE(scene.write_worlds(nodes, matrix_buffer(composed)));
        CHECK(scene.update().nodes_updated == expected.size());
        REQUIRE(scene.write_worlds(nodes, matrix_buffer(updated)));
        CHECK((sorted(scene.changes().changed) == sorted(expected)));
        CHECK((updated == composed));
        CHECK(scene.validate() == nullptr);
    }
}

}  // namespace
}  // namespace orrery::test
