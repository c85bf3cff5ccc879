#pragma once

#include "kernels/blocks.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace orrery::detail {

/// The slots of the trunk that a tile hangs from, so that a change to the trunk reaches only its
/// own tiles. It may claim more slots than there are.
class TrunkParents {
public:
    /// They lie in too many blocks to list, so it claims every slot.
    bool overflowed() const { return count_ > capacity; }

    void add(std::uint32_t slot) {
        std::size_t i = 0;
        while (i < listed() && blocks_[i] != block_of(slot)) {
            ++i;
        }
        if (i < capacity) {
            blocks_[i] = block_of(slot);
            lanes_[i] |= lane_bit(slot);
        }
        count_ = std::max(count_, static_cast<std::uint8_t>(i + 1));
    }

    /// Whether one of them is among `lanes`, which goes by block.
    bool any_of(std::span<const Lanes> lanes) const {
        bool found = overflowed();
        for (std::size_t i = 0; i < listed(); ++i) {
            found = found || (blocks_[i] < lanes.size() && (lanes[blocks_[i]] & lanes_[i]) != 0);
        }
        return found;
    }

    bool contains(std::uint32_t slot) const {
        bool found = overflowed();
        for (std::size_t i = 0; i < listed(); ++i) {
            found = found || (blocks_[i] == block_of(slot) && (lanes_[i] & lane_bit(slot)) != 0);
        }
        return found;
    }

private:
    static constexpr std::size_t capacity = 13;

    std::size_t listed() const { return std::min<std::size_t>(count_, capacity); }

    std::array<std::uint32_t, capacity> blocks_{};
    std::array<Lanes, capacity> lanes_{};
    std::uint8_t count_ = 0;
};

}  // namespace orrery::detail
