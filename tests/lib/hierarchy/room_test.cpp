// How much memory a scene holds as it grows, churns and shrinks.
#include "lib/hierarchy/scene_fixture.hpp"
#include "support/random.hpp"

#include <string_view>

namespace orrery::test {
namespace {

/// Gives every large request its own stretch of address space, which is how it can grow in place.
class GrowingAllocator final : public Allocator {
public:
    std::size_t largest_freed = 0;

    void* allocate(std::size_t bytes, std::size_t /*alignment*/) noexcept override {
        return bytes <= stretch ? ::operator new (stretch, std::align_val_t{64}) : nullptr;
    }
    void deallocate(void* memory, std::size_t bytes, std::size_t /*alignment*/) noexcept override {
        largest_freed = std::max(largest_freed, bytes);
        ::operator delete (memory, std::align_val_t{64});
    }
    void* grow_without_copy(void* memory, std::size_t /*bytes*/, std::size_t new_bytes,
                            std::size_t /*alignment*/) noexcept override {
        return new_bytes <= stretch ? memory : nullptr;
    }

private:
    static constexpr std::size_t stretch = std::size_t{2} << 20;
};

TEST_CASE_METHOD(MeteredFixture, "a hierarchy of one node takes at most 8,000 bytes") {
    scene.create();
    scene.update();
    CHECK(scene.changes().changed.size() == 1);
    CHECK(allocator.bytes_held <= 8000);
}

TEST_CASE_METHOD(MeteredFixture, "room for a million nodes takes at most 150 bytes for each") {
    REQUIRE(scene.reserve(1'000'000));
    CHECK(allocator.bytes_held <= 150'000'000);
}

TEST_CASE_METHOD(MeteredFixture, "after reserve, any shape is built in the room there is") {
    const std::size_t count = GENERATE(50, 3200, 64'000);
    const int which = GENERATE(0, 1, 2, 3, 4, 5);
    const bool singly = GENERATE(false, true);
    const shapes::Shape shape = which == 0   ? shapes::crowd(count)
                                : which == 1 ? shapes::orbits(count)
                                : which == 2 ? shapes::random(count)
                                : which == 3 ? shapes::chains(count / 3, 3)
                                : which == 4 ? shapes::chains(count / 50, 50)
                                             : shapes::crowd_with_ropes(count);
    INFO("shape " << which << " of " << count << (singly ? ", singly" : ""));
    REQUIRE(scene.reserve(count));
    const std::size_t requests = allocator.requests;
    singly ? create_singly(scene, shape) : create_shape(scene, shape);
    CHECK(scene.update().nodes_updated == shape.size());
    CHECK(scene.reserve(10));
    CHECK(allocator.requests == requests);
    CHECK(is_sound(scene));
}

TEST_CASE_METHOD(MeteredFixture,
                 "a reserve holds for a large subtree under a root that has grown") {
    const shapes::Shape level = shapes::wide(220), building = shapes::crowd(6400);
    const bool grafted = GENERATE(false, true);
    Hierarchy other;
    std::vector<Node> nodes = create_shape(other, building);
    REQUIRE(scene.reserve(level.size() + building.size()));
    const std::size_t requests = allocator.requests;
    const Node root = create_singly(scene, level)[0];
    const std::size_t updated = GENERATE(false, true) ? scene.update().nodes_updated : 0;
    REQUIRE((grafted ? scene.graft(other, root, nodes)
                     : scene.create_many(root, building.parents,
                                         std::vector<Transform>(nodes.size()), nodes)));
    CHECK(updated + scene.update().nodes_updated == level.size() + building.size());
    CHECK(allocator.requests == requests);
    CHECK(is_sound(scene));
}

TEST_CASE_METHOD(MeteredFixture,
                 "a full reserve holds while its subtrees give way to other shapes") {
    constexpr std::size_t count = 50'000;
    Random random(14);
    const auto any_shape = [&](int era) {
        const std::size_t length = 1 + random.below(64);
        switch (random.below(4) == 0 ? random.below(4) : era % 4) {
            case 0: return shapes::crowd(shapes::humanoid_joints);
            case 1: return shapes::chains(1, length);
            case 2: return shapes::random(3 * length, random.next());
            default: return shapes::chains(1, 1);
        }
    };
    REQUIRE(scene.reserve(count));
    const std::size_t requests = allocator.requests;
    std::vector<Node> roots;
    for (int frame = 0; frame < 400; ++frame) {
        while (scene.size() > count - count / 100) {
            std::swap(roots[random.below(roots.size())], roots.back());
            scene.destroy(roots.back());
            roots.pop_back();
        }
        for (shapes::Shape shape = any_shape(frame / 80); scene.size() + shape.size() <= count;
             shape = any_shape(frame / 80)) {
            roots.push_back(create_singly(scene, shape)[0]);
        }
        scene.update();
        scene.clear_changes();
        INFO("frame " << frame);
        REQUIRE(allocator.requests == requests);
    }
    CHECK(is_sound(scene));
}

TEST_CASE_METHOD(MeteredFixture, "a full reserve holds while leaves change their parents") {
    const shapes::Shape shape = shapes::crowd(64'000);
    REQUIRE(scene.reserve(shape.size()));
    const std::size_t requests = allocator.requests;
    const std::vector<Node> nodes = create_shape(scene, shape);
    const std::vector<std::uint32_t> leaves = shapes::leaves(shape);
    Random random(15);
    for (int frame = 0; frame < 100; ++frame) {
        for (int edit = 0; edit < 1000; ++edit) {
            scene.set_parent(nodes[leaves[random.below(leaves.size())]],
                             nodes[shape.parents[leaves[random.below(leaves.size())]]]);
        }
        scene.update();
    }
    CHECK(allocator.requests == requests);
}

TEST_CASE_METHOD(MeteredFixture, "endless churn takes no more and more memory") {
    Random random(13);
    std::vector<Node> trees;
    std::size_t early = 0;
    const Node pattern = create_shape(scene, shapes::random(500))[0];
    for (int frame = 0; frame < 600; ++frame) {
        trees.push_back(scene.clone(pattern, {}));
        if (trees.size() > 20) {
            shuffle(trees, random);
            scene.destroy(trees.back());
            trees.pop_back();
        }
        scene.update();
        early = frame == 100 ? allocator.bytes_held : early;
    }
    CHECK(allocator.bytes_held <= early + early / 2);
}

TEST_CASE("a scene frees no array on the way up if its allocator can grow them") {
    const shapes::Shape shape = shapes::crowd(20'000);
    Hierarchy expected;
    create_singly(expected, shape);
    expected.update();
    GrowingAllocator allocator;
    Hierarchy scene({.allocator = &allocator});
    create_singly(scene, shape);
    scene.update();
    CHECK(allocator.largest_freed == 0);
    CHECK(fingerprint(scene) == fingerprint(expected));
}

TEST_CASE("the default allocator keeps every value as large arrays grow") {
    const shapes::Shape shape = shapes::crowd(150'000);
    Hierarchy grown;
    const std::vector<Node> nodes = create_singly(grown, shape);
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        wrong += grown.local(nodes[i]).translation == shape.locals[i].translation ? 0 : 1;
    }
    CHECK(wrong == 0);
    CHECK(is_sound(grown));
}

TEST_CASE_METHOD(MeteredFixture, "refused the room to tidy, update says so once and waits for it") {
    // Chains this long have more levels than `reserve` counts on.
    REQUIRE(scene.reserve(65'537));
    const std::vector<Node> nodes = create_singly(scene, shapes::chains(512, 128));
    allocator.grants_left = 0;
    const auto frame = [&] {
        REQUIRE(scene.destroy(scene.create(nodes[0])));
        return scene.update();
    };
    scene.update();
    REQUIRE(fixture.refusals.size() == 1);
    CHECK(fixture.refusals[0].status.error == Error::no_memory);
    CHECK(std::string_view(fixture.refusals[0].call) == "update");

    // Planning the tiles again would ask for room for one after another.
    const std::size_t requests = allocator.requests;
    for (int number = 0; number < 10; ++number) {
        CHECK(frame().nodes_reordered == 0);
    }
    CHECK(allocator.requests - requests <= 10);
    CHECK(fixture.refusals.size() == 1);

    allocator.grants_left = MeteredAllocator::plenty;
    CHECK(frame().nodes_reordered == nodes.size());
    CHECK(fixture.refusals.size() == 1);
}

TEST_CASE_METHOD(MeteredFixture, "shrink_to_fit gives back what a scene that has gone had taken") {
    const std::vector<Node> kept = create_shape(scene, shapes::crowd(6400));
    scene.set_precise_translation(kept[0], {1e9, 0.5, 0});
    scene.set_local(kept[70], shear_matrix());
    scene.end_tick();
    scene.update();
    const std::size_t before = allocator.bytes_held;

    const std::vector<Node> level = create_shape(scene, shapes::random(100'000));
    scene.update();
    scene.destroy(level[0]);
    scene.set_translation(kept[64], {1, 2, 3});
    scene.end_tick();
    scene.clear_changes();
    scene.update();
    scene.set_translation(kept[128], {4, 5, 6});
    const glm::mat4 last = scene.last_world(kept[129]);
    const glm::mat4 between = scene.interpolated_world(kept[65], 0.5F);
    const std::uint64_t whole = fingerprint(scene);

    REQUIRE(scene.shrink_to_fit());
    CHECK(allocator.bytes_held <= before + before / 20);
    CHECK(is_sound(scene));
    CHECK(scene.last_world(kept[129]) == last);
    CHECK(scene.interpolated_world(kept[65], 0.5F) == between);
    CHECK(scene.changes().changed.size() == shapes::humanoid_joints);
    CHECK(fingerprint(scene) == whole);
    CHECK(scene.index_count() == kept.size() + level.size());

    create_shape(scene, shapes::random(100'000));
    CHECK(std::none_of(level.begin(), level.end(), [&](Node node) { return scene.alive(node); }));
}

TEST_CASE_METHOD(MeteredFixture, "a snapshot of a scene that has shrunk is as small as the scene") {
    create_shape(scene, shapes::crowd(6400));
    scene.update();
    const auto snapshot_bytes = [&] {
        MeteredAllocator meter;
        Hierarchy snapshot({.allocator = &meter});
        REQUIRE(snapshot.copy_from(scene));
        return meter.bytes_held;
    };
    const std::size_t before = snapshot_bytes();
    const Node level = create_shape(scene, shapes::orbits(100'000))[0];
    scene.update();
    scene.destroy(level);
    scene.update();
    CHECK(snapshot_bytes() <= before + before / 10);
}

TEST_CASE("a snapshot that skips the memory that a scene has left is whole") {
    Hierarchy scene;
    Hierarchy snapshot;
    const Node level = create_shape(scene, shapes::orbits(40'000))[0];
    create_shape(scene, shapes::random(5000));
    scene.end_tick();
    snapshot.copy_from(scene);
    scene.destroy(level);
    for (int round = 0; round < 3; ++round) {
        if (round == 2) {
            create_shape(scene, shapes::crowd(20'000));
        }
        scene.update();
        REQUIRE(snapshot.copy_from(scene));
        CHECK(is_sound(snapshot));
        CHECK(snapshot.changes().changed.size() == scene.size());
        CHECK(fingerprint(snapshot) == fingerprint(scene));
    }
}

}  // namespace
}  // namespace orrery::test
