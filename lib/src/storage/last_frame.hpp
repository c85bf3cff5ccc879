#pragma once

#include "kernels/blocks.hpp"
#include "memory/buffer.hpp"
#include "storage/layout.hpp"

#include <optional>

namespace orrery::detail {

/// The worlds that the last frame was drawn with. It holds no memory until the first frame ends.
struct LastFrame {
    /// When it was drawn.
    struct Moment {
        std::uint64_t frames = 0;  ///< Those that have ended, this one included.
        std::uint64_t ticks = 0;
        std::optional<float> fraction{};  ///< If it was drawn between the last two of those ticks.
    };

    Moment moment;
    Buffer<WorldBlock> worlds;
    Buffer<Lanes> computed;  ///< By a sweep since then.
    Buffer<Lanes> absent;    ///< Made, enabled or teleported since then, and so with no world here.

    bool on() const { return moment.frames != 0; }

    void note_absent(std::uint32_t block, Lanes lanes) {
        if (on()) {
            absent[block] |= lanes;
        }
    }

    /// Calls `visit(length for `size`, the array of each of `frames`)` for every array.
    template <class Visit, class... Frames>
    static void for_each_array(const Room& size, Visit visit, Frames&... frames) {
        visit(size.blocks, frames.worlds...);
        visit(size.blocks, frames.computed...);
        visit(size.blocks, frames.absent...);
    }
};

}  // namespace orrery::detail
