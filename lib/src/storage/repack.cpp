// Repacking turns one tile into one or more packed ones, and hoists the tops of its large subtrees
// into the trunk. After many single `create` calls that tile is the whole scene, so the work is
// linear and done in place: worlds can be computed again, and meanwhile their 48 bytes a slot serve
// as working space. First they hold a `Note` on the slot's node, and then what is on its way there.

#include "storage/repack.hpp"

#include "storage/cutter.hpp"

#include <cassert>
#include <cstring>

namespace orrery::detail {
namespace {

class Repack {
public:
    Repack(Storage& storage, RepackHost& host, std::uint32_t tile)
        : storage_(storage),
          layout_(storage.layout),
          host_(host),
          tile_(tile),
          was_lined_(layout_.tiles[tile].lined),
          moves_(host.outline_space(layout_.tiles[tile].size)) {}

    std::optional<Room> run() {
        outline();
        Cutter cutter(storage_, host_.allocator(), moves_);
        if (!cutter.plan(layout_.tiles[tile_].holding.groups)) {
            cutter.abandon();
            host_.recompute(tile_);
            return cutter.wanted();
        }
        layout_.release_blocks(tile_);
        cutter.fill([&](const OutlineEntry& entry, std::uint32_t to) { choose(entry.id, to); });
        layout_.trim(tile_);
        for (OutlineEntry& move : moves_) {
            move.place = load<Note>(move.id).target;
        }
        storage_.for_each_optional_array([&](auto& array) { carry(array); });
        carry_nodes();
        if (cutter.hoists()) {
            host_.recompute(trunk);
        }
        for (const Cut& cut : storage_.cuts) {
            host_.recompute(cut.tile);
        }
        return std::nullopt;
    }

private:
    struct Note {
        std::uint64_t for_outliner;
        std::uint32_t target;
        std::uint32_t parent_moves;  ///< 0 or 1.
    };

    struct Parcel {
        Trs local;
        std::uint64_t node : 28, parent : 28, flags : 8;
    };

    std::byte* space(std::uint32_t slot) const {
        return reinterpret_cast<std::byte*>(storage_.worlds.data()) + slot * sizeof(World);
    }

    template <class T>
    T load(std::uint32_t slot) const {
        T value;
        std::memcpy(static_cast<void*>(&value), space(slot), sizeof value);
        return value;
    }

    template <class T>
    void store(std::uint32_t slot, const T& value) {
        static_assert(sizeof value <= sizeof(World));
        std::memcpy(space(slot), &value, sizeof value);
    }

    void outline() {
        Outliner outliner(space(0), sizeof(World), moves_);
        const Buffer<Level>& levels = layout_.levels;
        const std::uint32_t first = layout_.tiles[tile_].first_level;
        const auto parent_of = [&](std::uint32_t slot, std::uint32_t level) {
            return level == first ? Outliner::outside : storage_.parent(slot);
        };
        for (std::uint32_t level = first; level != 0; level = levels[level].next) {
            layout_.for_each_node(level, [&](std::uint32_t slot) {
                store(slot, Note{0, 0, level != first ? 1U : 0U});
                outliner.begin(slot);
            });
        }
        for (std::uint32_t level = layout_.tiles[tile_].last_level; level != 0;
             level = levels[level].previous) {
            layout_.for_each_node(
                level, [&](std::uint32_t slot) { outliner.measure(slot, parent_of(slot, level)); });
        }
        for (std::uint32_t level = first; level != 0; level = levels[level].next) {
            const auto list = [&](std::uint32_t slot) {
                const std::uint32_t above = level == first ? storage_.parent(slot) : 0;
                outliner.list(slot, parent_of(slot, level),
                              above == 0 ? 0 : levels[layout_.level_of(above)].rank + 1);
            };
            // What is switched off comes last, so that a sweep skips it in whole blocks.
            layout_.for_each_block(level, [&](std::uint32_t id) {
                for_each_slot(id, without(layout_.blocks[id].live, storage_.off[id]), list);
            });
            layout_.for_each_block(
                level, [&](std::uint32_t id) { for_each_slot(id, storage_.off[id], list); });
        }
        outliner.finish();
    }

    /// Notes where the node goes, and gives it its parent's new slot.
    void choose(std::uint32_t from, std::uint32_t to) {
        auto note = load<Note>(from);
        note.target = to;
        store(from, note);
        if (note.parent_moves != 0) {
            storage_.parents[from] = ParentLink(load<Note>(storage_.parent(from)).target);
        }
    }

    template <class Visit>
    void for_each_move(Visit visit) {
        for (const OutlineEntry move : moves_) {
            visit(move.id, move.place);
        }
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
        for_each_move([&](std::uint32_t from, std::uint32_t to) {
            store(to, load_world(worlds.data(), from));
        });
        for_each_move([&](std::uint32_t, std::uint32_t to) {
            store_world(worlds.data(), to, load<World>(to));
        });
    }

    void carry_nodes() {
        for_each_move([&](std::uint32_t from, std::uint32_t to) {
            constexpr std::uint32_t field = (1U << 28) - 1;
            store(to, Parcel{storage_.local(from), storage_.nodes[from] & field,
                             storage_.parent(from) & field, storage_.flags(from)});
        });
        for_each_move([&](std::uint32_t from, std::uint32_t) {
            if (storage_.nodes[from] != no_node) {
                storage_.wipe(block_of(from), all_lanes);
            }
        });
        for_each_move([&](std::uint32_t from, std::uint32_t to) {
            const auto parcel = load<Parcel>(to);
            const std::uint32_t node = parcel.node;
            storage_.locals[block_of(to)].set(lane_of(to), parcel.local);
            storage_.nodes[to] = node;
            storage_.set_parent(to, parcel.parent);
            if (parcel.flags != 0) {
                storage_.add_flags(to, parcel.flags);
            }
            storage_.marks.blocks[block_of(to)] = Marks::written;
            if (to != from || was_lined_) {
                host_.relocate(node, to);
            }
        });
    }

    Storage& storage_;
    Layout& layout_;
    RepackHost& host_;
    const std::uint32_t tile_;
    const bool was_lined_;

    /// The tile's outline by slot. Once the slots are chosen, each entry's place is its new one.
    const std::span<OutlineEntry> moves_;
};

}  // namespace

std::optional<Room> repack(Storage& storage, RepackHost& host, std::uint32_t tile) {
    assert(tile != trunk && storage.layout.tiles[tile].size != 0);
    return Repack(storage, host, tile).run();
}

}  // namespace orrery::detail
