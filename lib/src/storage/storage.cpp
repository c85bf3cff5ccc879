#include "storage/storage.hpp"

#include <cassert>

namespace orrery::detail {
namespace {

// The kernel holds the offset of a world, in floats, in 32 bits.
constexpr std::size_t max_blocks = std::size_t{1} << 24;

/// The arrays that a storage has only once they are wanted.
struct Extras {
    bool history = false, last_frame = false, lined_order = false;
};

Extras extras_of(const Storage& storage) {
    return {storage.history.on(), storage.last_frame.on(), storage.lined_order.on()};
}

// These two list every array once, as visit(length for `size`, the array of each `storage`).

template <class Visit, class... Storages>
void for_each_column(const Room& size, Extras extras, Visit visit, Storages&... storage) {
    const std::size_t slots = size.blocks * block_size;
    visit(size.blocks, storage.locals...);
    visit(slots, storage.parents...);
    visit(size.blocks, storage.worlds...);
    visit(slots, storage.nodes...);
    visit(size.blocks, storage.special...);
    visit(size.blocks, storage.changed...);
    visit(size.blocks, storage.off...);
    visit(size.blocks, storage.picked...);
    Marks::for_each_array(size, visit, storage.marks...);
    if (extras.last_frame) {
        LastFrame::for_each_array(size, visit, storage.last_frame...);
    }
    if (extras.history) {
        History::for_each_array(size, visit, storage.history...);
    }
    if (extras.lined_order) {
        visit(size.blocks, storage.lined_order.links...);
        visit(size.blocks, storage.lined_order.picked...);
    }
}

template <class Visit, class... Storages>
void for_each_array(const Room& size, Extras extras, Visit visit, Storages&... storage) {
    for_each_column(size, extras, visit, storage...);
    visit(size.blocks, storage.layout.blocks...);

    visit(size.levels, storage.layout.levels...);
    visit(size.levels, storage.layout.free_levels...);
    visit(size.tiles, storage.layout.tiles...);
    visit(size.tiles, storage.layout.free_tiles...);
    visit(size.tiles, storage.layout.edited_tiles...);
    visit(size.tiles, storage.layout.vacant_tiles...);
    visit(size.tiles, storage.tile_list...);
    visit(size.tiles, storage.cuts...);
}

bool reserve_arrays(Storage& storage, Allocator& allocator, const Room& size, Extras extras) {
    bool reserved = size.blocks <= max_blocks;
    for_each_array(
        size, extras,
        [&](std::size_t length, auto& array) {
            reserved = reserved && array.reserve(allocator, length);
        },
        storage);
    return reserved && storage.layout.pool.reserve(allocator, size.blocks);
}

/// With this for a size, an array's length is its entries for each block, or else 0.
constexpr Room one_block{1, 0, 0};

Room greater(const Room& a, const Room& b) {
    return {std::max(a.blocks, b.blocks), std::max(a.levels, b.levels), std::max(a.tiles, b.tiles)};
}

/// Calls visit(lanes, bit) for each of a block's masks that follow a node from slot to slot.
template <class Self, class Visit>
void for_each_mask(Self& storage, std::uint32_t block, Visit visit) {
    visit(storage.special[block], 1U);
    visit(storage.changed[block], 2U);
    visit(storage.off[block], 4U);
    if (storage.last_frame.on()) {
        visit(storage.last_frame.computed[block], 8U);
        visit(storage.last_frame.absent[block], 16U);
    }
    unsigned bit = 16;
    History::for_each_mask(storage.history, block, [&](auto& lanes) { visit(lanes, bit *= 2); });
}

void copy_slot(Buffer<LocalBlock>& locals, std::uint32_t to, const Buffer<LocalBlock>& source,
               std::uint32_t from) {
    locals[block_of(to)].set(lane_of(to), source[block_of(from)].get(lane_of(from)));
}

void copy_slot(Buffer<WorldBlock>& worlds, std::uint32_t to, const Buffer<WorldBlock>& source,
               std::uint32_t from) {
    store_world(worlds.data(), to, load_world(source.data(), from));
}

}  // namespace

bool Storage::has_room(const Room& room) const {
    const Room needed = layout.extent_after(room);
    return needed.blocks <= capacity_.blocks && needed.levels <= capacity_.levels &&
           needed.tiles <= capacity_.tiles;
}

bool Storage::make_exact_room(Allocator& allocator, const Room& room) {
    if (has_room(room)) {
        return true;
    }
    const Room needed = layout.extent_after(room);
    const auto grown = [](std::size_t capacity, std::size_t count) {
        return count <= capacity ? capacity : Buffer<Block>::grown(capacity, count);
    };
    // Blocks are most of a small scene's memory, so the first few come two at a time.
    const std::size_t most_blocks =
        needed.blocks < shared_groups * group_size ? needed.blocks | 1U : SIZE_MAX;
    return reserve(allocator,
                   {std::min(grown(capacity_.blocks, needed.blocks), most_blocks),
                    grown(capacity_.levels, needed.levels), grown(capacity_.tiles, needed.tiles)});
}

bool Storage::reserve(Allocator& allocator, const Room& room) {
    const Room capacity = greater(greater(capacity_, room), {1, 1, 1});
    if (!reserve_arrays(*this, allocator, capacity, extras_of(*this))) {
        return false;
    }
    capacity_ = capacity;
    if (layout.blocks.empty()) {
        layout.blocks.resize(layout.pool.extent());
        layout.levels.push({});
        layout.tiles.push({});
        follow_layout();
        store_world(worlds.data(), 0, {});
    }
    return true;
}

void Storage::touch() {
    for_each_array(
        {}, extras_of(*this), [](std::size_t, auto& array) { array.touch(); }, *this);
}

bool Storage::start_history(Allocator& allocator) {
    if (!reserve(allocator, {}) ||
        !reserve_arrays(*this, allocator, capacity_, {.history = true})) {
        return false;
    }
    history.start(layout, locals);
    return true;
}

bool Storage::start_last_frame(Allocator& allocator, const LastFrame::Moment& moment) {
    if (!reserve(allocator, {}) ||
        !reserve_arrays(*this, allocator, capacity_, {.last_frame = true})) {
        return false;
    }
    last_frame.moment = moment;
    LastFrame::for_each_array(
        layout.extent(), [](std::size_t length, auto& array) { array.resize(length); }, last_frame);
    store_world(last_frame.worlds.data(), 0, {});
    for (std::size_t block = 0; block < layout.blocks.size(); ++block) {
        last_frame.absent[block] = layout.blocks[block].live;
    }
    return true;
}

bool Storage::start_lined_order(Allocator& allocator) {
    if (!reserve_arrays(*this, allocator, capacity_, {.lined_order = true})) {
        return false;
    }
    lined_order.links.resize(layout.blocks.size());
    lined_order.picked.resize(layout.blocks.size());
    return true;
}

bool Storage::start_like(Allocator& allocator, const Storage& other) {
    if (!reserve(allocator, {}) || (other.history.on() && !start_history(allocator)) ||
        (other.last_frame.on() && !start_last_frame(allocator, other.last_frame.moment))) {
        return false;
    }
    history.assign_state(other.history);
    return true;
}

std::uint32_t Storage::add(std::uint32_t node, std::uint32_t parent, const Trs& local) {
    assert(parent == 0 || nodes[parent] != no_node);
    const std::uint32_t slot = layout.take_slot(layout.level_under(parent));
    follow_layout();
    place(slot, node, parent, local);
    return slot;
}

void Storage::place(std::uint32_t slot, std::uint32_t node, std::uint32_t parent,
                    const Trs& local) {
    locals[block_of(slot)].set(lane_of(slot), local);
    store_world(worlds.data(), slot, {});
    nodes[slot] = node;
    set_parent(slot, parent);
    mark(slot);
    marks.fresh[block_of(slot)] |= lane_bit(slot);
    history.note_jump(slot);
    last_frame.note_absent(block_of(slot), lane_bit(slot));
    off[block_of(slot)] |= is_off(parent) ? lane_bit(slot) : Lanes{0};
}

void Storage::place_copy(std::uint32_t slot, std::uint32_t parent, const Storage& other,
                         std::uint32_t from) {
    const auto carry = [&](auto& array, const auto& source) {
        copy_slot(array, slot, source, from);
    };
    carry(locals, other.locals);
    carry(worlds, other.worlds);
    for_each_optional_array(carry, other);
    nodes[slot] = other.nodes[from];
    set_parent(slot, parent);
    add_flags(slot, other.flags(from));
    if (other.marks.slots[from] != 0) {
        mark(slot);
    }
    marks.blocks[block_of(slot)] |= Marks::written;
}

std::uint32_t Storage::move(std::uint32_t slot, std::uint32_t parent) {
    return move_to(layout.level_under(parent, slot), slot, parent);
}

std::uint32_t Storage::move_to(std::uint32_t level, std::uint32_t slot, std::uint32_t parent) {
    assert(nodes[slot] != no_node && slot != parent);
    if (level == layout.level_of(slot)) {
        set_parent(slot, parent);
        return slot;
    }
    return move_into(layout.take_slot(level), slot, parent);
}

std::uint32_t Storage::move_into(std::uint32_t target, std::uint32_t slot, std::uint32_t parent) {
    follow_layout();
    place_copy(target, parent, *this, slot);
    remove(slot);
    return target;
}

void Storage::remove(std::uint32_t block, Lanes lanes) {
    wipe(block, lanes);
    layout.release_slots(block, lanes);
    if (layout.blocks[block].live == 0) {
        marks.blocks[block] = 0;
    }
}

void Storage::merge(std::uint32_t tile, std::uint32_t target) {
    layout.merge(tile, target);
    follow_layout();
    list_trunk_parents(target);
}

void Storage::list_trunk_parents(std::uint32_t tile) {
    TrunkParents found;
    layout.for_each_node(layout.tiles[tile].first_level, [&](std::uint32_t slot) {
        if (parent(slot) != 0) {
            found.add(parent(slot));
        }
    });
    layout.tiles[tile].parents = found;
}

bool Storage::make_room_to_copy(Allocator& allocator, const Storage& other) {
    return reserve(allocator, other.layout.extent()) &&
           reserve_arrays(*this, allocator, capacity_, extras_of(other));
}

void Storage::assign(const Storage& other, BulkCopy& copy) {
    const auto assign_array = [&](std::size_t per_block, auto& to, const auto& from) {
        if (per_block == 0) {
            return to.assign(from, copy);
        }
        // All free blocks are alike, so a region that is free on both sides needs no copying.
        const std::size_t known_regions = to.size() / per_block / BlockPool::region_size;
        to.assign_stretches(from, per_block * BlockPool::region_size, copy,
                            [&](std::size_t region) {
                                return region < known_regions && layout.pool.region_free(region) &&
                                       other.layout.pool.region_free(region);
                            });
    };
    for_each_array(one_block, {true, true, true}, assign_array, *this, other);
    layout.pool.assign(other.layout.pool);
    layout.state = other.layout.state;
    marks.assign_state(other.marks);
    history.assign_state(other.history);
    last_frame.moment = other.last_frame.moment;
    if (layout.blocks.empty()) {
        // `other` has never held a node. The next `make_room` places the first block anew.
        capacity_ = {};
    }
}

void Storage::resize_arrays() {
    nodes.resize(layout.blocks.size() * block_size, no_node);
    for_each_column(
        layout.extent(), extras_of(*this),
        [](std::size_t length, auto& array) { array.resize(length); }, *this);
}

void Storage::follow_layout(const Workers& workers) {
    const std::size_t known = locals.size(), blocks = layout.blocks.size();
    for_each_column(
        one_block, extras_of(*this),
        [&](std::size_t per_block, auto& array) {
            array.resize_for_overwrite(per_block == 0 ? array.size() : per_block * blocks);
        },
        *this);
    const auto is_written_by_caller = [&](const void* array) {
        return array == locals.data() || array == worlds.data();
    };
    // A huge page of worlds.
    constexpr std::size_t grain = 2048;
    workers.for_ranges(blocks - known, grain, [&](std::size_t first, std::size_t count) {
        for_each_column(
            one_block, extras_of(*this),
            [&](std::size_t per_block, auto& array) {
                if (!is_written_by_caller(array.data())) {
                    std::uninitialized_value_construct_n(array.data() + (known + first) * per_block,
                                                         count * per_block);
                }
            },
            *this);
        std::fill_n(nodes.data() + (known + first) * block_size, count * block_size, no_node);
        for (std::size_t id = known + first; id < known + first + count; ++id) {
            const Block& block = layout.blocks[id];
            if (block.level == 0 || block.next == layout.levels[block.level].first_block) {
                std::construct_at(locals.data() + id);
                std::construct_at(worlds.data() + id);
            }
        }
    });
    follow_layout();
}

void Storage::set_parent(std::uint32_t slot, std::uint32_t parent) {
    assert((layout.tile_of(parent) == trunk ||
            layout.levels[layout.level_of(slot)].previous == layout.level_of(parent)) &&
           "a parent is computed before its child");
    Block& block = layout.blocks[block_of(slot)];
    parents[slot] = ParentLink(parent);
    block.parent_blocks |= set_of(block_of(parent));
    block.roots = parent == 0 ? block.roots | lane_bit(slot) : without(block.roots, lane_bit(slot));

    Lanes& branches = layout.blocks[block_of(parent)].branches;
    const Level& level = layout.levels[block.level];
    if (level.rank != 0) {
        branches |= lane_bit(parent);
        if (block.lined && !lined_order.holds_for(slot, parent)) {
            layout.tiles[level.tile].first_in_order = 0;
        }
        return;
    }
    // Other tiles may be filled under the same parent at once.
    relaxed::set_bits(branches, lane_bit(parent));
    if (parent != 0) {
        TrunkParents& tile_parents = layout.tiles[level.tile].parents;
        tile_parents.add(parent);
        if (tile_parents.overflowed()) {
            layout.note_edit(level.tile);
        }
    }
}

Storage::SlotFlags Storage::flags(std::uint32_t slot) const {
    unsigned flags = 0;
    for_each_mask(*this, block_of(slot), [&](Lanes lanes, unsigned bit) {
        flags |= (lanes & lane_bit(slot)) != 0 ? bit : 0;
    });
    return static_cast<SlotFlags>(flags);
}

void Storage::add_flags(std::uint32_t slot, SlotFlags flags) {
    for_each_mask(*this, block_of(slot), [&](Lanes& lanes, unsigned bit) {
        lanes |= (flags & bit) != 0 ? lane_bit(slot) : Lanes{0};
    });
}

void Storage::wipe(std::uint32_t block, Lanes lanes) {
    for_each_mask(*this, block, [&](Lanes& mask, unsigned) { mask = without(mask, lanes); });
    marks.fresh[block] = without(marks.fresh[block], lanes);
    if (lanes == all_lanes) {
        std::fill_n(&parents[block * block_size], block_size, ParentLink{});
        std::fill_n(&nodes[block * block_size], block_size, no_node);
        marks.clear_lanes(block);
        return;
    }
    for_each_slot(block, lanes, [&](std::uint32_t slot) {
        parents[slot] = {};
        nodes[slot] = no_node;
        marks.slots[slot] = 0;
    });
}

}  // namespace orrery::detail
