// A sweep goes down each tile a level at a time, and picks the lanes to compute: those that are
// marked, and those whose parent it has just picked. The same code serves one moved leaf and a
// scene in which everything moves, because it asks the cheapest question first:
//
//     tile    not marked, and its parents have not changed       skip it
//     level   not marked, and the level above has not changed    skip it
//             the level above has not changed, and few marks     go by the list of marked blocks
//     block   none of its parents has changed                    take its own marks
//             all of its parents have changed                    take every lane
//             otherwise                                          look at each lane's parent
//
// Lanes that are off are never picked. The kernel may still write anything to them.
//
// Where most blocks of a level have something to compute, the questions about blocks cost more than
// they save. Then every lane's parent is looked at, for the count, and every block is computed.
//
// A lined tile is not swept by levels but in its `LinedOrder`, unless it has only a few marks.

#include "storage/sweep.hpp"

#include "memory/prefetch.hpp"

#include <atomic>
#include <cassert>
#include <utility>

namespace orrery::detail {
namespace {

/// The least effort, in nodes of a full update, for which other threads are woken. In a game they
/// have slept since the last frame, and at 16,000 nodes waking them then costs more than they save.
constexpr std::size_t parallel_effort = 24'000;

/// What a block costs beside its nodes, which matters when few of its lanes are picked.
constexpr std::size_t block_effort = 4;

/// Whether some lanes of a block cost less than all of it: two at most, or none in its second half.
bool are_few(std::uint32_t lanes) {
    const std::uint32_t but_first = lanes & (lanes - 1);
    return (but_first & (but_first - 1)) == 0 || lanes >> block_size / 2 == 0;
}

/// When more than one block in this many is picked, streaming through all beats skipping the
/// others.
constexpr std::size_t dense_ratio = 3;

/// The blocks that are picked between two calls of the kernel, when streaming.
constexpr std::size_t stream_run = 32;

/// The blocks of the level above that have parents which changed, and parents which did not.
struct ParentLevel {
    BlockSet changed = 0;
    BlockSet still = ~BlockSet{0};
};

class Sweeper {
public:
    Sweeper(Storage& storage, const Pass& pass, bool listed = false)
        : storage_(storage),
          layout_(storage.layout),
          pass_(pass),
          marks_(*pass.marks),
          followed_(pass.followed != nullptr ? pass.followed : storage.special.data()),
          tally_{pass.changed, pass.computed},
          listed_(listed) {}

    /// Returns what the tiles under the trunk need to know of it. Its picks stay set for them.
    ParentLevel sweep_trunk() {
        ParentLevel whole{0, set_of(0)};
        std::uint32_t swept = 0;
        sweep_levels(trunk, {}, true, [&](const ParentLevel& level) {
            whole = {whole.changed | level.changed, whole.still | level.still};
            ++swept;
        });
        if (swept <= layout_.levels[layout_.tiles[trunk].last_level].rank) {
            whole.still = ~BlockSet{0};
        }
        return whole;
    }

    void sweep_tile(std::uint32_t tile, const ParentLevel& above) {
        if (layout_.tiles[tile].lined &&
            (marks_.spans[tile].unknown != 0 || !listed_ || above.changed != 0)) {
            sweep_in_order(tile, above);
        } else {
            sweep_by_levels(tile, above);
        }
    }

    void sweep_by_levels(std::uint32_t tile, const ParentLevel& above) {
        sweep_levels(tile, above, false, [](const ParentLevel&) {});
        clear_picks();
    }

    void clear_picks() {
        for (; last_picked_ != 0; last_picked_ = layout_.blocks[last_picked_].next_picked) {
            storage_.picked[last_picked_] = 0;
        }
    }

    void flush() {
        if (queued_ != 0) {
            pass_.kernels->compose({work_, queued_}, pass_.locals, storage_.parents.data(),
                                   pass_.worlds);
            queued_ = 0;
        }
    }

    std::size_t nodes() const { return tally_.nodes; }
    std::size_t effort() const { return tally_.nodes + block_effort * tally_.blocks; }

private:
    template <class Swept>
    void sweep_levels(std::uint32_t tile, ParentLevel above, bool keep_picks, Swept swept) {
        const Marks::Span span = std::exchange(marks_.spans[tile], {});
        std::uint32_t level = layout_.tiles[tile].first_level;
        if (above.changed == 0) {
            level = span.first == Marks::Span{}.first ? 0 : static_cast<std::uint32_t>(span.first);
        }
        for (; level != 0; level = layout_.levels[level].next) {
            if (above.changed != 0 && above.still == 0 && !keep_picks) {
                level = take_levels(level);
                above = {};
            } else if (above.changed != 0 || marks_.levels[level] != 0) {
                const std::uint32_t marked = std::exchange(marks_.levels[level], 0);
                above = above.changed == 0 && listed_ ? pick_in_list(level, marked)
                                                      : pick_in_level(level, above);
                swept(above);
            } else if (layout_.levels[level].rank >= span.last_rank) {
                break;
            }
            if (above.changed == 0) {
                above = {};
            }
        }
    }

    /// Under a level with no still parent the next has none either, so no child will ask what was
    /// picked. This goes on to the tile's last level, or to one that is all off, and returns that.
    std::uint32_t take_levels(std::uint32_t level) {
        // Copies, since a store of a byte would make the compiler load each of these again.
        const Level* const levels = layout_.levels.data();
        const Block* const blocks = layout_.blocks.data();
        const Lanes* const special = storage_.special.data();
        const Lanes* const followed = followed_;
        std::uint8_t* const block_marks = marks_.blocks.data();
        const Lanes* const off = storage_.off.data();
        Tally tally = tally_;
        std::size_t queued = queued_;
        for (;; level = levels[level].next) {
            marks_.levels[level] = 0;
            const std::size_t nodes_before = tally.nodes;
            const std::uint32_t first = levels[level].first_block;
            const bool no_special_roots = !pass_.special_roots || levels[level].rank != 0;
            for (std::uint32_t id = first; id != 0;
                 id = blocks[id].next == first ? 0 : blocks[id].next) {
                fetch_next_level(blocks, marks_.slots.data(), id);
                if ((block_marks[id] & Marks::marked) != 0) {
                    block_marks[id] = Marks::written;
                    marks_.clear_lanes(id);
                }
                const Lanes live = blocks[id].live;
                if ((special[id] | followed[id] | off[id]) == 0 && no_special_roots &&
                    queued + 1 < std::size(work_)) [[likely]] {
                    const bool full = live == all_lanes;
                    work_[queued++] = {id, full || !are_few(live) ? all_lanes : live, 0};
                    tally.add(id, live, full ? block_size : count_lanes(live));
                } else if (live != off[id]) {
                    queued_ = queued;
                    tally_ = tally;
                    queue(id, without(live, off[id]));
                    queued = queued_;
                    tally = tally_;
                }
            }
            if (tally.nodes == nodes_before || levels[level].next == 0) {
                queued_ = queued;
                tally_ = tally;
                return level;
            }
        }
    }

    ParentLevel pick_in_level(std::uint32_t level, const ParentLevel above) {
        const std::size_t blocks_before = tally_.blocks;
        ParentLevel found{0, 0};
        // Each level's share of picked blocks is the forecast for the next.
        if (dense_ && !(pass_.special_roots && layout_.levels[level].rank == 0)) {
            found = stream_level(level);
        } else {
            layout_.for_each_block(level, [&](std::uint32_t id) {
                const Lanes lanes = pick_in_block(id, above);
                const Lanes branches = without(layout_.blocks[id].branches, storage_.off[id]);
                found.changed |= BlockSet{(lanes & branches) != 0} << id % 64;
                found.still |= BlockSet{without(branches, lanes) != 0} << id % 64;
            });
        }
        dense_ = (tally_.blocks - blocks_before) * dense_ratio >
                 layout_.levels[level].blocks + dense_ratio;
        return found;
    }

    /// For a level with no parent that has changed.
    ParentLevel pick_in_list(std::uint32_t level, std::uint32_t first) {
        ParentLevel found{0, 0};
        std::uint32_t visited = 0;
        for (std::uint32_t next = first; next != Marks::list_end; ++visited) {
            const std::uint32_t id = std::exchange(next, layout_.blocks[next].next_picked);
            const Lanes lanes = pick_in_block(id, {});
            const Lanes branches = without(layout_.blocks[id].branches, storage_.off[id]);
            found.changed |= BlockSet{without(lanes & branches, marks_.fresh[id]) != 0} << id % 64;
            found.still |= BlockSet{without(branches, lanes) != 0} << id % 64;
        }
        dense_ = visited * dense_ratio > layout_.levels[level].blocks + dense_ratio;
        return {found.changed,
                visited == layout_.levels[level].blocks ? found.still : ~BlockSet{0}};
    }

    Lanes pick_in_block(std::uint32_t id, const ParentLevel& above) {
        Block& block = layout_.blocks[id];
        Lanes lanes = 0;
        if ((marks_.blocks[id] & Marks::marked) != 0) {
            marks_.blocks[id] = Marks::written;
            lanes = marks_.lanes(id);
            marks_.clear_lanes(id);
        }
        if (lanes != block.live && (block.parent_blocks & above.changed) != 0) {
            lanes |= (block.parent_blocks & above.still) == 0 ? block.live : with_picked_parent(id);
        }
        lanes = without(lanes, storage_.off[id]);
        if ((lanes & block.branches) != 0) {
            storage_.picked[id] = lanes;
            block.next_picked = std::exchange(last_picked_, id);
        }
        if (lanes != 0) {
            queue(id, lanes);
        }
        return lanes;
    }

    /// Picks lanes with no branch to mispredict, and has every block computed soon after, so that
    /// the picking is done while memory streams in.
    ParentLevel stream_level(std::uint32_t level) {
        Block* const blocks = layout_.blocks.data();
        Lanes* const picked = storage_.picked.data();
        std::uint8_t *const slot_marks = marks_.slots.data(), *const block_marks =
                                                                  marks_.blocks.data();
        const Lanes *const special = storage_.special.data(), *const followed = followed_,
                           *const off = storage_.off.data();
        unsigned changed = 0, still = 0;
        std::uint32_t next = layout_.levels[level].first_block, last_picked = last_picked_;
        for (std::size_t left = layout_.levels[level].blocks; left != 0;) {
            Work run[stream_run];
            const std::span<Work> items(run, std::min(left, stream_run));
            left -= items.size();
            for (Work& item : items) {
                fetch_next_level(blocks, slot_marks, next);
                item = {std::exchange(next, blocks[next].next), 0, 0};
            }
            pass_.kernels->pick(items, storage_.parents.data(), picked);
            flush();
            Tally tally = tally_;
            std::size_t queued = queued_;
            Work* other = run;
            for (const Work item : items) {
                const std::uint32_t id = item.block;
                std::uint8_t* const marks = slot_marks + std::size_t{id} * block_size;
                const Lanes lanes = picked[id] = without(item.lanes | lanes_in(marks), off[id]);
                blocks[id].next_picked = std::exchange(last_picked, id);
                changed |= blocks[id].branches & lanes;
                still |= without(blocks[id].branches, lanes | off[id]);
                if ((special[id] | followed[id]) == 0 && off[id] != blocks[id].live) [[likely]] {
                    tally.add(id, lanes, count_lanes(lanes));
                    work_[queued++] = {id, all_lanes, 0};
                } else if (lanes != 0) {
                    *other++ = {id, lanes, 0};
                }
                std::memset(marks, 0, block_size);
                block_marks[id] &= Marks::written;
            }
            tally_ = tally;
            queued_ = queued;
            std::for_each(run, other, [&](const Work& item) { queue(item.block, item.lanes); });
        }
        last_picked_ = last_picked;
        return {changed != 0 ? ~BlockSet{0} : 0, still != 0 ? ~BlockSet{0} : 0};
    }

    /// The kernel takes each stretch of blocks that are in step with their parents.
    void sweep_in_order(std::uint32_t tile, const ParentLevel& above) {
        Tile& own = layout_.tiles[tile];
        LinedOrder& order = storage_.lined_order;
        own.first_in_order = own.first_in_order != 0 ? own.first_in_order
                                                     : order.find(layout_, storage_.parents, tile);
        marks_.spans[tile] = {};
        for (std::uint32_t level = own.first_level; level != 0;
             level = layout_.levels[level].next) {
            marks_.levels[level] = 0;
        }
        LinedSweep sweep{order.links.data(),
                         layout_.blocks.data(),
                         marks_.slots.data(),
                         marks_.blocks.data(),
                         storage_.off.data(),
                         storage_.special.data(),
                         followed_,
                         order.picked.data(),
                         {pass_.changed, pass_.computed},
                         own.first_in_order,
                         own.first_in_order};
        while (const std::uint32_t id = sweep.next) {
            const bool top = layout_.blocks[id].level == own.first_level;
            Work item{id, 0, 0};
            if (!top || above.changed != 0) {
                pass_.kernels->pick({&item, 1}, storage_.parents.data(),
                                    top ? storage_.picked.data() : sweep.picked);
            }
            if (const Lanes lanes = sweep.pick(item.lanes); lanes != 0) {
                queue(id, lanes);
            }
            if (order.links[sweep.next].parent != 0) {
                flush();
                pass_.kernels->sweep_lined(sweep, pass_.locals, pass_.worlds);
            }
        }
        tally_.nodes += sweep.tally.nodes;
        tally_.blocks += sweep.tally.blocks;
    }

    /// A level's ring is a chain of loads. In a crowd, a block's children lie just after it.
    static void fetch_next_level(const Block* blocks, const std::uint8_t* marks, std::uint32_t id) {
        prefetch_past(blocks + id, cache_line);
        prefetch_past(marks + std::size_t{id} * block_size, cache_line);
    }

    Lanes with_picked_parent(std::uint32_t block) const {
        Work item{block, 0, 0};
        pass_.kernels->pick({&item, 1}, storage_.parents.data(), storage_.picked.data());
        return item.lanes;
    }

    Lanes special_lanes(std::uint32_t block) const {
        return storage_.special[block] |
               (pass_.special_roots ? layout_.blocks[block].roots : Lanes{0});
    }

    void queue(std::uint32_t block, Lanes lanes) {
        assert(queued_ < std::size(work_));
        assert(without(lanes, layout_.blocks[block].live) == 0);
        tally_.add(block, lanes, count_lanes(lanes));
        const bool few = are_few(lanes);
        if (few) {
            prefetch(&storage_.parents[block * block_size]);
        }
        // A whole block runs faster than several lanes of it, and the others keep their values.
        const Lanes special = special_lanes(block);
        const Lanes keep = without(special, lanes | storage_.off[block]);
        const bool whole = !few && keep == 0 && lanes != special;
        work_[queued_++] = {block, whole ? all_lanes : without(lanes, special), keep};
        if ((special & lanes) != 0 || queued_ == std::size(work_)) {
            flush();
        }
        if (const Lanes apart = (special | followed_[block]) & lanes; apart != 0) {
            pass_.compute_special(pass_.context, block, apart);
        }
    }

    Storage& storage_;
    Layout& layout_;
    const Pass pass_;
    Marks& marks_;
    const Lanes* const followed_;  ///< Where the pass has none, the special lanes again.
    Tally tally_;
    const bool listed_;  ///< Each marked level has a list of its marked blocks.
    Work work_[256];
    std::size_t queued_ = 0;
    std::uint32_t last_picked_ = 0;
    bool dense_ = false;
};

/// Hangs each marked block on its level, if they are few enough to have been listed.
bool list_by_level(Layout& layout, Marks& marks) {
    const std::uint32_t count = std::exchange(marks.listed, 0);
    if (count >= Marks::most_listed) {
        return false;
    }
    for (std::uint32_t i = count; i-- > 0;) {
        const std::uint32_t id = marks.list[i];
        if (id < layout.blocks.size() && marks.blocks[id] == (Marks::marked | Marks::written)) {
            marks.blocks[id] |= Marks::hung;
            Block& block = layout.blocks[id];
            block.next_picked = std::exchange(marks.levels[block.level], id);
        }
    }
    return true;
}

/// Lists the tiles that are marked or hang from a slot that was picked, and clears their bits.
std::span<const std::uint32_t> list_tiles(Storage& storage, Marks& marks, bool trunk_changed) {
    const Buffer<Tile>& tiles = storage.layout.tiles;
    for (std::uint32_t tile = trunk + 1; trunk_changed && tile < tiles.size(); ++tile) {
        marks.tile_bits[tile / 64] |= std::uint64_t{tiles[tile].parents.any_of(storage.picked)}
                                      << tile % 64;
    }
    Buffer<std::uint32_t>& list = storage.tile_list;
    list.clear();
    for (std::uint32_t word = 0; word < marks.tile_bits.size(); ++word) {
        for (std::uint64_t bits = std::exchange(marks.tile_bits[word], 0); bits != 0;
             bits &= bits - 1) {
            const std::uint32_t tile =
                word * 64 + static_cast<std::uint32_t>(std::countr_zero(bits));
            if (tile != trunk && tiles[tile].first_level != 0) {
                list.push(tile);
            }
        }
    }
    return {list.data(), list.size()};
}

}  // namespace

Statistics sweep(Storage& storage, const Pass& pass, const Workers& workers,
                 std::size_t& effort_per_tile) {
    assert(pass.worlds.size() == storage.locals.size());
    const StandardFloatMode mode;
    pass.marks->any = 0;
    const bool listed = list_by_level(storage.layout, *pass.marks);
    Sweeper top(storage, pass, listed);
    const ParentLevel above = top.sweep_trunk();
    top.flush();

    const std::span<const std::uint32_t> all = list_tiles(storage, *pass.marks, above.changed != 0);
    const bool threaded = all.size() > 1 && workers.threads() > 1;
    std::span<const std::uint32_t> remaining = all;
    std::size_t forecast = effort_per_tile;
    Sweeper caller(storage, pass, listed);
    while (!remaining.empty() &&
           !(threaded && remaining.size() > 1 && forecast * remaining.size() >= parallel_effort)) {
        caller.sweep_tile(remaining.front(), above);
        remaining = remaining.subspan(1);
        forecast = threaded ? caller.effort() / (all.size() - remaining.size()) : forecast;
    }
    caller.flush();
    const std::size_t serial = top.nodes() + caller.nodes();
    if (remaining.empty()) {
        top.clear_picks();
        effort_per_tile = all.size() > 1 ? caller.effort() / all.size() : effort_per_tile;
        return {.nodes_updated = serial, .serial_nodes = serial};
    }

    std::atomic<std::size_t> nodes = 0;
    std::atomic<std::size_t> effort = caller.effort();
    const std::size_t grain = std::max<std::size_t>(1, tile_goal / 2 / (forecast + 1));
    workers.for_ranges(remaining.size(), grain, [&](std::size_t first, std::size_t count) {
        Sweeper sweeper(storage, pass, listed);
        for (const std::uint32_t tile : remaining.subspan(first, count)) {
            sweeper.sweep_tile(tile, above);
        }
        sweeper.flush();
        nodes.fetch_add(sweeper.nodes(), std::memory_order_relaxed);
        effort.fetch_add(sweeper.effort(), std::memory_order_relaxed);
    });
    top.clear_picks();

    effort_per_tile = effort / all.size();
    return {.nodes_updated = serial + nodes,
            .serial_nodes = serial,
            .batches = (remaining.size() + grain - 1) / grain,
            .barriers = 1};
}

void sweep_whole_tile(Storage& storage, const Pass& pass, std::uint32_t tile) {
    Sweeper sweeper(storage, pass);
    sweeper.sweep_by_levels(tile, {~BlockSet{0}, 0});
    sweeper.flush();
}

}  // namespace orrery::detail
