// Which tiles are repacked or merged, and when.
#include "lib/storage/storage_fixture.hpp"

namespace orrery::detail::internal_test {
namespace {

/// Four tiles of roots alone, each of `tile_goal` nodes.
void load_four_tiles(StorageFixture& fixture) {
    fixture.load(shapes::chains(std::size_t{4} * tile_goal, 1));
    REQUIRE(fixture.tiles_in_use().size() == 4);
}

/// Leaves every second node, and so half of each block.
void remove_odd_nodes(StorageFixture& fixture) {
    for (std::uint32_t node = 1; node < fixture.node_count(); node += 2) {
        fixture.remove_leaf(node);
    }
}

TEST_CASE("tidying cuts up a tile only once it has outgrown twice its goal") {
    StorageFixture fixture;
    fixture.add(shapes::chains(std::size_t{2} * tile_goal, 1));
    fixture.sweep();
    CHECK(fixture.tidy() == 0);
    CHECK(fixture.tiles_in_use().size() == 1);

    fixture.add();
    fixture.sweep();
    CHECK(fixture.tidy() == 2 * tile_goal + 1);
    CHECK(fixture.tiles_in_use().size() == 3);
    CHECK(fixture.layout.tiles[fixture.layout.state.open_tiles[0]].size == 1);
    CHECK(fixture.tidy() == 0);
}

TEST_CASE("tidying leaves a few holes, and closes many") {
    for (const InstructionSet set : supported_instruction_sets()) {
        INFO(describe(set));
        StorageFixture fixture(set);
        load_four_tiles(fixture);
        fixture.remove_leaf(0);
        CHECK(fixture.tidy() == 0);

        remove_odd_nodes(fixture);
        CHECK(fixture.tidy() == 2 * tile_goal - 1);
        for (const std::uint32_t tile : fixture.tiles_in_use()) {
            CHECK(fixture.layout.tiles[tile].blocks == tile_goal / 2 / block_size);
        }
        CHECK(fixture.holds_every_node());
        CHECK(fixture.has_right_worlds());
    }
}

TEST_CASE("tidying stops after the tile that uses up its budget, and goes on the next time") {
    StorageFixture fixture;
    load_four_tiles(fixture);
    remove_odd_nodes(fixture);
    CHECK(fixture.tidy(0) == tile_goal / 2);
    CHECK(fixture.tidy(0) == tile_goal / 2);
    CHECK(fixture.tidy(0) == tile_goal / 2);
    CHECK(fixture.tidy() == tile_goal / 2);
    CHECK(fixture.layout.edited_tiles.empty());
}

TEST_CASE("after long churn a scene has few holes, and its tiles lie in runs of memory") {
    constexpr std::size_t chunk_size = 1500;
    StorageFixture fixture;
    shapes::Random random(3);
    std::vector<std::uint32_t> chunks(24);
    for (std::uint32_t& chunk : chunks) {
        chunk = fixture.add(shapes::random(chunk_size, random.next()));
    }
    for (int frame = 0; frame < 150; ++frame) {
        const std::uint32_t gone =
            std::exchange(chunks[random.below(chunks.size())],
                          fixture.add(shapes::random(chunk_size, random.next())));
        for (std::uint32_t node = gone + chunk_size; node-- > gone;) {
            fixture.remove_leaf(node);
        }
        fixture.sweep();
        fixture.tidy(2 * chunk_size);
    }
    const Layout& layout = fixture.layout;
    std::size_t blocks = 0, jumps = 0;
    for (const std::uint32_t tile : fixture.tiles_in_use()) {
        std::uint32_t last = 0;
        for (std::uint32_t id = layout.tiles[tile].first_level; id != 0;
             id = layout.levels[id].next) {
            layout.for_each_block(id, [&](std::uint32_t block) {
                ++blocks;
                jumps += std::exchange(last, block) + 1 == block ? 0 : 1;
            });
        }
    }
    CHECK(blocks * block_size <= chunks.size() * chunk_size * 11 / 10);
    CHECK(jumps <= blocks / 5);
    CHECK(fixture.holds_every_node());
}

TEST_CASE("a tile that was refused memory is not planned again until there is some") {
    StorageFixture fixture;
    fixture.add(shapes::crowd(20'000));
    fixture.memory.grants_left = 0;
    for (std::uint32_t frame = 1; frame <= 5; ++frame) {
        fixture.remove_leaf(fixture.node_count() - frame);
        fixture.sweep();
        CHECK(fixture.tidy() == 0);
    }
    CHECK(fixture.recomputed_tiles == 1);
    fixture.memory.grants_left = test::MeteredAllocator::plenty;
    CHECK(fixture.tidy() == 20'000 - 5);
}

TEST_CASE("tidying merges the tiles that have shrunk, and frees those that are empty") {
    for (const InstructionSet set : supported_instruction_sets()) {
        INFO(describe(set));
        StorageFixture fixture(set);
        load_four_tiles(fixture);
        const std::uint32_t emptied = fixture.tile(0);
        for (std::uint32_t node = 0; node < fixture.node_count(); ++node) {
            if (fixture.tile(node) == emptied || node % tile_goal >= 100) {
                fixture.remove_leaf(node);
            }
        }
        fixture.tidy();
        REQUIRE(fixture.tiles_in_use().size() == 1);
        CHECK(fixture.layout.tiles[fixture.layout.state.open_tiles[0]].size == 300);
        CHECK(fixture.layout.tiles.size() - fixture.layout.free_tiles.size() == 2);
        CHECK(fixture.holds_every_node());

        fixture.edit(tile_goal);
        CHECK(fixture.sweep().nodes_updated == 1);
        CHECK(fixture.has_right_worlds());
    }
}

}  // namespace
}  // namespace orrery::detail::internal_test
