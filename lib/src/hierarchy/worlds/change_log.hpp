#pragma once

#include "hierarchy/nodes/node_table.hpp"
#include "memory/buffer.hpp"
#include "storage/storage.hpp"

#include <orrery/reports.hpp>

namespace orrery::detail {

/// The lists of `Changes`. An update only sets bits in `Storage::changed`; they become a list of
/// nodes when somebody asks for it.
class ChangeLog {
public:
    [[nodiscard]] bool reserve(Allocator& allocator, std::size_t nodes);

    void note_destroyed(Allocator& allocator, const DestroyedNode& entry);

    void note_update() {
        listed_ = false;
        any_changed_ = true;
        frame_start_ = destroyed_.size();
    }

    /// Every node counts as changed, and which were destroyed is not known.
    void note_replaced(Storage& storage);

    Changes read(const Storage& storage, const NodeTable& nodes);
    void clear(Storage& storage);

private:
    void forget_destroyed();

    Buffer<Node> changed_;
    Buffer<DestroyedNode> destroyed_;
    std::size_t frame_start_ = 0;  ///< The first entry of `destroyed_` since the last update.
    bool any_changed_ = false;
    bool listed_ = true;
    bool complete_ = true;
    bool has_reader_ = false;
};

}  // namespace orrery::detail
