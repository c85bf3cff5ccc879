#include "hierarchy/nodes/walks.hpp"

namespace orrery::detail {
namespace {

class Validator {
public:
    explicit Validator(const Scene& scene)
        : scene_(scene), storage_(scene.storage), layout_(scene.storage.layout) {}

    const char* run() {
        std::size_t slots = 0;
        for (std::uint32_t tile = 0; tile < layout_.tiles.size(); ++tile) {
            check_tile(tile);
            slots += layout_.tiles[tile].size;
        }
        expect(slots == scene_.nodes.size, "the tiles hold another number of nodes than the table");
        check_pool();
        expect(layout_.blocks.size() <= layout_.blocks.capacity() &&
                   layout_.levels.size() <= layout_.levels.capacity() &&
                   layout_.tiles.size() <= layout_.tiles.capacity(),
               "an edit took more room than it had made");
        expect(layout_.levels.empty() ||
                   levels_ + layout_.free_levels.size() + 1 == layout_.levels.size(),
               "a level is lost");

        std::size_t linked = 0, counted = 0;
        check_siblings(no_node);
        for (std::uint32_t root = scene_.nodes.first_root; root != no_node && fault_ == nullptr;
             root = scene_.nodes.links[root].next) {
            for_each_in_subtree(scene_, root, no_node,
                                [&](std::uint32_t index, std::uint32_t parent) {
                                    ++linked;
                                    check_node(index, parent);
                                    return fault_ == nullptr;
                                });
        }
        for (const std::uint32_t size : scene_.nodes.level_sizes) {
            counted += size;
        }
        expect(linked == scene_.nodes.size, "a node cannot be reached from the roots");
        expect(disabled_ == scene_.state.disabled_count, "the count of disabled nodes is off");
        expect(counted == scene_.nodes.size, "the counts by depth are off");
        return fault_;
    }

private:
    void expect(bool holds, const char* fault) {
        fault_ = fault_ == nullptr && !holds ? fault : fault_;
    }

    void check_pool() {
        std::size_t taken = 0, groups = layout_.blocks.empty() ? 0 : shared_groups;
        for (std::uint32_t block = 1; block < layout_.blocks.size(); ++block) {
            taken += layout_.pool.taken(block) ? 1 : 0;
            expect(layout_.pool.taken(block) == (layout_.blocks[block].level != 0),
                   "the pool and the levels disagree about a block");
            expect(layout_.pool.taken(block) ||
                       (layout_.blocks[block].live | storage_.changed[block] |
                        storage_.special[block] | storage_.marks.lanes(block)) == 0,
                   "a free block has a flag");
        }
        for (const Tile& tile : layout_.tiles) {
            groups += tile.holding.groups;
        }
        expect(taken == blocks_, "a block is lost");
        expect(groups * group_size == layout_.pool.blocks_held(), "a group is lost");
    }

    void check_tile(std::uint32_t id) {
        const Tile& tile = layout_.tiles[id];
        const std::size_t blocks_before = blocks_;
        std::uint32_t size = 0, rank = 0, previous = 0;
        for (std::uint32_t level = tile.first_level; level != 0;
             level = layout_.levels[level].next, ++rank, ++levels_) {
            const Level& found = layout_.levels[level];
            expect(found.tile == id && found.rank == rank && found.previous == previous,
                   "a level is out of place");
            check_level(level);
            size += found.size;
            previous = level;
        }
        expect(tile.size == size && tile.blocks == blocks_ - blocks_before &&
                   tile.last_level == previous,
               "a tile's counts are off");
    }

    void check_level(std::uint32_t level) {
        std::uint32_t size = 0;
        const Level& found = layout_.levels[level];
        const std::size_t blocks_before = blocks_;
        layout_.for_each_block(level, [&](std::uint32_t id) {
            const Block& block = layout_.blocks[id];
            ++blocks_;
            size += count_lanes(block.live);
            expect(block.level == level && block.live != 0 &&
                       layout_.blocks[block.next].previous == id,
                   "a block is out of place");
            expect(without(storage_.marks.lanes(id) | storage_.special[id] | storage_.changed[id] |
                               storage_.off[id],
                           block.live) == 0,
                   "a hole has a flag");
            expect(storage_.marks.lanes(id) == 0 ||
                       ((storage_.marks.blocks[id] & Marks::marked) != 0 &&
                        (storage_.marks.levels[level] != 0 ||
                         storage_.marks.spans[storage_.layout.levels[level].tile].unknown != 0) &&
                        storage_.marks.any != 0),
                   "a mark would not be found");
            for_each_slot(id, without(all_lanes, block.live), [&](std::uint32_t slot) {
                expect(storage_.nodes[slot] == no_node && storage_.parent(slot) == 0,
                       "a hole is not empty");
            });
        });
        expect(found.size == size && found.blocks == blocks_ - blocks_before,
               "a level's counts are off");
        expect(found.blocks == 0 || layout_.blocks[found.open_block].level == level,
               "a level looks for holes in another");
    }

    void check_siblings(std::uint32_t parent) {
        const Buffer<Links>& links = scene_.nodes.links;
        const std::uint32_t first = scene_.nodes.first_under(parent);
        for (std::uint32_t child = first; child != no_node && fault_ == nullptr;
             child = links[child].next) {
            expect(
                links[links[child].next == no_node ? first : links[child].next].previous == child,
                "a list of siblings is broken");
        }
    }

    void check_node(std::uint32_t index, std::uint32_t parent) {
        const Links& links = scene_.nodes.links[index];
        const std::uint32_t slot = scene_.nodes.handles[index].slot;
        const std::uint32_t parent_slot = storage_.parent(slot);
        const Block& block = layout_.blocks[block_of(slot)];
        const Level& level = layout_.levels[block.level];
        expect(storage_.nodes[slot] == index && (block.live & lane_bit(slot)) != 0,
               "a handle and its slot disagree");
        expect(storage_.nodes[parent_slot] == parent,
               "the links and the slots disagree about a parent");
        expect(links.depth == (parent == no_node ? 0 : scene_.nodes.links[parent].depth + 1),
               "a depth is off");
        const bool top_of_tile = level.rank == 0 && level.tile != trunk;
        expect(top_of_tile ? layout_.tile_of(parent_slot) == trunk
                           : layout_.level_of(parent_slot) == level.previous,
               "a parent would be computed too late");
        expect((block.parent_blocks & set_of(block_of(parent_slot))) != 0 &&
                   (layout_.blocks[block_of(parent_slot)].branches & lane_bit(parent_slot)) != 0,
               "a parent's change would not reach its child");
        expect(!top_of_tile || parent == no_node ||
                   layout_.tiles[level.tile].parents.contains(parent_slot),
               "a change in the trunk would not reach a tile");
        expect(((block.roots & lane_bit(slot)) != 0) == (parent == no_node),
               "a root is not known as one");
        disabled_ += links.is(Links::disabled) ? 1 : 0;
        expect(storage_.is_off(slot) == (links.is(Links::disabled) || storage_.is_off(parent_slot)),
               "a node does not follow its switches");
        expect(storage_.is_off(slot) || !scene_.parked_worlds.contains(index),
               "a node that is on has a parked world");
        expect(storage_.is_special(slot) == (links.traits != 0),
               "a special node is not known as one");
        expect(((links.traits & traits::remainder) == 0 || scene_.remainders.contains(index)) &&
                   ((links.traits & traits::double_world) == 0 ||
                    scene_.double_records.contains(index)),
               "a side record is missing");
        check_siblings(index);
    }

    const Scene& scene_;
    const Storage& storage_;
    const Layout& layout_;
    std::size_t blocks_ = 0, levels_ = 0, disabled_ = 0;
    const char* fault_ = nullptr;
};

}  // namespace

const char* validate(const Scene& scene) noexcept { return Validator(scene).run(); }

}  // namespace orrery::detail
