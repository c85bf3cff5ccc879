#include "lib/storage/storage_fixture.hpp"

namespace orrery::detail::internal_test {
namespace {

void repack_tile_of(StorageFixture& fixture, std::uint32_t node) {
    repack(fixture.storage, fixture, fixture.tile(node));
}

/// No level has a block to spare, and the children of one parent lie together, in the order of the
/// parents.
bool is_packed(const StorageFixture& fixture, std::uint32_t tile) {
    const Layout& layout = fixture.layout;
    bool packed = true;
    for (std::uint32_t id = layout.tiles[tile].first_level; id != 0; id = layout.levels[id].next) {
        const Level& level = layout.levels[id];
        std::vector<std::uint32_t> parents;
        layout.for_each_block(id, [&](std::uint32_t block) {
            for_each_slot(block, layout.blocks[block].live, [&](std::uint32_t slot) {
                parents.push_back(fixture.storage.parent(slot));
            });
        });
        packed = packed && level.blocks == (level.size + block_size - 1) / block_size &&
                 (level.rank == 0 || std::is_sorted(parents.begin(), parents.end()));
    }
    return packed;
}

TEST_CASE("a node that keeps its slot is reported only if its tile was lined") {
    const bool lined = GENERATE(false, true);
    StorageFixture fixture;
    fixture.load(shapes::chains(40, 1));
    const std::uint32_t slot = fixture.slot(0);
    fixture.relocated_nodes = 0;
    fixture.storage.layout.tiles[fixture.tile(0)].lined = lined;
    repack_tile_of(fixture, 0);
    REQUIRE(fixture.slot(0) == slot);
    CHECK(fixture.relocated_nodes == (lined ? 40 : 0));
}

TEST_CASE("repacking cuts a tile into packed ones, and keeps every local and world") {
    const shapes::Shape shape =
        GENERATE(shapes::crowd(13'000), shapes::orbits(13'000), shapes::random(13'000));
    for (const InstructionSet set : supported_instruction_sets()) {
        INFO(describe(set));
        StorageFixture fixture(set);
        fixture.add(shape);
        fixture.sweep();
        REQUIRE(fixture.tiles_in_use().size() == 1);

        repack_tile_of(fixture, 0);
        CHECK(fixture.holds_every_node());
        CHECK(fixture.has_right_worlds());
        CHECK(fixture.tiles_in_use().size() > 1);
        for (const std::uint32_t tile : fixture.tiles_in_use()) {
            CHECK(is_packed(fixture, tile));
            CHECK(fixture.layout.tiles[tile].size <= 2 * tile_goal);
        }
    }
}

TEST_CASE("repacking puts in the trunk only the nodes whose subtrees are too large for a tile") {
    StorageFixture fixture;
    fixture.add(shapes::wide(100));
    const std::uint32_t small_root = fixture.add(shapes::wide(10));
    fixture.sweep();
    repack_tile_of(fixture, 0);
    CHECK(fixture.tile(0) == trunk);
    CHECK(fixture.tile(small_root) != trunk);
    CHECK(fixture.layout.tiles[trunk].size == 1);
}

TEST_CASE("repacking leaves a few long chains in one tile, where they fill the vectors") {
    StorageFixture fixture;
    fixture.add(shapes::chains(block_size, 600));
    fixture.sweep();
    repack_tile_of(fixture, 0);
    CHECK(fixture.tiles_in_use().size() == 1);
    CHECK(fixture.layout.tiles[fixture.tile(0)].blocks == 600);
    CHECK(fixture.holds_every_node());
}

TEST_CASE("repacking keeps the record of which nodes have changed") {
    StorageFixture fixture;
    fixture.add(shapes::random(3000));
    fixture.sweep();
    for (const std::uint32_t node : {20, 700, 2999}) {
        fixture.edit(node);
    }
    fixture.sweep();
    const std::vector<std::uint32_t> changed = fixture.changed_nodes();
    const std::uint32_t old_slot = fixture.slot(2999);
    repack_tile_of(fixture, 0);
    REQUIRE(fixture.slot(2999) != old_slot);
    CHECK(fixture.changed_nodes() == changed);
}

TEST_CASE("a tile stays as it is if memory runs out during its repacking") {
    const shapes::Shape shape = shapes::orbits(9000);
    std::size_t refusals = 0;
    for (std::size_t grants = 0;; grants += 7) {
        INFO(grants << " requests granted");
        StorageFixture fixture;
        fixture.add(shape);
        fixture.sweep();
        const std::vector<StorageFixture::Entry> before = fixture.entries;
        fixture.memory.grants_left = grants;
        repack_tile_of(fixture, 0);
        REQUIRE(fixture.holds_every_node());
        REQUIRE(fixture.has_right_worlds());
        if (fixture.tiles_in_use().size() > 1) {
            break;
        }
        REQUIRE(++refusals < 100);
        CHECK(std::equal(before.begin(), before.end(), fixture.entries.begin(),
                         [](const auto& a, const auto& b) { return a.slot == b.slot; }));
    }
    CHECK(refusals > 0);
}

}  // namespace
}  // namespace orrery::detail::internal_test
