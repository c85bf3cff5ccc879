// A tile's life. Edits leave it holes and nodes out of order; past a threshold it is repacked. If
// it is then still too small for its levels to fill their blocks, it joins the open tile of its
// height, which is cut up in turn when it has doubled.
//
//     cut -- edits --> loose -- repack --> packed -- too small --> open tile -- repack --> cut

#include "storage/tidy.hpp"

#include "jobs/float_mode.hpp"
#include "storage/cutter.hpp"

#include <cassert>

namespace orrery::detail {
namespace {

/// The nodes that may move for each edit: to keep updates fast, and to keep the pool from growing.
constexpr std::size_t moves_per_edit = 4, moves_per_edit_when_full = 64;

// A tile is repacked when it has fewer nodes than these for each hole, or for each arrival.
constexpr std::size_t loose_density = 10, nodes_per_arrival = 4;

/// Repacking a tile costs about a dozen sweeps of it, and waits for this many.
constexpr std::int64_t sweeps_per_repack = 32, least_order_credit = sweeps_per_repack * tile_goal;

static_assert(packed_density > nodes_per_hole);

class Tidier {
public:
    Tidier(Storage& storage, RepackHost& host)
        : storage_(storage), layout_(storage.layout), host_(host) {}

    Tidied run(std::size_t size, std::size_t edits) {
        const bool was_starved = layout_.state.starved;
        if (was_starved && edits != 0) {
            ask_again();
        }
        layout_.state.peak_size = std::max(layout_.state.peak_size, size);
        examine_edited(moves_per_edit * edits);

        const std::size_t budget = moves_per_edit_when_full * edits;
        while (moved_ < budget && pool_is_full()) {
            const std::uint32_t tile = loosest_tile();
            if (tile == trunk) {
                break;
            }
            layout_.trim(tile);
            if (layout_.tiles[tile].packed) {
                merge(tile);
            } else {
                repack_tile(tile);
            }
            examine_edited(budget);
        }
        restore_order();
        layout_.pool.trim();
        layout_.blocks.resize(layout_.pool.extent());
        storage_.follow_layout();
        return {moved_, layout_.state.starved && !was_starved};
    }

private:
    std::size_t holes(const Tile& tile) const {
        return holes_in(std::max(tile.blocks, tile.holding.groups * group_size), tile.size);
    }

    bool is_open(std::uint32_t id) const {
        const auto& open = layout_.state.open_tiles;
        return std::find(open.begin(), open.end(), id) != open.end();
    }

    void examine_edited(std::size_t budget) {
        while (!layout_.edited_tiles.empty() && moved_ <= budget) {
            const std::uint32_t id = layout_.edited_tiles.pop();
            layout_.tiles[id].edited = false;
            layout_.trim(id);
            if (id == trunk || layout_.tiles[id].size == 0) {
                continue;
            }
            if (layout_.tiles[id].parents.overflowed()) {
                storage_.list_trunk_parents(id);
            }
            if (layout_.tiles[id].starved) {
                continue;
            }
            if (needs_repacking(id)) {
                repack_tile(id);
            } else if (!is_open(id) && !layout_.tiles[id].lined && too_small(id)) {
                merge(id);
            }
        }
    }

    bool needs_repacking(std::uint32_t id) const {
        const Tile& tile = layout_.tiles[id];
        if (tile.packed) {
            return false;
        }
        const std::size_t size = tile.size, height = layout_.height(id);
        const bool open = is_open(id);
        // Even when packed, each level ends in a partial block, and the tile in a partial group.
        const std::size_t partial = (height + group_size) * block_size;
        // Repacking takes a lined tile's characters out of step, so it waits until half are gone.
        const std::size_t allowed = tile.lined ? partial + size
                                    : open || height > dense_height
                                        ? partial + size / nodes_per_hole
                                        : size / loose_density;
        return tile.to_be_cut || size > std::size_t{2} * std::max(tile_goal, tile.cut_size) ||
               holes(tile) > allowed;
    }

    /// Order only makes sweeps faster, so it is they that pay for it, and not the edits.
    void restore_order() {
        std::int64_t& credit = layout_.state.order_credit;
        while (credit >= least_order_credit) {
            std::uint32_t worst = trunk;
            std::uint64_t arrivals = 1, size = nodes_per_arrival;
            for (std::uint32_t id = trunk + 1; id < layout_.tiles.size(); ++id) {
                const Tile& tile = layout_.tiles[id];
                if (tile.size != 0 && tile.arrivals * size > arrivals * tile.size && !tile.packed &&
                    !tile.lined && !tile.starved && !is_open(id)) {
                    worst = id;
                    arrivals = tile.arrivals;
                    size = tile.size;
                }
            }
            credit =
                worst != trunk ? credit - static_cast<std::int64_t>(size) * sweeps_per_repack : 0;
            if (worst != trunk) {
                layout_.trim(worst);
                repack_tile(worst);
            }
        }
    }

    bool too_small(std::uint32_t id) const {
        const Tile& tile = layout_.tiles[id];
        const std::size_t height = layout_.height(id);
        if (!tile.packed) {
            return tile.size < tile_goal / 4;
        }
        return tile.size < tile_goal / 2 ||
               tile.size <
                   (height > dense_height ? least_width * height : packed_density * holes(tile));
    }

    void repack_tile(std::uint32_t id) {
        const StandardFloatMode mode;
        const std::size_t size = layout_.tiles[id].size;
        if (const std::optional<Room> refused = repack(storage_, host_, id)) {
            starve(id, *refused);
        } else {
            moved_ += size;
        }
    }

    void merge(std::uint32_t id) {
        const std::size_t height = layout_.height(id);
        std::uint32_t& open = layout_.state.open_tiles[class_of_height(height)];
        if (open == 0) {
            open = id;
        } else if (const Room room{0, height, 0}; storage_.make_room(host_.allocator(), room)) {
            storage_.merge(id, open);
        } else {
            starve(id, layout_.extent_after(room));
        }
    }

    bool pool_is_full() const {
        const std::size_t peak = layout_.state.peak_size;
        return layout_.pool.blocks_held() * block_size > peak + peak / nodes_per_hole;
    }

    /// The tile with the greatest share of holes, or the trunk if none has too many.
    std::uint32_t loosest_tile() const {
        std::uint32_t loosest = trunk;
        std::uint64_t its_holes = 1, its_size = nodes_per_hole;
        for (std::uint32_t id = trunk + 1; id < layout_.tiles.size(); ++id) {
            const Tile& tile = layout_.tiles[id];
            if (tile.size != 0 && holes(tile) * its_size > its_holes * tile.size && !tile.starved &&
                layout_.height(id) <= dense_height && !is_open(id) &&
                (id != layout_.state.lined_tile || holes(tile) > tile_goal / 2)) {
                loosest = id;
                its_holes = holes(tile);
                its_size = tile.size;
            }
        }
        return loosest;
    }

    void starve(std::uint32_t id, const Room& wanted) {
        layout_.tiles[id].starved = layout_.state.starved = true;
        layout_.state.wanted = wanted;
    }

    /// With half as much again, so that an allocator that gives a little at a time does not make
    /// each frame plan the tile anew.
    static Room grown(const Room& room) {
        return {room.blocks, room.levels + room.levels / 2, room.tiles + room.tiles / 2};
    }

    void ask_again() {
        if (!storage_.reserve(host_.allocator(), grown(layout_.state.wanted))) {
            return;
        }
        layout_.state.starved = false;
        for (std::uint32_t id = 0; id < layout_.tiles.size(); ++id) {
            if (std::exchange(layout_.tiles[id].starved, false)) {
                layout_.note_edit(id);
            }
        }
    }

    Storage& storage_;
    Layout& layout_;
    RepackHost& host_;
    std::size_t moved_ = 0;
};

}  // namespace

Tidied tidy(Storage& storage, RepackHost& host, std::size_t size, std::size_t edits,
            std::size_t swept) {
    assert(storage.marks.any == 0 && "repacking does not carry marks");
    std::int64_t& credit = storage.layout.state.order_credit;
    credit += static_cast<std::int64_t>(swept);
    if (edits == 0 && storage.layout.edited_tiles.empty() && credit < least_order_credit) {
        return {};
    }
    return Tidier(storage, host).run(size, edits);
}

}  // namespace orrery::detail
