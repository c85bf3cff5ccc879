#pragma once

#include "kernels/kernels.hpp"

#include <orrery/detail/export.hpp>

namespace orrery::detail {

/// out[i] = the rotation at its weight, from 0 to 1, on the short way from `from[i]` to `to[i]`,
/// within 3e-6 of true slerp. Takes unit quaternions and gives them; `out` may be an input.
/// It reads and writes up to the next multiple of `slerp_padding` past `count`, and leaves the
/// floating-point mode to its caller.
inline constexpr std::size_t slerp_padding = block_size;
ORRERY_API void slerp(InstructionSet set, const Quat* from, const Quat* to, Weights weights,
                      Quat* out, std::size_t count) noexcept;

}  // namespace orrery::detail
