// The same bits everywhere. The scenes here are built with no libm and no fused arithmetic.
#include "lib/hierarchy/scene_fixture.hpp"
#include "support/flush_to_zero.hpp"
#include "support/hosts.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <set>
#include <string>

#ifdef ORRERY_TEST_TBB
#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#endif

namespace orrery::test {
namespace {

class FlushingExecutor final : public Executor {
public:
    std::size_t concurrency() const noexcept override { return 4; }
    void run(std::size_t tasks, Job job) noexcept override {
        on_threads(tasks, [&](std::size_t task) {
            const FlushToZero flush;
            job(task);
        });
    }
};

struct Hashes {
    Hash worlds;
    Hash change_lists;
};

/// Hashes the worlds of a frame, and checks that reads before the update gave the same bits.
void hash_frame(Hierarchy& scene, std::span<const Node> nodes, Hashes& hashes) {
    const auto sample = [&] {
        Hash hash;
        for (std::size_t i = 0; i < nodes.size(); i += 13) {
            hash.add(scene.world(nodes[i]));
            hash.add(scene.interpolated_world(nodes[i], 0.3F));
        }
        return hash.value();
    };
    const std::uint64_t on_demand = sample();
    scene.update();
    scene.interpolate(0.3F);
    CHECK(sample() == on_demand);

    std::vector<glm::mat4> matrices(nodes.size());
    for (const WorldView& view :
         {WorldView{}, WorldView{.fraction = 0.3F, .view_projection = shear_matrix()}}) {
        REQUIRE(scene.write_worlds(nodes, matrix_buffer(matrices), view));
        for (const glm::mat4& matrix : matrices) {
            hashes.worlds.add(matrix);
        }
    }
    for (const Node node : scene.changes().changed) {
        hashes.change_lists.add(node);
    }
    scene.clear_changes();
}

/// A few ticks of a scene that uses every feature, with denormal numbers among its values.
Hashes play_everything(Options options) {
    SceneFixture fixture(std::move(options));
    Hierarchy& scene = fixture.scene;
    std::vector<Node> nodes = create_shape(scene, shapes::orbits(16'000));
    for (const shapes::Shape& shape : {shapes::crowd(16'000), shapes::random(8000)}) {
        const std::vector<Node> more = create_shape(scene, shape);
        nodes.insert(nodes.end(), more.begin(), more.end());
    }

    Random random(10);
    const auto any = [&, created = nodes.size()] { return nodes[1 + random.below(created - 1)]; };
    Orbits orbits;
    for (std::size_t i = 0; i < 16'000; i += 2) {
        const Spin spin{random.between(-9, 9), random.between(0, 6), random.vector(1, 2),
                        random.rotation()};
        const Orbit orbit{random.between(1, 50), random.between(-2, 2), random.between(0, 6),
                          random.rotation()};
        REQUIRE(orbits.add(scene, nodes[i], {spin, orbit, i % 500 == 2}));
    }

    Hashes hashes;
    for (int tick = 0; tick < 3; ++tick) {
        orbits.apply(scene, 1e6 + tick / 60.0);
        std::vector<glm::quat> rotations(16'000 >> (3 * tick));
        for (glm::quat& rotation : rotations) {
            // One draw a statement: compilers differ in the order in which they evaluate operands.
            const float length = random.below(2) == 0 ? 1.0F : 1.5F;
            rotation = random.rotation() * length;
        }
        scene.set_rotations({&nodes[16'000], rotations.size()}, rotations);
        scene.set_origin(random_precise_vector(random, tick == 0 ? 0 : 100));

        for (unsigned i = 0; i < 40; ++i) {
            const Node node = any();
            scene.set_local(node, random_shear(random));
            scene.set_inherit(any(), {(i & 1) != 0, (i & 2) != 0, (i & 4) != 0});
            scene.set_parent(any(), nodes[0], i % 2 == 0 ? Keep::world : Keep::local);
            scene.look_at(any(), {3, 4, 5});
            scene.rotate(any(), 0.7F, {1, 2, 3}, Space::world);
            scene.set_world_position(any(), {2000, 1, 2});
            scene.set_rotation(any(), from_euler({0.1F, 2, -3}, EulerOrder::zxy));
            const Node remote = any();
            scene.set_precise_translation(remote, random_precise_vector(random, 1e8));

            const Node tiny =
                scene.create({.translation = {1e-40F, 0, 0}, .scale = glm::vec3(1e-20F)});
            const Node tinier =
                scene.create(tiny, {{1e-20F, 0, 0}, random.rotation(), glm::vec3(1e-20F)});
            scene.set_translation(tiny, {2e-40F, 0, 0});
            nodes.push_back(scene.create(tinier, random.transform()));
        }
        scene.end_tick();
        hash_frame(scene, nodes, hashes);
    }
    CHECK(fixture.refusals.empty());
    return hashes;
}

const Hashes& serial_hashes() {
    static const Hashes hashes = play_everything({.threads = 1});
    return hashes;
}

void expect_serial_hashes(const Options& options) {
    const Hashes hashes = play_everything(options);
    CHECK(hashes.worlds.value() == serial_hashes().worlds.value());
    CHECK(hashes.change_lists.value() == serial_hashes().change_lists.value());
}

// The value was recorded on x86-64. Only a deliberate change to the arithmetic or to the scene
// above may alter it, and since the first breaks users' replays, it has to be announced.
TEST_CASE("every platform gives one hash of worlds") {
    CHECK(serial_hashes().worlds.value() == 0x4DFD522FC985DB68);
}

TEST_CASE("every instruction set gives the same bits") {
    for (const InstructionSet set : supported_instruction_sets()) {
        INFO(describe(set));
        expect_serial_hashes({.threads = 1, .instruction_set = set});
    }
}

TEST_CASE("any number of threads gives the same bits and the same change lists", "[threads]") {
    ThreadExecutor executor;
    expect_serial_hashes({.threads = GENERATE(2U, 8U), .executor = &executor});
}

#ifdef ORRERY_TEST_TBB
TEST_CASE("any number of oneTBB's threads gives the same bits", "[tbb]") {
    const int threads = GENERATE(2, 8);
    const tbb::global_control beyond_the_cores(tbb::global_control::max_allowed_parallelism,
                                               threads);
    tbb::task_arena(threads).execute([] { expect_serial_hashes({}); });
}
#endif

TEST_CASE("an executor that runs tasks inline and backwards gives the same bits") {
    InlineExecutor executor;
    expect_serial_hashes({.executor = &executor});
    CHECK(executor.runs > 0);
}

TEST_CASE("flush-to-zero changes no bit, and stays as the host set it", "[threads]") {
    serial_hashes();
    SECTION("on the caller") {
        const FlushToZero flush;
        expect_serial_hashes({.threads = 1});
        CHECK(FlushToZero::is_on());
    }
    SECTION("on the workers") {
        FlushingExecutor executor;
        expect_serial_hashes({.executor = &executor});
    }
}

TEST_CASE("denormal numbers are kept, compared and composed under flush-to-zero") {
    Hierarchy scene;
    const Node parent = scene.create(scaled(0x1p-70F, 1, 1));
    const Node child = scene.create(parent, at(0x1p-70F));
    const Node mover = scene.create(at(0x1p-140F));
    scene.update();
    std::vector<glm::mat4> worlds;
    {
        const FlushToZero flush;
        scene.set_translation(mover, {0x1p-141F, 0, 0});
        scene.set_translation(child, {0x1p-71F, 0, 0});
        worlds = {scene.world(child), scene.world(mover)};
        CHECK(scene.update().nodes_updated == 2);
    }
    for (const glm::mat4& world : {worlds[0], worlds[1], scene.world(child), scene.world(mover)}) {
        CHECK(world[3].x == 0x1p-141F);
    }
}

TEST_CASE("no path fuses a multiply with an add") {
    // a * a - (1 + 2^-11) is 0 when the product is rounded, and 2^-24 when it is not.
    constexpr float a = 1 + 0x1p-12F;
    for (const InstructionSet set : supported_instruction_sets()) {
        SceneFixture fixture({.instruction_set = set});
        const Node parent =
            fixture.scene.create({.translation = {-(1 + 0x1p-11F), 0, 0}, .scale = {a, 1, 1}});
        CHECK(fixture.stands_at(fixture.scene.create(parent, at(a)), {0, 0, 0}, 0));
    }
}

TEST_CASE("worlds do not depend on how a tree came to be") {
    const shapes::Shape shape = shapes::random(12'000);
    Hierarchy direct;
    const std::vector<Node> expected = create_shape(direct, shape);
    direct.update();

    Hierarchy pieced;
    std::vector<Node> nodes = create_shape(pieced, shapes::chains(shape.size(), 1));
    Random random(11);
    shuffle(nodes, random);
    pieced.set_locals(nodes, shape.locals);
    for (std::size_t i = shape.size() - 1; i > 0; --i) {
        pieced.set_parent(nodes[i], nodes[shape.parents[i]]);
        if (i % 1000 == 1) {
            pieced.update();
        }
    }
    CHECK(std::equal(nodes.begin(), nodes.end(), expected.begin(), [&](Node node, Node original) {
        return bool(same_bits(pieced.last_world(node), direct.last_world(original)));
    }));
}

TEST_CASE(
    "instruction sets are listed from portable to the best, and one that is lacking is refused") {
    const std::span<const InstructionSet> sets = supported_instruction_sets();
    REQUIRE_FALSE(sets.empty());
    CHECK(sets.front() == InstructionSet::portable);
    CHECK(Hierarchy().instruction_set() == sets.back());

    std::set<std::string> names;
    for (const InstructionSet set :
         {InstructionSet::portable, InstructionSet::sse4, InstructionSet::avx2,
          InstructionSet::avx512, InstructionSet::neon, InstructionSet::simd128}) {
        const bool supported = std::count(sets.begin(), sets.end(), set) == 1;
        const SceneFixture fixture({.instruction_set = set});
        CHECK(fixture.scene.instruction_set() == (supported ? set : sets.back()));
        CHECK(fixture.refusals.size() == (supported ? 0 : 1));
        names.insert(describe(set));
    }
    CHECK(names.size() == 6);
}

}  // namespace
}  // namespace orrery::test
