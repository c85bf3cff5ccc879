#include "lib/archive/sample_files.hpp"
#include "lib/archive/samples.hpp"
#include "lib/hierarchy/scene_fixture.hpp"
#include "support/random.hpp"
#include "support/small_stack.hpp"

#include <algorithm>

namespace {

using namespace orrery;
using namespace orrery::test;

/// Two roots, the second with a child, in indices 2, 0 and 3 of five.
ArchiveBody three_nodes(std::uint64_t ticks = 0) {
    ArchiveBody body;
    body.u32({5, 3, 2, 0}).u64({ticks}).f64({0, 0, 0});
    body.u32({2, 2, 1, 1, 2}).u32({2, 0, 3}).u32({no_parent, no_parent, 1}).u64({0, 7, 0});
    for (const float x : {1.0F, 2.0F, 3.0F}) {
        body.f32({x, 0, 0, 0, 0, 0, 1, 1, 1, 1});
    }
    return body;
}

// Where its parts start.
constexpr std::size_t origin_at = 24, generations_at = 48, indices_at = 68, parents_at = 80,
                      locals_at = 116;

ArchiveBody chain_archive(std::uint32_t length) {
    ArchiveBody body;
    body.u32({length, length, 1, 0}).u64({0}).f64({0, 0, 0});
    const auto each = [&](auto add) {
        for (std::uint32_t i = 0; i < length; ++i) {
            add(i);
        }
    };
    each([&](std::uint32_t) { body.u32({1}); });
    each([&](std::uint32_t i) { body.u32({i}); });
    each([&](std::uint32_t i) { body.u32({i - 1}); });
    each([&](std::uint32_t) { body.u64({0}); });
    each([&](std::uint32_t) { body.f32({1, 0, 0, 0, 0, 0, 1, 1, 1, 1}); });
    return body;
}

/// A scene with something to lose.
struct Target : MeteredFixture {
    Target() {
        create_shape(scene, shapes::random(20));
        scene.update();
        scene.clear_changes();
    }

    Verdict refuses(const Bytes& bytes, Error error) {
        const std::uint64_t before = fingerprint(scene);
        const Verdict verdict = fixture.refused(load(scene, bytes), error);
        const bool kept = fingerprint(scene) == before && scene.changes().complete &&
                          scene.changes().changed.empty() && is_sound(scene);
        return kept ? verdict : Verdict{"the scene has changed"};
    }
};

TEST_CASE("an archive has the bytes that the manual describes") {
    Hierarchy scene;
    const Node first = scene.create(), second = scene.create();
    scene.create(at(1));
    scene.destroy(first);
    const Node root = scene.create(at(2));
    scene.create(root, at(3));
    scene.destroy(scene.create());
    scene.destroy(second);
    scene.set_user_value(root, 7);
    CHECK(*save(scene) == three_nodes().sealed("TREE"));
}

TEST_CASE("the version 1 sample of a hierarchy loads for good") {
    const SampleScene sample;
    Hierarchy scene;
    REQUIRE(load(scene, read_sample("scene.bin")));
    CHECK(is_sound(scene));
    CHECK(scene.size() == 6);
    CHECK(scene.index_count() == 8);
    CHECK(listed(scene.roots()) == std::vector{sample.sun, sample.planet});
    CHECK(listed(scene.descendants(sample.planet)) ==
          std::vector{sample.sail, sample.moon, sample.probe});
    CHECK(!scene.enabled(sample.moon));
    CHECK((scene.enabled(sample.probe) && !scene.active(sample.probe)));
    CHECK(!scene.alive(sample.gone));
    CHECK(!scene.alive(sample.trimmed));
    CHECK(scene.user_value(sample.moon) == 0x0123456789ABCDEF);
    CHECK(scene.inherit(sample.sign) == Inherit{.scale = false});
    CHECK(scene.local(sample.sun).scale == glm::vec3(2, -2, 2));
    CHECK(close_to(glm::dvec3(scene.local_matrix(sample.sail)[1]), {0.5, 1, 0}));
    CHECK(scene.precise_world_position(sample.moon) == glm::dvec3(1e9 + 1.25, 0, 6));
    CHECK(close_to(glm::dvec3(scene.interpolated_world(sample.moon, 0.5F)[3]), {0.75, 0, 2}));
    CHECK(scene.interpolated_world(sample.sign, 0)[3].y == -4);
    for (const Node node : {sample.sun, sample.planet, sample.sail, sample.moon, sample.probe}) {
        CHECK(scene.last_world(node) == sample.scene.world(node));
        CHECK(scene.local_matrix(node) == sample.scene.local_matrix(node));
        CHECK(scene.interpolated_world(node, 0.25F) ==
              sample.scene.interpolated_world(node, 0.25F));
    }
    CHECK(*save(scene) == read_sample("scene.bin"));
    CHECK(*save(sample.scene) == read_sample("scene.bin"));
}

TEST_CASE("after a load the same edits give the same handles, and dead ones stay dead") {
    Random random(5);
    Hierarchy scene, loaded;
    std::vector<Node> nodes = create_shape(scene, shapes::random(300));
    while (scene.size() > 100) {
        if (const Node node = nodes[150 - random.below(140) + random.below(150)];
            scene.alive(node)) {
            scene.destroy(node);
        }
    }
    create_shape(loaded, shapes::crowd(1000));
    REQUIRE(load(loaded, *save(scene)));
    CHECK(loaded.index_count() == 300);
    for (int i = 0; i < 400; ++i) {
        REQUIRE(loaded.create() == scene.create());
    }
    for (const Node node : nodes) {
        REQUIRE(loaded.alive(node) == scene.alive(node));
    }
}

TEST_CASE("an index whose generations have run out is not used after a load") {
    Hierarchy scene;
    const Bytes bytes =
        three_nodes().patch(generations_at + 4, ArchiveBody().u32({0})).sealed("TREE");
    REQUIRE(load(scene, bytes));
    CHECK(*save(scene) == bytes);
    CHECK(scene.create().bits() == (std::uint64_t{2} << 32 | 4));
}

TEST_CASE("a load restores whether world setters make a node precise") {
    Hierarchy plain, large, scene;
    large.set_origin({1, 0, 0});
    large.set_origin({0, 0, 0});
    for (const Hierarchy* saved : {&large, &plain}) {
        REQUIRE(load(scene, *save(*saved)));
        const Node node = scene.create(scene.create());
        scene.set_world_position(node, {5000, 0, 0});
        CHECK(scene.precise(node) == (saved == &large));
    }
}

TEST_CASE("large scenes load to the same bits, and save alike from any layout", "[threads]") {
    const int kind = GENERATE(0, 1, 2);
    const shapes::Shape shape = kind == 0   ? shapes::crowd_with_ropes(20'000)
                                : kind == 1 ? shapes::orbits(20'000)
                                            : shapes::random(20'000);
    ThreadExecutor executor;
    Hierarchy singly({.threads = 1}), bulk({.executor = &executor}),
        loaded({.executor = &executor});
    const std::vector<Node> nodes = create_singly(singly, shape);
    create_shape(bulk, shape);
    bulk.update();
    const Bytes bytes = *save(bulk);
    CHECK(bytes.size() == 88 + 60 * shape.size());
    CHECK((*save(singly) == bytes));

    // At an odd address.
    Bytes shifted(bytes.size() + 1);
    std::copy(bytes.begin(), bytes.end(), shifted.begin() + 1);
    REQUIRE(load(loaded, std::span(shifted).subspan(1)));
    CHECK(is_sound(loaded));
    CHECK(sorted(loaded.changes().changed) == nodes);
    CHECK(!loaded.changes().complete);
    CHECK(fingerprint(loaded) == fingerprint(bulk));
    CHECK(loaded.last_world(nodes.back()) == bulk.world(nodes.back()));
    const Statistics work = loaded.update();
    CHECK(work.nodes_updated == 0);
    CHECK(work.nodes_reordered == 0);
}

TEST_CASE("a load keeps the target's options, and takes memory from its allocator alone") {
    Target target;
    target.scene.set_threads(3);
    Hierarchy large;
    create_shape(large, shapes::crowd(20'000));
    const std::size_t before = target.allocator.bytes_held;
    REQUIRE(load(target.scene, *save(large)));
    CHECK(target.scene.threads() == 3);
    CHECK(target.executor.runs != 0);
    CHECK(target.allocator.bytes_held > before + std::size_t{20'000} * 88);
    CHECK(target.fixture.refused(target.scene.destroy({}), Error::dead_handle));
}

TEST_CASE("a short, damaged, newer or foreign archive is refused by name") {
    Target target;
    const Bytes good = read_sample("scene.bin");
    for (std::size_t size = 0; size < good.size(); ++size) {
        REQUIRE(target.refuses({good.data(), good.data() + size}, Error::short_archive));
    }
    for (std::size_t at = 0; at < good.size(); ++at) {
        Bytes bytes = good;
        bytes[at] ^= std::byte{1} << at % 8;
        const bool longer = at >= 16 && at < 24 && bytes[at] > good[at];
        REQUIRE(target.refuses(bytes, at < 8   ? Error::not_an_archive
                                      : longer ? Error::short_archive
                                               : Error::damaged_archive));
    }
    Bytes longer = good;
    longer.resize(good.size() + 4);
    CHECK(target.refuses(longer, Error::damaged_archive));
    CHECK(target.refuses(three_nodes().sealed("TREE", 2), Error::newer_archive));
    CHECK(target.refuses(read_sample("orbits.bin"), Error::wrong_archive));
}

TEST_CASE("an archive with a good checksum and a bad tree is refused") {
    Target target;
    const auto refuses = [&](std::size_t offset, std::uint32_t value) {
        return target.refuses(
            three_nodes().patch(offset, ArchiveBody().u32({value})).sealed("TREE"),
            Error::damaged_archive);
    };
    CHECK(refuses(8, 0));               // The fresh generation.
    CHECK(refuses(generations_at, 0));  // The null handle.
    CHECK(refuses(indices_at, 5));
    CHECK(refuses(indices_at, 3));  // Twice.
    CHECK(refuses(parents_at, 0));  // Its own parent.
    CHECK(refuses(parents_at + 4, 2));

    for (const ArchiveBody& body :
         {three_nodes().u32({3, 4}), three_nodes().u32({1, 4, 1, 8}), three_nodes().u32({0, 512}),
          three_nodes().u32({0, 64}), three_nodes(1).u32({0, 128}), three_nodes().u32({0}),
          three_nodes().u32({0, 1}).f64({9, 0, 0, 0, 0, 0, 1})}) {
        CHECK(target.refuses(body.sealed("TREE"), Error::damaged_archive));
    }
}

TEST_CASE("a loaded value is checked as its setter checks it") {
    Target target;
    const auto patched = [](std::size_t offset, const ArchiveBody& value) {
        return three_nodes().patch(offset, value).sealed("TREE");
    };
    const Bytes bad_scale = patched(locals_at + 68, ArchiveBody().f32({not_a_number}));
    CHECK(target.refuses(bad_scale, Error::not_finite));
    CHECK(target.refuses(patched(locals_at + 24, ArchiveBody().f32({0})), Error::zero_quaternion));
    CHECK(target.refuses(patched(origin_at, ArchiveBody().f64({1e300})), Error::not_finite));
    for (const ArchiveBody& body :
         {three_nodes().u32({0, 1}).f64(
              {1, 0, 0, 0, 0, 0, std::numeric_limits<double>::infinity()}),
          three_nodes().u32({0, 2}).f64({1, 0, 0, 0, 1, 0, 0, 0, not_a_number}),
          three_nodes(1).u32({0, 256}).f32({infinity, 0, 0, 0, 0, 0, 1, 1, 1, 1})}) {
        CHECK(target.refuses(body.sealed("TREE"), Error::not_finite));
    }

    const Status status = load(target.scene, bad_scale);
    CHECK(status.index == 1);
    CHECK(status.node == Node::from_bits(std::uint64_t{2} << 32));

    REQUIRE(load(target.scene, patched(locals_at + 24, ArchiveBody().f32({4}))));
    CHECK(target.scene.local(*target.scene.roots().begin()).rotation == no_turn);
}

TEST_CASE("a small archive cannot claim much memory") {
    Target target;
    for (const std::size_t count_at : {0, 4}) {
        const std::size_t requests = target.allocator.requests;
        CHECK(target.refuses(
            three_nodes().patch(count_at, ArchiveBody().u32({max_nodes})).sealed("TREE"),
            Error::damaged_archive));
        CHECK(target.allocator.requests == requests);
    }

    // The worst shape: each node has a block to itself, and its history too.
    const Bytes chain = chain_archive(3000).patch(16, ArchiveBody().u64({1})).sealed("TREE");
    REQUIRE(load(target.scene, chain));
    CHECK(target.allocator.bytes_held < 80 * chain.size());
}

TEST_CASE("the deepest chain loads and saves on a small stack, and a deeper one is refused") {
    const Bytes deepest = chain_archive(max_levels).sealed("TREE");
    Hierarchy scene;
    bool same = false;
    on_small_stack([&] { same = load(scene, deepest) && *save(scene) == deepest; });
    CHECK(same);
    CHECK(scene.world_position(Node::from_bits(std::uint64_t{1} << 32 | 65'535)).x == 65'536);
    CHECK(Target().refuses(chain_archive(max_levels + 1).sealed("TREE"), Error::level_limit));
}

TEST_CASE("a load that runs out of memory at any point changes nothing") {
    const Bytes bytes = read_sample("scene.bin");
    const auto loads_with = [&](std::size_t grants) {
        Target target;
        target.allocator.grants_left = grants;
        return load(target.scene, bytes) && *save(target.scene) == bytes;
    };
    CHECK(!loads_with(3));
    for (std::size_t grants = 0; !loads_with(grants); ++grants) {
        Target target;
        target.allocator.grants_left = grants;
        REQUIRE(target.refuses(bytes, Error::no_memory));
        REQUIRE(!target.allocator.misused);
    }
}

}  // namespace
