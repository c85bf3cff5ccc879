// The change lists, and worlds in bulk.
#include "lib/hierarchy/scene_fixture.hpp"
#include "support/hosts.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>

namespace orrery::test {
namespace {

/// What a dead node is drawn with.
const glm::mat4 shrunk{{0, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 1}};

TEST_CASE_METHOD(SceneFixture,
                 "changes accumulate over updates until cleared, without duplicates") {
    const Node parent = scene.create();
    const Node child = scene.create(parent);
    const Node camera = scene.create();
    CHECK(scene.changes().changed.empty());
    scene.update();
    CHECK(sorted(scene.changes().changed) == sorted(std::array{parent, child, camera}));
    scene.clear_changes();
    CHECK(scene.changes().changed.empty());

    scene.set_translation(parent, {7, 0, 0});
    scene.update();
    CHECK(sorted(scene.changes().changed) == sorted(std::array{parent, child}));
    scene.set_translation(camera, {7, 0, 0});
    CHECK(scene.update().nodes_updated == 1);
    scene.set_translation(child, {1, 0, 0});
    scene.update();
    CHECK(sorted(scene.changes().changed) == sorted(std::array{parent, child, camera}));
}

TEST_CASE_METHOD(SceneFixture, "clearing the lists loses no pending edit") {
    const Node node = scene.create();
    scene.clear_changes();
    scene.update();
    CHECK(sorted(scene.changes().changed) == std::vector{node});
}

TEST_CASE_METHOD(SceneFixture,
                 "destroyed nodes are listed children first, with their user values") {
    const Node parent = scene.create();
    const Node child = scene.create(parent);
    const Node first = scene.create();
    scene.set_user_value(parent, 1);
    scene.set_user_value(child, 2);
    scene.update();
    scene.destroy(first);
    scene.destroy(parent);
    const Node young = scene.create();
    CHECK(scene.changes().changed.empty());
    scene.update();

    const Changes changes = scene.changes();
    std::vector<std::pair<Node, std::uint64_t>> destroyed;
    for (const DestroyedNode& entry : changes.destroyed) {
        destroyed.emplace_back(entry.node, entry.user_value);
    }
    CHECK(destroyed == decltype(destroyed){{first, 0}, {child, 2}, {parent, 1}});
    CHECK(sorted(changes.changed) == std::vector{young});
    CHECK(changes.complete);
    scene.clear_changes();
    CHECK(scene.changes().destroyed.empty());
}

TEST_CASE_METHOD(SceneFixture, "the destroyed list is bounded, and says when it lacks entries") {
    const bool watched = GENERATE(true, false);
    if (watched) {
        scene.clear_changes();
    }
    for (int i = 1; i <= 70'000; ++i) {
        dead_node();
        if (i % 100 == 0) {
            scene.update();
        }
        if (watched && i == 65'536) {
            CHECK(scene.changes().complete);
        }
    }
    CHECK_FALSE(scene.changes().complete);
    CHECK(scene.changes().destroyed.size() <= (watched ? 65'536 : 1024));
    scene.clear_changes();
    CHECK(scene.changes().complete);
}

TEST_CASE_METHOD(SceneFixture,
                 "a first look at the lists finds all that the latest frame destroyed") {
    const Node root = create_shape(scene, shapes::random(10'000))[0];
    scene.update();
    scene.destroy(root);
    scene.update();
    CHECK(scene.changes().destroyed.size() == 10'000);
    CHECK(scene.changes().complete);
}

TEST_CASE("a buffer that is large enough for streaming stores gets every world") {
    for (const InstructionSet set : supported_instruction_sets()) {
        INFO(describe(set));
        Hierarchy scene({.instruction_set = set});
        const std::vector<Node> nodes = create_shape(scene, shapes::crowd(66'000));
        scene.update();
        std::vector<glm::mat4> columns(nodes.size());
        std::vector<glm::mat3x4> rows(nodes.size());
        REQUIRE(scene.write_worlds(nodes, matrix_buffer(columns)));
        REQUIRE(scene.write_worlds(nodes, {.bytes = std::as_writable_bytes(std::span(rows)),
                                           .format = MatrixFormat::rows_3x4}));
        std::size_t wrong = 0;
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            const glm::mat4 world = scene.world(nodes[i]);
            wrong += columns[i] == world && rows[i] == glm::mat3x4(glm::transpose(world)) ? 0 : 1;
        }
        CHECK(wrong == 0);
    }
}

TEST_CASE("worlds are written in either format, at any stride and alignment, and nothing else is") {
    const MatrixFormat format = GENERATE(MatrixFormat::rows_3x4, MatrixFormat::columns_4x4);
    const std::size_t gap = GENERATE(0, 1, 16);
    const std::size_t count = GENERATE(1, 37, 20'000);
    const std::size_t size = format == MatrixFormat::rows_3x4 ? 48 : 64;
    SceneFixture fixture({.instruction_set = GENERATE(from_range(supported_instruction_sets()))});
    Hierarchy& scene = fixture.scene;
    std::vector<Node> nodes = create_shape(scene, shapes::random(count));
    if (gap != 1) {
        scene.update();
    }
    nodes.push_back(fixture.dead_node());
    std::reverse(nodes.begin(), nodes.end());

    std::vector<std::byte> actual(3 + nodes.size() * (size + gap), std::byte{0x5A});
    std::vector<std::byte> expected = actual;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const glm::mat4 world = scene.alive(nodes[i]) ? scene.world(nodes[i]) : shrunk;
        const glm::mat4 laid_out = size == 48 ? glm::transpose(world) : world;
        std::memcpy(&expected[1 + i * (size + gap)], &laid_out, size);
    }
    // The last matrix needs no gap after it.
    const std::span bytes = std::span(actual).subspan(1, nodes.size() * (size + gap) - gap);
    REQUIRE(scene.write_worlds(nodes, {bytes, gap == 0 ? 0 : size + gap, format}));
    CHECK((actual == expected));

    // The same nodes at their indices, which are the order in which they were made.
    scene.update();
    std::reverse(nodes.begin(), nodes.end());
    nodes.pop_back();
    std::ranges::fill(actual, std::byte{0x5A});
    const MatrixBuffer out{bytes, size + gap, format};
    REQUIRE(scene.write_worlds(nodes, out));
    expected = actual;
    std::ranges::fill(actual, std::byte{0x5A});
    REQUIRE(scene.write_changed_worlds(out));
    CHECK((actual == expected));
}

TEST_CASE_METHOD(SceneFixture,
                 "a dead node or a stray one in a run of indices gets its own matrix") {
    std::vector<Node> nodes = create_shape(scene, shapes::chains(1000, 1));
    scene.destroy(nodes[40]);
    scene.destroy(nodes[300]);
    scene.create(at(5));
    nodes[500] = {};
    std::swap(nodes[600], nodes[601]);
    scene.update();
    std::vector<glm::mat4> out(nodes.size());
    REQUIRE(scene.write_worlds(nodes, matrix_buffer(out)));
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        REQUIRE(same_bits(out[i], i == 40 || i == 300 ? shrunk : scene.world(nodes[i])));
    }
}

TEST_CASE("a view-projection gives the bits of the plain sum, with edits pending or not") {
    Hierarchy scene({.instruction_set = GENERATE(from_range(supported_instruction_sets()))});
    const std::vector<Node> nodes = create_shape(scene, shapes::random(300));
    if (GENERATE(false, true)) {
        scene.update();
    }
    const glm::mat4 left =
        glm::perspective(1.0F, 1.5F, 0.1F, 100.0F) * to_matrix({{1, 2, -9}, ry(20)});
    std::vector<glm::mat4> out(nodes.size());
    REQUIRE(scene.write_worlds(nodes, matrix_buffer(out), {.view_projection = left}));
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        glm::mat4 product = scene.world(nodes[i]);
        for (int column = 0; column < 4; ++column) {
            const glm::vec4 axis = product[column];
            product[column] = left[0] * axis.x + left[1] * axis.y + left[2] * axis.z;
        }
        product[3] += left[3];
        REQUIRE(same_bits(out[i], product));
    }
}

/// Like a job system that helps while it waits: it starts another job in the middle of a run.
class NestingExecutor final : public Executor {
public:
    std::function<void()> other_job;

    std::size_t concurrency() const noexcept override { return 4; }
    void run(std::size_t tasks, Job job) noexcept override {
        if (other_job) {
            std::exchange(other_job, {})();
        }
        on_threads(tasks, job);
    }
};

TEST_CASE("a long change list has one thread's order, also when calls overlap or nest") {
    const shapes::Shape shape = shapes::crowd(50'001);
    const auto edit = [&](Hierarchy& scene) {
        const std::vector<Node> nodes = create_shape(scene, shape);
        scene.update();
        scene.clear_changes();
        for (std::size_t i = 0; i < nodes.size(); i += i < 30'000 ? 1 : 7) {
            scene.set_translation(nodes[i], {1, 2, 3});
        }
        return scene.update().nodes_updated;
    };
    const auto list = [](const Hierarchy& scene) {
        const std::span<const Node> changed = scene.changes().changed;
        return std::vector(changed.begin(), changed.end());
    };
    Hierarchy alone({.threads = 1});
    const std::size_t updated = edit(alone);
    const std::vector<Node> expected = list(alone);
    REQUIRE(expected.size() == updated);

    NestingExecutor executor;
    Hierarchy scene({.executor = &executor});
    edit(scene);
    std::vector<Node> lists[2];
    if (GENERATE(false, true)) {
        executor.other_job = [&] { lists[0] = list(scene); };
        lists[1] = list(scene);
    } else {
        on_threads(2, [&](std::size_t i) { lists[i] = list(scene); });
    }
    CHECK((lists[0] == expected && lists[1] == expected));
    scene.reserve(200'000);
    CHECK((list(scene) == expected));
}

TEST_CASE_METHOD(SceneFixture, "a view-projection multiplies each world from the left") {
    const std::vector<Node> nodes = create_shape(scene, shapes::random(50));
    const glm::mat4 camera =
        glm::perspective(1.0F, 1.5F, 0.1F, 100.0F) * to_matrix({{1, 2, -9}, ry(20)});
    std::vector<glm::mat4> out(nodes.size());
    REQUIRE(scene.write_worlds(nodes, matrix_buffer(out), {.view_projection = camera}));
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        CHECK(close_to(out[i], glm::dmat4(camera) * glm::dmat4(scene.world(nodes[i]))));
    }
}

TEST_CASE_METHOD(SceneFixture, "worlds can be written relative to a node") {
    const std::vector<Node> nodes = create_shape(scene, shapes::random(50));
    std::vector<glm::mat4> out(nodes.size());
    REQUIRE(scene.write_worlds(nodes, matrix_buffer(out), {.relative_to = nodes[3]}));
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        CHECK(same_bits(out[i], scene.relative(nodes[i], nodes[3]).value()));
    }
}

TEST_CASE_METHOD(SceneFixture, "a bad buffer or view is refused before anything is written") {
    const std::array nodes{scene.create(), scene.create()};
    const Node flat = scene.create(scaled(1, 0, 1));
    scene.update();
    const std::vector<glm::mat4> untouched(2, glm::mat4(7));
    std::vector<glm::mat4> out = untouched;
    const std::span<std::byte> bytes = matrix_buffer(out).bytes;

    CHECK(refused(scene.write_worlds(nodes, {bytes.first(127)}), Error::size_mismatch));
    CHECK(refused(scene.write_worlds(nodes, {bytes, 65}), Error::size_mismatch));
    CHECK(refused(scene.write_worlds(nodes, {bytes, SIZE_MAX}), Error::size_mismatch));
    CHECK(refused(scene.write_worlds(nodes, {bytes, 63}), Error::invalid_argument));
    CHECK(refused(scene.write_worlds(nodes, {bytes, 0, MatrixFormat::rows_3x4},
                                     {.view_projection = identity_matrix}),
                  Error::invalid_argument));
    CHECK(
        refused(scene.write_worlds(nodes, {bytes}, {.relative_to = flat}), Error::singular_parent));
    CHECK(refused(scene.write_worlds(nodes, {bytes}, {.relative_to = dead_node()}),
                  Error::dead_handle));
    CHECK(refused(scene.write_changed_worlds({bytes}), Error::size_mismatch));
    CHECK((out == untouched));
    CHECK(scene.write_worlds({}, {}));
}

TEST_CASE_METHOD(SceneFixture,
                 "write_changed_worlds writes last_world of the changed alone, each at its index") {
    const std::vector<Node> nodes = create_shape(scene, shapes::crowd(20'000));
    scene.update();
    scene.clear_changes();
    const std::size_t spacing = GENERATE(1, 7, 5000);
    for (std::size_t i = 0; i < nodes.size(); i += spacing) {
        scene.set_translation(nodes[i], {1, 2, 3});
    }
    scene.update();
    scene.set_translation(nodes[0], {4, 5, 6});

    std::vector<glm::mat4> mirror(scene.index_count(), glm::mat4(7));
    std::vector<glm::mat4> expected = mirror;
    REQUIRE(scene.write_changed_worlds(matrix_buffer(mirror)));
    for (std::size_t i = 0; i < nodes.size(); i += spacing) {
        expected[nodes[i].index()] = scene.last_world(nodes[i]);
        for (const Node node : scene.descendants(nodes[i])) {
            expected[node.index()] = scene.last_world(node);
        }
    }
    CHECK((mirror == expected));
}

TEST_CASE_METHOD(SceneFixture,
                 "a buffer of records takes its place, stride and format from their field") {
    struct Record {
        int before = 7;
        float rows[3][4] = {};
        glm::mat4 columns{0};
    };
    const std::array nodes{scene.create(at(1, 2, 3)), scene.create(at(4, 5, 6))};
    std::vector<Record> records(2);
    REQUIRE(scene.write_worlds(nodes, matrix_buffer(records, &Record::rows)));
    CHECK((records[1].rows[1][3] == 5 && records[1].columns == glm::mat4(0)));
    REQUIRE(scene.write_worlds(nodes, matrix_buffer(std::span(records), &Record::columns)));
    CHECK((records[1].columns[3] == glm::vec4(4, 5, 6, 1) && records[1].before == 7));

    std::array<glm::mat3x4, 2> rows{};
    REQUIRE(scene.write_worlds(nodes, matrix_buffer(std::span(rows.data(), 2))));
    CHECK(rows[1][2] == glm::vec4(0, 0, 1, 6));

    records.clear();
    CHECK(refused(scene.write_worlds(nodes, matrix_buffer(records, &Record::rows)),
                  Error::size_mismatch));
}

TEST_CASE_METHOD(SceneFixture,
                 "what a refused first create gave is written as a dead node is, and is no space") {
    const Node failed = scene.create(at(not_a_number));
    refusals.clear();
    std::vector<glm::mat4> matrices(1, glm::mat4(0));
    REQUIRE(scene.write_worlds({&failed, 1}, matrix_buffer(matrices)));
    CHECK(matrices[0] == shrunk);
    CHECK(
        refused(scene.write_worlds({&failed, 1}, matrix_buffer(matrices), {.relative_to = failed}),
                Error::dead_handle));
}

}  // namespace
}  // namespace orrery::test
