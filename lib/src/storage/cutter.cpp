#include "storage/cutter.hpp"

#include <cassert>

namespace orrery::detail {
namespace {

/// A tile goes on past its goal until it has this many nodes for each hole.
constexpr std::size_t cut_density = 26;

}  // namespace

bool Cutter::Filling::complete() const {
    return size >= tile_goal &&
           (height > dense_height ? size >= least_width * height
                                  : size >= cut_density * holes_in(blocks, size));
}

bool Cutter::plan(std::size_t freed_groups) {
    storage_.cuts.clear();
    const auto in_subtree = [](const OutlineEntry& entry) {
        return entry.place != 0 && entry.place < OutlineEntry::hoisted;
    };
    for (std::size_t first = 0, end = 0; first < outline_.size(); first = end) {
        std::size_t height = 1;
        for (end = first + 1; end < outline_.size() && in_subtree(outline_[end]); ++end) {
            height = std::max<std::size_t>(height, outline_[end].place + 1);
        }
        if (!(outline_[first].place == 0 ? plan_subtree(first, end, height)
                                         : plan_hoisted(outline_[first]))) {
            return false;
        }
    }
    std::size_t groups =
        groups_for(std::min<std::size_t>(hoisted_, hoisted_ / block_size + layout_.height(trunk)));
    for (const Cut& cut : storage_.cuts) {
        groups += groups_for(cut.blocks);
    }
    if (storage_.cuts.size() == 1 && !hoists() && freed_groups == 0) {
        // Not in whole groups, since the shared ones may do.
        return make_room({storage_.cuts[0].blocks, 0, 0});
    }
    return make_room({(groups - std::min(groups, freed_groups)) * group_size, 0, 0});
}

void Cutter::abandon() {
    for (const Cut& cut : storage_.cuts) {
        layout_.trim(cut.tile);
    }
    if (hoists()) {
        layout_.trim(trunk);
    }
    storage_.follow_layout();
}

bool Cutter::make_room(const Room& room) {
    if (storage_.make_room(allocator_, room)) {
        return true;
    }
    wanted_ = layout_.extent_after(room);
    return false;
}

bool Cutter::plan_hoisted(OutlineEntry& entry) {
    // A level's rank in the trunk is the depth of its nodes, and the parent's level is there.
    const std::uint32_t depth = entry.place & ~OutlineEntry::hoisted;
    if (!make_room({0, 1, 0})) {
        return false;
    }
    std::uint32_t& level = trunk_level_;
    level = level == 0 ? layout_.level_after(trunk, 0) : level;
    while (layout_.levels[level].rank > depth) {
        level = layout_.levels[level].previous;
    }
    while (layout_.levels[level].rank < depth) {
        level = layout_.level_after(trunk, level);
    }
    entry.place = level;
    ++hoisted_;
    return true;
}

bool Cutter::plan_subtree(std::size_t first, std::size_t end, std::size_t height) {
    // A small forest is not worth sorting.
    Filling& filling = fillings_[outline_.size() > tile_goal / 2 ? class_of_height(height) : 0];
    const bool starts = filling.cut == no_node || filling.complete();
    if (starts) {
        filling = {};
    }
    if (height > filling.height && !make_room({0, height - filling.height, starts ? 1U : 0U})) {
        return false;
    }
    if (starts) {
        filling.cut = static_cast<std::uint32_t>(storage_.cuts.size());
        storage_.cuts.push(
            {.tile = layout_.add_tile(), .first = static_cast<std::uint32_t>(first)});
    }
    Cut& cut = storage_.cuts[filling.cut];
    for (; filling.height < height; ++filling.height) {
        layout_.level_after(cut.tile, layout_.tiles[cut.tile].last_level);
    }

    // Until `add_blocks`, a level's size counts what it will hold.
    Level* const levels = layout_.levels.data();
    std::uint32_t level = layout_.tiles[cut.tile].first_level, rank = 0;
    for (OutlineEntry& entry : outline_.subspan(first, end - first)) {
        level = entry.place > rank ? levels[level].next : level;
        for (; rank > entry.place; --rank) {
            level = levels[level].previous;
        }
        rank = std::exchange(entry.place, level);
        filling.blocks += levels[level].size++ % block_size == 0 ? 1 : 0;
    }
    filling.size += end - first;
    cut.end = static_cast<std::uint32_t>(end);
    cut.blocks = static_cast<std::uint32_t>(filling.blocks);
    return true;
}

void Cutter::add_blocks() {
    for (const Cut& cut : storage_.cuts) {
        Tile& tile = layout_.tiles[cut.tile];
        for (std::uint32_t id = tile.first_level; id != 0; id = layout_.levels[id].next) {
            const std::uint32_t size = std::exchange(layout_.levels[id].size, 0);
            for (std::uint32_t slots = 0; slots < size; slots += block_size) {
                layout_.add_block(id);
            }
            tile.size += size;
        }
        assert(tile.blocks == cut.blocks);
        tile.cut_size = tile.size;
        tile.packed = true;
        layout_.note_edit(cut.tile);
    }
}

}  // namespace orrery::detail
