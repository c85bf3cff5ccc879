#pragma once

#include "jobs/bulk_copy.hpp"
#include "jobs/workers.hpp"
#include "kernels/kernels.hpp"
#include "memory/buffer.hpp"
#include "storage/history.hpp"
#include "storage/last_frame.hpp"
#include "storage/layout.hpp"
#include "storage/lined_order.hpp"
#include "storage/marks.hpp"

#include <cstdint>

namespace orrery::detail {

/// In place of a node's index.
inline constexpr std::uint32_t no_node = 0xFFFFFFFF;

/// A tile that is being cut from the entries of an outline, from `first` up to `end`.
struct Cut {
    std::uint32_t tile = 0;
    std::uint32_t first = 0, end = 0;
    std::uint32_t blocks = 0;
};

/// Everything that is kept by slot. It knows a node only as a number, and nothing of handles.
struct Storage {
    Layout layout;
    Buffer<LocalBlock> locals;
    Buffer<ParentLink> parents;  ///< Slot 0 for a root and in a hole.
    Buffer<WorldBlock> worlds;
    Buffer<std::uint32_t> nodes;  ///< The index of the node in each slot.
    Buffer<Lanes> special;        ///< Those that the kernel may be unable to compute.
    Buffer<Lanes> changed;        ///< Those computed since the change list was cleared.
    Buffer<Lanes> off;            ///< Disabled, or below one that is. Their worlds mean nothing.
    Buffer<Lanes> picked;         ///< Those that a sweep or a repacking is at; otherwise clear.
    LinedOrder lined_order;
    Marks marks;
    History history;
    LastFrame last_frame;

    // Working space, with room for every tile.
    Buffer<std::uint32_t> tile_list;
    Buffer<Cut> cuts;

    /// A slot's bits of `special`, `changed`, `off`, and the masks of the history and the last
    /// frame.
    using SlotFlags = std::uint8_t;

    std::uint32_t parent(std::uint32_t slot) const { return parents[slot].slot(); }
    Trs local(std::uint32_t slot) const { return locals[block_of(slot)].get(lane_of(slot)); }
    bool is_special(std::uint32_t slot) const {
        return (relaxed::load(special[block_of(slot)]) & lane_bit(slot)) != 0;
    }
    bool is_off(std::uint32_t slot) const { return (off[block_of(slot)] & lane_bit(slot)) != 0; }

    /// Whether the stored world is out of date for a reason of the slot's own.
    bool is_stale(std::uint32_t slot) const { return marks.slots[slot] != 0 || is_off(slot); }

    /// Calls `visit(array)` for those beside `locals` and `worlds` whose entries follow their node.
    template <class Visit, class... Others>
    void for_each_optional_array(Visit visit, Others&... others) {
        History::for_each_carried_array(visit, history, others.history...);
        if (last_frame.on()) {
            visit(last_frame.worlds, others.last_frame.worlds...);
        }
    }

    void mark(std::uint32_t slot) { marks.mark(layout, slot); }

    /// Makes room for `room` beside what is in use.
    [[nodiscard]] bool make_room(Allocator& allocator, const Room& room) {
        layout.choose_tile();
        // Counted roughly first, as if nothing were free.
        const Room size = layout.extent();
        return (size.blocks + room.blocks + (room.tiles + 2) * group_size <= capacity_.blocks &&
                size.levels + room.levels <= capacity_.levels &&
                size.tiles + room.tiles <= capacity_.tiles) ||
               make_exact_room(allocator, room);
    }

    bool has_room(const Room& room) const;

    /// Makes room for `room` in all.
    [[nodiscard]] bool reserve(Allocator& allocator, const Room& room);

    /// As `Buffer::touch`.
    void touch();

    /// Switches the history on, with both ticks as the locals are now.
    [[nodiscard]] bool start_history(Allocator& allocator);

    /// Switches the last frame on, with every node absent from it.
    [[nodiscard]] bool start_last_frame(Allocator& allocator, const LastFrame::Moment& moment);

    /// Lets tiles be lined.
    [[nodiscard]] bool start_lined_order(Allocator& allocator);

    /// Gives a storage that has never held a node the history and the last frame of `other`, empty.
    [[nodiscard]] bool start_like(Allocator& allocator, const Storage& other);

    /// Puts a new node under the slot `parent`, and returns its slot.
    std::uint32_t add(std::uint32_t node, std::uint32_t parent, const Trs& local);

    /// Puts the node in `slot` under the slot `parent`, and returns where it then lies. If that is
    /// a new slot, its children have to follow.
    std::uint32_t move(std::uint32_t slot, std::uint32_t parent);

    /// As `move`, to a level that may hold a child of `parent`.
    std::uint32_t move_to(std::uint32_t level, std::uint32_t slot, std::uint32_t parent);

    /// The same, to a slot that has just been taken.
    std::uint32_t move_into(std::uint32_t target, std::uint32_t slot, std::uint32_t parent);

    void remove(std::uint32_t slot) { remove(block_of(slot), lane_bit(slot)); }
    void remove(std::uint32_t block, Lanes lanes);

    /// Hands the nodes of `tile` to `target`, in the slots that they have.
    void merge(std::uint32_t tile, std::uint32_t target);

    /// Makes `Tile::parents` exact.
    void list_trunk_parents(std::uint32_t tile);

    [[nodiscard]] bool make_room_to_copy(Allocator& allocator, const Storage& other);

    /// The arrays are whole once `copy` has finished.
    void assign(const Storage& other, BulkCopy& copy);

    // For the slots that a `Cutter` gives out. Threads may fill distinct tiles at once.

    /// Puts a new node in the slot.
    void place(std::uint32_t slot, std::uint32_t node, std::uint32_t parent, const Trs& local);

    /// Puts in the slot all that `other` has in `from`. Both have the same arrays.
    void place_copy(std::uint32_t slot, std::uint32_t parent, const Storage& other,
                    std::uint32_t from);

    /// Gives every array the length that the layout has.
    void follow_layout() {
        const Room size = layout.extent();
        if (size.blocks != locals.size() || size.levels != marks.levels.size() ||
            size.tiles != marks.spans.size()) {
            resize_arrays();
        }
    }

    /// The same after much growth, with threads sharing the work. The caller has to write the
    /// locals and worlds of every block that a level has taken, but for the level's last.
    void follow_layout(const Workers& workers);

    void set_parent(std::uint32_t slot, std::uint32_t parent);
    SlotFlags flags(std::uint32_t slot) const;
    void add_flags(std::uint32_t slot, SlotFlags flags);

    /// Makes holes of these slots in every array, but not in the layout.
    void wipe(std::uint32_t block, Lanes lanes);

private:
    bool make_exact_room(Allocator& allocator, const Room& room);
    void resize_arrays();

    Room capacity_;
};

}  // namespace orrery::detail
