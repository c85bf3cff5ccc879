#include "lib/storage/storage_fixture.hpp"

namespace orrery::detail::internal_test {
namespace {

/// Edits some of every thousand nodes, and returns them with their descendants.
std::vector<std::uint32_t> edit_share(StorageFixture& fixture, shapes::Random& random,
                                      std::uint32_t per_thousand) {
    std::vector<bool> moved(fixture.node_count());
    std::vector<std::uint32_t> nodes;
    for (std::uint32_t node = 0; node < fixture.node_count(); ++node) {
        const std::uint32_t parent = fixture.entries[node].parent;
        const bool edited = random.below(1000) < per_thousand;
        if (edited) {
            fixture.edit(node);
        }
        moved[node] = edited || (parent != no_node && moved[parent]);
        if (moved[node]) {
            nodes.push_back(node);
        }
    }
    return nodes;
}

/// Many blocks of a crowd are in step with their parents, and few of other shapes.
void call_every_tile_lined(StorageFixture& fixture) {
    REQUIRE(fixture.storage.start_lined_order(fixture.memory));
    Layout& layout = fixture.storage.layout;
    for (Block& block : layout.blocks) {
        const std::uint32_t tile = layout.levels[block.level].tile;
        block.lined = layout.tiles[tile].lined = tile != trunk;
    }
}

TEST_CASE("a sweep computes and counts the marked nodes and their descendants, and no others") {
    const shapes::Shape shape =
        GENERATE(shapes::crowd(9000), shapes::random(9000), shapes::chains(5, 40));
    const bool lined = GENERATE(false, true);
    for (const InstructionSet set : supported_instruction_sets()) {
        StorageFixture fixture(set);
        fixture.load(shape);
        if (lined) {
            call_every_tile_lined(fixture);
        }
        shapes::Random random(1);
        for (const std::uint32_t per_thousand : {0, 1, 30, 300, 1000}) {
            INFO(describe(set) << ", " << per_thousand << " in a thousand");
            const std::vector<std::uint32_t> expected = edit_share(fixture, random, per_thousand);
            CHECK(fixture.sweep().nodes_updated == expected.size());
            CHECK((fixture.changed_nodes() == expected));
            CHECK(fixture.has_right_worlds());
            CHECK(std::all_of(fixture.storage.picked.begin(), fixture.storage.picked.end(),
                              [](Lanes lanes) { return lanes == 0; }));
        }
    }
}

TEST_CASE("a lined tile whose worlds have served as working space is computed whole") {
    StorageFixture fixture;
    fixture.load(shapes::crowd(900));
    call_every_tile_lined(fixture);
    for (std::uint32_t node = 0; node < fixture.node_count(); ++node) {
        store_world(fixture.storage.worlds.data(), fixture.slot(node), {});
    }
    for (const std::uint32_t tile : fixture.tiles_in_use()) {
        sweep_whole_tile(fixture.storage, fixture.pass(), tile);
    }
    CHECK(fixture.has_right_worlds());
}

TEST_CASE("a sweep shares a large change among threads at one barrier", "[threads]") {
    for (const InstructionSet set : supported_instruction_sets()) {
        INFO(describe(set));
        StorageFixture fixture(set);
        fixture.load(shapes::orbits(24'000));
        test::ThreadExecutor executor;
        // The first sweep gives the forecast for the second.
        fixture.edit(0);
        fixture.sweep(&executor);
        fixture.edit(0);
        const Statistics statistics = fixture.sweep(&executor);
        CHECK(statistics.nodes_updated == 24'000);
        CHECK(statistics.serial_nodes == fixture.layout.tiles[trunk].size);
        CHECK(statistics.batches == fixture.tiles_in_use().size());
        CHECK(statistics.barriers == 1);
        CHECK(fixture.has_right_worlds());
    }
}

TEST_CASE("a change in the trunk visits only the tiles that hang from it") {
    shapes::Shape shape = shapes::chains(2, 1);
    shapes::append(shape, shapes::chains(50'000, 1), 0);
    shapes::append(shape, shapes::chains(2100, 1), 1);
    StorageFixture fixture;
    fixture.load(shape);
    REQUIRE(fixture.tile(1) == trunk);
    fixture.edit(1);
    CHECK(fixture.sweep().nodes_updated == 2101);
    CHECK(fixture.storage.tile_list.size() <= 2);
    CHECK(fixture.has_right_worlds());
}

TEST_CASE("a sweep keeps a small change on the calling thread") {
    StorageFixture fixture;
    fixture.load(shapes::crowd(24'000));
    test::InlineExecutor executor;
    fixture.edit(0);
    const Statistics statistics = fixture.sweep(&executor);
    CHECK(statistics.nodes_updated == shapes::humanoid_joints);
    CHECK(statistics.serial_nodes == shapes::humanoid_joints);
    CHECK(statistics.barriers == 0);
    CHECK(executor.runs == 0);
}

}  // namespace
}  // namespace orrery::detail::internal_test
