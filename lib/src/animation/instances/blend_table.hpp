#pragma once

#include "animation/playback/mix.hpp"
#include "jobs/relaxed.hpp"
#include "memory/host_array.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace orrery::detail {

/// What a rig's first instances need once they play more than one clip: a frozen mix, and `Signs`
/// by page, for now and for the two `PastMixes`. It grows only when an instance that it lacks
/// blends.
class BlendTable {
public:
    BlendTable(Allocator* allocator, std::size_t joints)
        : pages_(pages_for(joints)),
          now_(HostAllocator<Signs>(allocator)),
          past_(now_.get_allocator()),
          frozen_(now_.get_allocator()) {}

    /// These throw if there is no memory, and then change nothing.
    void cover(std::size_t instances, bool with_past) {
        const std::size_t count = std::max(instances, covered_);
        make_room(now_, count * pages_);
        make_room(past_, with_past ? 2 * count * pages_ : 0);
        make_room(frozen_, count);
        frozen_.resize(count);
        now_.resize(count * pages_);
        past_.resize(with_past ? 2 * count * pages_ : 0);
        covered_ = count;
    }
    void reserve_to_copy(const BlendTable& other) {
        frozen_.reserve(other.frozen_.size());
        now_.reserve(other.now_.size());
        past_.reserve(other.past_.size());
    }

    /// Notes that an instance will need this in the next `advance`. Threads may call at once.
    void want(std::uint32_t index) {
        if (index >= covered_) {
            relaxed::store(wanted_, covered_ + 1);
        }
    }
    bool wanted() const { return wanted_ > covered_; }

    KeptMix& frozen(std::uint32_t index) { return frozen_[index]; }
    const KeptMix& frozen(std::uint32_t index) const { return frozen_[index]; }

    /// Lets go of the clips of an instance's frozen mix, if it has one.
    void forget(std::uint32_t index) {
        if (index < covered_) {
            frozen_[index].clear();
        }
    }

    /// These are null for an instance that is not covered.
    Signs* signs(std::uint32_t index) {
        return index < covered_ ? now_.data() + index * pages_ : nullptr;
    }
    const Signs* signs(std::uint32_t index) const {
        return index < covered_ ? now_.data() + index * pages_ : nullptr;
    }
    const Signs* past_signs(std::uint32_t index, std::size_t place) const {
        return index < covered_ ? past_.data() + (2 * std::size_t{index} + place) * pages_
                                : nullptr;
    }

    void clear_signs(std::uint32_t index) {
        if (index < covered_) {
            std::fill_n(signs(index), pages_, Signs{});
        }
    }

    void remember_signs(std::uint32_t index, std::size_t place) {
        if (index < covered_) {
            std::copy_n(signs(index), pages_, &past_[(2 * std::size_t{index} + place) * pages_]);
        }
    }

private:
    std::size_t pages_;
    std::size_t covered_ = 0, wanted_ = 0;
    HostArray<Signs> now_, past_;
    HostArray<KeptMix> frozen_;
};

}  // namespace orrery::detail
