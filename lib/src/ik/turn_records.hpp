#pragma once

#include "memory/buffer.hpp"
#include "memory/heap.hpp"

#include <orrery/detail/ik_calls.hpp>
#include <orrery/detail/plain.hpp>
#include <orrery/node.hpp>

#include <cstdint>
#include <new>

namespace orrery::detail {

/// What a solver remembers of a node.
struct TurnRecord {
    Node node{};  ///< The one that was turned, which may be gone; null until one has been.
    DoubleQuat start{};
    Quat result{};

    /// Working space: the last goal of the batch that has this node as its base.
    std::uint32_t last_goal = 0;
};

/// A record for each index that has been in a goal.
class TurnRecords {
public:
    /// Gives the index a record, unless it has one.
    [[nodiscard]] bool add(Allocator& allocator, std::uint32_t index) {
        if (index < positions_.size() && positions_[index] != 0) [[likely]] {
            return true;
        }
        const std::size_t indices = std::max(positions_.size(), std::size_t{index} + 1);
        if (!positions_.make_room(allocator, indices) ||
            !records_.make_room(allocator, records_.size() + 1)) {
            return false;
        }
        positions_.resize(indices);
        records_.push({});
        positions_[index] = static_cast<std::uint32_t>(records_.size());
        return true;
    }

    TurnRecord& operator[](std::uint32_t index) { return records_[positions_[index] - 1]; }

    /// Calls `visit(record)` by rising index.
    template <class Visit>
    void for_each_by_index(const Visit& visit) const {
        for (const std::uint32_t position : positions_) {
            if (position != 0) {
                visit(records_[position - 1]);
            }
        }
    }

    TurnRecord* begin() { return records_.begin(); }
    TurnRecord* end() { return records_.end(); }

    [[nodiscard]] bool copy_from(Allocator& allocator, const TurnRecords& other) {
        if (!positions_.reserve(allocator, other.positions_.size()) ||
            !records_.reserve(allocator, other.records_.size())) {
            return false;
        }
        positions_.assign(other.positions_);
        records_.assign(other.records_);
        return true;
    }

private:
    Buffer<std::uint32_t> positions_;  ///< By index: the position of its record, plus one.
    Buffer<TurnRecord> records_;
};

struct IkData {
    TurnRecords records;

    /// Working space: for each goal, its base's depth above its position in the batch.
    Buffer<std::uint64_t> order;
};

/// Gives the state its data, unless it has that or there is no memory.
[[nodiscard]] inline bool make_ik_data(IkState& state) {
    if (state.data == nullptr) {
        void* const memory = or_heap(state.allocator).allocate(sizeof(IkData), alignof(IkData));
        state.data = memory != nullptr ? new (memory) IkData : nullptr;
    }
    return state.data != nullptr;
}

}  // namespace orrery::detail
