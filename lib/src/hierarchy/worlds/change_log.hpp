#pragma once

#include "hierarchy/nodes/node_table.hpp"
#include "jobs/workers.hpp"
#include "memory/buffer.hpp"
#include "storage/outline.hpp"
#include "storage/storage.hpp"

#include <orrery/reports.hpp>

#include <atomic>
#include <cstring>
#include <mutex>

namespace orrery::detail {

/// The lists of `Changes`. An update only sets bits in `Storage::changed`; they become a list of
/// nodes when somebody asks for it. The bits of the slots that are off are the disabled nodes.
class ChangeLog {
public:
    [[nodiscard]] bool reserve(Allocator& allocator, std::size_t nodes);

    /// Gives back the room beyond `nodes`, and what may be dropped of `destroyed`.
    [[nodiscard]] bool shrink(std::size_t nodes);

    /// The list of changed nodes lasts only until a call that is not const, so such a call may
    /// work in its memory.
    std::span<OutlineEntry> lend_as_outline(std::size_t size);

    void note_destroyed(Allocator& allocator, const DestroyedNode& entry) {
        listed_ = false;
        if (destroyed_.size() < destroyed_.capacity() || make_room_for_destroyed(allocator)) {
            destroyed_.push(entry);
        }
    }

    /// An update has computed `nodes` worlds.
    void note_update(std::size_t nodes) {
        listed_ = false;
        most_changed_ = std::min(most_changed_ + nodes, max_nodes);
        frame_start_ = destroyed_.size();
    }

    /// A node has been switched on or off, and its bit set.
    void note_switched() {
        listed_ = false;
        most_changed_ = std::min(most_changed_ + 1, max_nodes);
        any_switched_ = true;
    }

    /// Every node counts as changed, and which were destroyed is not known.
    void note_replaced(Storage& storage);

    /// From now on, no destroyed node is dropped while there is room.
    void note_reader() { has_reader_ = true; }

    /// No more nodes than this have changed.
    std::size_t most_changed() const { return most_changed_; }

    /// Calls may overlap, and then share the work. `mutex` is not held while the workers run, since
    /// an executor may start another call on a thread that waits for it.
    Changes read(const Storage& storage, const NodeTable& nodes, const Workers& workers,
                 std::mutex& mutex);
    void clear(Storage& storage);

private:
    static constexpr std::size_t max_parts = 256;

    bool make_room_for_destroyed(Allocator& allocator);
    void forget_destroyed();

    /// Drops the entries from before the last update, if nobody seems to want them.
    void drop_unread();

    /// Makes a short list at once. For a long one it cuts the blocks into parts, and finds where in
    /// the list each part starts.
    void plan_list(const Storage& storage, const NodeTable& nodes, const Workers& workers);

    /// Lists a part that no other thread has taken, if one is left.
    void list_part(const Storage& storage, const NodeTable& nodes);

    Buffer<Node> changed_;  ///< And after them the disabled ones.
    std::size_t first_disabled_ = 0;
    Buffer<std::uint32_t> starts_;  ///< Of each part, in the list.
    std::size_t parts_ = 0;
    std::atomic<std::size_t> parts_taken_ = 0, parts_listed_ = 0;

    Buffer<DestroyedNode> destroyed_;
    std::size_t frame_start_ = 0;  ///< The first entry of `destroyed_` since the last update.
    std::size_t most_changed_ = 0;
    bool listed_ = true;
    bool any_switched_ = false;
    bool complete_ = true;
    bool has_reader_ = false;
};

}  // namespace orrery::detail
