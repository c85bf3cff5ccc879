#include "hierarchy/worlds/pose_space.hpp"

#include <utility>

namespace orrery::detail {
namespace {

/// Never shortens the array, so that only new elements are ever initialised.
template <class T>
bool lengthen(Allocator& allocator, Buffer<T>& array, std::size_t size) {
    if (array.size() < size && array.reserve(allocator, size)) {
        array.resize(size);
    }
    return array.size() >= size;
}

}  // namespace

bool PoseSpace::follow(Allocator& allocator, const Storage& storage) {
    // By capacity, so that these allocate only after the storage has.
    const Layout& layout = storage.layout;
    const auto fit = [&](auto& array, std::size_t capacity, std::size_t size) {
        return array.reserve(allocator, capacity) && lengthen(allocator, array, size);
    };
    const std::size_t room = storage.nodes.capacity(), slots = storage.nodes.size();
    return fit(posed, room, slots) && fit(ancestors, room, slots) && fit(entries, room, slots) &&
           fit(notes, room, slots) &&
           fit(marked_blocks, layout.blocks.capacity(), layout.blocks.size()) &&
           fit(marked_levels, layout.levels.capacity(), layout.levels.size()) &&
           fit(marked_tiles, layout.tiles.capacity(), layout.tiles.size()) &&
           tiles.reserve(allocator, marked_tiles.capacity());
}

void PoseSpace::mark(const Storage& storage, const Handle* handles, std::span<const Node> nodes,
                     std::size_t first, std::size_t count) {
    // Copies, since a store of a byte would make the compiler load each of these again.
    const ParentLink* const parents = storage.parents.data();
    const std::uint8_t* const block_marks = marked_blocks.data();
    std::uint8_t* const posed_marks = posed.data();
    std::uint8_t* const ancestor_marks = ancestors.data();
    std::uint32_t* const positions = entries.data();

    for (std::size_t i = first; i < first + count; ++i) {
        std::size_t slot = handles[nodes[i].index()].slot;
        relaxed::store(positions[slot], static_cast<std::uint32_t>(i));
        relaxed::store<std::uint8_t>(posed_marks[slot], 1);
        for (;;) {
            if (relaxed::load(block_marks[slot / block_size]) == 0) [[unlikely]] {
                mark_block(storage.layout, static_cast<std::uint32_t>(slot / block_size));
            }
            slot = parents[slot].slot();
            if (slot == 0 || relaxed::load(ancestor_marks[slot]) != 0) {
                break;
            }
            relaxed::store<std::uint8_t>(ancestor_marks[slot], 1);
            if (relaxed::load(posed_marks[slot]) != 0) {
                // Whoever marked it as posed sees to the rest of the path.
                break;
            }
        }
    }
}

void PoseSpace::mark_block(const Layout& layout, std::uint32_t block) {
    relaxed::store<std::uint8_t>(marked_blocks[block], 1);
    const std::uint32_t level = layout.blocks[block].level;
    if (relaxed::load(marked_levels[level]) == 0) {
        relaxed::store<std::uint8_t>(marked_levels[level], 1);
        relaxed::raise<std::uint8_t>(marked_tiles[layout.levels[level].tile], 1);
    }
}

void PoseSpace::list_tiles() {
    tiles.clear();
    for (std::uint32_t tile = 0; tile < marked_tiles.size(); ++tile) {
        if (tile == trunk || marked_tiles[tile] != 0) {
            marked_tiles[tile] = 0;
            tiles.push({.tile = tile});
        }
    }
}

void PoseSpace::measure(const Layout& layout, PosedTile& part) const {
    PosedTile measured{.tile = part.tile};
    for_each_level(layout, part.tile, [&](std::uint32_t level) {
        std::uint32_t places = 0;
        for_each_block(layout, level, [&](std::uint32_t block) {
            measured.solved_count += posed_lanes(block) != 0 ? 1 : 0;
            places += count_lanes(ancestor_lanes(block));
        });
        if (part.tile == trunk) {
            measured.place_count[0] += places;
        } else {
            std::uint32_t& most = measured.place_count[layout.levels[level].rank % 2];
            most = std::max(most, places);
        }
    });
    part = measured;
}

void PoseSpace::clear_marks(const Layout& layout, std::uint32_t tile) {
    for_each_level(layout, tile, [&](std::uint32_t level) {
        for_each_block(layout, level, [&](std::uint32_t block) {
            std::memset(&posed[block * block_size], 0, block_size);
            std::memset(&ancestors[block * block_size], 0, block_size);
            marked_blocks[block] = 0;
        });
        marked_levels[level] = 0;
    });
}

bool PoseSpace::share_out(Allocator& allocator, bool edits_pending, std::size_t precise_entries) {
    std::uint32_t blocks = 0, places = 1;
    for (PosedTile& part : tiles) {
        part.first_solved = std::exchange(blocks, blocks + part.solved_count);
        part.first_place[0] = std::exchange(places, places + part.place_count[0]);
        part.first_place[1] = std::exchange(places, places + part.place_count[1]);
    }
    // The same batch needs a little more or less as other nodes come and go.
    const auto fit = [&](auto& array, std::size_t size) {
        constexpr std::size_t spare = 32;
        return size <= array.size() || lengthen(allocator, array, size + size / 16 + spare);
    };
    return fit(solved, blocks) && fit(new_worlds, places) &&
           fit(old_worlds, edits_pending ? places : 0) && fit(precise_locals, precise_entries);
}

}  // namespace orrery::detail
