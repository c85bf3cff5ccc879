#include "lib/storage/storage_fixture.hpp"

namespace orrery::detail::internal_test {
namespace {

bool no_marks(const Marks& marks) {
    const auto all_zero = [](const auto& array) {
        return std::all_of(array.begin(), array.end(), [](auto value) { return value == 0; });
    };
    return marks.any == 0 && all_zero(marks.slots) && all_zero(marks.levels) &&
           all_zero(marks.tile_bits) &&
           std::none_of(marks.blocks.begin(), marks.blocks.end(),
                        [](std::uint8_t bits) { return (bits & Marks::marked) != 0; });
}

TEST_CASE("a mark shows in its block, its level and its tile, until a sweep") {
    StorageFixture fixture;
    fixture.load(shapes::chains(1, 6));
    const Marks& marks = fixture.storage.marks;
    REQUIRE(no_marks(marks));

    fixture.edit(4);
    fixture.edit(2);
    for (std::uint32_t node = 0; node < 6; ++node) {
        const bool edited = node == 2 || node == 4;
        const std::uint32_t slot = fixture.slot(node);
        CHECK(marks.lanes(block_of(slot)) == (edited ? lane_bit(slot) : 0));
        CHECK(((marks.blocks[block_of(slot)] & Marks::marked) != 0) == edited);
        CHECK((marks.levels[fixture.layout.level_of(slot)] != 0) == edited);
    }
    const std::uint32_t tile = fixture.tile(0);
    CHECK(marks.spans[tile].first >> 32 == 2);
    CHECK(marks.spans[tile].last_rank == 4);
    CHECK(marks.tile_bits[0] == std::uint64_t{1} << tile);
    CHECK(marks.any != 0);

    fixture.sweep();
    CHECK(no_marks(marks));
    CHECK(marks.blocks[block_of(fixture.slot(2))] == Marks::written);
}

TEST_CASE("blocks of several tiles that are summed up at once lose no mark, listed or not") {
    const std::uint32_t step = GENERATE(1999, 7);
    StorageFixture fixture;
    fixture.load(shapes::chains(5000, 3));
    REQUIRE(fixture.tiles_in_use().size() > 2);
    Marks& marks = fixture.storage.marks;
    const std::vector<std::uint32_t> all = shapes::leaves(shapes::chains(5000, 3));
    std::vector<std::uint32_t> leaves, flagged;
    for (std::size_t i = 0; i < all.size(); i += step) {
        const std::uint32_t slot = fixture.slot(leaves.emplace_back(all[i]));
        marks.slots[slot] = 1;
        marks.flag_block(flagged.emplace_back(block_of(slot)));
    }
    marks.sum_up(fixture.layout, flagged);
    CHECK((marks.listed < Marks::most_listed) == (step == 1999));
    fixture.sweep();
    CHECK((fixture.changed_nodes() == leaves));
    CHECK(no_marks(marks));
}

TEST_CASE("any set of a block's lanes can be marked and read back") {
    StorageFixture fixture;
    fixture.load(shapes::chains(block_size, 1));
    Marks& marks = fixture.storage.marks;
    const std::uint32_t block = block_of(fixture.slot(0));
    std::size_t wrong = 0;
    for (std::uint32_t lanes = 0; lanes <= all_lanes; ++lanes) {
        marks.mark_lanes(fixture.layout, block, static_cast<Lanes>(lanes));
        wrong += marks.lanes(block) == lanes ? 0 : 1;
        marks.clear_lanes(block);
    }
    CHECK(wrong == 0);
}

TEST_CASE("a mark follows a node that moves, and goes with one that is removed") {
    StorageFixture fixture;
    fixture.load(shapes::chains(3, 2));
    fixture.edit(3);
    fixture.edit(5);
    fixture.move_leaf(3, 1);
    fixture.remove_leaf(5);
    CHECK(fixture.sweep().nodes_updated == 1);
    CHECK(fixture.changed_nodes() == std::vector{3U});
    CHECK(fixture.has_right_worlds());
    CHECK(no_marks(fixture.storage.marks));
}

TEST_CASE("threads that mark the slots of the same blocks lose no mark", "[threads]") {
    StorageFixture fixture;
    fixture.load(shapes::wide(100));
    // The leaves alone, since a marked parent would hide the loss of its children's marks.
    const std::vector<std::uint32_t> leaves = shapes::leaves(shapes::wide(100));
    test::on_threads(4, [&](std::size_t thread) {
        for (std::size_t i = thread; i < leaves.size(); i += 4) {
            fixture.storage.mark(fixture.slot(leaves[i]));
        }
    });
    fixture.sweep();
    CHECK((fixture.changed_nodes() == leaves));
    CHECK(no_marks(fixture.storage.marks));
}

}  // namespace
}  // namespace orrery::detail::internal_test
