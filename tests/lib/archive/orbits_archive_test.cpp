#include "lib/archive/sample_files.hpp"
#include "lib/archive/samples.hpp"
#include "lib/hierarchy/scene_fixture.hpp"
#include "support/random.hpp"

#include <cmath>

namespace {

using namespace orrery;
using namespace orrery::test;

/// A spin about y at two radians a second.
ArchiveBody one_spin(Node node, double w = 1) {
    return ArchiveBody().u64({node.bits()}).u32({1}).f64({1, 0, 0, 0, 0, w, 0, 1, 0, 0});
}

TEST_CASE("the version 1 sample of orbits loads for good") {
    const SampleScene sample;
    Hierarchy scene;
    Orbits orbits;
    REQUIRE(load(scene, read_sample("scene.bin")));
    REQUIRE(load(orbits, scene, read_sample("orbits.bin")));
    CHECK(orbits.size() == 3);
    REQUIRE(orbits.apply(scene, pi / 2));
    CHECK(close_to(scene.local(sample.moon).translation, {0, 0, -4}));
    CHECK(same_turn(scene.local(sample.moon).rotation, rx(180)));
    CHECK(same_turn(scene.local(sample.probe).rotation, ry(90 + 90 / pi)));
    CHECK(close_to(scene.precise_translation(sample.planet),
                   glm::dvec3(1e9, 0, -1e9) * std::sqrt(0.5)));
    CHECK(*save(sample.orbits, sample.scene) == read_sample("orbits.bin"));
}

TEST_CASE("loaded orbits give the same bits, in whatever order they were added") {
    Random random(3);
    Hierarchy scene, loaded_scene;
    std::vector<std::pair<Node, Motion>> motions;
    for (const Node node : create_shape(scene, shapes::random(200))) {
        Motion motion{.precise = random.below(4) == 0};
        if (random.below(3) != 0) {
            motion.spin =
                Spin{random.between(-3, 3), 1, random.vector(-1, 1), random.transform().rotation};
        }
        if (random.below(3) != 0) {
            const double radius =
                std::ldexp(random.between(-1, 1), 127 - 7 * int(random.below(160)));
            motion.orbit = Orbit{radius, random.between(-3, 3), 2, random.transform().rotation};
        }
        motions.emplace_back(node, motion);
    }
    Orbits orbits, shuffled, loaded;
    for (Orbits* some : {&orbits, &shuffled}) {
        for (const auto& [node, motion] : motions) {
            REQUIRE(some->add(scene, node, motion));
        }
        shuffle(motions, random);
    }
    const Bytes bytes = *save(orbits, scene);
    CHECK((*save(shuffled, scene) == bytes));

    REQUIRE(load(loaded_scene, *save(scene)));
    REQUIRE(load(loaded, loaded_scene, bytes));
    CHECK(loaded.size() == orbits.size());
    REQUIRE(shuffled.apply(scene, 12.5));
    REQUIRE(loaded.apply(loaded_scene, 12.5));
    CHECK((*save(loaded_scene) == *save(scene)));
}

TEST_CASE("the motions of destroyed nodes are not saved") {
    Hierarchy scene;
    Orbits orbits;
    CHECK(*save(orbits, scene) == ArchiveBody().sealed("ORBS"));
    const Node gone = scene.create(), kept = scene.create();
    orbits.add(scene, gone, {.spin = Spin{}});
    orbits.add(scene, kept, {.spin = Spin{.rate = 2}});
    scene.destroy(gone);
    scene.create();
    CHECK(*save(orbits, scene) == one_spin(kept).sealed("ORBS"));
}

TEST_CASE("a refused load leaves orbits as they were") {
    SceneFixture fixture;
    Hierarchy& scene = fixture.scene;
    const Node node = scene.create();
    MeteredAllocator allocator;
    Orbits orbits(&allocator);
    orbits.add(scene, node, {.orbit = Orbit{}});
    const Bytes before = *save(orbits, scene);
    const std::size_t held = allocator.bytes_held;
    const auto refuses = [&](const Bytes& bytes, Error error) {
        const Verdict verdict = fixture.refused(load(orbits, scene, bytes), error);
        return *save(orbits, scene) == before && allocator.bytes_held == held
                   ? verdict
                   : Verdict{"the orbits have changed"};
    };
    const Node far = Node::from_bits(std::uint64_t{1} << 32 | (max_nodes - 1));
    CHECK(refuses(*save(scene), Error::wrong_archive));
    CHECK(refuses(one_spin(node).sealed("ORBS", 2), Error::newer_archive));
    CHECK(refuses(one_spin(far).sealed("ORBS"), Error::dead_handle));
    CHECK(refuses(one_spin(node, not_a_number).sealed("ORBS"), Error::not_finite));
    CHECK(refuses(one_spin(node, 2).sealed("ORBS"), Error::damaged_archive));
    CHECK(
        refuses(one_spin(node).u64({node.bits()}).u32({1}).sealed("ORBS"), Error::damaged_archive));
    CHECK(
        refuses(ArchiveBody().u64({node.bits()}).u32({2}).sealed("ORBS"), Error::damaged_archive));
    for (const std::size_t grants : {0, 1, 4}) {
        allocator.grants_left = grants;
        CHECK(refuses(one_spin(node).sealed("ORBS"), Error::no_memory));
    }
}

}  // namespace
