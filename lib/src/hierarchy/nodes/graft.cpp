// `graft`. A large scene keeps its layout: its trunk joins the trunk node by node, and threads copy
// its tiles block by block. A small one is copied as `clone` copies.

#include "hierarchy/nodes/structure.hpp"
#include "hierarchy/nodes/trunk.hpp"
#include "hierarchy/room.hpp"
#include "memory/prefetch.hpp"

#include <algorithm>
#include <optional>

namespace orrery::detail {
namespace {

/// In the order of the originals, so that the handles do not depend on the way of copying.
void take_indices(Scene& scene, const Scene& other, std::span<Node> copies) {
    const Buffer<Handle>& originals = other.nodes.handles;
    std::size_t index = 0;
    if (scene.nodes.free.empty() && originals.size() == other.nodes.size) {
        const Node first =
            make_node(scene.nodes.append(originals.size()), scene.nodes.fresh_generation);
        for (; index < originals.size(); ++index) {
            copies[index] = Node::from_bits(first.bits() + index);
        }
    }
    for (; index < copies.size(); ++index) {
        const bool lives = index < originals.size() && originals[index].slot != 0;
        copies[index] = lives ? scene.nodes.node_at(scene.nodes.take_index()) : dead_node;
    }
}

class TileGraft {
public:
    TileGraft(Scene& scene, const Scene& other, const Parent& parent, std::span<Node> copies)
        : scene_(scene),
          storage_(scene.storage),
          layout_(scene.storage.layout),
          other_(other),
          from_(other.storage),
          parent_(parent.index),
          depth_(parent.child_depth),
          copies_(copies) {}

    bool run() {
        if (!hoist(scene_, parent_) || !make_room()) {
            return false;
        }
        add_tiles();
        take_indices(scene_, other_, copies_);
        if (const std::size_t last = other_.nodes.size - 1;
            other_.nodes.handles.size() == last + 1 &&
            copies_[last].index() == copies_[0].index() + last) {
            shift_ = copies_[0].index();
        }
        count_levels();
        copy_links();
        for_each_level(trunk, [&](std::uint32_t level) {
            from_.layout.for_each_node(level, [&](std::uint32_t slot) { copy_to_trunk(slot); });
        });
        scene_.host.workers.for_ranges(
            storage_.cuts.size(), 1, [&](std::size_t first, std::size_t count) {
                for (const Cut& cut : std::span(storage_.cuts).subspan(first, count)) {
                    for_each_level(cut.first, [&](std::uint32_t level) { copy_level(level); });
                }
            });
        for (std::uint32_t root = other_.nodes.first_root; root != no_node;
             root = other_.nodes.links[root].next) {
            scene_.nodes.link(copy_of(root), parent_);
        }
        copy_rare_settings();
        scene_.state.nodes_edited += other_.nodes.size;
        return true;
    }

private:
    std::uint32_t copy_of(std::uint32_t index) const {
        // With no branch on `no_node`, which could not be predicted.
        const std::uint32_t none = 0U - static_cast<std::uint32_t>(index == no_node);
        return (shift_ ? index + *shift_ : copies_[index & ~none].index()) | none;
    }

    /// For the levels of one of the other's tiles that hold nodes.
    template <class Visit>
    void for_each_level(std::uint32_t tile, Visit visit) const {
        const Layout& layout = from_.layout;
        for (std::uint32_t level = layout.tiles[tile].first_level;
             level != 0 && layout.levels[level].size != 0; level = layout.levels[level].next) {
            visit(level);
        }
    }

    bool make_room() {
        Room room;
        for (std::uint32_t id = 0; id < from_.layout.tiles.size(); ++id) {
            const Tile& tile = from_.layout.tiles[id];
            room.blocks += groups_for(tile.blocks) * group_size;
            room.levels += from_.layout.height(id);
            room.tiles += id != trunk && tile.size != 0 ? 1 : 0;
        }
        // The blocks are counted in whole groups already, so the tiles need no spare ones.
        Allocator& allocator = scene_.host.allocator;
        return storage_.make_room(allocator, {0, room.levels, room.tiles}) &&
               storage_.make_room(allocator, {room.blocks + from_.layout.height(trunk), 0, 0}) &&
               scene_.grafted_blocks.make_room(allocator, from_.layout.blocks.size());
    }

    /// Lists them as cuts, each with the other's tile as its `first`.
    void add_tiles() {
        storage_.cuts.clear();
        scene_.grafted_blocks.clear();
        scene_.grafted_blocks.resize(from_.layout.blocks.size());
        for (std::uint32_t id = trunk + 1; id < from_.layout.tiles.size(); ++id) {
            const Tile& original = from_.layout.tiles[id];
            if (original.size == 0) {
                continue;
            }
            const std::uint32_t tile = layout_.add_tile();
            for_each_level(id, [&](std::uint32_t from) {
                const std::uint32_t level =
                    layout_.level_after(tile, layout_.tiles[tile].last_level);
                layout_.levels[level].size = from_.layout.levels[from].size;
                from_.layout.for_each_block(from, [&](std::uint32_t block) {
                    scene_.grafted_blocks[block] = layout_.add_block(level);
                });
            });
            Tile& copy = layout_.tiles[tile];
            copy.size = original.size;
            copy.cut_size = original.cut_size;
            copy.arrivals = original.arrivals;
            copy.packed = original.packed;
            layout_.note_edit(tile);
            storage_.cuts.push({.tile = tile, .first = id});
        }
        storage_.follow_layout(scene_.host.workers);
    }

    void count_levels() {
        NodeTable& nodes = scene_.nodes;
        const Buffer<std::uint32_t>& sizes = other_.nodes.level_sizes;
        nodes.level_sizes.resize(std::max(nodes.level_sizes.size(), depth_ + sizes.size()));
        for (std::size_t depth = 0; depth < sizes.size(); ++depth) {
            nodes.level_sizes[depth_ + depth] += sizes[depth];
        }
    }

    /// Slot 0 for a node of the trunk.
    std::uint32_t slot_for(std::uint32_t original) const {
        const std::uint32_t block = scene_.grafted_blocks[block_of(original)];
        return block == 0 ? 0 : block * block_size + lane_of(original);
    }

    void copy_links() {
        constexpr std::size_t grain = 16'384;
        const NodeTable& from = other_.nodes;
        scene_.host.workers.for_ranges(
            from.handles.size(), grain, [&](std::size_t first, std::size_t count) {
                for (std::size_t index = first; index < first + count; ++index) {
                    if (const Node copy = copies_[index]) {
                        const Links& links = from.links[index];
                        scene_.nodes.links[copy.index()] = {
                            copy_of(links.first_child), copy_of(links.next),
                            copy_of(links.previous),
                            static_cast<std::uint16_t>(depth_ + links.depth)};
                        scene_.nodes.user_values[copy.index()] = from.user_values[index];
                        scene_.nodes.handles[copy.index()].slot =
                            slot_for(from.handles[index].slot);
                    }
                }
            });
    }

    /// For a node at the top of a tile or in the trunk, whose parent is in place.
    std::uint32_t new_parent(std::uint32_t slot) const {
        const std::uint32_t above = from_.parent(slot);
        return slot_at(scene_, above == 0 ? parent_ : copy_of(from_.nodes[above]));
    }

    void copy_to_trunk(std::uint32_t from) {
        const std::uint32_t parent = new_parent(from), index = copy_of(from_.nodes[from]);
        const std::uint32_t slot =
            layout_.take_slot(layout_.level_after(trunk, layout_.level_of(parent)));
        storage_.follow_layout();
        storage_.place(slot, index, parent, from_.local(from));
        scene_.nodes.handles[index].slot = slot;
    }

    void copy_level(std::uint32_t level) {
        const Layout& layout = from_.layout;
        const bool top = layout.levels[level].rank == 0;
        const bool off = storage_.is_off(slot_at(scene_, parent_));
        layout.for_each_block(level, [&](std::uint32_t from) {
            const std::uint32_t block = scene_.grafted_blocks[from];
            const Lanes live = layout.blocks[from].live;
            constexpr std::uint32_t ahead = 3;
            if (from + ahead < from_.locals.size() && block + ahead < storage_.locals.size()) {
                prefetch(&from_.locals[from + ahead], sizeof(LocalBlock));
                prefetch(&storage_.locals[block + ahead], sizeof(LocalBlock));
                prefetch(&storage_.worlds[block + ahead], sizeof(WorldBlock));
            }
            layout_.blocks[block].live = live;
            layout_.blocks[block].branches = layout.blocks[from].branches;
            storage_.locals[block] = from_.locals[from];
            storage_.worlds[block] = identities;
            storage_.off[block] = off ? live : 0;
            storage_.history.note_jump(block, live);
            storage_.last_frame.note_absent(block, live);
            copy_lanes(from, block, top);
            if (top) {
                storage_.marks.mark_lanes(layout_, block, live);
            }
        });
    }

    void copy_lanes(std::uint32_t from, std::uint32_t block, bool top) {
        const std::uint32_t* const blocks = scene_.grafted_blocks.data();
        const std::uint32_t *const nodes = &from_.nodes[from * block_size],
                                   first = block * block_size;
        std::transform(nodes, nodes + block_size, &storage_.nodes[first],
                       [&](std::uint32_t index) { return copy_of(index); });
        if (top) {
            return for_each_slot(0, layout_.blocks[block].live, [&](std::uint32_t lane) {
                storage_.set_parent(first + lane, new_parent(from * block_size + lane));
            });
        }
        const ParentLink* const originals = &from_.parents[from * block_size];
        ParentLink* const links = &storage_.parents[first];
        BlockSet parent_blocks = 0;
        for_each_slot(0, layout_.blocks[block].live, [&](std::uint32_t lane) {
            const std::uint32_t above = blocks[originals[lane].block()];
            links[lane] = originals[lane].in_block(above);
            parent_blocks |= set_of(above);
        });
        layout_.blocks[block].parent_blocks |= parent_blocks;
    }

    void copy_rare_settings() {
        from_.layout.for_each_block_in_use([&](std::uint32_t block) {
            for_each_slot(block, from_.special[block] | from_.off[block], [&](std::uint32_t slot) {
                copy_settings(scene_, copy_of(from_.nodes[slot]), other_, from_.nodes[slot]);
            });
        });
    }

    static constexpr WorldBlock identities = [] {
        WorldBlock block;
        for (std::size_t lane = 0; lane < block_size; ++lane) {
            for (std::size_t row = 0; row < 3; ++row) {
                block.values[WorldBlock::offset(lane) + row * WorldBlock::row_stride + row] = 1;
            }
        }
        return block;
    }();

    Scene& scene_;
    Storage& storage_;
    Layout& layout_;
    const Scene& other_;
    const Storage& from_;
    const std::uint32_t parent_;
    const std::size_t depth_;
    const std::span<Node> copies_;
    std::optional<std::uint32_t> shift_;  ///< If every copy's index is so much past its original's.
};

Status try_graft(Scene& scene, const Scene& other, Node parent, std::span<Node> copies) {
    const Parent above(scene, parent);
    if (above.dead) {
        return {Error::dead_handle, no_index, parent};
    }
    if (&scene == &other) {
        return {Error::invalid_argument};
    }
    if (copies.size() < other.nodes.index_count) {
        return {Error::size_mismatch, static_cast<std::uint32_t>(copies.size())};
    }
    const std::size_t size = other.nodes.size, height = other.nodes.level_sizes.size();
    if (size == 0) {
        take_indices(scene, other, copies);
        return {};
    }
    const bool by_tiles = gets_own_tiles(scene, above, size);
    if (const Error error =
            make_room(scene, {size, by_tiles ? 0 : size, height, above.child_depth});
        error != Error::none) {
        return {error};
    }
    if (!make_room_for_records(scene, other.remainders.size(), other.double_records.size())) {
        return {Error::no_memory};
    }
    if (by_tiles) {
        return {TileGraft(scene, other, above, copies).run() ? Error::none : Error::no_memory};
    }
    take_indices(scene, other, copies);
    for (std::uint32_t root = other.nodes.first_root; root != no_node;
         root = other.nodes.links[root].next) {
        copy_subtree(scene, above, other, root, copies);
    }
    return {};
}

}  // namespace

Status graft(Scene& scene, const Scene& other, Node parent, std::span<Node> nodes) noexcept {
    const Zone zone = scene.host.zone("Orrery graft");
    const Status status = try_graft(scene, other, parent, nodes);
    if (!status) {
        std::fill(nodes.begin(), nodes.end(), dead_node);
    }
    return refuse_on_error(scene, "graft", status);
}

}  // namespace orrery::detail
