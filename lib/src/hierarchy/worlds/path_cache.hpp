#pragma once

#include "hierarchy/nodes/walks.hpp"
#include "maths/input.hpp"

#include <bit>
#include <cstdint>

namespace orrery::detail {

/// The last few values of something that each slot derives from its parent's. It lies on the stack,
/// since a const call may not allocate.
template <class Value, std::size_t Size>
class PathCache {
public:
    /// `advance(value, slot)` turns a parent's value into its child's. Slot 0 has `Value{}`.
    template <class Advance>
    Value find(const Storage& storage, std::uint32_t slot, Advance advance) {
        std::size_t left = 0;
        const std::byte* known = nullptr;
        for (std::uint32_t step = slot; step != 0 && (known = look_up(step)) == nullptr;
             step = storage.parent(step)) {
            ++left;
        }
        Value value = known != nullptr ? read<Value>(known) : Value{};
        descend_to(storage, slot, left, [&](std::uint32_t step) {
            advance(value, step);
            // All of a long path would push the other paths out. The slots 0, 1, 2, 4, 8... steps
            // up are enough for a list that goes on upwards.
            if (--left == 0 || std::has_single_bit(left)) {
                add(step, value);
            }
        });
        return value;
    }

private:
    static constexpr std::size_t ways = 4, sets = Size / ways;

    static std::size_t set_for(std::uint32_t slot) { return (slot * 0x9E3779B1U >> 16) % sets; }

    const std::byte* look_up(std::uint32_t slot) const {
        const std::size_t set = set_for(slot);
        for (std::size_t way = 0; way < ways; ++way) {
            if (slots_[set][way] == slot) {
                return values_[set][way];
            }
        }
        return nullptr;
    }

    void add(std::uint32_t slot, const Value& value) {
        const std::size_t set = set_for(slot), way = turns_[set]++ % ways;
        slots_[set][way] = slot;
        std::memcpy(values_[set][way], &value, sizeof value);
    }

    std::uint32_t slots_[sets][ways] = {};
    std::uint8_t turns_[sets] = {};
    alignas(Value) std::byte values_[sets][ways][sizeof(Value)];
};

}  // namespace orrery::detail
