#pragma once

#include "kernels/blocks.hpp"
#include "memory/buffer.hpp"
#include "storage/layout.hpp"

namespace orrery::detail {

/// The worlds that the last frame was drawn with. It holds no memory until the first frame ends.
struct LastFrame {
    enum class Source : std::uint8_t { none, update, interpolation };

    Source source = Source::none;
    Buffer<WorldBlock> worlds;
    Buffer<Lanes> computed;  ///< By a sweep since then.
    Buffer<Lanes> absent;    ///< Made or enabled since then, and so with no world here.

    bool on() const { return source != Source::none; }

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
