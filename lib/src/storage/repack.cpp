// Repacking turns one tile into one or more with no holes, and hoists the tops of its large
// subtrees into the trunk. After a load that tile is the whole scene, so the work is linear and
// done in place: worlds can be computed again, and meanwhile their 48 bytes a slot serve as working
// space.
//
//     bytes  0..43   first the plan for this slot's node, then the data on its way to this slot
//     bytes 44..47   the slot that this slot's node goes to

#include "storage/repack.hpp"

#include <cassert>
#include <cstring>
#include <span>

namespace orrery::detail {
namespace {

/// A tile is cut no narrower than this, on average, or its vectors would run half empty.
constexpr std::size_t least_width = 2 * block_size;

class Repack {
public:
    Repack(Storage& storage, Allocator& allocator, RepackListener& listener, std::uint32_t tile)
        : storage_(storage),
          layout_(storage.layout),
          allocator_(allocator),
          listener_(listener),
          tile_(tile) {}

    void run() {
        storage_.tile_list.clear();
        measure_subtrees();
        if (!plan_levels() || !make_room_for_blocks()) {
            abandon();
            return;
        }
        choose_slots();
        carry_data();
        if (hoisted_ != 0) {
            listener_.recompute(trunk);
        }
        for (const std::uint32_t tile : storage_.tile_list) {
            layout_.tiles[tile].limit = 2 * std::max(tile_goal, layout_.tiles[tile].size);
            listener_.recompute(tile);
        }
    }

private:
    struct Plan {
        std::uint32_t size = 1;
        std::uint32_t height = 1;
        std::uint32_t level = 0;
        std::uint32_t first_child = 0, last_child = 0, next_sibling = 0;
        bool hoisted = false;
    };

    struct Identity {
        std::uint32_t node;
        std::uint32_t parent;
        Storage::SlotFlags flags;
    };

    static constexpr std::size_t target_offset = sizeof(World) - sizeof(std::uint32_t);

    std::byte* space(std::uint32_t slot) const {
        return reinterpret_cast<std::byte*>(storage_.worlds.data()) + slot * sizeof(World);
    }

    template <class T>
    T load(std::uint32_t slot, std::size_t offset = 0) const {
        T value;
        std::memcpy(static_cast<void*>(&value), space(slot) + offset, sizeof value);
        return value;
    }

    template <class T>
    void store(std::uint32_t slot, const T& value, std::size_t offset = 0) {
        static_assert(sizeof value <= target_offset);
        std::memcpy(space(slot) + offset, &value, sizeof value);
    }

    std::uint32_t target(std::uint32_t slot) const {
        return load<std::uint32_t>(slot, target_offset);
    }

    template <class Visit>
    void for_each_node(std::uint32_t level, Visit visit) {
        layout_.for_each_block(level, [&](std::uint32_t block) {
            for_each_slot(block, layout_.blocks[block].live, visit);
        });
    }

    void measure_subtrees() {
        const Tile& tile = layout_.tiles[tile_];
        for (std::uint32_t level = tile.first_level; level != 0;
             level = layout_.levels[level].next) {
            for_each_node(level, [&](std::uint32_t slot) { store(slot, Plan{}); });
        }
        for (std::uint32_t level = tile.last_level; level != 0;
             level = layout_.levels[level].previous) {
            for_each_node(level, [&](std::uint32_t slot) {
                auto plan = load<Plan>(slot);
                if (plan.hoisted ||
                    (plan.size > tile_goal / 2 && plan.size > least_width * plan.height)) {
                    plan.hoisted = true;
                    store(slot, plan);
                    ++hoisted_;
                }
                if (level != tile.first_level) {
                    add_to_parent(slot, plan);
                }
            });
        }
    }

    void add_to_parent(std::uint32_t slot, const Plan& plan) {
        const std::uint32_t parent = storage_.parent(slot);
        auto above = load<Plan>(parent);
        above.size += plan.size;
        above.height = std::max(above.height, plan.height + 1);
        above.hoisted = above.hoisted || plan.hoisted;
        if (above.first_child == 0) {
            above.first_child = slot;
        } else {
            store(above.last_child, slot, offsetof(Plan, next_sibling));
        }
        above.last_child = slot;
        store(parent, above);
    }

    /// Gives each node a level. The sizes of the new tiles' levels count what they will hold.
    bool plan_levels() {
        unassigned_ = layout_.tiles[tile_].size - hoisted_;
        bool planned = true;
        const std::uint32_t first = layout_.tiles[tile_].first_level;
        for (std::uint32_t level = first; level != 0 && planned;
             level = layout_.levels[level].next) {
            for_each_node(level, [&](std::uint32_t slot) {
                const std::uint32_t parent = storage_.parent(slot);
                planned = planned && plan_level(slot, level == first ? layout_.level_of(parent)
                                                                     : load<Plan>(parent).level);
            });
        }
        return planned;
    }

    bool plan_level(std::uint32_t slot, std::uint32_t parent_level) {
        auto plan = load<Plan>(slot);
        if (layout_.levels[parent_level].tile != trunk) {
            plan.level = layout_.levels[parent_level].next;
        } else if (!storage_.make_room(allocator_, {0, plan.hoisted ? 1 : plan.height, 1})) {
            return false;
        } else {
            plan.level = plan.hoisted ? layout_.level_after(trunk, parent_level) : admit(plan);
        }
        if (!plan.hoisted) {
            ++layout_.levels[plan.level].size;
        }
        store(slot, plan);
        return true;
    }

    /// Finds a tile for a whole subtree, and returns its first level.
    std::uint32_t admit(const Plan& subtree) {
        const bool full = filled_ >= tile_goal && filled_ >= least_width * height_ &&
                          unassigned_ >= tile_goal / 2;
        if (full || storage_.tile_list.empty()) {
            storage_.tile_list.push(layout_.add_tile());
            filled_ = height_ = 0;
        }
        const std::uint32_t tile = storage_.tile_list.back();
        for (; height_ < subtree.height; ++height_) {
            layout_.level_after(tile, layout_.tiles[tile].last_level);
        }
        filled_ += subtree.size;
        unassigned_ -= subtree.size;
        return layout_.tiles[tile].first_level;
    }

    template <class Visit>
    void for_each_new_level(Visit visit) {
        for (const std::uint32_t tile : storage_.tile_list) {
            for (std::uint32_t level = layout_.tiles[tile].first_level; level != 0;
                 level = layout_.levels[level].next) {
                visit(level);
            }
        }
    }

    std::size_t blocks_for(std::uint32_t level) const {
        return (layout_.levels[level].size + block_size - 1) / block_size;
    }

    bool make_room_for_blocks() {
        const std::size_t trunk_levels = layout_.levels[layout_.tiles[trunk].last_level].rank + 1;
        std::size_t blocks = std::min(hoisted_, hoisted_ / block_size + trunk_levels);
        for_each_new_level([&](std::uint32_t level) { blocks += blocks_for(level); });
        return storage_.make_room(
            allocator_,
            {blocks - std::min<std::size_t>(blocks, layout_.tiles[tile_].blocks), 0, 0});
    }

    void abandon() {
        for (const std::uint32_t tile : storage_.tile_list) {
            layout_.trim(tile);
        }
        layout_.trim(trunk);
        storage_.follow_layout();
        listener_.recompute(tile_);
    }

    void choose_slots() {
        // The old blocks are taken again lowest first, so that each new tile is one run of memory.
        // Taking them leaves their numbers where they are, at the end of the free list.
        const std::size_t count = layout_.tiles[tile_].blocks;
        layout_.release_blocks(tile_);
        old_blocks_ = {layout_.free_blocks.end() - count, count};
        for_each_new_level([&](std::uint32_t level) {
            for (std::size_t blocks = blocks_for(level); blocks != 0; --blocks) {
                layout_.add_block(level);
            }
            layout_.levels[level].size = 0;
        });
        for_each_old_slot([&](std::uint32_t slot) {
            if (storage_.nodes[slot] == no_node) {
                store(slot, std::uint32_t{0}, target_offset);
            } else if (const auto plan = load<Plan>(slot); plan.hoisted) {
                store(slot, layout_.take_slot(plan.level), target_offset);
            } else if (layout_.levels[plan.level].rank == 0) {
                choose_for_subtree(slot);
            }
        });
        const bool was_open = layout_.open_tile == tile_;
        layout_.trim(tile_);
        if (was_open) {
            layout_.open_tile = storage_.tile_list.back();
        }
        storage_.follow_layout();
    }

    /// Depth first, which leaves each level in the order of its parents.
    void choose_for_subtree(std::uint32_t top) {
        assert(!load<Plan>(top).hoisted);
        for (std::uint32_t slot = top;;) {
            const auto plan = load<Plan>(slot);
            store(slot, layout_.take_slot(plan.level), target_offset);
            if (plan.first_child != 0) {
                slot = plan.first_child;
                continue;
            }
            while (slot != top && load<Plan>(slot).next_sibling == 0) {
                slot = storage_.parent(slot);
            }
            if (slot == top) {
                return;
            }
            slot = load<Plan>(slot).next_sibling;
        }
    }

    template <class Visit>
    void for_each_old_slot(Visit visit) {
        for (std::size_t i = old_blocks_.size(); i-- > 0;) {
            for_each_slot(old_blocks_[i], all_lanes, visit);
        }
    }

    template <class Visit>
    void for_each_move(Visit visit) {
        for_each_old_slot([&](std::uint32_t slot) {
            if (const std::uint32_t to = target(slot)) {
                visit(slot, to);
            }
        });
    }

    void carry(Buffer<LocalBlock>& blocks) {
        for_each_move([&](std::uint32_t from, std::uint32_t to) {
            store(to, blocks[block_of(from)].get(lane_of(from)));
        });
        for_each_move([&](std::uint32_t, std::uint32_t to) {
            blocks[block_of(to)].set(lane_of(to), load<Trs>(to));
        });
    }

    void carry(Buffer<WorldBlock>& worlds) {
        for (std::size_t row = 0; row < 3; ++row) {
            const auto place = [&](std::uint32_t slot) {
                return reinterpret_cast<float*>(worlds.data()) + WorldBlock::offset(slot) +
                       row * WorldBlock::row_stride;
            };
            for_each_move([&](std::uint32_t from, std::uint32_t to) {
                std::memcpy(space(to), place(from), 4 * sizeof(float));
            });
            for_each_move([&](std::uint32_t, std::uint32_t to) {
                std::memcpy(place(to), space(to), 4 * sizeof(float));
            });
        }
    }

    void carry_data() {
        carry(storage_.locals);
        storage_.history.for_each_carried_array([&](auto& array) { carry(array); });
        // The old blocks are picked, to tell the parents that move from those that do not.
        for (const std::uint32_t block : old_blocks_) {
            storage_.picked[block] = all_lanes;
        }
        for_each_move([&](std::uint32_t from, std::uint32_t to) {
            const std::uint32_t parent = storage_.parent(from);
            store(to, Identity{storage_.nodes[from],
                               storage_.picked[block_of(parent)] != 0 ? target(parent) : parent,
                               storage_.flags(from)});
        });
        for (const std::uint32_t block : old_blocks_) {
            storage_.picked[block] = 0;
            storage_.wipe(block, all_lanes);
        }
        for_each_move([&](std::uint32_t, std::uint32_t to) {
            const auto identity = load<Identity>(to);
            storage_.nodes[to] = identity.node;
            storage_.set_parent(to, identity.parent);
            storage_.add_flags(to, identity.flags);
            storage_.marks.blocks[block_of(to)] = Marks::written;
            listener_.relocate(identity.node, to);
        });
    }

    Storage& storage_;
    Layout& layout_;
    Allocator& allocator_;
    RepackListener& listener_;
    const std::uint32_t tile_;
    std::span<const std::uint32_t> old_blocks_;
    std::size_t hoisted_ = 0;
    std::size_t unassigned_ = 0;

    // Of the new tile that is being filled.
    std::size_t filled_ = 0;
    std::size_t height_ = 0;
};

}  // namespace

void repack(Storage& storage, Allocator& allocator, RepackListener& listener, std::uint32_t tile) {
    assert(tile != trunk && storage.layout.tiles[tile].size != 0);
    Repack(storage, allocator, listener, tile).run();
}

}  // namespace orrery::detail
