#pragma once

#include "animation/playback/mix.hpp"
#include "memory/host_array.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

namespace orrery::detail {

/// A mix, or two that are blended as ticks are.
struct TickMixes {
    SignedMix latest{}, previous{};
};

/// What each instance showed when a frame of the scene ended, from which a compact one's previous
/// palette is made. The next `advance` fills it in, so a scene that ends no frame pays nothing.
class DrawnTable {
public:
    DrawnTable(Allocator* allocator, std::size_t joints)
        : pages_(pages_for(joints)),
          entries_(HostAllocator<Entry>(allocator)),
          signs_(entries_.get_allocator()) {}

    /// These throw if there is no memory, and then change nothing.
    void cover(std::size_t instances) {
        if (instances > entries_.size()) {
            make_room(entries_, instances);
            make_room(signs_, 2 * instances * pages_);
            entries_.resize(instances);
            signs_.resize(2 * instances * pages_);
        }
    }
    void reserve_to_copy(const DrawnTable& other) {
        entries_.reserve(other.entries_.size());
        signs_.reserve(other.signs_.size());
    }

    bool covers(std::uint32_t index) const { return index < entries_.size(); }
    bool has(std::uint32_t index, std::uint64_t frame) const {
        return covers(index) && entries_[index].frame == frame;
    }

    void keep(std::uint32_t index, std::uint64_t frame, const TickMixes& shown) {
        Entry& entry = entries_[index];
        entry.frame = frame;
        entry.count = 0;
        for (const SignedMix& mix : {shown.latest, shown.previous}) {
            if (mix.mix != nullptr) {
                if (mix.signs != nullptr && mix.mix->sole_layer() == nullptr) {
                    std::copy_n(mix.signs, pages_, &signs_[place(index, entry.count)]);
                }
                entry.mixes[entry.count++].keep(*mix.mix);
            }
        }
    }

    TickMixes get(std::uint32_t index) const {
        const Entry& entry = entries_[index];
        const auto mix = [&](std::size_t i) {
            return i < entry.count ? SignedMix{&entry.mixes[i].get(), &signs_[place(index, i)]}
                                   : SignedMix{};
        };
        return {mix(0), mix(1)};
    }

    bool shows_held_pose(std::uint32_t index, std::uint32_t pose) const {
        const TickMixes kept = covers(index) ? get(index) : TickMixes{};
        return (kept.latest.mix != nullptr && kept.latest.mix->held == pose) ||
               (kept.previous.mix != nullptr && kept.previous.mix->held == pose);
    }

    void forget(std::uint32_t index) {
        if (covers(index)) {
            entries_[index] = {};
        }
    }

private:
    struct Entry {
        std::uint64_t frame = 0;
        std::size_t count = 0;
        std::array<KeptMix, 2> mixes{};
    };

    std::size_t place(std::uint32_t index, std::size_t mix) const {
        return (2 * std::size_t{index} + mix) * pages_;
    }

    std::size_t pages_;
    HostArray<Entry> entries_;
    HostArray<Signs> signs_;
};

}  // namespace orrery::detail
