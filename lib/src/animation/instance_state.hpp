#pragma once

#include "animation/mix.hpp"
#include "animation/playback.hpp"
#include "binding/joints.hpp"

#include <array>
#include <cstdint>

namespace orrery::detail {

/// The state of one instance, of either kind. What `advance` needs of every instance comes first.
struct InstanceState {
    /// The mix that the last `advance` left, which is what the instance shows until the next.
    const Mix& shown(Mix& space) const {
        if (frozen) {
            return frozen_mix.get();
        }
        playback.describe(space);
        return space;
    }

    /// The playback, for a change that is not to show before the next `advance`.
    Playback& edit() {
        if (!frozen) {
            Mix mix;
            frozen_mix.keep(shown(mix));
            frozen = true;
        }
        return playback;
    }

    std::uint32_t row = no_index;  ///< Of its joint nodes, if it has any.
    bool compact = false;
    bool paused = false;
    bool restarted = false;  ///< Its layers, or their times, were set since the last `advance`.
    bool frozen = false;     ///< `playback` has been edited since then, and `frozen_mix` is shown.
    Node anchor{};           ///< Of a compact instance.
    std::uint64_t tick = 0;  ///< The ticks that had ended when the shown mix came to be.
    Playback playback{};
    KeptMix frozen_mix{};
};

/// The mixes that an instance showed in earlier ticks, from which a compact one is interpolated.
class PastMixes {
public:
    /// `mix` was shown from when `tick` ticks had ended. It replaces the older of the two.
    void add(const Mix& mix, std::uint64_t tick) {
        newer_ ^= 1;
        ticks_[newer_] = tick;
        mixes_[newer_].keep(mix);
    }

    /// The mix that was shown last before the next tick after `tick` ended. For a tick before all
    /// that it has, the oldest; null if it has none.
    const Mix* find(std::uint64_t tick) const {
        const bool older = ticks_[newer_] > tick && ticks_[newer_ ^ 1] != never;
        return ticks_[newer_] == never ? nullptr : &mixes_[older ? newer_ ^ 1 : newer_].get();
    }

private:
    static constexpr std::uint64_t never = UINT64_MAX;

    std::uint64_t ticks_[2] = {never, never};
    std::size_t newer_ = 0;
    std::array<KeptMix, 2> mixes_;
};

}  // namespace orrery::detail
