#include "hierarchy/worlds/change_log.hpp"

namespace orrery::detail {

bool ChangeLog::reserve(Allocator& allocator, std::size_t nodes) {
    return changed_.reserve(allocator, nodes) &&
           destroyed_.reserve(allocator, std::max<std::size_t>(nodes / 8, 1024));
}

void ChangeLog::note_destroyed(Allocator& allocator, const DestroyedNode& entry) {
    listed_ = false;
    if (destroyed_.size() == destroyed_.capacity() && !has_reader_ && frame_start_ != 0) {
        // Nobody seems to want the list, so it makes do with the memory that it has.
        std::copy(destroyed_.begin() + frame_start_, destroyed_.end(), destroyed_.begin());
        destroyed_.resize(destroyed_.size() - frame_start_);
        frame_start_ = 0;
        complete_ = false;
    }
    if (destroyed_.size() == destroyed_.capacity()) {
        const std::size_t bound = std::max<std::size_t>(changed_.capacity(), 65'536);
        if (destroyed_.size() >= bound ||
            !destroyed_.reserve(allocator, std::min(bound, 2 * destroyed_.size()))) {
            complete_ = false;
            return;
        }
    }
    destroyed_.push(entry);
}

void ChangeLog::note_replaced(Storage& storage) {
    for (std::size_t block = 0; block < storage.changed.size(); ++block) {
        storage.changed[block] = storage.layout.blocks[block].live;
    }
    note_update();
    forget_destroyed();
    complete_ = false;
}

Changes ChangeLog::read(const Storage& storage, const NodeTable& nodes) {
    has_reader_ = true;
    if (!listed_) {
        listed_ = true;
        changed_.clear();
        for (std::uint32_t block = 0; any_changed_ && block < storage.changed.size(); ++block) {
            for_each_slot(block, storage.changed[block], [&](std::uint32_t slot) {
                changed_.push(nodes.node_at(storage.nodes[slot]));
            });
        }
    }
    return {{changed_.data(), changed_.size()}, {destroyed_.data(), destroyed_.size()}, complete_};
}

void ChangeLog::clear(Storage& storage) {
    if (any_changed_) {
        std::fill(storage.changed.begin(), storage.changed.end(), Lanes{0});
    }
    changed_.clear();
    forget_destroyed();
    any_changed_ = false;
    listed_ = complete_ = has_reader_ = true;
}

void ChangeLog::forget_destroyed() {
    destroyed_.clear();
    frame_start_ = 0;
}

}  // namespace orrery::detail
