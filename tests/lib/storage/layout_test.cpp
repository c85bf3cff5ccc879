// Where nodes are put as they come, move and go.
#include "lib/storage/storage_fixture.hpp"

namespace orrery::detail::internal_test {
namespace {

TEST_CASE("a level fills one block before it takes another, and block 0 stays empty") {
    StorageFixture fixture;
    for (std::uint32_t node = 0; node < 40; ++node) {
        REQUIRE(fixture.slot(fixture.add()) == block_size + node);
    }
    const Level& level = fixture.layout.levels[fixture.layout.level_of(fixture.slot(0))];
    CHECK(level.blocks == 3);
    CHECK(level.tile == fixture.layout.state.open_tiles[0]);
    CHECK(fixture.holds_every_node());
}

TEST_CASE("each link of a chain takes a level and a block of its own") {
    StorageFixture fixture;
    fixture.add(shapes::chains(1, 5));
    for (std::uint32_t node = 0; node < 5; ++node) {
        CHECK(fixture.layout.levels[fixture.layout.level_of(fixture.slot(node))].rank == node);
    }
    CHECK(fixture.layout.tiles[fixture.tile(0)].blocks == 5);
    CHECK(fixture.holds_every_node());
}

TEST_CASE("a new node takes a hole in its level, and an emptied block serves any level") {
    StorageFixture fixture;
    fixture.add(shapes::chains(32, 1));
    const std::uint32_t hole = fixture.slot(3);
    fixture.remove_leaf(3);
    CHECK(fixture.storage.nodes[hole] == no_node);
    CHECK(fixture.slot(fixture.add()) == hole);

    const std::uint32_t emptied = block_of(fixture.slot(16));
    for (std::uint32_t node = 16; node < 32; ++node) {
        fixture.remove_leaf(node);
    }
    CHECK(block_of(fixture.slot(fixture.add(0))) == emptied);
    CHECK(fixture.holds_every_node());
}

TEST_CASE("a node keeps its slot under a parent of the same level, and moves under any other") {
    StorageFixture fixture;
    const std::uint32_t root = fixture.add();
    const std::uint32_t other_root = fixture.add();
    const std::uint32_t child = fixture.add(root);
    const std::uint32_t mover = fixture.add(root);
    fixture.sweep();
    const std::uint32_t old_slot = fixture.slot(mover);
    const World old_world = load_world(fixture.storage.worlds.data(), old_slot);

    fixture.move_leaf(mover, other_root);
    CHECK(fixture.slot(mover) == old_slot);
    fixture.move_leaf(mover, child);
    CHECK(fixture.slot(mover) != old_slot);
    CHECK(fixture.holds_every_node());
    CHECK(same_bytes(load_world(fixture.storage.worlds.data(), fixture.slot(mover)), old_world));
    CHECK(fixture.changed_nodes() == std::vector{root, other_root, child, mover});
}

TEST_CASE("the room for a subtree is enough for it, however its nodes are spread over its levels") {
    const shapes::Shape shape = GENERATE(shapes::chains(1, 70), shapes::chains(17, 9),
                                         shapes::wide(17), shapes::random(1000));
    const std::vector<std::uint32_t> depths = shapes::depths(shape);
    const std::size_t levels = *std::max_element(depths.begin(), depths.end()) + std::size_t{1};
    StorageFixture fixture;
    const Room before = fixture.layout.extent();
    fixture.add(shape);
    const Room after = fixture.layout.extent();
    const Room room = Room::for_nodes(shape.size(), levels);
    CHECK(after.blocks - before.blocks <= room.blocks);
    CHECK(after.levels - before.levels <= room.levels);
    CHECK(after.tiles - before.tiles <= room.tiles);
}

}  // namespace
}  // namespace orrery::detail::internal_test
