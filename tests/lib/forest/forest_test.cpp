// A forest is checked against a hierarchy, which has its own tests against a model.
#include "lib/hierarchy/scene_fixture.hpp"
#include "support/hosts.hpp"
#include "support/random.hpp"
#include "support/small_stack.hpp"

#include <orrery/forest.hpp>

#include <algorithm>
#include <cstring>
#include <numeric>

namespace orrery::test {
namespace {

using Matrices = std::vector<glm::mat4>;
using Parents = std::vector<std::uint32_t>;

/// The worlds of a hierarchy, in which `matrices`, if there are any, replace the shape's locals.
Matrices hierarchy_worlds(shapes::Shape shape, const Matrices& matrices = {}) {
    Hierarchy scene;
    if (!matrices.empty()) {
        shape.locals.assign(shape.size(), {});
    }
    const std::vector<Node> nodes = create_shape(scene, shape);
    for (std::size_t i = 0; i < matrices.size(); ++i) {
        REQUIRE(scene.set_local(nodes[i], matrices[i]));
    }
    scene.update();
    Matrices worlds;
    for (const Node node : nodes) {
        worlds.push_back(scene.world(node));
    }
    return worlds;
}

Verdict same_worlds(const Matrices& actual, const Matrices& expected) {
    for (std::size_t i = 0; i < expected.size(); ++i) {
        if (const Verdict verdict = same_bits(actual.at(i), expected[i]); !verdict) {
            return {"entry " + std::to_string(i) + ": " + verdict.fault};
        }
    }
    return {};
}

/// Composes `locals` on every instruction set, alone and on threads.
template <class... Locals>
void check_everywhere(const Parents& parents, const Matrices& expected, const Locals&... locals) {
    ThreadExecutor executor;
    for (const InstructionSet set : supported_instruction_sets()) {
        for (const std::size_t threads : {1, 3}) {
            INFO(describe(set) << " on " << threads << " threads");
            Matrices worlds(parents.size(), glm::mat4(7));
            const Result<Forest> forest = Forest::create(
                parents, {.threads = threads, .executor = &executor, .instruction_set = set});
            REQUIRE(forest->compose(locals..., matrix_buffer(worlds)));
            CHECK(same_worlds(worlds, expected));
        }
    }
}

shapes::Shape shape_of(Parents parents) {
    Random random(5);
    shapes::Shape shape{std::move(parents), {}};
    while (shape.locals.size() < shape.size()) {
        shape.locals.push_back(random.transform());
    }
    return shape;
}

shapes::Shape in_random_order(const shapes::Shape& shape) {
    Random random(3);
    Parents places(shape.size());
    std::iota(places.begin(), places.end(), 0);
    shuffle(places, random);
    shapes::Shape moved = shape;
    for (std::size_t i = 0; i < shape.size(); ++i) {
        moved.parents[places[i]] =
            shape.parents[i] == no_parent ? no_parent : places[shape.parents[i]];
        moved.locals[places[i]] = shape.locals[i];
    }
    return moved;
}

/// Levels of `width` entries. Those of a level all hang from the first, the last or a random entry
/// of the level above, by turns, which puts parents as far from their children as they can be.
shapes::Shape lopsided(std::uint32_t width, std::uint32_t levels) {
    Random random(width);
    Parents parents(width, no_parent);
    for (std::uint32_t level = 1; level < levels; ++level) {
        for (std::uint32_t i = 0; i < width; ++i) {
            const std::uint32_t choices[] = {0, width - 1, random.below(width)};
            parents.push_back((level - 1) * width + choices[level % 3]);
        }
    }
    return shape_of(parents);
}

shapes::Shape chains_under_one_root() {
    shapes::Shape shape = shapes::chains(100, 90);
    std::replace(shape.parents.begin() + 1, shape.parents.end(), no_parent, 0U);
    return shape;
}

TEST_CASE("a forest gives a hierarchy's bits, for any shape and in any order") {
    const std::vector<shapes::Shape> trees{
        shapes::random(1),       shapes::random(17), shapes::random(9000),  shapes::crowd(9001),
        shapes::orbits(9000),    shapes::wide(20),   shapes::chains(1, 99), shapes::chains(999, 1),
        shapes::chains(19, 500), lopsided(255, 8),   lopsided(256, 8),      lopsided(300, 30),
        chains_under_one_root()};
    for (const shapes::Shape& tree : trees) {
        INFO("shape " << &tree - trees.data());
        for (const shapes::Shape& shape : {tree, in_random_order(tree)}) {
            check_everywhere(shape.parents, hierarchy_worlds(shape), shape.locals);
        }
    }
}

TEST_CASE("a forest normalises the rotations that a hierarchy does, and no others") {
    Random random(1);
    shapes::Shape shape = shapes::crowd(2000);
    for (std::size_t i = 0; i < shape.size(); ++i) {
        const float factors[] = {1 + random.between(-1e-6F, 1e-6F), 1, 3, 1e-30F, 1e30F};
        shape.locals[i].rotation *= factors[i < 1000 ? 0 : random.below(5)];
    }
    // Finite, though their sum is not.
    shape.locals[63].translation = {3e38F, 0, 0};
    shape.locals[63].scale = {1e38F, 1, 1};
    check_everywhere(shape.parents, hierarchy_worlds(shape), shape.locals);
}

template <class Record>
void check_fields_of() {
    const shapes::Shape shape = shapes::orbits(700);
    std::vector<Record> records(shape.size());
    for (std::size_t i = 0; i < shape.size(); ++i) {
        records[i].t = shape.locals[i].translation;
        records[i].r = shape.locals[i].rotation;
        records[i].s = shape.locals[i].scale;
    }
    check_everywhere(
        shape.parents, hierarchy_worlds(shape), Strided<glm::vec3>(records, &Record::t),
        Strided<glm::quat>(records, &Record::r), Strided<glm::vec3>(records, &Record::s));
}

TEST_CASE("a forest reads fields that lie anywhere in the host's struct") {
    struct RotationFirst {
        glm::quat r;
        glm::vec3 t, s;
    };
    struct RotationLast {
        glm::vec3 s, t;
        glm::quat r;
    };
    struct ScaleFirst {
        glm::vec3 s;
        glm::quat r;
        glm::vec3 t;
    };
    struct Apart {
        glm::vec3 t;
        float gap[40] = {not_a_number};
        glm::quat r;
        float other_gap = not_a_number;
        glm::vec3 s;
    };
    check_fields_of<RotationFirst>();
    check_fields_of<RotationLast>();
    check_fields_of<ScaleFirst>();
    check_fields_of<Apart>();
}

TEST_CASE("a forest reads arrays of their own, and one scale for all") {
    shapes::Shape shape = shapes::random(333);
    const glm::vec3 scale(1, -1, 1.01F);
    std::vector<glm::vec3> translations(shape.size());
    std::vector<glm::quat> rotations(shape.size());
    for (std::size_t i = 0; i < shape.size(); ++i) {
        translations[i] = shape.locals[i].translation;
        rotations[i] = shape.locals[i].rotation;
        shape.locals[i].scale = scale;
    }
    check_everywhere(shape.parents, hierarchy_worlds(shape), translations, rotations,
                     Strided<glm::vec3>(&scale, shape.size(), 0));
}

TEST_CASE("matrix locals give the bits of new nodes that were given those matrices") {
    Random random(2);
    const shapes::Shape shape = shapes::crowd(9000);
    Matrices matrices;
    for (const Transform& local : shape.locals) {
        glm::mat4 matrix = to_matrix(local);
        const auto column = static_cast<int>(random.below(12));
        switch (random.below(40)) {
            case 0: matrix = random_shear(random); break;
            case 1: matrix[1] += matrix[0] * random.between(0, 8e-6F); break;
            case 2: matrix[column % 3] *= -1.0F; break;
            case 3: matrix[column % 3] *= random.below(2) == 0 ? 0.0F : 1e-40F; break;
            case 4: matrix = identity_matrix; break;
            case 5:
                matrix = to_matrix({local.translation, xyzw(random.between(0, 2e-14F), 0, 0, 1)});
                break;
            case 6:
                matrix = to_matrix({{}, rx(90 * random.below(4)) * ry(90 * random.below(4))});
                break;
            case 7: matrix[column % 4][3] += 9e-6F; break;
            default: break;
        }
        matrices.push_back(matrix);
    }
    check_everywhere(shape.parents, hierarchy_worlds(shape, matrices), matrices);
}

TEST_CASE("a forest writes either format at any stride and alignment, and nothing else") {
    const std::size_t size = GENERATE(48, 64);
    const shapes::Shape shape = shapes::orbits(300);
    const Matrices worlds = hierarchy_worlds(shape);
    const std::size_t stride = size + 3;
    std::vector<std::byte> expected(2 + shape.size() * stride, std::byte{0x5A});
    const std::vector<std::byte> blank = expected;
    for (std::size_t i = 0; i < shape.size(); ++i) {
        const glm::mat4 laid_out = size == 48 ? glm::transpose(worlds[i]) : worlds[i];
        std::memcpy(&expected[1 + i * stride], &laid_out, size);
    }
    for (const InstructionSet set : supported_instruction_sets()) {
        std::vector<std::byte> actual = blank;
        REQUIRE(Forest::create(shape.parents, {.instruction_set = set})
                    ->compose(shape.locals,
                              {std::span(actual).subspan(1), stride,
                               size == 48 ? MatrixFormat::rows_3x4 : MatrixFormat::columns_4x4}));
        CHECK((actual == expected));
    }
}

/// Options whose handler keeps what it is told.
struct ForestHost {
    std::vector<Status> told;
    InlineExecutor executor;
    MeteredAllocator allocator;

    Options options(InstructionSet set = InstructionSet::best) {
        return {.executor = &executor,
                .allocator = &allocator,
                .handler = [this](const Refusal& refusal) { told.push_back(refusal.status); },
                .instruction_set = set};
    }

    bool was_told(Error error, std::uint32_t index = no_index) {
        const std::vector<Status> all = std::exchange(told, {});
        return all.size() == 1 && all[0].error == error && all[0].index == index;
    }
};

TEST_CASE_METHOD(ForestHost, "a bad local counts as identity, and the first is named") {
    const shapes::Shape given = shapes::orbits(9000);
    shapes::Shape mended = given;
    std::vector<Transform> locals = given.locals;
    Matrices matrices(given.size());
    std::ranges::transform(locals, matrices.begin(), to_matrix);
    Matrices mended_matrices = matrices;
    for (const std::size_t entry : {67, 68, 4000, 8999}) {
        mended.locals[entry] = {};
        mended_matrices[entry] = identity_matrix;
    }
    locals[67].rotation = xyzw(0, 0, 0, 0);
    locals[68].translation.z = not_a_number;
    locals[4000].scale.x = -infinity;
    locals[8999].rotation.w = infinity;
    matrices[67][1][3] = 2e-5F;
    matrices[68][3][0] = not_a_number;
    matrices[4000][2][2] = infinity;
    matrices[8999][0] = {3e38F, 3e38F, 0, 0};
    matrices[8999][1] = {-1, 1, 0, 0};
    matrices[8999][2] = {0, 0, 1, 0};

    for (const InstructionSet set : supported_instruction_sets()) {
        const Forest forest = *Forest::create(given.parents, options(set));
        Matrices worlds(given.size());
        const Status status = forest.compose(locals, matrix_buffer(worlds));
        CHECK((status.error == Error::zero_quaternion && status.index == 67));
        CHECK(was_told(Error::zero_quaternion, 67));
        CHECK(same_worlds(worlds, hierarchy_worlds(mended)));

        CHECK_FALSE(forest.compose(matrices, matrix_buffer(worlds)));
        CHECK(was_told(Error::not_affine, 67));
        CHECK(same_worlds(worlds, hierarchy_worlds(given, mended_matrices)));
    }
}

TEST_CASE_METHOD(ForestHost, "a forest refuses bad sizes before it writes") {
    const Forest forest = *Forest::create(Parents{1, no_parent}, options());
    const std::vector<Transform> locals(2);
    const std::vector<glm::vec3> two(2), three(3);
    const Matrices untouched(2, glm::mat4(7));
    Matrices worlds = untouched;
    const MatrixBuffer out = matrix_buffer(worlds);

    CHECK((!forest.compose(std::span(locals).first(1), out) && was_told(Error::size_mismatch)));
    CHECK((!forest.compose(Matrices(3), out) && was_told(Error::size_mismatch)));
    CHECK((!forest.compose(two, {locals, &Transform::rotation}, three, out) &&
           was_told(Error::size_mismatch)));
    CHECK((!forest.compose(locals, {out.bytes.first(127)}) && was_told(Error::size_mismatch)));
    CHECK((!forest.compose(locals, {out.bytes, 63}) && was_told(Error::invalid_argument)));
    CHECK(Forest().compose(locals, out).error == Error::size_mismatch);
    CHECK((worlds == untouched));
    CHECK(Forest::create({})->compose(std::vector<Transform>(), {}));
}

TEST_CASE_METHOD(ForestHost, "a cycle or a stray parent is refused by its entry") {
    const Result<Forest> cycle = Forest::create(Parents{no_parent, 4, 3, 4, 2}, options());
    CHECK((!cycle && cycle->size() == 0));
    CHECK(cycle.message() == "entry 2: cycle: a node would be its own ancestor");
    CHECK(was_told(Error::cycle, 2));
    CHECK((!Forest::create(Parents{0}, options()) && was_told(Error::cycle, 0)));
    CHECK(Forest::create(Parents{no_parent, 2}, options()).message() ==
          "entry 1: its parent is 2, but the last entry is 1");
    CHECK(was_told(Error::invalid_argument, 1));
    CHECK(allocator.bytes_held == 0);
}

TEST_CASE_METHOD(ForestHost, "a forest is as deep as a hierarchy, on a small stack") {
    Parents parents(max_levels);
    std::iota(parents.begin(), parents.end(), no_parent);
    const Transform step = at(1);
    Matrices worlds(max_levels);
    on_small_stack([&] {
        Forest::create(parents, options())
            ->compose(Strided<Transform>(&step, max_levels, 0), matrix_buffer(worlds));
    });
    CHECK(worlds.back()[3].x == 65'536);
    parents.push_back(max_levels - 1);
    CHECK((!Forest::create(parents, options()) && was_told(Error::level_limit)));
}

TEST_CASE_METHOD(ForestHost,
                 "a forest uses the host's memory and jobs, and composes with no allocation") {
    const shapes::Shape shape = shapes::orbits(20'000);
    Forest forest;
    for (std::size_t grants = 0; forest.size() == 0; ++grants) {
        allocator.grants_left = grants;
        const Result<Forest> made = Forest::create(shape.parents, options());
        forest = *made;
        REQUIRE((made || (made.message() == "no memory" && was_told(Error::no_memory) &&
                          allocator.bytes_held == 0)));
    }
    CHECK(allocator.bytes_held < 11 * shape.size());
    const std::size_t requests = allocator.requests;
    Matrices worlds(shape.size());
    CHECK(forest.compose(shape.locals, matrix_buffer(worlds)));
    CHECK((allocator.requests == requests && executor.runs == 1));
    forest = {};
    CHECK((allocator.bytes_held == 0 && !allocator.misused));
}

TEST_CASE("calls on one forest may overlap") {
    const std::vector<shapes::Shape> frames{shapes::orbits(9000, 1), shapes::orbits(9000, 2),
                                            shapes::orbits(9000, 3)};
    ThreadExecutor executor;
    const Forest forest = *Forest::create(frames[0].parents, {.executor = &executor});
    std::vector<Matrices> worlds(frames.size(), Matrices(9000));
    on_threads(frames.size(),
               [&](std::size_t i) { forest.compose(frames[i].locals, matrix_buffer(worlds[i])); });
    for (std::size_t i = 0; i < frames.size(); ++i) {
        CHECK(same_worlds(worlds[i], hierarchy_worlds(frames[i])));
    }
}

}  // namespace
}  // namespace orrery::test
