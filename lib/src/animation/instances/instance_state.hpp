#pragma once

#include "animation/playback/mix.hpp"
#include "animation/playback/playback.hpp"
#include "binding/joints.hpp"
#include "memory/prefetch.hpp"

#include <array>
#include <cstdint>

namespace orrery::detail {

/// An edit of a playback does not show before the next `advance`, so the first one sets aside what
/// the instance shows until then.
enum class Frozen : std::uint8_t {
    no,
    nothing,   ///< It had played nothing.
    one_clip,  ///< In `frozen_clip` and `frozen_time`.
    mix,       ///< In the `BlendTable`.
};

/// The state of one instance, of either kind. What `advance` needs of every instance comes first.
struct InstanceState {
    std::uint32_t row = no_index;  ///< Of its joint nodes, if it has any.
    bool compact = false;
    bool paused = false;
    bool restarted = false;  ///< Its layers, or their times, were set since the last `advance`.
    Frozen frozen = Frozen::no;
    Node anchor{};           ///< Of a compact instance.
    std::uint64_t tick = 0;  ///< The ticks that had ended when the shown mix came to be.
    Playback playback{};
    SharedPointer<ClipData> frozen_clip{};
    double frozen_time = 0;
};

/// The mixes that an instance showed in earlier ticks, from which a compact one is interpolated.
class PastMixes {
public:
    /// `mix` was shown from when `tick` ticks had ended. It replaces the older of the two, whose
    /// place it returns.
    std::size_t add(const Mix& mix, std::uint64_t tick) {
        newer_ ^= 1;
        ticks_[newer_] = tick;
        mixes_[newer_].keep(mix);
        return newer_;
    }

    bool empty() const { return ticks_[newer_] == never; }

    /// The place of the mix that was shown last before the next tick after `tick` ended. For a tick
    /// before all that it has, that of the oldest.
    std::size_t find(std::uint64_t tick) const {
        return ticks_[newer_] > tick && ticks_[newer_ ^ 1] != never ? newer_ ^ 1 : newer_;
    }

    const Mix& at(std::size_t place) const { return mixes_[place].get(); }

    /// Starts to fetch what mixes of one layer use.
    void prefetch_sole_layers() const {
        prefetch(this);
        for (const KeptMix& mix : mixes_) {
            prefetch(&mix.get());
            prefetch(&mix.get().layers[0].time);
        }
    }

private:
    friend class RigSaver;

    static constexpr std::uint64_t never = UINT64_MAX;

    std::uint64_t ticks_[2] = {never, never};
    std::size_t newer_ = 0;
    std::array<KeptMix, 2> mixes_;
};

}  // namespace orrery::detail
