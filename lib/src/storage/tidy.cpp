#include "storage/tidy.hpp"

#include "jobs/float_mode.hpp"

#include <cassert>

namespace orrery::detail {
namespace {

std::size_t level_count(const Layout& layout, const Tile& tile) {
    return layout.levels[tile.last_level].rank + std::size_t{1};
}

bool needs_repacking(const Layout& layout, const Tile& tile) {
    // Even a packed level ends in a partial block.
    const std::size_t holes = std::size_t{tile.blocks} * block_size - tile.size;
    return tile.size > tile.limit ||
           holes > level_count(layout, tile) * block_size + tile.size / 16;
}

}  // namespace

std::size_t tidy(Storage& storage, Allocator& allocator, std::size_t budget,
                 RepackListener& listener) {
    assert(storage.marks.any == 0 && "repacking does not carry marks");
    const StandardFloatMode mode;
    Layout& layout = storage.layout;
    std::size_t moved = 0;
    while (!layout.edited_tiles.empty() && moved < budget) {
        const std::uint32_t id = layout.edited_tiles.pop();
        layout.tiles[id].edited = false;
        layout.trim(id);
        const Tile tile = layout.tiles[id];
        if (id == trunk || tile.size == 0) {
            continue;
        }
        if (tile.size < tile_goal / 4 && layout.open_tile != id) {
            if (layout.open_tile == 0) {
                layout.open_tile = id;
            } else if (storage.make_room(allocator, {0, level_count(layout, tile), 0})) {
                layout.merge_into_open_tile(id);
                storage.follow_layout();
            }
        }
        if (layout.tiles[id].size != 0 && needs_repacking(layout, tile)) {
            repack(storage, allocator, listener, id);
            moved += tile.size;
        }
    }
    return moved;
}

}  // namespace orrery::detail
