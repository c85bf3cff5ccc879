#include "lib/hierarchy/scene_fixture.hpp"
#include "oracle/cull_reference.hpp"
#include "support/hosts.hpp"

#include <glm/ext/matrix_clip_space.hpp>

#include <algorithm>
#include <cmath>

namespace orrery::test {
namespace {

using Positions = std::vector<std::uint32_t>;

/// The default view sees the cube from -1 to 1.
template <class Bounds>
Positions seen(const Hierarchy& scene, const std::vector<Node>& nodes, const Bounds& bounds,
               const CullView& view = {}) {
    Positions positions(nodes.size());
    const Visible visible = cull(scene, nodes, bounds, view, {.positions = positions});
    REQUIRE(visible);
    positions.resize(visible.count);
    return positions;
}

template <class Bound>
struct Drawable {
    std::uint8_t material = 0;
    Bound bound{};
    std::uint32_t mesh = 0xFFFFFFFF;
};

/// A tree with uneven scales, mirrors, shear, a flat node and a precise one, and a dead subtree.
std::vector<Node> create_awkward_scene(Hierarchy& scene, std::size_t size) {
    Random random(5);
    shapes::Shape shape = shapes::random(size);
    for (std::size_t i = 3; i < size; i += 3) {
        shape.locals[i].scale = random.vector(0.3F, 2) * glm::sign(random.vector(-1, 1));
    }
    std::vector<Node> nodes = create_shape(scene, shape);
    for (std::size_t i = 10; i < size; i += 97) {
        scene.set_local(nodes[i], random_shear(random));
    }
    scene.set_scale(nodes[size / 3], {1, 0, 1});
    scene.set_precise_translation(nodes[size / 4], random_precise_vector(random, 2));
    scene.destroy(nodes[size - size / 8]);
    return nodes;
}

TEST_CASE("culling agrees with a reference for every kind of view, on every instruction set") {
    std::vector<CullRoom> portable;
    for (const InstructionSet set : supported_instruction_sets()) {
        INFO(describe(set));
        Hierarchy scene({.instruction_set = set});
        std::vector<Node> nodes = create_awkward_scene(scene, 1203);
        Random random(9);
        std::vector<Drawable<BoundingSphere>> records(nodes.size());
        std::vector<BoundingBox> boxes(nodes.size());
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            records[i].bound = random_sphere(random);
            boxes[i] = random_box(random);
        }
        const Strided<BoundingSphere> spheres(records, &Drawable<BoundingSphere>::bound);

        std::vector<CullRoom> answers;
        std::size_t kept = 0;
        const auto check = [&](const auto& bounds, const CullView& view) {
            const Visible visible =
                cull(scene, nodes, bounds, view, answers.emplace_back(nodes.size()).buffers());
            REQUIRE(is_culled_right(scene, nodes, bounds, view, visible));
            kept += visible.count;
        };
        for (std::size_t round = 0; round < 36; ++round) {
            // The first rounds have edits pending, and the last a list out of order.
            if (round == 4) {
                scene.update();
            } else if (round == 30) {
                shuffle(nodes, random);
            }
            const CullView view = random_view(random, 4);
            check(spheres, view);
            check(round % 4 == 0 ? Strided<BoundingBox>(&boxes[round], nodes.size(), 0)
                                 : Strided<BoundingBox>(boxes),
                  view);
        }
        CHECK(kept > answers.size() * nodes.size() / 10);
        CHECK(kept < answers.size() * nodes.size() * 9 / 10);
        if (portable.empty()) {
            portable = answers;
        }
        CHECK((answers == portable));
    }
}

TEST_CASE("each depth convention culls at its own near and far planes") {
    Hierarchy scene;
    std::vector<Node> nodes;
    for (const float depth : {-5.0F, 0.8F, 1.2F, 99.0F, 101.0F, 1e9F}) {
        nodes.push_back(scene.create(at(0, 0, -depth)));
    }
    const auto seen_by = [&](const glm::mat4& projection, DepthRange range) {
        return seen(scene, nodes, BoundingSphere{.radius = 0.1F}, {projection, range});
    };
    constexpr DepthRange open_gl = DepthRange::minus_one_to_one, vulkan = DepthRange::zero_to_one;
    const Positions bounded{2, 3}, endless{2, 3, 4, 5};
    CHECK(seen_by(glm::perspectiveRH_NO(1.0F, 1.0F, 1.0F, 100.0F), open_gl) == bounded);
    CHECK(seen_by(glm::perspectiveRH_ZO(1.0F, 1.0F, 1.0F, 100.0F), vulkan) == bounded);
    CHECK(seen_by(glm::perspectiveRH_ZO(1.0F, 1.0F, 100.0F, 1.0F), vulkan) == bounded);
    CHECK(seen_by(glm::orthoRH_NO(-1.0F, 1.0F, -1.0F, 1.0F, 1.0F, 100.0F), open_gl) == bounded);
    CHECK(seen_by(glm::orthoRH_ZO(-1.0F, 1.0F, -1.0F, 1.0F, 100.0F, 1.0F), vulkan) == bounded);
    CHECK(seen_by(glm::infinitePerspective(1.0F, 1.0F, 1.0F), open_gl) == endless);
    const glm::mat4 reversed_and_infinite(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0);
    CHECK(seen_by(reversed_and_infinite, vulkan) == endless);

    // The default range loses nothing of a matrix for the other.
    CHECK(seen_by(glm::perspectiveRH_ZO(1.0F, 1.0F, 1.0F, 100.0F), open_gl) == Positions{1, 2, 3});
}

TEST_CASE("a sheared sphere reaches further than its longest axis") {
    // The axes are (1.41, 0.71) and (-1.41, 0.71), of length 1.58, and the sphere reaches 2 along x
    // and 1 along y.
    Hierarchy scene;
    std::vector<Node> nodes;
    for (const glm::vec2 place : {glm::vec2(2.99F, 0), {3.01F, 0}, {0, 1.99F}, {0, 2.01F}}) {
        const Node parent = scene.create({.translation = {place, 0}, .scale = {-2, 1, 1}});
        nodes.push_back(scene.create(parent, {.rotation = rz(45)}));
    }
    CHECK(seen(scene, nodes, BoundingSphere{.radius = 1}) == Positions{0, 2});
}

TEST_CASE("rounding never culls a bound that touches the view") {
    const float distance = GENERATE(1e-30F, 1.0F, 1e5F, 1e25F);
    for (const InstructionSet set : supported_instruction_sets()) {
        Hierarchy scene({.instruction_set = set});
        Random random(3);
        // Only the left plane matters, and it leans.
        const glm::vec3 normal = random.vector(0.2F, 1);
        CullView view{glm::mat4(0)};
        for (int axis = 0; axis < 3; ++axis) {
            view.view_projection[axis].w = normal[axis];
        }
        std::vector<Node> nodes;
        std::vector<BoundingSphere> spheres;
        std::vector<BoundingBox> boxes;
        while (nodes.size() < 500) {
            const Node node = scene.create({random.vector(-9, -4) * distance, random.rotation(),
                                            random.vector(0.5F, 2) * distance});
            const glm::dvec4 plane = glm::dvec4(normal, 0) * glm::dmat4(scene.world(node));
            const glm::dvec3 slope(plane);
            const auto just_over = [](double x) {
                return std::nextafter(static_cast<float>(x), infinity);
            };
            const float side = just_over(-plane.w / glm::dot(glm::abs(slope), glm::dvec3(1)));
            nodes.push_back(node);
            spheres.push_back({.radius = just_over(-plane.w / glm::length(slope))});
            boxes.push_back({glm::vec3(-side), glm::vec3(side)});
        }
        scene.update();
        CHECK(seen(scene, nodes, spheres, view).size() == nodes.size());
        CHECK(seen(scene, nodes, boxes, view).size() == nodes.size());
    }
}

TEST_CASE("a world that has overflowed is kept, and so is a bound without end") {
    constexpr float most = std::numeric_limits<float>::max();
    for (const InstructionSet set : supported_instruction_sets()) {
        Hierarchy scene({.instruction_set = set});
        const Node huge = scene.create(scaled(1e30F, 1e30F, 1e30F));
        const Node overflowed = scene.create(huge, at(1e30F)), aside = scene.create(at(5));
        std::vector<Node> nodes(20, aside);
        nodes[3] = overflowed;
        scene.update();
        CHECK(seen(scene, nodes, BoundingSphere{}) == Positions{3});
        CHECK(seen(scene, nodes, BoundingSphere{.radius = most}).size() == 20);
        CHECK(seen(scene, nodes, BoundingBox{glm::vec3(-most), glm::vec3(most)}).size() == 20);
    }
}

TEST_CASE_METHOD(SceneFixture, "culling leaves out dead nodes, and sees pending edits") {
    CHECK(seen(scene, {}, BoundingSphere{}).empty());
    CHECK(seen(scene, {Node{}}, BoundingSphere{}).empty());

    const Node cart = scene.create(at(5)), wheel = scene.create(cart);
    const std::vector<Node> nodes{wheel, dead_node(), Node{}, wheel};
    scene.update();
    CHECK(seen(scene, nodes, BoundingSphere{}).empty());
    scene.set_translation(cart, {0, 0, 0});
    CHECK(seen(scene, nodes, BoundingSphere{}) == Positions{0, 3});
    scene.update();
    CHECK(seen(scene, nodes, BoundingBox{}) == Positions{0, 3});
    CHECK(refusals.empty());
}

TEST_CASE_METHOD(SceneFixture, "culling leaves out a disabled subtree until it is enabled") {
    const Node room = scene.create(), lamp = scene.create(room), player = scene.create();
    const std::vector<Node> nodes{room, lamp, player};
    scene.update();
    scene.set_enabled(room, false);
    CHECK(seen(scene, nodes, BoundingSphere{}) == Positions{2});
    scene.set_translation(lamp, {5, 0, 0});
    scene.update();
    CHECK(seen(scene, nodes, BoundingSphere{}) == Positions{2});
    CHECK(seen(scene, nodes, BoundingSphere{}, {.relative_to = lamp}).empty());
    scene.set_enabled(room, true);
    CHECK(seen(scene, nodes, BoundingSphere{}) == Positions{0, 2});
}

TEST_CASE_METHOD(SceneFixture, "a node that crosses the view within a tick is seen half way") {
    const Node bullet = scene.create(at(-10));
    scene.end_tick();
    scene.set_translation(bullet, {10, 0, 0});
    scene.end_tick();
    if (GENERATE(false, true)) {
        scene.interpolate(0.5F);
    }
    CHECK(seen(scene, {bullet}, BoundingSphere{}).empty());
    CHECK(seen(scene, {bullet}, BoundingSphere{}, {.fraction = 0.25F}).empty());
    CHECK(seen(scene, {bullet}, BoundingSphere{}, {.fraction = 0.5F}) == Positions{0});
}

TEST_CASE_METHOD(SceneFixture, "culling far from zero is exact from a camera or an origin there") {
    const std::vector<Node> nodes{scene.create(), scene.create()};
    const Node camera = scene.create();
    scene.set_precise_translation(camera, {1e11, 0, 0});
    scene.set_precise_translation(nodes[0], {1e11 + 1.01, 0, 0});
    scene.set_precise_translation(nodes[1], {1e11 + 0.99, 0, 0});
    scene.update();
    CHECK(seen(scene, nodes, BoundingSphere{}, {.relative_to = camera}) == Positions{1});
    scene.set_origin({1e11, 0, 0});
    CHECK(seen(scene, nodes, BoundingSphere{}) == Positions{1});
}

TEST_CASE("a long list is culled in order on any threads, with no allocation") {
    ThreadExecutor threads;
    InlineExecutor backwards;
    MeteredAllocator allocator;
    Executor* const executors[] = {&threads, &backwards};
    SceneFixture fixture({.executor = executors[GENERATE(0, 1)], .allocator = &allocator});
    Hierarchy& scene = fixture.scene;
    const Node inside = scene.create(), outside = scene.create(at(3));
    scene.update();

    // More than is taken at once, in stretches that are all visible, all hidden and mixed.
    std::vector<Node> nodes;
    std::vector<BoundingSphere> spheres(300'007);
    Positions expected;
    Random random(2);
    for (std::uint32_t i = 0; i < spheres.size(); ++i) {
        const std::uint32_t kind = i / 5000 % 3 == 2 ? random.below(3) : i / 5000 % 3;
        nodes.push_back(kind == 0 ? inside : outside);
        spheres[i].radius = kind == 2 ? 2.5F : 1;
        if (kind != 1) {
            expected.push_back(i);
        }
    }
    const std::size_t requests = allocator.requests;
    CullRoom room(nodes.size());
    const Visible visible = cull(scene, nodes, spheres, {}, room.buffers());
    CHECK(std::ranges::equal(visible.positions, expected));
    CHECK(std::ranges::equal(visible.nodes, expected, {}, {},
                             [&](std::uint32_t position) { return nodes[position]; }));
    CHECK(room.positions[visible.count] == no_index);
    CHECK(allocator.requests == requests);

    scene.set_translation(outside, {-3, 0, 0});
    CHECK((seen(scene, nodes, spheres) == expected));

    spheres[300'001].radius = not_a_number;
    CullRoom untouched(nodes.size());
    const Status status = cull(scene, nodes, spheres, {}, untouched.buffers()).status;
    CHECK(fixture.refused(status, Error::not_finite));
    CHECK(status.index == 300'001);
    CHECK((untouched == CullRoom(nodes.size())));
}

TEST_CASE("a bad bound is refused by its position, wherever it lies in a vector") {
    for (const InstructionSet set : supported_instruction_sets()) {
        SceneFixture fixture({.instruction_set = set});
        const std::vector<Node> nodes(19, fixture.scene.create());
        CullRoom room(nodes.size());
        for (std::uint32_t position = 0; position < nodes.size(); ++position) {
            const auto check = [&](const auto& bad, Error error) {
                std::vector<std::decay_t<decltype(bad)>> bounds(nodes.size());
                bounds[position] = bad;
                const Visible visible = cull(fixture.scene, nodes, bounds, {}, room.buffers());
                CHECK(fixture.refused(visible.status, error, nodes[0]));
                CHECK((visible.status.index == position && visible.nodes.empty()));
                CHECK(fixture.refused(cull(fixture.scene, nodes, bad, {}, room.buffers()).status,
                                      error));
            };
            const auto along = [&](float value) {
                glm::vec3 vector(0);
                vector[static_cast<int>(position % 3)] = value;
                return vector;
            };
            for (const float value : {not_a_number, infinity, -infinity}) {
                check(BoundingSphere{along(value), 1}, Error::not_finite);
                check(BoundingSphere{.radius = value}, Error::not_finite);
                check(BoundingBox{.min = along(value)}, Error::not_finite);
                check(BoundingBox{.max = along(value)}, Error::not_finite);
            }
            check(BoundingSphere{.radius = -1e-45F}, Error::invalid_argument);
            check(BoundingBox{.min = along(1e-45F)}, Error::invalid_argument);
        }
        CHECK((room == CullRoom(nodes.size())));
    }
}

TEST_CASE_METHOD(SceneFixture, "culling refuses bad sizes and views, and writes nothing") {
    std::vector<Node> nodes(3, scene.create());
    CullRoom room(3), cramped(2);
    const auto status = [&](const CullView& view, const CullBuffers& out) {
        return cull(scene, nodes, BoundingSphere{}, view, out).status;
    };
    CHECK(refused(cull(scene, nodes, std::vector<BoundingBox>(1), {}, room.buffers()).status,
                  Error::size_mismatch));
    CHECK(refused(status({}, {}), Error::size_mismatch));
    CHECK(refused(status({}, {cramped.nodes, room.positions}), Error::size_mismatch));
    CHECK(refused(status({}, {room.nodes, cramped.positions}), Error::size_mismatch));
    CHECK(refused(status({}, {.nodes = nodes}), Error::invalid_argument));
    CHECK(refused(status({glm::mat4(infinity)}, room.buffers()), Error::not_finite));
    CHECK(refused(status({.fraction = not_a_number}, room.buffers()), Error::not_finite));
    const Node dead = dead_node(), flat = scene.create(scaled(1, 0, 1));
    CHECK(refused(status({.relative_to = dead}, room.buffers()), Error::dead_handle, dead));
    CHECK(refused(status({.relative_to = flat}, room.buffers()), Error::singular_parent, flat));
    CHECK((room == CullRoom(3)));
}

}  // namespace
}  // namespace orrery::test
