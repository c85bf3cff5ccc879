// This folder is compiled with glm's SIMD types, so the headers that others include hold no glm
// type.
#pragma once

#include "peers/peer.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace demo {

/// What a frame leaves for the GPU.
struct FrameOutput {
    std::span<const std::uint32_t> visible;  ///< The numbers of the things in view, rising.

    std::span<const bench::Rows> matrices;  ///< As many for each of those things, in their order.
};

/// One way to do a scene's frame, from animation to the GPU's buffer.
class Contender {
public:
    virtual ~Contender() = default;

    /// Goes to the start of a round, in the state that its input now describes. It is not timed.
    /// The plain loop uses one thread, whatever `threads` is.
    virtual void start(std::size_t threads) = 0;

    /// Moves on by a sixtieth of a second.
    virtual void run_frame() = 0;

    virtual FrameOutput output() const = 0;
};

/// The instructions that the plain loop uses on this machine, such as "AVX2 and FMA".
const char* baseline_instructions();

}  // namespace demo
