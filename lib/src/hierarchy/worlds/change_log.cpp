#include "hierarchy/worlds/change_log.hpp"

#include "maths/input.hpp"

#include <bit>
#include <cassert>
#include <thread>

namespace orrery::detail {
namespace {

/// The fewest entries of a list for which other threads are woken, and the fewest blocks in a part.
constexpr std::size_t parallel_list_length = 32'768, blocks_per_part = 256;
static_assert(parallel_list_length >= blocks_per_part * block_size);

/// The entries of `destroyed` that there is room for from the start.
std::size_t destroyed_room(std::size_t nodes) {
    return std::max(nodes / 16, std::min<std::size_t>(8 * nodes, 1024));
}

/// Four blocks at a time, since this is the part of a list that no other thread helps with.
std::size_t count_changed(const Storage& storage, std::size_t block, std::size_t end) {
    std::size_t count = 0;
    for (; block + 4 <= end; block += 4) {
        const std::uint64_t bits =
            read<std::uint64_t>(reinterpret_cast<const std::byte*>(&storage.changed[block])) &
            ~read<std::uint64_t>(reinterpret_cast<const std::byte*>(&storage.off[block]));
        // Most words are empty or full, and without the instruction a count is a call.
        count += bits == 0 ? 0 : ~bits == 0 ? 64 : static_cast<std::size_t>(std::popcount(bits));
    }
    for (; block < end; ++block) {
        count += count_lanes(without(storage.changed[block], storage.off[block]));
    }
    return count;
}

/// Lists the changed nodes of the blocks from `first` up to `end`, or with `off` the disabled ones,
/// and returns their number.
std::size_t list_blocks(const Storage& storage, const NodeTable& nodes, std::size_t first,
                        std::size_t end, Node* list, bool off = false) {
    const std::uint32_t* const indices = storage.nodes.data();
    const Handle* const handles = nodes.handles.data();
    std::size_t length = 0;
    storage.layout.for_each_flagged_block(
        storage.changed.data(), first, end, [&](std::uint32_t block, Lanes lanes) {
            for_each_slot(block, lanes & (off ? storage.off[block] : ~storage.off[block]),
                          [&](std::uint32_t slot) {
                              assert(indices[slot] != no_node && "a hole is never changed");
                              list[length++] =
                                  make_node(indices[slot], handles[indices[slot]].generation);
                          });
        });
    return length;
}

}  // namespace

bool ChangeLog::reserve(Allocator& allocator, std::size_t nodes) {
    return changed_.reserve(allocator, nodes) &&
           starts_.reserve(allocator, nodes >= parallel_list_length ? max_parts : 0) &&
           destroyed_.reserve(allocator, destroyed_room(nodes));
}

bool ChangeLog::shrink(std::size_t nodes) {
    drop_unread();
    listed_ = false;
    changed_.clear();
    return changed_.shrink(nodes) &&
           destroyed_.shrink(std::max(destroyed_.size(), destroyed_room(nodes)));
}

std::span<OutlineEntry> ChangeLog::lend_as_outline(std::size_t size) {
    static_assert(sizeof(OutlineEntry) == sizeof(Node));
    assert(size <= changed_.capacity());
    listed_ = false;
    changed_.clear();
    return {reinterpret_cast<OutlineEntry*>(changed_.data()), size};
}

void ChangeLog::drop_unread() {
    if (!has_reader_ && frame_start_ != 0) {
        std::copy(destroyed_.begin() + frame_start_, destroyed_.end(), destroyed_.begin());
        destroyed_.resize(destroyed_.size() - frame_start_);
        frame_start_ = 0;
        complete_ = false;
    }
}

bool ChangeLog::make_room_for_destroyed(Allocator& allocator) {
    drop_unread();
    const std::size_t size = destroyed_.size();
    const std::size_t bound = std::max<std::size_t>(changed_.capacity(), 65'536);
    const bool made =
        size < destroyed_.capacity() ||
        (size < bound && destroyed_.reserve(allocator, std::min(bound, 2 * size + 1)));
    complete_ = complete_ && made;
    return made;
}

void ChangeLog::note_replaced(Storage& storage) {
    storage.layout.for_each_block_in_use(
        [&](std::uint32_t block) { storage.changed[block] = storage.layout.blocks[block].live; });
    any_switched_ = true;
    note_update(storage.layout.pool.blocks_held() * block_size);
    forget_destroyed();
    complete_ = false;
}

Changes ChangeLog::read(const Storage& storage, const NodeTable& nodes, const Workers& workers,
                        std::mutex& mutex) {
    {
        const std::lock_guard lock(mutex);
        note_reader();
        if (!listed_) {
            listed_ = true;
            plan_list(storage, nodes, workers);
        }
    }
    if (parts_listed_.load(std::memory_order_acquire) != parts_) {
        workers.for_ranges(parts_, 1, [&](std::size_t, std::size_t) { list_part(storage, nodes); });
        // What is left are parts that the threads of another call are in the middle of.
        while (parts_listed_.load(std::memory_order_acquire) != parts_) {
            std::this_thread::yield();
        }
    }
    const std::span<const Node> both(changed_.data(), changed_.size());
    return {both.first(first_disabled_),
            {destroyed_.data(), destroyed_.size()},
            complete_,
            both.subspan(first_disabled_)};
}

void ChangeLog::plan_list(const Storage& storage, const NodeTable& nodes, const Workers& workers) {
    const std::size_t blocks = most_changed_ == 0 ? 0 : storage.changed.size();
    const bool shared =
        std::min(most_changed_, nodes.size) >= parallel_list_length && workers.threads() > 1;
    parts_ = shared ? std::min(blocks / blocks_per_part, max_parts) : 0;
    starts_.resize(parts_);
    parts_taken_.store(0, std::memory_order_relaxed);
    parts_listed_.store(0, std::memory_order_relaxed);
    std::size_t length = shared ? 0 : list_blocks(storage, nodes, 0, blocks, changed_.data());
    for (std::size_t part = 0; part < parts_; ++part) {
        starts_[part] = static_cast<std::uint32_t>(length);
        length += count_changed(storage, blocks * part / parts_, blocks * (part + 1) / parts_);
    }
    first_disabled_ = length;
    length +=
        any_switched_ ? list_blocks(storage, nodes, 0, blocks, changed_.data() + length, true) : 0;
    changed_.resize_for_overwrite(length);
}

void ChangeLog::list_part(const Storage& storage, const NodeTable& nodes) {
    const std::size_t part = parts_taken_.fetch_add(1, std::memory_order_relaxed);
    if (part < parts_) {
        const std::size_t blocks = storage.changed.size();
        list_blocks(storage, nodes, blocks * part / parts_, blocks * (part + 1) / parts_,
                    changed_.data() + starts_[part]);
        parts_listed_.fetch_add(1, std::memory_order_release);
    }
}

void ChangeLog::clear(Storage& storage) {
    if (most_changed_ != 0) {
        Lanes* const changed = storage.changed.data();
        storage.layout.for_each_stretch_in_use(0, storage.changed.size(),
                                               [&](std::size_t first, std::size_t end) {
                                                   std::fill(changed + first, changed + end, 0);
                                               });
    }
    forget_destroyed();
    changed_.clear();
    most_changed_ = first_disabled_ = 0;
    any_switched_ = false;
    listed_ = complete_ = has_reader_ = true;
}

void ChangeLog::forget_destroyed() {
    destroyed_.clear();
    frame_start_ = 0;
}

}  // namespace orrery::detail
